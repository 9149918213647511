"""Resolve each page's citations to sources."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from wikitool.errors import WikiError
from wikitool.lazy import regex
from wikitool.page.names import RESERVED_NAMES, stem
from wikitool.page.outline import Cited, Form, Outline
from wikitool.page.targets import wikilink
from wikitool.store.page_table import PageTable
from wikitool.wiki.lookup import find_file
from wikitool.wiki.resolver import Resolution
from wikitool.wiki.snapshot import Snapshot

_LISTED_FORMS = (Form.FIELD, Form.FOOTNOTE, Form.UNLINKED)
_GUESSED_FORMS = (Form.UNLINKED, Form.FILE_FIELD)
_NAMES_A_SOURCE = regex(r"https?://|source - ", re.IGNORECASE)
_PICTURES = (".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp")


class Citation(NamedTuple):
    """A link in a footnote, in prose or in a `sources` list, and the source that it reaches."""

    cited: Cited
    resolution: Resolution
    source: str  # The source page; or the raw file, if it has none; or empty.
    raw: str
    stand_in: str = ""  # A page of type `source` that records no raw file, as older wikis have.

    @property
    def holder(self) -> str:
        """The file whose text should bear a claim out. Empty if this cites no source."""
        return self.raw or self.stand_in


class CitationRow(NamedTuple):
    """A page cites a source, once or more often."""

    path: str
    source: str
    is_listed: bool  # In `provenance.md`, which leaves out inline citations.


def citations_of(snapshot: Snapshot, path: str, outline: Outline) -> list[Citation]:
    """Those of the `sources` field and of footnotes."""
    return resolved(snapshot, path, outline.citations)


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
    return [each for each in resolved(snapshot, path, links) if each.holder]


def resolved(snapshot: Snapshot, path: str, cited: Iterable[Cited]) -> list[Citation]:
    found = []
    for _, note in groupby(cited, key=lambda each: (each.form, each.note)):
        found += _with_stray_quotations([_resolved(snapshot, path, each) for each in note])
    return found


def _is_a_source(snapshot: Snapshot, path: str) -> bool:
    return path in snapshot.sources or path in snapshot.stand_ins or snapshot.is_raw(path)


def _resolved(snapshot: Snapshot, path: str, cited: Cited) -> Citation:
    resolution = snapshot.resolver.resolve(cited.target, path)
    source, raw = source_at(snapshot, resolution.path)
    is_picture = source == raw and raw.lower().endswith(_PICTURES)
    if cited.form == Form.LINK and (is_picture or path in (source, resolution.path)):
        return Citation(cited, resolution, "", "")
    stands_in = not source and resolution.path in snapshot.stand_ins
    return Citation(cited, resolution, source, raw, resolution.path if stands_in else "")


def _with_stray_quotations(note: list[Citation]) -> list[Citation]:
    """In `[[Census]], on [[Otter]]: "words"`, the words are quoted from the source."""
    sources = [number for number, each in enumerate(note) if each.holder]
    if not sources and note[0].cited.form == Form.UNLINKED:
        # Most such footnotes are remarks. One that names a source in vain is kept, to be reported.
        named = [each for each in note if _NAMES_A_SOURCE.match(each.cited.target.name)]
        quotations = [text for each in note for text in each.cited.quotations]
        return [n._replace(cited=n.cited._replace(quotations=quotations)) for n in named[:1]]
    note = list(note)
    for number, (cited, resolution, *_) in enumerate(note if sources else ()):
        is_dead_link = cited.required and not resolution.path  # That is a broken citation.
        if (cited.quotations or cited.titles) and not note[number].holder and not is_dead_link:
            heir = sources[max(bisect_left(sources, number) - 1, 0)]
            own = note[heir].cited
            own = own._replace(
                quotations=own.quotations + cited.quotations, titles=own.titles + cited.titles
            )
            note[heir] = note[heir]._replace(cited=own)
            note[number] = note[number]._replace(cited=cited._replace(quotations=[], titles=[]))
    return [each for each in note if each.holder or each.cited.form not in _GUESSED_FORMS]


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
    return _by_source(snapshot.rows(CITATIONS))


def listed_citing_pages(snapshot: Snapshot) -> dict[str, list[str]]:
    """Those that do so in a footnote or in `sources`."""
    return _by_source(row for row in snapshot.rows(CITATIONS) if row.is_listed)


def is_listed(cited: Cited) -> bool:
    return cited.form in _LISTED_FORMS


def _by_source(rows: Iterable[CitationRow]) -> dict[str, list[str]]:
    citing: dict[str, list[str]] = {}
    for path, source, _ in rows:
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
        found = citations_of(snapshot, path, outline)
        if snapshot.sources or snapshot.raw_files:
            found += inline_citations(snapshot, path, outline)
        listed = {each.source for each in found if is_listed(each.cited)}
        for source in sorted({each.source for each in found} - {""}):
            yield CitationRow(path, source, source in listed)


CITATIONS = PageTable("citations", CitationRow, _citation_rows)
