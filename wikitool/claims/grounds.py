"""Why claims were judged as they were, from the catalog's rows alone: no page is read."""

from collections.abc import Iterator

from wikitool.claims.rows import ClaimRow, Details
from wikitool.claims.verdict import Reading
from wikitool.claims.verdicts import CLAIMS
from wikitool.wiki.catalog.packing import Unpacker
from wikitool.wiki.snapshot import Snapshot

_unpack_details = Unpacker(Details)


def readings_with(snapshot: Snapshot, verdict: str) -> Iterator[tuple[ClaimRow, Reading]]:
    """The claims to which a second reader gave this verdict."""
    for row in snapshot.table(CLAIMS).where("turn = 0 AND verdict = ?", verdict):
        if reading := _unpack_details(row.details).reading:
            yield row, reading


def grounds_of(snapshot: Snapshot, path: str, check: str, subject: str) -> list[tuple[str, ...]]:
    """What a finding rests on: each claim that it is about, and what the source says instead."""
    doubted = snapshot.table(CLAIMS).where("path = ? AND support = 'doubtful'", path)
    return sorted(
        (row.key, snapshot.raw_hashes.get(doubt.source, ""), doubt.passage, doubt.reason)
        for row in doubted
        for doubt in _unpack_details(row.details).doubts
        if (doubt.kind, doubt.subject) == (check, subject)
    )
