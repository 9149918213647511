"""Resolve each page's citations to sources."""

import re
from bisect import bisect_left
from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import groupby
from typing import TYPE_CHECKING, NamedTuple

from wikitool.errors import WikiError
from wikitool.layout import lies_in_a_raw_folder
from wikitool.lazy import regex
from wikitool.page.names import RESERVED_NAMES, stem
from wikitool.page.outline import Cited, Form, Outline
from wikitool.page.source_names import is_an_address
from wikitool.page.targets import LinkKind, Target, wikilink
from wikitool.wiki import raw_names
from wikitool.wiki.catalog.page_table import Derivation
from wikitool.wiki.catalog.sql import ANY
from wikitool.wiki.lookup import find_file
from wikitool.wiki.resolver import MISSING, OUTSIDE, PICTURES, Resolution
from wikitool.wiki.snapshot import Snapshot

if TYPE_CHECKING:
    from wikitool.page.model import Page

_CITED_BY_OTHER_PAGES = "SELECT path, source FROM citations WHERE source != path ORDER BY path"
# Citations of these forms may name anything, and count only if they name a source.
_GUESSED_FORMS = frozenset(Form) - {Form.FIELD, Form.FOOTNOTE, Form.INLINE_FOOTNOTE, Form.LINK}
# A folder with more files cites nothing in particular, and each claim would be compared with all.
_MOST_IN_A_FOLDER = 50
_NAMES_A_SOURCE = regex(r"https?://|source - ", re.IGNORECASE)

# Pairs of a source (its page, or its raw file if it has no page) and its raw file.
Sources = tuple[tuple[str, str], ...]


class Lead(NamedTuple):
    """Where a link or a name leads, and which stored sources lie there."""

    resolution: Resolution
    sources: Sources = ()  # A summary may have several.
    summary: str = ""  # The summary page that it leads through.
    # Whether a link in prose only mentions it: the page's own source, or a summary's fellow.
    is_mention: bool = False
    # The raw file that has the same name. A citation means that, and a link in prose the page.
    namesake: Sources = ()
    unstored: tuple[str, ...] = ()  # The names of sources that it cites and that are missing.


# One page's leads. With them its citations resolve without the catalog, as a worker needs.
Leads = Mapping[Target, Lead]


class Citation(NamedTuple):
    """A link in a footnote, in prose or in a `sources` list, and a source that it reaches."""

    cited: Cited
    resolution: Resolution
    source: str  # The source page; or the raw file, if it has none; or empty.
    raw: str
    summary: str = ""  # A summary page is no evidence: without `raw`, its source is not stored.
    unstored: tuple[str, ...] = ()


class CitationRow(NamedTuple):
    """A page cites a source, once or more often."""

    path: str
    source: str


def leads_of(snapshot: Snapshot, path: str, outline: "Outline | Page") -> Leads:
    links = () if _is_a_listing(snapshot, path) else outline.links
    targets = {each.target for each in links}
    targets |= {each.target for each in _written_citations(snapshot, path, outline)}
    return {target: _lead(snapshot, path, target) for target in (*targets, wikilink(""))}


def citations_of(snapshot: Snapshot, path: str, outline: "Outline | Page") -> list[Citation]:
    """A page's citations, without the plain links in its prose."""
    return _resolved_in(snapshot, path, _written_citations(snapshot, path, outline))


def _written_citations(snapshot: Snapshot, path: str, outline: "Outline | Page") -> list[Cited]:
    """The outline's citations. In an index or a log, links that only list pages are left out."""
    if not _is_a_listing(snapshot, path):
        return outline.citations
    if snapshot.is_an_index(path):
        return [c for c in outline.citations if not (c.covers_the_page or c.is_in_prose)]
    resolve = snapshot.resolver.resolve
    return [
        each
        for each in outline.citations
        if each.form != Form.LISTED or not snapshot.is_page(resolve(each.target, path).path)
    ]


def inline_citations(snapshot: Snapshot, path: str, outline: Outline) -> list[Citation]:
    """The plain links to sources in a page's prose. Those of an index or a log cite nothing."""
    if _is_a_listing(snapshot, path):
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
    """Whether a page cites any stored source. If not, all of its claims are uncited."""
    if not (snapshot.sources or snapshot.raw_files):
        return False
    if path in snapshot.summaries and summarised_sources(snapshot, path):
        return True
    return path in snapshot.sources or any(c.raw for c in all_citations(snapshot, path, outline))


def resolved(leads: Leads, cited: Iterable[Cited]) -> Iterator[Citation]:
    for _, links in groupby(cited, key=lambda each: (each.form, each.note)):
        note = [(each, _as_cited(each, leads.get(each.target))) for each in links]
        for each, lead in _with_stray_quotations(note):
            for source, raw in lead.sources or [("", "")]:
                yield Citation(each, lead.resolution, source, raw, lead.summary, lead.unstored)


def _resolved_in(snapshot: Snapshot, path: str, cited: list[Cited]) -> list[Citation]:
    leads = {each.target: _lead(snapshot, path, each.target) for each in cited}
    return list(resolved(leads, cited))


