"""`sources list` and `sources remove`."""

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
from wikitool.claims.versions import Lineage, id_of, raw_of, versions_before
from wikitool.defaults import LISTED_SOURCES
from wikitool.edit.cite import shortest_name
from wikitool.edit.indexes import unlist
from wikitool.edit.ingest.origins import Origins
from wikitool.edit.outcome import Done, Edited, listed, run_edit
from wikitool.edit.source_record import record_in, set_record
from wikitool.page.outline import Source
from wikitool.result import Result
from wikitool.wiki.attributes import forget_bytes
from wikitool.wiki.handle import WikiHandle
from wikitool.wiki.plan import Plan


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


def remove_source(wiki: WikiHandle, name: str, dry_run: bool = False) -> Edited:
    return run_edit(wiki, "sources remove", dry_run, lambda plan: [_remove(wiki, plan, name)])


def _remove(wiki: WikiHandle, plan: Plan, name: str) -> Done:
    snapshot = plan.before
    source = find_source(snapshot, name)
    raw = raw_of(snapshot, source)
    is_shared = any(page != source and each.raw == raw for page, each in snapshot.sources.items())
    plan.write(source, None)
    if source in snapshot.sources:
        files = [] if is_shared else filter(snapshot.is_raw, snapshot.sources[source].files)
        for file in (record_in(snapshot, source), *files):
            plan.write(file, None)
            forget_bytes(plan, file)
    for page in (page for page in snapshot.sources if page != source):
        # What the removed version superseded must not become current again.
        if (line := versions_before(snapshot, page))[:1] == [source]:
            older, file = "".join(line[1:2]), record_in(snapshot, page)
            is_linked = older and file == page
            name = (
                f"[[{shortest_name(snapshot, older, page)}]]"
                if is_linked
                else raw_of(snapshot, older)
            )
            set_record(plan, file, {"supersedes": name})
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
    notes += tuple(unlist(plan, source))
    if source not in snapshot.view(successors):
        notes += listed("its earlier versions stay", versions_before(snapshot, source))
    return Done(
        f"removed {' and '.join(dict.fromkeys((source, raw)))}", source, notes, restructured=True
    )
