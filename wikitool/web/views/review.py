"""The Review views: unpublished work, proposals, and what was published while nobody looked."""

from typing import Any

from wikitool.git.position import locate
from wikitool.git_publish.gate.stopped import recall
from wikitool.git_publish.proposals.listing import list_proposals
from wikitool.git_publish.review.model import Review, review
from wikitool.git_publish.review.proposal import review_proposal
from wikitool.git_publish.review.since import review_since
from wikitool.lazy import regex
from wikitool.web import addresses
from wikitool.web.render.changes import readable_change
from wikitool.web.view import View
from wikitool.web.views.desk import is_ahead
from wikitool.wiki.handle import WikiHandle

# These could hide or reorder text under the reviewer's eyes.
_INVISIBLE = regex(
    "[\0-\x08\x0b-\x1f\x7f-\x9f\u200b\u202a-\u202e\u2060-\u2069\ud800-\udfff\U000e0000-\U000e007f]"
)
# A page's own HTML cannot hold this tag, and a `>` in a value is escaped.
_FORM_FIELD = regex(r"(<input [^>]*>)")


def unpublished_view(wiki: WikiHandle) -> View:
    values = review_values(review(wiki))
    position = locate(wiki.git)
    values |= {
        "request": recall(wiki, position.head),
        "is_ahead": is_ahead(position),
    }
    return View(addresses.REVIEW, "review_unpublished", values)


def proposals_view(wiki: WikiHandle) -> View:
    return View(addresses.PROPOSALS, "review_proposals", {"found": list_proposals(wiki)})


def proposal_view(wiki: WikiHandle, name: str) -> View:
    values = review_values(review_proposal(wiki, name))
    return View(addresses.proposal(name), "review_proposal", values)


def published_view(wiki: WikiHandle, since: str, in_full: bool) -> View:
    found = review_since(wiki, since, 0) if in_full else review_since(wiki, since)
    return View(addresses.CATCH_UP, "review_published", review_values(found) | {"since": since})


def review_values(review: Review) -> dict[str, Any]:
    """What the review's templates take, in the app and in `review --html`."""
    files = [*review.files, *(file for fold in review.folded for file in fold.files)]
    return {
        "review": review,
        "anchors": {file.path: f"file-{number}" for number, file in enumerate(files)},
        "readable": {
            path: readable_change(*map(_named_invisibles, texts))
            for path, texts in review.texts.items()
            if any(texts)
        },
    }


def revealed(html: str) -> bytes:
    """Name each invisible character, except in a form's fields, which must come back unchanged."""
    pieces = _FORM_FIELD.split(html)
    pieces[::2] = map(_named_invisibles, pieces[::2])
    return "".join(pieces).encode()


def _named_invisibles(text: str) -> str:
    return _INVISIBLE.sub(lambda match: f"⟨U+{ord(match[0]):04X}⟩", text)
