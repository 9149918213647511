"""Build the Flask app: its routes, the headers of every response, and the error page."""

from flask import Flask, Response, request, send_from_directory
from werkzeug.exceptions import HTTPException

from wikitool.errors import WikiError
from wikitool.web import addresses, owner_routes, reader
from wikitool.web.owner_wording import problem_of
from wikitool.web.site import Site
from wikitool.web.view import POLICY, STATIC, View, html_of, status_of
from wikitool.web.watched_wiki import WatchedWiki
from wikitool.wiki.bug_reports import report_bug

_HEADERS = {
    "Content-Security-Policy": f"{POLICY}; frame-ancestors 'none'",
    "Cache-Control": "no-cache",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",  # The address holds the secret.
    "X-Content-Type-Options": "nosniff",
}
# Python's own guess comes from the system, and Windows's registry may call a script plain text.
_STATIC_TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}


def build_app(wiki: WatchedWiki, read_only: bool) -> Flask:
    app = Flask(__name__, static_folder=None)
    reader.add_routes(app, wiki)
    owner_routes.add_routes(app, wiki)

    @app.get("/static/<name>")
    def static_file(name: str) -> Response:
        media_type = _STATIC_TYPES.get(addresses.suffix_of(name))
        return send_from_directory(STATIC, name, mimetype=media_type)

    @app.before_request
    def refuse_to_write() -> None:
        if read_only and request.method == "POST":
            hint = "start `wikitool serve` without --read-only"
            raise WikiError("read-only", "this server only reads", hint)

    @app.before_request
    def refuse_null_characters() -> None:
        """Git cannot be given one as an argument."""
        if any("\0" in each for values in request.values.listvalues() for each in values):
            raise WikiError("bad-text", "the text holds a null character", "go back and remove it")

    @app.after_request
    def add_headers(response: Response) -> Response:
        for name, value in _HEADERS.items():
            response.headers.setdefault(name, value)
        return response

    @app.errorhandler(Exception)
    def show_failure(raised: Exception) -> Response:
        error, status = _error_and_status(raised, wiki)
        # This site has no snapshot, since reading the wiki may be what failed.
        site = Site(None, wiki.root.name, is_served=True)  # type: ignore[arg-type]
        values = {"problem": problem_of(error), "is_missing": status == 404}
        if request.method == "POST":
            values["holds_still"] = "quietly"
        view = View(request.path.removeprefix("/"), "problem", values)
        return Response(html_of(site, view, version=wiki.version), status)

    return app


def _error_and_status(raised: Exception, wiki: WatchedWiki) -> tuple[WikiError, int]:
    if isinstance(raised, HTTPException):
        message = "there is nothing at this address" if raised.code == 404 else raised.name.lower()
        return WikiError("no-such-view", message, "start again from Home"), raised.code or 400
    if isinstance(raised, OSError):
        hint = "check the file and its permissions, then reload"
        return WikiError("os-error", str(raised), hint), 500
    error = raised if isinstance(raised, WikiError) else report_bug(raised, "serve", wiki)
    return error, status_of(error)
