"""`serve`: listen on loopback, behind a secret."""

import logging
import secrets
import socket
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import waitress

from wikitool.defaults import PORT
from wikitool.errors import WikiError
from wikitool.result import Result
from wikitool.web.app import build_app
from wikitool.web.guard import Guard
from wikitool.web.views.home import home_view
from wikitool.web.watched_wiki import WatchedWiki

_LOOPBACK = "127.0.0.1"
_LARGEST_REQUEST = 4 * 2**20


@dataclass
class Listening(Result):
    """A server whose address is known. Requests wait until `run` is called."""

    url: str
    read_only: bool
    wiki: WatchedWiki = field(repr=False)
    guard: Guard = field(repr=False)
    listener: socket.socket = field(repr=False)

    def run(self, when_ready: Callable[[], object] = lambda: None) -> None:
        """Answer requests until the process is interrupted. `when_ready` runs beside them."""
        # Fill the cache first: reading a wiki can fork workers only while there are no threads.
        with suppress(Exception):  # The first request will show the error.
            home_view(self.wiki.look())
        threading.Thread(target=when_ready, daemon=True).start()
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)
        waitress.create_server(
            self.guard, sockets=[self.listener], max_request_body_size=_LARGEST_REQUEST
        ).run()


def listen(root: Path, port: int | None, read_only: bool) -> Listening:
    """Bind the server's socket. Without a `port`, take the default one or else any free one."""
    wiki = WatchedWiki(root, can_write=not read_only)
    listener = _bound(port)
    secret, port = secrets.token_urlsafe(18), listener.getsockname()[1]
    guard = Guard(build_app(wiki, read_only), secret, port)
    return Listening(f"http://{_LOOPBACK}:{port}/{secret}/", read_only, wiki, guard, listener)


def _bound(port: int | None) -> socket.socket:
    try:
        return socket.create_server((_LOOPBACK, PORT if port is None else port))
    except OSError as error:
        if port is None:
            return _bound(0)
        message = f"cannot listen on port {port}: {error.strerror}"
        raise WikiError("no-port", message, "give --port 0, which picks a free one") from None
