"""Let only the person who started the server reach it.

Any program on this machine can connect to a loopback port, and any web page can make the browser do
so. The secret in the address keeps out both. It is in the path and not in a cookie, since a browser
sends a host's cookies to all of its ports.
"""

import hmac
from collections.abc import Iterable
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

_REFUSAL = (
    b"This address is not valid here. Open the one that `wikitool serve` printed; "
    b"it changes each time the server starts.\n"
)


class Guard:
    """Passes on the requests below `/SECRET/` that come from the app itself, and refuses others."""

    def __init__(self, app: WSGIApplication, secret: str, port: int) -> None:
        self._app = app
        self._prefix = f"/{secret}"
        # A browser leaves out the default port.
        self._hosts = {f"{name}:{port}".removesuffix(":80") for name in ("127.0.0.1", "localhost")}

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        path, host = environ.get("PATH_INFO", ""), environ.get("HTTP_HOST", "")
        given, rest = path[: len(self._prefix)], path[len(self._prefix) :]
        if (
            hmac.compare_digest(given.encode(), self._prefix.encode())
            and rest[:1] in ("", "/")
            and host in self._hosts
            and environ.get("HTTP_ORIGIN", f"http://{host}") == f"http://{host}"
        ):
            return self._app(environ | {"SCRIPT_NAME": given, "PATH_INFO": rest}, start_response)
        start_response("403 Forbidden", [("Content-Type", "text/plain; charset=utf-8")])
        return [_REFUSAL]
