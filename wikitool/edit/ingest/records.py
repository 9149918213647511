"""`sources list`: each source's record, and what cites it."""

from dataclasses import dataclass
from typing import NamedTuple

from wikitool.claims.citations import (
    citing_pages,
    successors,
    summary_pages,
    unregistered,
)
from wikitool.claims.verdicts import Tally, source_supports, summed, tallies
from wikitool.claims.versions import Lineage, id_of
from wikitool.defaults import LISTED_SOURCES
from wikitool.page.outline import Source
from wikitool.result import Result
from wikitool.wiki.handle import WikiHandle


class Record(NamedTuple):
    id: str
    raw: str
    page: str
    sha256: str
    resource: str | None
    superseded_by: str | None
    cited_by: list[str]
    quotations: int
    verified: int
    ocr: str | None  # The file with its text, if that was read from a picture.
    claims: dict[str, int]  # How many of the claims that it covers have each support.
    published: str | None = None
    origin: str | None = None
    retracted: str | None = None  # The reason.


@dataclass
class Sources(Result):
    sources: list[Record]
    unregistered: list[str]
    limit: int = LISTED_SOURCES


def list_sources(wiki: WikiHandle, limit: int = LISTED_SOURCES) -> Sources:
    snapshot = wiki.snapshot()
    supports, summaries = source_supports(snapshot), snapshot.view(summary_pages)
    # Another tool's summary records no hash.
    unrecorded = {
        raw: Source(raw, snapshot.raw_hashes[raw], "", None, "", "", "")
        for raw in sorted(summaries.keys() - snapshot.sources.keys())
    }
    found = []
    for key, source in (snapshot.sources | unrecorded).items():
        page, tally = summaries.get(key, key), snapshot.view(tallies).get(key, Tally())
        record = Record(
            id=id_of(snapshot, page),
            raw=source.raw,
            page=page,
            sha256=source.sha256,
            resource=source.resource or None,
            superseded_by=id_of(snapshot, snapshot.view(successors).get(key, "")) or None,
            cited_by=[path for path in snapshot.view(citing_pages).get(key, []) if path != page],
            quotations=tally.quotations,
            verified=tally.verified,
            ocr=source.ocr or None,
            claims=supports.get(key) or summed([]),
            published=source.published or None,
            origin=source.origin or None,
            retracted=snapshot.view(Lineage).retracted.get(source.raw),
        )
        found.append(record)
    return Sources(found, unregistered(snapshot), limit)


def sizes_by_hash(wiki: WikiHandle) -> dict[str, int]:
    snapshot = wiki.snapshot()
    present = (source for source in snapshot.sources.values() if source.raw in snapshot.files)
    return {source.sha256: (wiki.root / source.raw).lstat().st_size for source in present}
