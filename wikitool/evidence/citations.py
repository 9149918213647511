"""Resolve each page's citations to sources."""

from typing import NamedTuple

from wikitool.page.facts import Cited
from wikitool.wiki.resolver import Resolution
from wikitool.wiki.snapshot import Snapshot


class Citation(NamedTuple):
    page: str
    cited: Cited
    resolution: Resolution
    source: str  # The source page; or the raw file, if it has none; or empty.
    raw: str


def citations(snapshot: Snapshot) -> list[Citation]:
    """Every link in a footnote or a `sources` list, whether or not it reaches a source."""
    sources, resolve = snapshot.sources, snapshot.resolver.resolve
    page_of = {source.raw: path for path, source in sources.items()}
    found = []
    for page, facts in snapshot.checked.items():
        for cited in facts.cited if facts.cited_json else ():
            resolution = resolve(cited.key, page)
            source, raw = resolution.path, ""
            if source in sources:
                raw = sources[source].raw
            elif source and snapshot.is_raw(source):
                source, raw = page_of.get(source, source), source
            found.append(Citation(page, cited, resolution, source if raw else "", raw))
    return found


def citing_pages(snapshot: Snapshot) -> dict[str, list[str]]:
    """For each source, the other pages that cite it."""
    citing: dict[str, dict[str, None]] = {}
    for citation in snapshot.view(citations):
        if citation.source and citation.source != citation.page:
            citing.setdefault(citation.source, {})[citation.page] = None
    return {source: list(pages) for source, pages in citing.items()}


def successors(snapshot: Snapshot) -> dict[str, str]:
    """For each superseded source, the source page of its newest version."""
    newer = {}
    page_of = {source.raw: path for path, source in snapshot.sources.items()}
    for path, source in snapshot.sources.items():
        if source.supersedes and (old := snapshot.resolver.resolve(source.supersedes, path).path):
            newer[page_of.get(old, old)] = path
    newest = {}
    for old, path in newer.items():
        seen = {old}
        while path in newer and newer[path] not in seen:
            seen.add(path)
            path = newer[path]
        if path != old:
            newest[old] = path
    return newest
