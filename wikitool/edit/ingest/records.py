"""`sources list` and `sources remove`."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from wikitool.claims.citations import (
    citing_pages,
    find_source,
    successors,
    summary_pages,
    unregistered,
)
from wikitool.claims.verdicts import Tally, source_supports, summed, tallies
from wikitool.claims.versions import versions_before
from wikitool.defaults import LISTED_SOURCES
from wikitool.edit.cite import shortest_name
from wikitool.edit.documents import open_page, save_page
from wikitool.edit.ingest.origins import Origins
from wikitool.edit.ingest.store import with_fields
from wikitool.edit.outcome import Done, Edited, listed, run_edit
from wikitool.page.names import stem
from wikitool.result import Result
from wikitool.wiki.handle import WikiHandle
from wikitool.wiki.plan import Plan
from wikitool.wiki.snapshot import Snapshot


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
    retracted: str | None = None  # Why.


@dataclass
class Sources(Result):
    sources: list[Record]
    unregistered: list[str]
    limit: int = LISTED_SOURCES


def list_sources(wiki: WikiHandle, limit: int = LISTED_SOURCES) -> Sources:
    snapshot = wiki.snapshot()
    return Sources([*records(snapshot), *_summarised(snapshot)], unregistered(snapshot), limit)


def records(snapshot: Snapshot) -> list[Record]:
    supports = source_supports(snapshot)
    found = []
    for page, source in snapshot.sources.items():
        verified, total = snapshot.view(tallies).get(page, Tally())
        newer = stem(snapshot.view(successors).get(page, "")) or None
        citing = snapshot.view(citing_pages).get(page, [])
        origin = source.resource or None
        found.append(
            Record(
                stem(page),
                source.raw,
                page,
                source.sha256,
                origin,
                newer,
                citing,
                total,
                verified,
                source.ocr or None,
                supports.get(page) or summed([]),
                source.published or None,
                source.origin or None,
                source.retracted or None,
            )
        )
    return found


def _summarised(snapshot: Snapshot) -> Iterator[Record]:
    """The raw files whose page is a summary by another tool, which records no hash."""
    supports = source_supports(snapshot)
    for raw, page in sorted(snapshot.view(summary_pages).items()):
        verified, total = snapshot.view(tallies).get(raw, Tally())
        citing = [path for path in snapshot.view(citing_pages).get(raw, []) if path != page]
        claims = supports.get(raw) or summed([])
        sha256 = snapshot.raw_hashes[raw]
        yield Record(
            stem(page), raw, page, sha256, None, None, citing, total, verified, None, claims
        )


def sizes_by_hash(wiki: WikiHandle) -> dict[str, int]:
    snapshot = wiki.snapshot()
    present = (source for source in snapshot.sources.values() if source.raw in snapshot.files)
    return {source.sha256: (wiki.root / source.raw).lstat().st_size for source in present}


def remove_source(wiki: WikiHandle, name: str, dry_run: bool = False) -> Edited:
    return run_edit(wiki, "sources remove", dry_run, lambda plan: [_remove(wiki, plan, name)])


def _remove(wiki: WikiHandle, plan: Plan, name: str) -> Done:
    snapshot = plan.before
    source = find_source(snapshot, name)
    raw = snapshot.sources[source].raw if source in snapshot.sources else source
    is_shared = any(page != source and each.raw == raw for page, each in snapshot.sources.items())
    plan.write(source, None)
    if source in snapshot.sources and not is_shared:
        for file in filter(snapshot.is_raw, snapshot.sources[source].files):
            plan.write(file, None)
    for page, newer in snapshot.sources.items():
        if (
            page != source
            and newer.supersedes
            and snapshot.resolver.resolve(newer.supersedes, page).path == source
        ):
            # What the removed version superseded must not become current again.
            older = versions_before(snapshot, source)[:1]
            link = "".join(f"[[{shortest_name(snapshot, each, page)}]]" for each in older)
            save_page(
                plan, page, with_fields(page, open_page(plan, page), {"supersedes": link}).text
            )
    if not plan.dry_run:
        origins = Origins(wiki, snapshot)
        if place := origins.places.get(source):  # Or the next refresh would bring it back.
            note = origins.note(place)
            note.seen, note.seen_as = note.seen or snapshot.sources[source].sha256, ""
            origins.save()
    citing = snapshot.view(citing_pages).get(source, [])
    supported = {
        page
        for other, pages in snapshot.view(citing_pages).items()
        if other != source
        for page in pages
    }
    bare = [
        page
        for page in citing
        if page not in supported and not snapshot.outline(page).cites_the_web
    ]
    notes = listed("left without support", bare) + listed("mend the citations in", citing)
    if source not in snapshot.view(successors):
        notes += listed("its earlier versions stay", versions_before(snapshot, source))
    return Done(
        f"removed {' and '.join(dict.fromkeys((source, raw)))}", source, notes, restructured=True
    )
