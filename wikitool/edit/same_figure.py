"""After an edit has changed or removed a figure, find the claims that still state the old one."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from wikitool.claims.claim import UP_TO_A_DIGIT, Claim, claims_in
from wikitool.edit.claim_changes import EditedPages, differing
from wikitool.edit.outcome import Edited
from wikitool.lazy import regex
from wikitool.page.secrets import redact
from wikitool.wiki.plan import Plan

if TYPE_CHECKING:
    from wikitool.claims.figures.figure import Figure

MOST_LISTED = 20
_MOST_FOLLOWED = 50
_TERM = regex(r"[\u3040-\u9fff]|[^\W\d_]{4,6}")


class SameFigure(NamedTuple):
    path: str
    line: int
    text: str
    figure: str  # As the edited claim spelled it.


@dataclass
class Revised(Edited):
    """The result of an edit that can change or remove a claim."""

    same_figure: list[SameFigure] = field(default_factory=list)
    same_figure_count: int = 0


def same_figure(plan: Plan, pages: EditedPages) -> list[SameFigure]:
    """The claims that still state a dropped figure, those most like the edited claim first."""
    dropped = list(_dropped_figures(pages))[:_MOST_FOLLOWED]
    if not dropped:
        return []
    from wikitool.claims.claim_index import pages_stating, states

    after, found = plan.after, []
    for path in pages_stating(after, [figure for figure, _ in dropped]):
        for claim in claims_in(after.page(path)):
            likeness = {
                old.text: _likeness(claim, edited)
                for old, edited in dropped
                if any(states(figure, old) for figure in claim.figures)
            }
            if likeness:
                old_text = max(likeness, key=likeness.__getitem__)
                same = SameFigure(path, claim.line, redact(claim.text), old_text)
                found.append((-likeness[old_text], same))
    return [same for _, same in sorted(found)]


def _dropped_figures(pages: EditedPages) -> "Iterator[tuple[Figure, Claim]]":
    """The figures of the claims that are gone, unless a newly written claim has them."""
    if any(UP_TO_A_DIGIT.match(page.prose) for _, page in pages.before):
        gone, written = differing(pages)
        kept = {figure.key_with_unit for *_, claim in written for figure in claim.figures}
        for *_, claim in gone:
            yield from ((f, claim) for f in claim.figures if f.key_with_unit not in kept)


def _likeness(one: Claim, other: Claim) -> float:
    terms, others = (set(_TERM.findall(claim.text.lower())) for claim in (one, other))
    return len(terms & others) / (len(terms | others) or 1)
