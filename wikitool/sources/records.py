"""`sources list` and `sources remove`."""

from dataclasses import dataclass
from typing import NamedTuple

from wikitool.defaults import LISTED_SOURCES
from wikitool.edit.documents import open_page, save_page, splicing
from wikitool.edit.outcome import Done, Edited, listed, run_edit
from wikitool.errors import WikiError
from wikitool.evidence.citations import citations, citing_pages, successors
from wikitool.evidence.quotations import Tally, tallies
from wikitool.page.names import stem
from wikitool.page.splice import remove_field
from wikitool.result import Result
from wikitool.wiki.handle import WikiHandle
from wikitool.wiki.lookup import find_file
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


@dataclass
class Sources(Result):
    sources: list[Record]
    unregistered: list[str]
    limit: int = LISTED_SOURCES


def list_sources(wiki: WikiHandle, limit: int = LISTED_SOURCES) -> Sources:
    snapshot = wiki.snapshot()
    return Sources(records(snapshot), unregistered(snapshot), limit)


def records(wiki: Snapshot) -> list[Record]:
    found = []
    for page, source in wiki.sources.items():
        verified, total = wiki.view(tallies).get(page, Tally())
        newer = stem(wiki.view(successors).get(page, "")) or None
        citing = wiki.view(citing_pages).get(page, [])
        origin = source.resource or None
        found.append(
            Record(
                stem(page), source.raw, page, source.sha256, origin, newer, citing, total, verified
            )
        )
    return found


def unregistered(wiki: Snapshot) -> list[str]:
    return sorted(set(wiki.raw_files) - {source.raw for source in wiki.sources.values()})


def sizes_by_hash(wiki: WikiHandle) -> dict[str, int]:
    snapshot = wiki.snapshot()
    present = (source for source in snapshot.sources.values() if source.raw in snapshot.files)
    return {source.sha256: (wiki.root / source.raw).lstat().st_size for source in present}


def find_source(wiki: Snapshot, name: str) -> str:
    """The source page that an id, a title or a raw path means; a raw file without one is itself."""
    page_of = {source.raw: page for page, source in wiki.sources.items()}
    if name in page_of:
        return page_of[name]
    if (path := wiki.resolver.resolve(f"wSource - {name}", "").path) in wiki.sources:
        return path
    path = find_file(wiki, name)
    if path not in wiki.sources and not wiki.is_raw(path):
        raise WikiError("not-a-source", f"{path} is not a source", "see `wikitool sources list`")
    return page_of.get(path, path)


def remove_source(wiki: WikiHandle, name: str, dry_run: bool = False) -> Edited:
    return run_edit(wiki, "sources remove", dry_run, lambda plan: [_remove(plan, name)])


def _remove(plan: Plan, name: str) -> Done:
    wiki = plan.before
    source = find_source(wiki, name)
    raw = wiki.sources[source].raw if source in wiki.sources else source
    is_shared = any(page != source and each.raw == raw for page, each in wiki.sources.items())
    for path in {source, raw} if wiki.is_raw(raw) and not is_shared else {source}:
        plan.write(path, None)
    for page, newer in wiki.sources.items():
        if (
            page != source
            and newer.supersedes
            and wiki.resolver.resolve(newer.supersedes, page).path == source
        ):
            with splicing(page):
                document = remove_field(open_page(plan, page), "supersedes", wiki.settings.limits)
            save_page(plan, page, document.text)
    citing = wiki.view(citing_pages).get(source, [])
    supported = {c.page for c in wiki.view(citations) if c.source and c.source != source}
    bare = [page for page in citing if page not in supported and not wiki.pages[page].cites_the_web]
    notes = listed("left without support", bare) + listed("mend the citations in", citing)
    return Done(
        f"removed {' and '.join(dict.fromkeys((source, raw)))}", source, notes, restructured=True
    )
