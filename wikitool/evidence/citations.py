"""Resolve each page's citations to sources."""

from collections.abc import Iterator
from typing import NamedTuple

from wikitool.page.outline import Cited, Outline
from wikitool.store.page_tables import PageTable
from wikitool.wiki.resolver import Resolution
from wikitool.wiki.snapshot import Snapshot


class Citation(NamedTuple):
    """A link in a footnote or a `sources` list, whether or not it reaches a source."""

    cited: Cited
    resolution: Resolution
    source: str  # The source page; or the raw file, if it has none; or empty.
    raw: str


class CitationRow(NamedTuple):
    """A page cites a source, once or more often."""

    path: str
    source: str


def citations_of(snapshot: Snapshot, path: str, outline: Outline) -> Iterator[Citation]:
    for cited in outline.citations:
        resolution = snapshot.resolver.resolve(cited.target, path)
        yield Citation(cited, resolution, *source_at(snapshot, resolution.path))


def source_at(snapshot: Snapshot, path: str) -> tuple[str, str]:
    """The source that a file belongs to, and its raw file. Both are empty for any other file."""
    page = snapshot.view(source_pages).get(path) if snapshot.is_raw(path) else path
    if page in snapshot.sources:
        return page, snapshot.sources[page].raw
    return (path, path) if snapshot.is_raw(path) else ("", "")


def source_pages(snapshot: Snapshot) -> dict[str, str]:
    """The source page of each raw file that has one."""
    return {file: page for page, source in snapshot.sources.items() for file in source.files}


def citing_pages(snapshot: Snapshot) -> dict[str, list[str]]:
    """For each source, the other pages that cite it."""
    citing: dict[str, list[str]] = {}
    for path, source in snapshot.rows(CITATIONS):
        if source != path:
            citing.setdefault(source, []).append(path)
    return citing


def successors(snapshot: Snapshot) -> dict[str, str]:
    """For each superseded source, the source page of its newest version."""
    newer = {}
    for path, source in snapshot.sources.items():
        if source.supersedes and (old := snapshot.resolver.resolve(source.supersedes, path).path):
            newer[snapshot.view(source_pages).get(old, old)] = path
    newest = {}
    for old, path in newer.items():
        seen = {old}
        while path in newer and newer[path] not in seen:
            seen.add(path)
            path = newer[path]
        if path != old:
            newest[old] = path
    return newest


def unused_sources(snapshot: Snapshot) -> list[str]:
    """The source pages that no page cites, and that have no newer version."""
    used = {*snapshot.view(citing_pages), *snapshot.view(successors)}
    return [page for page in snapshot.sources if page not in used]


def _citation_rows(snapshot: Snapshot, paths: list[str]) -> Iterator[CitationRow]:
    for path, outline in snapshot.outlines(paths):
        sources = {citation.source for citation in citations_of(snapshot, path, outline)}
        yield from (CitationRow(path, source) for source in sorted(sources) if source)


CITATIONS = PageTable("citations", CitationRow, _citation_rows)
