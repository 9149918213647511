"""Rivals: two claims that say something of one thing, with another figure or a negation."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from wikitool.claims.claim import claims_in
from wikitool.claims.contradiction import contradictions
from wikitool.claims.likeness import Differs, Weigh, clashing_figures, sameness
from wikitool.defaults import LISTED_CLAIMS
from wikitool.errors import WikiError
from wikitool.lazy import regex
from wikitool.page.outline import HISTORICAL
from wikitool.page.paragraphs import Kind
from wikitool.result import Result
from wikitool.search.index import Index
from wikitool.search.near_claims import ByTerm, ClaimFinder, NamedClaim, PlacedClaim, has_own_claims
from wikitool.wiki.lookup import chosen_paths

if TYPE_CHECKING:
    from wikitool.wiki.handle import WikiHandle

_LABELLED_VALUE = regex(r"\*\*[^*]+(?:[:：]\*\*|\*\*[:：]).{1,60}")


class Pair(NamedTuple):
    """A claim, and the one that it is a rival or a copy `of`."""

    id: str
    path: str
    line: int
    text: str
    differs: list[Differs]
    of: NamedClaim


class Rivalry(NamedTuple):
    claim: PlacedClaim
    of: PlacedClaim
    sameness: float
    differs: list[Differs]


@dataclass
class Rivals(Result):
    total: int
    rivals: list[Pair]


def list_rivals(
    wiki: "WikiHandle",
    pages: Sequence[str] = (),
    *,
    limit: int = LISTED_CLAIMS,
    is_filtered: bool = False,
) -> Rivals:
    """The rival pairs with a claim on these pages or folders, or on any. A limit of 0 means all."""
    if is_filtered:
        message = "rivals cannot be chosen by support, source or text, and come without suggestions"
        raise WikiError("bad-usage", message, "name pages or folders, or nothing")
    snapshot = wiki.snapshot()
    chosen = set(chosen_paths(snapshot, pages)) if pages else None
    finder = ClaimFinder(Index(wiki, snapshot, with_sources=False))
    read = ((p, snapshot.page(p)) for p in snapshot.roles.pages if has_own_claims(snapshot, p))
    claims = finder.placed((path, page, each) for path, page in read for each in claims_in(page))
    by_term = ByTerm(each.statement for each in claims)
    pairs = {
        (min(number, other), max(number, other))
        for number, placed in enumerate(claims)
        if chosen is None or placed.path in chosen
        for other in by_term.likeliest(placed.statement)
        if other != number
    }
    found = in_order([rivalry(claims[one], claims[other], finder.weigh) for one, other in pairs])
    return Rivals(len(found), [as_pair(each) for each in found[: limit or None]])


def rivalry(claim: PlacedClaim, of: PlacedClaim, weigh: Weigh) -> Rivalry | None:
    one, other = claim.statement, of.statement
    how_same = 0 if _are_meant_to_differ(claim, of) else sameness(one, other, weigh)
    differs = contradictions(one, other) if how_same else []
    if not differs or _is_historical(claim) or _is_historical(of):
        return None
    if _is_metadata(claim) or _is_metadata(of):
        return None
    # "12 otters in 2020" and "14 otters in 2021" can both be true.
    clashing = {figure for figure, _ in clashing_figures(one, other)}
    is_dated = len({figure.is_date for figure in clashing}) == 2
    is_another_entry = one.words != other.words or claim.claim.kind is not Kind.PARAGRAPH
    if is_dated or (len(clashing) > 1 and is_another_entry):
        return None
    return Rivalry(claim, of, how_same, differs)


def in_order(found: Sequence[Rivalry | None]) -> list[Rivalry]:
    """Drop the Nones, and put the surest rivalries first."""
    return sorted(filter(None, found), key=lambda r: (-r.sameness, r.claim.place, r.of.place))


def as_pair(found: Rivalry) -> Pair:
    return Pair(*found.claim.named, found.differs, found.of.named)


def _are_meant_to_differ(one: PlacedClaim, other: PlacedClaim) -> bool:
    """True of two disputed claims, and of two rows or differently worded items on one page."""
    if one.claim.dispute and other.claim.dispute:
        return True
    kinds = {one.claim.kind, other.claim.kind} if one.path == other.path else set()
    are_reworded = one.statement.words != other.statement.words
    return kinds == {Kind.ROW} or (kinds == {Kind.ITEM} and are_reworded)


def _is_historical(placed: PlacedClaim) -> bool:
    return any(HISTORICAL in cited.remarks for cited in placed.claim.citations)


def _is_metadata(placed: PlacedClaim) -> bool:
    """True of a line such as `**Pages:** 88` above a page's sections."""
    claim = placed.claim
    is_at_the_top = all(each.level == 1 or each.start > claim.start for each in claim.page.sections)
    return is_at_the_top and bool(_LABELLED_VALUE.fullmatch(claim.text))