def _is_a_listing(snapshot: Snapshot, path: str) -> bool:
    return stem(path).lower().lstrip("_") in RESERVED_NAMES or snapshot.is_an_index(path)


def _is_a_source(snapshot: Snapshot, path: str) -> bool:
    return path in snapshot.sources or path in snapshot.summaries or snapshot.is_raw(path)


def _lead(snapshot: Snapshot, path: str, target: Target) -> Lead:
    if target.kind == LinkKind.BARE_NAME and is_an_address(target.name):
        return _lead_of_address(snapshot, target.name)
    resolution = snapshot.resolver.resolve(target, path)
    source, raw = source_at(snapshot, resolution.path)
    if raw:
        is_among_summaries = path in snapshot.summaries and snapshot.is_page(resolution.path)
        return Lead(resolution, ((source, raw),), is_mention=source == path or is_among_summaries)
    if not resolution.path and (raws := raw_names.in_folder(snapshot, target.name)):
        return _lead_of_folder(snapshot, target.name, raws)
    sums_up = path in snapshot.summaries or path in snapshot.sources
    if resolution.path in snapshot.summaries and (not sums_up or not target.name):
        return summarised(snapshot, resolution.path)._replace(resolution=resolution)
    # A summary's link to another summary is no citation, so it resolves as a link to any page.
    return Lead(
        resolution,
        namesake=_namesake(snapshot, target.name.removesuffix(".md")),
        unstored=() if resolution.path or resolution.candidates else (target.name,),
    )


def _lead_of_address(snapshot: Snapshot, address: str) -> Lead:
    raws = raw_names.at_address(snapshot, address)
    if not raws:
        return Lead(MISSING, unstored=(address,))
    return Lead(Resolution("found", raws[0]), tuple(source_at(snapshot, raw) for raw in raws))


def _lead_of_folder(snapshot: Snapshot, name: str, raws: list[str]) -> Lead:
    documents = [raw for raw in raws if not raw.lower().endswith(PICTURES)]
    if len(documents) > _MOST_IN_A_FOLDER:
        return Lead(OUTSIDE, unstored=(name,))
    return Lead(OUTSIDE, tuple(dict.fromkeys(source_at(snapshot, raw) for raw in documents)))


def _namesake(snapshot: Snapshot, name: str) -> Sources:
    return _only_source(snapshot, raw_names.with_stem(snapshot, name) if name else [])


def _only_source(snapshot: Snapshot, raws: list[str]) -> Sources:
    is_one = len(raws) == 1 and not raws[0].lower().endswith(PICTURES)
    return (source_at(snapshot, raws[0]),) if is_one else ()


def summarised(snapshot: Snapshot, summary: str) -> Lead:
    return snapshot.view(_Summaries)[summary]


def summarised_sources(snapshot: Snapshot, summary: str) -> Sources:
    """The stored sources that a summary page names."""
    return summarised(snapshot, summary).sources


