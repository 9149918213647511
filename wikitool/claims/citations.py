"""Resolve each page's citations to sources."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby
from typing import NamedTuple

from wikitool.errors import WikiError
from wikitool.lazy import regex
from wikitool.page.names import RESERVED_NAMES, stem
from wikitool.page.outline import Cited, Form, Outline
from wikitool.page.targets import Target, wikilink
from wikitool.wiki.catalog.page_table import Derivation
from wikitool.wiki.lookup import find_file
from wikitool.wiki.resolver import MISSING, Resolution
from wikitool.wiki.snapshot import Snapshot

_OTHERS_CITATIONS = "SELECT path, source FROM citations WHERE source != path ORDER BY path"
_GUESSED_FORMS = (Form.UNLINKED, Form.FILE_FIELD)
_NAMES_A_SOURCE = regex(r"https?://|source - ", re.IGNORECASE)
_PICTURES = (".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp")


class Lead(NamedTuple):
    """Where a link or a name leads, and which stored sources lie there."""

    resolution: Resolution
    # Each source page, or raw file without one, and its raw file. A summary may have several.
    sources: tuple[tuple[str, str], ...] = ()
    summary: str = ""  # The summary page that it leads through.
    is_own: bool = False  # Whether it leads to the page that holds it, or to that page's source.


# Those of one page. With them its citations resolve without the catalog, as in a worker.
Leads = Mapping[Target, Lead]


class Citation(NamedTuple):
    """A link in a footnote, in prose or in a `sources` list, and a source that it reaches."""

    cited: Cited
    resolution: Resolution
    source: str  # The source page; or the raw file, if it has none; or empty.
    raw: str
    summary: str = ""  # A summary page is no evidence: without `raw`, its source is not stored.


class CitationRow(NamedTuple):
    """A page cites a source, once or more often."""

    path: str
    source: str


def leads_of(snapshot: Snapshot, path: str, outline: Outline) -> Leads:
    targets = {each.target for each in outline.links} | {c.target for c in outline.citations}
    return {target: _lead(snapshot, path, target) for target in (*targets, wikilink(""))}


def citations_of(snapshot: Snapshot, path: str, outline: Outline) -> list[Citation]:
    """Those of the `sources` field and of footnotes."""
    return _resolved_in(snapshot, path, outline.citations) if outline.citations else []


def inline_citations(snapshot: Snapshot, path: str, outline: Outline) -> list[Citation]:
    """The links to sources in the rest of the body. An index only lists them."""
    if stem(path).lower() in RESERVED_NAMES:
        return []
    resolutions = snapshot.resolver.resolve_all(outline, path)
    targets = {target for target, each in resolutions.items() if _is_a_source(snapshot, each.path)}
    if not targets:
        return []
    noted = {(cited.target, cited.line) for cited in outline.citations}
    links = [
        Cited(link.target, link.line, Form.LINK, link.anchor)
        for link in outline.links
        if link.target in targets
        and link.is_checked
        and link.line >= outline.body_line
        and (link.target, link.line) not in noted
    ]
    return [each for each in _resolved_in(snapshot, path, links) if each.raw or each.summary]


def all_citations(snapshot: Snapshot, path: str, outline: Outline) -> list[Citation]:
    return citations_of(snapshot, path, outline) + inline_citations(snapshot, path, outline)


def reaches_a_source(snapshot: Snapshot, path: str, outline: Outline) -> bool:
    """If not, all of a page's claims are uncited."""
    if not (snapshot.sources or snapshot.raw_files):
        return False
    return bool(outline.face.source) or any(c.raw for c in all_citations(snapshot, path, outline))


def resolved(leads: Leads, cited: Iterable[Cited]) -> list[Citation]:
    found = []
    for _, links in groupby(cited, key=lambda each: (each.form, each.note)):
        note = [(each, _as_cited(each, leads.get(each.target))) for each in links]
        for each, lead in _with_stray_quotations(note):
            for source, raw in lead.sources or [("", "")]:
                found.append(Citation(each, lead.resolution, source, raw, lead.summary))
    return found


def _resolved_in(snapshot: Snapshot, path: str, cited: list[Cited]) -> list[Citation]:
    return resolved({each.target: _lead(snapshot, path, each.target) for each in cited}, cited)


def _is_a_source(snapshot: Snapshot, path: str) -> bool:
    return path in snapshot.sources or path in snapshot.summaries or snapshot.is_raw(path)


