"""The Review views: unpublished work, proposals, and what was published while nobody looked."""

from itertools import groupby, islice
from typing import Any

from wikitool.errors import WikiError
from wikitool.git.position import locate
from wikitool.git_publish.gate.seen import last_seen
from wikitool.git_publish.gate.stopped import recall
from wikitool.git_publish.proposals.listing import list_proposals
from wikitool.git_publish.push.decision import newest_state
from wikitool.git_publish.review.model import Review, review
from wikitool.git_publish.review.order import entries_of
from wikitool.git_publish.review.proposal import choice_of, review_proposal
from wikitool.git_publish.review.since import review_since
from wikitool.lazy import regex
from wikitool.web import addresses
from wikitool.web.desk import Desk
from wikitool.web.outcomes import Form
from wikitool.web.remote_watch import Contact
from wikitool.web.render.changes import readable_change
from wikitool.web.signing import signing_of
from wikitool.web.view import View
from wikitool.web.views.concerns import listed
from wikitool.web.views.desk import is_ahead
from wikitool.wiki.handle import WikiHandle

# Further pages are shown as their exact text, which is quicker to make.
_MOST_RENDERED = 100
_REFUSALS_OF_A_CHOICE = ("lint-failed", "conflict", "nothing-left", "signature-needed")
# These could hide or reorder text under the reviewer's eyes.
_INVISIBLE = regex(
    "[\0-\x08\x0b-\x1f\x7f-\x9f\u200b\u202a-\u202e\u2060-\u2069\ud800-\udfff\U000e0000-\U000e007f]"
)
# A page's own HTML cannot hold this tag, and a `>` in a value is escaped.
_FORM_FIELD = regex(r"(<input [^>]*>)")


def unpublished_view(desk: Desk, typed: Form | None = None) -> View:
    """The review of the unpublished work. `typed` is its form, if that was sent and refused."""
    wiki = desk.wiki()
    found, position = review(wiki), locate(wiki.git)
    values = _decision_values(desk, wiki, found, typed or Form()) | {
        "request": recall(wiki, position.head),
        "is_ahead": is_ahead(position),
    }
    if not found.gate.token:
        values |= _proposals(desk, wiki)
    return View(addresses.REVIEW, "review_unpublished", values)


def proposals_view(desk: Desk) -> View:
    return View(addresses.PROPOSALS, "review_proposals", _proposals(desk, desk.wiki()))


def proposal_view(desk: Desk, name: str, typed: Form) -> View:
    contact, wiki = desk.remote.contact(), desk.wiki()
    found = review_proposal(wiki, name, fetches=False)
    values = _decision_values(desk, wiki, found, typed) | {
        "contact": contact,
        "ticked": {*found.left_out, *typed.getlist("without")},
    }
    return View(addresses.proposal(name), "review_proposal", values)


def published_view(desk: Desk, since: str | None) -> View:
    contact, wiki, since = desk.remote.contact(), desk.wiki(), since or "seen"
    found = review_since(wiki, since, limit=0, fetches=False)
    newest = newest_state(wiki, locate(wiki.git))
    values = _decision_values(desk, wiki, found, Form()) | {
        "contact": contact,
        "since": since,
        "has_a_mark": bool(last_seen(newest.commit, newest.authority)),
        "is_shallow": wiki.git.require().is_shallow,
    }
    return View(addresses.CATCH_UP, "review_published", values)


def after_a_refused_publish(desk: Desk, form: Form, error: WikiError) -> View | None:
    if error.code != "wrong-token":
        return None
    view = unpublished_view(desk, form)
    return view if view.values["review"].gate.token else None


def after_a_refused_proposal(desk: Desk, form: Form, error: WikiError, name: str) -> View | None:
    if error.code == "wrong-token":
        return proposal_view(desk, name, form)
    if form["decision"] == "reject" or error.code not in _REFUSALS_OF_A_CHOICE:
        return None
    wiki = desk.wiki()
    choice = choice_of(wiki, name, form.getlist("without"), form.get("reason", "").strip())
    must_sign = error.code == "signature-needed"
    if not (choice.dependent or choice.leaves_nothing or must_sign):
        return None  # The fault is not in the files, but for example in the reason.
    values = {
        "choice": choice,
        "is_a_conflict": error.code == "conflict",
        "signing": signing_of(wiki, choice.command) if must_sign else None,
        "typed": form,
    }
    return View(addresses.proposal(name), "review_choice", values)


def review_values(review: Review) -> dict[str, Any]:
    """What the review's templates take, in the app and in `review --html`."""
    files = [*review.files, *(file for fold in review.folded for file in fold.files)]
    versions = ((file.path, review.versions[file.path]) for file in review.files)
    pages = ((path, each) for path, each in versions if each.is_page and (each.old or each.new))
    by_part = groupby(entries_of(review.files), lambda entry: entry.part)
    return {
        "review": review,
        "concerns": listed(review),
        "review_parts": {part: list(entries) for part, entries in by_part},
        "anchors": {file.path: f"file-{number}" for number, file in enumerate(files)},
        "readable": {
            path: readable_change(_named_invisibles(each.old), _named_invisibles(each.new))
            for path, each in islice(pages, _MOST_RENDERED)
        },
    }


def _decision_values(desk: Desk, wiki: WikiHandle, found: Review, typed: Form) -> dict[str, Any]:
    is_stale = bool(typed) and typed.get("token") != found.gate.token
    revisions = desk.revisions_since(typed.get("token", ""), found) if is_stale else []
    desk.note_as_shown(found)
    return review_values(found) | {
        "contact": Contact(),
        "typed": typed,
        "is_stale": is_stale,
        "revisions": revisions,
        "signing": signing_of(wiki, found.command) if found.gate.needs_signature else None,
    }


def _proposals(desk: Desk, wiki: WikiHandle) -> dict[str, Any]:
    contact = desk.remote.contact()
    return {"contact": contact, "found": list_proposals(wiki, fetches=False)}


def revealed(html: str) -> bytes:
    """Name each invisible character, except in a form's fields, which must come back unchanged."""
    pieces = _FORM_FIELD.split(html)
    pieces[::2] = map(_named_invisibles, pieces[::2])
    return "".join(pieces).encode()


def _named_invisibles(text: str) -> str:
    return _INVISIBLE.sub(lambda match: f"⟨U+{ord(match[0]):04X}⟩", text)
