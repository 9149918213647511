"""The server's routes that ask git: Home's lists for the owner, reviews, and decisions on them."""

import shlex
from collections.abc import Callable
from functools import partial

from flask import Flask, Response, jsonify, request

from wikitool.web import addresses
from wikitool.web.decisions import DECISIONS, Decision
from wikitool.web.desk import Desk
from wikitool.web.outcomes import Form, Outcomes, as_typed, outcome_view
from wikitool.web.view import View, html_of, status_of
from wikitool.web.views import desk as desk_views
from wikitool.web.views import review
from wikitool.web.watched_wiki import WatchedWiki


def add_routes(app: Flask, watched: WatchedWiki) -> None:
    desk, outcomes = Desk(watched), Outcomes()
    go_to_wiki = shlex.join(["cd", str(watched.root)])  # Before any command that a view names.

    def current_version(closely: bool = False) -> str:
        with watched.turn:
            watched.look(closely)
            return watched.version

    def response(view: View, version: str, status: int = 200) -> Response:
        with watched.turn:
            html = html_of(watched.look(), view, version=version, folder=go_to_wiki)
        return Response(review.revealed(html.decode()), status)

    def show(view_of: Callable[..., View], **parts: str) -> Response:
        version = current_version()  # First, so that the tab notices an edit made meanwhile.
        return response(view_of(desk, **parts), version)

    def decide(decision: Decision, **parts: str) -> Response:
        form = as_typed(request.form)
        carry_out = partial(decision.decide, desk, form, **parts)
        outcome = outcomes.decide_once(request.path, form, carry_out)
        version, error = current_version(closely=True), outcome.result.error
        view = decision.refusal_view(desk, form, error, **parts) if error else None
        view = view or outcome_view(request.path[1:], outcome, form)
        return response(view, version, status_of(error) if error else 200)

    for address, view_of in _VIEWS.items():
        app.add_url_rule(f"/{address}", address, partial(show, view_of))
    for each in DECISIONS:
        name = f"decide {each.address}"
        app.add_url_rule(f"/{each.address}", name, partial(decide, each), methods=["POST"])

    @app.get(f"/{addresses.DESK}.json")
    def desk_state() -> Response:
        return jsonify(state=desk_views.polled_state(desk))


def _proposal(desk: Desk, name: str) -> View:
    # "Change what is left out" comes back with the form in the address.
    typed = as_typed(request.args) if "token" in request.args else Form()
    return review.proposal_view(desk, name, typed)


_VIEWS: dict[str, Callable[..., View]] = {
    addresses.DESK: desk_views.desk_view,
    addresses.STANDING: desk_views.standing_view,
    "history/<path:name>.html": desk_views.history_view,
    addresses.REVIEW: review.unpublished_view,
    addresses.PROPOSALS: review.proposals_view,
    addresses.proposal("<name>"): _proposal,
    addresses.CATCH_UP: lambda desk: review.published_view(desk, request.args.get("since")),
}