def _lead(snapshot: Snapshot, path: str, target: Target) -> Lead:
    resolution = snapshot.resolver.resolve(target, path)
    if resolution.path in snapshot.summaries:
        if path in snapshot.summaries:  # One summary only mentions another.
            return Lead(resolution)
        return Lead(resolution, summarised_sources(snapshot, resolution.path), resolution.path)
    source, raw = source_at(snapshot, resolution.path)
    return Lead(resolution, ((source, raw),) if raw else (), is_own=source == path)


def summarised_sources(snapshot: Snapshot, summary: str) -> tuple[tuple[str, str], ...]:
    """The stored sources that a summary page names."""
    if not snapshot.raw_files:
        return ()
    targets = snapshot.outline(summary).face.summarised or ()
    named = dict.fromkeys(snapshot.resolver.resolve(target, summary).path for target in targets)
    return tuple(source_at(snapshot, raw) for raw in named if snapshot.is_raw(raw))


def _as_cited(cited: Cited, lead: Lead | None) -> Lead:
    """A link in prose does not cite a picture, or the page's own source."""
    if lead is None:  # The page has changed since its record was made.
        return Lead(MISSING)
    if cited.form == Form.LINK and lead.sources and not lead.summary:
        source, raw = lead.sources[0]
        if lead.is_own or (source == raw and raw.lower().endswith(_PICTURES)):
            return Lead(lead.resolution)
    return lead


def _with_stray_quotations(note: list[tuple[Cited, Lead]]) -> list[tuple[Cited, Lead]]:
    """In `[[Census]], on [[Otter]]: "words"`, the words are quoted from the source."""
    citing = [number for number, (_, lead) in enumerate(note) if lead.sources or lead.summary]
    if not citing and note[0][0].form == Form.UNLINKED:
        # Most such footnotes are remarks. One that names a source in vain is kept, to be reported.
        named = [each for each in note if _NAMES_A_SOURCE.match(each[0].target.name)]
        quotations = [text for cited, _ in note for text in cited.quotations]
        return [(cited._replace(quotations=quotations), lead) for cited, lead in named[:1]]
    note = list(note)
    for number, (cited, lead) in enumerate(note if citing else ()):
        is_dead_link = cited.required and not lead.resolution.path  # That is a broken citation.
        is_citing = lead.sources or lead.summary
        if (cited.quotations or cited.titles) and not is_citing and not is_dead_link:
            heir = citing[max(bisect_left(citing, number) - 1, 0)]
            own, own_lead = note[heir]
            own = own._replace(
                quotations=own.quotations + cited.quotations, titles=own.titles + cited.titles
            )
            note[heir] = own, own_lead
            note[number] = cited._replace(quotations=[], titles=[]), lead
    return [
        (cited, lead)
        for cited, lead in note
        if lead.sources or lead.summary or cited.form not in _GUESSED_FORMS
    ]


def source_at(snapshot: Snapshot, path: str) -> tuple[str, str]:
    """The source that a file belongs to, and its raw file. Both are empty for any other file."""
    page = snapshot.view(source_pages).get(path) if snapshot.is_raw(path) else path
    if page in snapshot.sources:
        return page, snapshot.sources[page].raw
    return (path, path) if snapshot.is_raw(path) else ("", "")


def find_source(snapshot: Snapshot, name: str) -> str:
    """The source page that an id, a title or a raw path means; a raw file without one is itself."""
    page_of = snapshot.view(source_pages)
    if name in page_of:
        return page_of[name]
    if (
        path := snapshot.resolver.resolve(wikilink(f"Source - {name}"), "").path
    ) in snapshot.sources:
        return path
    path = find_file(snapshot, name)
    if path not in snapshot.sources and not snapshot.is_raw(path):
        raise WikiError("not-a-source", f"{path} is not a source", "see `wikitool sources list`")
    return page_of.get(path, path)


def source_pages(snapshot: Snapshot) -> dict[str, str]:
    """The source page of each raw file that has one."""
    return {file: page for page, source in snapshot.sources.items() for file in source.files}


def unregistered(snapshot: Snapshot) -> list[str]:
    """The raw files that have none."""
    return sorted(set(snapshot.raw_files) - snapshot.view(source_pages).keys())


def citing_pages(snapshot: Snapshot) -> dict[str, list[str]]:
    """For each source, the other pages that cite it."""
    citing: dict[str, list[str]] = {}
    for path, source in snapshot.table(CITATIONS).select(_OTHERS_CITATIONS):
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
    for path, outline in snapshot.outlines(paths if snapshot.sources or snapshot.raw_files else ()):
        for source in sorted(
            {each.source for each in all_citations(snapshot, path, outline)} - {""}
        ):
            yield CitationRow(path, source)


CITATIONS = Derivation(_citation_rows).table("citations", CitationRow)
