"""The server's routes that ask git: reviews, and a person's decisions on them.

Each route opens its own handle on the wiki and works without the readers' lock, so that a slow
remote holds up no page. A form carries the token of the review above it, and the operation refuses
that token if a file has changed since.
"""

import time
from collections.abc import Callable
from functools import partial, wraps

from flask import Blueprint, Response, g, request

from wikitool.claims.claim import claims_in
from wikitool.errors import WikiError
from wikitool.git.position import locate
from wikitool.git.work_tree import is_ignored
from wikitool.git_publish.feedback import checked_reason, flag
from wikitool.git_publish.history import mark_seen
from wikitool.git_publish.proposals.accept import accept, reject
from wikitool.git_publish.publication import publish
from wikitool.page.secrets import redact
from wikitool.web import addresses
from wikitool.web.cards import shortened
from wikitool.web.outcomes import Form, Outcome, Outcomes, as_typed
from wikitool.web.reader import page_at
from wikitool.web.view import View, html_of, status_of
from wikitool.web.views import desk, review
from wikitool.web.views.evidence import check_unchanged
from wikitool.web.watched_wiki import WatchedWiki
from wikitool.wiki.handle import WikiHandle
from wikitool.wording import text_of

# Home is filled in again after each edit, which is too often to fetch.
_SECONDS_BETWEEN_FETCHES = 60
_LONGEST_EXCERPT = 200


def routes(watched: WatchedWiki) -> Blueprint:
    blueprint = Blueprint("decisions", __name__)
    outcomes = Outcomes()
    next_fetch = 0.0

    def wiki() -> WikiHandle:
        return WikiHandle(watched.root)

    def shown(view: View, status: int = 200) -> Response:
        with watched.turn:
            html = html_of(watched.look(), view, version=g.version)
        return Response(review.revealed(html.decode()), status)

    @blueprint.before_request
    def note_the_version() -> None:
        """This runs first, so that an edit made while a review is gathered counts as news."""
        with watched.turn:
            watched.look()
            g.version = watched.version

    def decision(decide: Callable[..., Outcome]) -> Callable[..., Response]:
        @wraps(decide)
        def answer(**parts: str) -> Response:
            form = as_typed(request.form)
            return account_of(outcomes.of(request.path, form, partial(decide, form, **parts)), form)

        return answer

    def account_of(outcome: Outcome, form: Form) -> Response:
        result, error = outcome.result, outcome.result.error
        values = {
            "done": outcome.heading,
            "is_nothing_waiting": result.gate and not result.gate.token,
            "error": error and type(error)(error.code, redact(error.message), redact(error.hint)),
            "account": text_of(result),
            "warnings": result.warnings,
            "form": list(form.items(multi=True)),
        }
        with watched.turn:
            watched.look(closely=True)
        return shown(View(request.path[1:], "outcome", values), status_of(error) if error else 200)

    @blueprint.get(f"/{addresses.DESK}")
    def desk_part() -> Response:
        nonlocal next_fetch
        if fetches := time.monotonic() >= next_fetch:
            next_fetch = time.monotonic() + _SECONDS_BETWEEN_FETCHES
        return shown(desk.desk_view(wiki(), fetches))

    @blueprint.get("/history/<path:name>.html")
    def history_part(name: str) -> Response:
        with watched.turn:
            path = page_at(watched.look(), name)
        return shown(desk.history_view(wiki(), path))

    @blueprint.get(f"/{addresses.REVIEW}")
    def unpublished() -> Response:
        return shown(review.unpublished_view(wiki()))

    @blueprint.post(f"/{addresses.REVIEW}")
    @decision
    def approve(form: Form) -> Outcome:
        result = publish(wiki(), form["message"], confirm=form["token"], push="keep" not in form)
        return Outcome(result, "Published" if result.pushed else "Committed")

    @blueprint.get(f"/{addresses.PROPOSALS}")
    def proposals() -> Response:
        return shown(review.proposals_view(wiki()))

    @blueprint.get(f"/{addresses.proposal('<name>')}")
    def proposal(name: str) -> Response:
        return shown(review.proposal_view(wiki(), name))

    @blueprint.post(f"/{addresses.proposal('<name>')}")
    @decision
    def decide(form: Form, name: str) -> Outcome:
        if form["decision"] == "reject":
            return Outcome(reject(wiki(), name, form["reason"]), "Rejected")
        without = form.getlist("without")
        reason = form.get("reason", "").strip() if without else ""
        result = accept(wiki(), name, form["token"], without, reason)
        return Outcome(result, "Published in part" if without else "Published")

    @blueprint.get(f"/{addresses.CATCH_UP}")
    def published() -> Response:
        since = request.args.get("since") or "seen"
        return shown(review.published_view(wiki(), since, "all" in request.args))

    @blueprint.post(f"/{addresses.CATCH_UP}")
    @decision
    def mark(form: Form) -> Outcome:
        result = mark_seen(wiki(), form["commit"])
        return Outcome(result, "Already marked as seen" if result.was_seen else "Marked as seen")

    @blueprint.post(f"/{addresses.FLAG}")
    @decision
    def flag_claim(form: Form) -> Outcome:
        with watched.turn:
            site = watched.look()
            path = page_at(site, form["page"].removesuffix(".md"))
        own = wiki()
        if is_ignored(own.git, path):
            message = f"git ignores {path}, and a flag would publish its name"
            raise WikiError("ignored-page", message, "edit the page, or tell the agent yourself")
        claim = _claim_named(own, path, form["revision"], form.get("claim", -1, int))
        return Outcome(flag(own, path, f"{checked_reason(form['note'])} {claim}"), "Flagged")

    return blueprint


def _claim_named(wiki: WikiHandle, path: str, revision: str, number: int) -> str:
    """The note is pushed, so it quotes a claim only if that is published already."""
    blob, page = wiki.snapshot().read_revision(path)
    check_unchanged(blob, page, revision, number)
    claim = claims_in(page)[number]
    published = wiki.tree(locate(wiki.git).published).read(path) or b""
    is_published = page.text[claim.start : claim.end].encode(errors="replace") in published
    words = f": “{shortened(claim.text, _LONGEST_EXCERPT)}”" if is_published else ""
    return f"(claim {claim.id}, line {claim.line}{words})"
