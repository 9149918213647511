"""A wiki's disputes, each with its sides."""

from collections.abc import Collection, Iterator
from itertools import groupby
from typing import NamedTuple

from wikitool.claims.claim import claims_in
from wikitool.claims.verdict import Judged
from wikitool.claims.verdicts import Verdicts
from wikitool.wiki.catalog.page_table import Derivation
from wikitool.wiki.snapshot import Snapshot


class Dispute(NamedTuple):
    path: str
    line: int
    title: str  # What follows `[!disputed]` on its line; mostly nothing.
    sides: list[list[Judged]]  # The claims of each item, row or paragraph.


class _PageDisputes(NamedTuple):
    path: str
    disputes: int


def dispute_counts(snapshot: Snapshot) -> dict[str, int]:
    """For each page that has disputes, how many. No page is read for that."""
    return {row.path: row.disputes for row in snapshot.rows(_PAGE_DISPUTES)}


def disputes(snapshot: Snapshot, paths: Collection[str] | None = None) -> Iterator[Dispute]:
    """Those of these pages, or of all. A page is read and judged only when its turn comes."""
    for path in dispute_counts(snapshot) if paths is None else paths:
        page = snapshot.page(path)
        if not page.disputes:
            continue
        verdicts = Verdicts(snapshot, [path])
        by_callout = groupby(claims_in(page), lambda claim: claim.dispute)
        held = {callout: list(claims) for callout, claims in by_callout}
        for callout in page.disputes:
            by_side = groupby(held.get(callout, []), lambda claim: claim.paragraph)
            sides = [[verdicts.on(path, claim) for claim in side] for _, side in by_side]
            yield Dispute(path, page.line_at(callout.start), callout.title, sides)


def _page_disputes(snapshot: Snapshot, paths: list[str]) -> Iterator[_PageDisputes]:
    for path, outline in snapshot.outlines(paths):
        if outline.dispute_count:
            yield _PageDisputes(path, outline.dispute_count)


_PAGE_DISPUTES = Derivation(_page_disputes).table("page_disputes", _PageDisputes)
