"""The server's routes for reading. They mirror `addresses.py`."""

from collections.abc import Callable
from functools import partial
from typing import Any

from flask import Flask, Response, jsonify, request, send_file

from wikitool.errors import WikiError
from wikitool.search.query.filters import Filter
from wikitool.web import addresses
from wikitool.web.site import Site
from wikitool.web.source_text import Span
from wikitool.web.view import View, html_of
from wikitool.web.views import evidence, graph, home, lists, page, search, source
from wikitool.web.watched_wiki import WatchedWiki

# A browser will not show a PDF under the `sandbox` policy, but its viewer isolates PDF scripts.
_POLICIES = {".pdf": "default-src 'none'; object-src 'self'"}
_INERT = "sandbox; default-src 'none'; media-src 'self'; img-src 'self'"


def add_routes(app: Flask, wiki: WatchedWiki) -> None:
    def answer(function: Callable[..., View | Response], **parts: Any) -> Response:
        with wiki.turn:
            site = wiki.look()
            found = function(site, **parts)
            if isinstance(found, View):
                return Response(html_of(site, found, version=wiki.version))
            return found

    def hits(site: Site) -> Response:
        asked = request.args
        only = Filter(type=asked.get("type", ""), tags=[tag for tag in asked.getlist("tag") if tag])
        return jsonify(
            search.answer(wiki.retriever("raw" in asked), site, asked.get("q", ""), only)
        )

    functions: dict[str, Callable[..., Any]] = {
        "/": home.home_view,
        f"/{addresses.HOME}": home.home_view,
        f"/{addresses.BROWSE}": lists.browse_view,
        f"/{addresses.SEARCH}": search.search_view,
        "/search.json": hits,
        f"/{addresses.GRAPH}": graph.graph_view,
        f"/{addresses.GRAPH_DATA}": lambda site: jsonify(graph.graph_data(site)),
        "/list/<kind>/<slug>/<int:number>.html": lists.named_list,
        "/page/<path:name>.html": lambda site, name: page.page_view(site, site.page_at(name)),
        "/evidence/<path:name>.html": _evidence,
        "/source/<path:raw>/<int:number>.html": _source,
        "/scan/<path:raw>/<int:number>.png": _scan,
        "/file/<path:name>": partial(_file, wiki),
    }
    for rule, function in functions.items():
        app.add_url_rule(rule, rule, partial(answer, function))

    @app.get("/version.json")
    def version() -> Response:
        with wiki.turn:
            wiki.look(closely=True)
            return jsonify(version=wiki.version)


def _evidence(site: Site, name: str) -> View:
    only, revision = request.args.get("claim", type=int), request.args.get("revision", "")
    return evidence.evidence_view(site, site.page_at(name), only, revision)


def _source(site: Site, raw: str, number: int) -> View:
    if not site.shows_source(raw):
        raise _no_file(raw)
    return source.source_view(site, raw, number)


def _scan(site: Site, raw: str, number: int) -> Response:
    from wikitool.web.views.scan import scan

    if not site.shows_source(raw):
        raise _no_file(raw)
    span = Span(request.args.get("from", 0, int), request.args.get("to", 0, int))
    return Response(scan(site, raw, number, span), mimetype="image/png")


def _file(wiki: WatchedWiki, site: Site, name: str) -> Response:
    for path in (name, name.removesuffix(".txt")):
        file = wiki.root / path
        # The snapshot may be a moment old, so the disk is checked for a symlink too.
        if (
            site.shows_file(path)
            and addresses.file(path) == f"file/{name}"
            and file.resolve() == file
        ):
            suffix = addresses.suffix_of(name)
            response = send_file(file)
            response.content_type = addresses.MEDIA_TYPES[suffix]
            response.headers.pop("Content-Encoding", None)
            response.headers["Content-Security-Policy"] = _POLICIES.get(suffix, _INERT)
            return response
    raise _no_file(name)


def _no_file(path: str) -> WikiError:
    hint = "only files in the wiki's page and source folders are shown; look under Sources"
    return WikiError("no-such-view", f"there is no file to show at {path}", hint)