class _Summaries(dict[str, Lead]):
    """Where each summary page leads: to its stored sources, and to those that are not stored."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot

    def __missing__(self, summary: str) -> Lead:
        snapshot = self._snapshot
        targets = [target for target in snapshot.outline(summary).face.summarised if target.name]
        leads = [_lead(snapshot, summary, target) for target in targets]
        # Evidence is followed through one page, and not on through a source page that it names.
        direct = (lead for lead in leads if not (lead.sources and lead.is_mention))
        stored = [each for lead in direct for each in lead.sources or lead.namesake]
        unstored = [
            n for lead in leads if not lead.namesake for n in filter(_is_a_path, lead.unstored)
        ]
        addresses = list(filter(is_an_address, unstored))
        if not stored and addresses == unstored:
            stored += _only_source(snapshot, raw_names.named_like(snapshot, summary))
        if len(stored) == len(addresses) == 1:  # The address says where the one file came from.
            unstored.remove(addresses[0])
        self[summary] = Lead(
            MISSING, tuple(dict.fromkeys(stored)), summary, unstored=tuple(unstored)
        )
        return self[summary]


def _as_cited(cited: Cited, lead: Lead | None) -> Lead:
    """Adjust a lead for the form of its citation: a footnote, a field or a link in prose."""
    if lead is None:  # A link of an index, or the page has changed since its record was made.
        return Lead(MISSING)
    is_named = cited.covers_the_page or cited.is_in_prose
    if lead.namesake and cited.form != Form.PATH and (is_named or cited.quotations):
        return Lead(lead.resolution, lead.namesake)
    # A column of "sources" may as well list a program's files, so a missing one says nothing.
    is_a_file = is_named and cited.form != Form.CELL and _is_a_path(cited.target.name)
    if lead.unstored and not lead.summary and not is_a_file:
        return lead._replace(unstored=())
    # A link in prose does not cite a picture or a folder either.
    if cited.form == Form.LINK and lead.sources and not lead.summary:
        source, raw = lead.sources[0]
        is_a_picture = source == raw and raw.lower().endswith(PICTURES)
        if lead.is_mention or is_a_picture or lead.resolution == OUTSIDE:
            return Lead(lead.resolution)
    return lead


def _is_a_path(name: str) -> bool:
    """Whether it names a file, a folder of raw files or an address, and not a page."""
    return "." in name or lies_in_a_raw_folder(name)


def _with_stray_quotations(note: list[tuple[Cited, Lead]]) -> list[tuple[Cited, Lead]]:
    """Give each quotation to a source: in `[[Census]], on [[Otter]]: "words"`, to the census."""
    citing = [number for number, (_, lead) in enumerate(note) if lead.sources or lead.summary]
    if not citing and note[0][0].form == Form.UNLINKED:
        # Most such footnotes are remarks. One that names a missing source is kept, to be reported.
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
        if lead.sources or lead.summary or lead.unstored or cited.form not in _GUESSED_FORMS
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
    path = snapshot.resolver.resolve(wikilink(f"Source - {name}"), "").path
    if path in snapshot.sources:
        return path
    path = find_file(snapshot, name)
    if path not in snapshot.sources and not snapshot.is_raw(path):
        # Another tool's summary stands for its one source. A page may have a raw file's name.
        meant = summarised_sources(snapshot, path) if path in snapshot.summaries else ()
        if len(meant := meant or _namesake(snapshot, name)) == 1:
            return meant[0][0]
        raise WikiError("not-a-source", f"{path} is not a source", "see `wikitool sources list`")
    return page_of.get(path, path)


def source_pages(snapshot: Snapshot) -> dict[str, str]:
    """The source page of each raw file that has one."""
    return {file: page for page, source in snapshot.sources.items() for file in source.files}


def unregistered(snapshot: Snapshot) -> list[str]:
    """The raw files that have neither a source page nor a summary."""
    bare = set(snapshot.raw_files) - snapshot.view(source_pages).keys()
    return sorted(bare - snapshot.view(summary_pages).keys() if bare else ())


def summary_pages(snapshot: Snapshot) -> dict[str, str]:
    """The summary of each raw file that has one and no source page.

    Of several that name it, that is the one named most like it, and then the one of fewest sources.
    """
    rows = snapshot.table(_SUMMED_UP).where(
        "is_bare", order="shared_words DESC, sources, path, number"
    )
    return {row.raw: row.path for row in reversed(rows)}


def summaries_of(snapshot: Snapshot, raws: Collection[str]) -> set[str]:
    """All summaries that sum up one of these raw files."""
    if not (raws and snapshot.summaries):
        return set()
    return {row.path for row in snapshot.table(_SUMMED_UP).where(f"raw IN {ANY}", raws)}


class _SummedUp(NamedTuple):
    path: str  # Of a summary page.
    raw: str
    is_bare: bool  # Whether the raw file has no source page.
    sources: int  # How many it sums up.
    shared_words: int  # How many its name has in common with the raw file's.


def _summed_up_rows(snapshot: Snapshot, paths: list[str]) -> Iterator[_SummedUp]:
    for path in filter(snapshot.summaries.__contains__, paths):
        stored = summarised_sources(snapshot, path)
        # A file that is added to a folder later has not been summed up, so it needs its own page.
        names = (target.name for target in snapshot.outline(path).face.summarised)
        in_folders = {raw for name in names for raw in raw_names.in_folder(snapshot, name)}
        for source, raw in stored:
            shared = _words_of_name(path) & _words_of_name(raw)
            is_bare = source == raw and raw not in in_folders
            yield _SummedUp(path, raw, is_bare, len(stored), len(shared))


def _words_of_name(path: str) -> set[str]:
    return set(re.findall(r"[^\W_]+", path.rpartition("/")[2].rpartition(".")[0].lower()))


_SUMMED_UP = Derivation(_summed_up_rows).table("summed_up", _SummedUp)


def citing_pages(snapshot: Snapshot) -> dict[str, list[str]]:
    """For each source, the other pages that cite it."""
    citing: dict[str, list[str]] = {}
    for path, source in snapshot.table(CITATIONS).select(_CITED_BY_OTHER_PAGES):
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
    """The source pages that no page cites, and that are neither superseded nor retracted."""
    citing, newest = snapshot.view(citing_pages), snapshot.view(successors)
    # After a refresh, all that cite a source may still be citing its earlier version.
    used = {*citing, *newest, *(new for old, new in newest.items() if old in citing)}
    return [page for page, each in snapshot.sources.items() if not (page in used or each.retracted)]


def _citation_rows(snapshot: Snapshot, paths: list[str]) -> Iterator[CitationRow]:
    for path, outline in snapshot.outlines(paths if snapshot.sources or snapshot.raw_files else ()):
        used = (c for c in all_citations(snapshot, path, outline) if not c.cited.is_dangling)
        for source in sorted({each.source for each in used} - {""}):
            yield CitationRow(path, source)


CITATIONS = Derivation(_citation_rows).table("citations", CitationRow)
