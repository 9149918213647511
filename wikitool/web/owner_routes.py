"""The server's routes that ask git: Home's lists for the owner, reviews, and decisions on them."""

from functools import partial

from flask import Blueprint, Response, g, jsonify, request

from wikitool.web import addresses
from wikitool.web.decisions import DECISIONS, Decision
from wikitool.web.desk import Desk
from wikitool.web.outcomes import Form, Outcomes, as_typed
from wikitool.web.reader import page_at
from wikitool.web.view import View, html_of, status_of
from wikitool.web.views import desk as desk_views
from wikitool.web.views import review
from wikitool.web.views.outcome import outcome_view
from wikitool.web.watched_wiki import WatchedWiki


def routes(watched: WatchedWiki) -> Blueprint:
    blueprint = Blueprint("owner", __name__)
    desk, outcomes = Desk(watched), Outcomes()

    def shown(view: View, status: int = 200) -> Response:
        with watched.turn:
            html = html_of(watched.look(), view, version=g.version, folder=review.go_to(desk))
        return Response(review.revealed(html.decode()), status)

    def note_the_version(closely: bool = False) -> None:
        with watched.turn:
            watched.look(closely)
            g.version = watched.version

    # This runs first, so that an edit made while a review is gathered counts as news.
    blueprint.before_request(note_the_version)

    def answer(decision: Decision, **parts: str) -> Response:
        form = as_typed(request.form)
        outcome = outcomes.of(request.path, form, partial(decision.decide, desk, form, **parts))
        note_the_version(closely=True)
        error = outcome.result.error
        view = decision.way_on(desk, form, error, **parts) if error else None
        view = view or outcome_view(request.path[1:], outcome, form)
        return shown(view, status_of(error) if error else 200)

    for each in DECISIONS:
        send = partial(answer, each)
        blueprint.add_url_rule(f"/{each.address}", each.decide.__name__, send, methods=["POST"])

    @blueprint.get(f"/{addresses.DESK}")
    def desk_part() -> Response:
        return shown(desk_views.desk_view(desk))

    @blueprint.get(f"/{addresses.STANDING}")
    def standing_part() -> Response:
        return shown(desk_views.standing_view(desk))

    @blueprint.get(f"/{addresses.DESK}.json")
    def desk_state() -> Response:
        return jsonify(state=desk_views.polled_state(desk))

    @blueprint.get("/history/<path:name>.html")
    def history_part(name: str) -> Response:
        with watched.turn:
            path = page_at(watched.look(), name)
        return shown(desk_views.history_view(desk.wiki(), path))

    @blueprint.get(f"/{addresses.REVIEW}")
    def unpublished() -> Response:
        return shown(review.unpublished_view(desk))

    @blueprint.get(f"/{addresses.PROPOSALS}")
    def proposals() -> Response:
        return shown(review.proposals_view(desk))

    @blueprint.get(f"/{addresses.proposal('<name>')}")
    def proposal(name: str) -> Response:
        # "Change what is left out" comes back with the form in the address.
        typed = as_typed(request.args) if "token" in request.args else Form()
        return shown(review.proposal_view(desk, name, typed))

    @blueprint.get(f"/{addresses.CATCH_UP}")
    def published() -> Response:
        return shown(review.published_view(desk, request.args.get("since") or "seen"))

    return blueprint
