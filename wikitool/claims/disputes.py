"""Which pages have disputes."""

from collections.abc import Iterator
from typing import NamedTuple

from wikitool.wiki.catalog.page_table import Derivation
from wikitool.wiki.snapshot import Snapshot


class _PageDisputes(NamedTuple):
    path: str
    disputes: int


def dispute_counts(snapshot: Snapshot) -> dict[str, int]:
    """The number of disputes on each page that has any. It needs only the outlines."""
    return {row.path: row.disputes for row in snapshot.rows(_PAGE_DISPUTES)}


def _page_disputes(snapshot: Snapshot, paths: list[str]) -> Iterator[_PageDisputes]:
    for path, outline in snapshot.outlines(paths):
        if outline.dispute_count:
            yield _PageDisputes(path, outline.dispute_count)


_PAGE_DISPUTES = Derivation(_page_disputes).table("page_disputes", _PageDisputes)
