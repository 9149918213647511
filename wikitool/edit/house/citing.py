"""How a wiki's pages cite and link, shown with a new source or page."""

import posixpath
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from wikitool.claims.citations import Citation, all_citations
from wikitool.edit.house.habits import link_style, loose_link_share, page_links
from wikitool.edit.house.majority import commonest, spread
from wikitool.edit.house.names import spelled_like, written_link
from wikitool.edit.house.samples import other_pages, summary_pages
from wikitool.edit.house.source_lists import SourceNames
from wikitool.page.names import file_name, stem
from wikitool.page.outline import Cited, Form
from wikitool.page.source_names import is_an_address
from wikitool.page.targets import LinkKind
from wikitool.wiki.snapshot import Snapshot

# For each of `settings.CITINGS`: the forms that count as it, and how to write it.
_CITINGS = {
    "field": ((Form.FIELD, Form.FILE_FIELD), "the field `sources: [{}]` (under `set:`)"),
    "list": ((Form.LISTED,), "`sources: [{}]` (under `set:`), which fills the page's list"),
    "marker": ((Form.MARKER,), "`^[{}]` after a paragraph"),
    "aside": ((Form.ASIDE,), "`(source: {})` after a claim"),
    "link": ((Form.LINK,), "`{}` beside a claim"),
    "footnote": ((Form.FOOTNOTE, Form.UNLINKED), 'a footnote, `[^1]: {} "exact words"`'),
}
_ENOUGH_EXAMPLES = 9


def ways_of_citing(snapshot: Snapshot) -> tuple[str, ...]:
    """The ways of citing that half or more of the pages with any citation use."""
    house = snapshot.settings.house
    if house and house.cite:
        return house.cite
    uses = {(path, way) for path, way, _ in _citations(snapshot)}
    pages, counts = len({path for path, _ in uses}), Counter(way for _, way in uses)
    return tuple(way for way in _CITINGS if pages and 2 * counts[way] >= pages)


def has_no_source_pages(snapshot: Snapshot) -> bool:
    """Whether the wiki has no source pages and cites without them. A footnote needs one."""
    ways = () if snapshot.view(summary_pages) else snapshot.view(ways_of_citing)
    return bool(ways) and "footnote" not in ways


def cites_by_quoting(snapshot: Snapshot) -> bool:
    """Whether new claims get footnotes, as they do where no other way of citing is known."""
    ways = snapshot.view(ways_of_citing)
    return not ways or "footnote" in ways


def _distinct(ways: tuple[str, ...]) -> list[str]:
    """Leave out "list" beside "field", since setting the field fills the list too."""
    return [way for way in ways if way != "list" or "field" not in ways]


def citing_instructions(ways: tuple[str, ...]) -> str:
    names = {"link": "[[SOURCE]]", "footnote": "[[SOURCE]]"}
    return " and ".join(
        _CITINGS[way][1].format(names.get(way, "SOURCE")) for way in _distinct(ways)
    )


def how_to_cite(snapshot: Snapshot, source: SourceNames) -> str:
    """How to cite this source in the wiki's style; empty if that is by footnotes, or unknown."""
    ways, found = snapshot.view(ways_of_citing), []
    for way in () if ways == ("footnote",) else _distinct(ways):
        spellings = (
            _cited_like(citing, citation, source)
            for citing, used, citation in _citations(snapshot)
            if used == way != "list"
        )
        spelling = commonest(islice(spellings, _ENOUGH_EXAMPLES)) or source.raw
        is_quoted = way in ("field", "list") and any(mark in spelling for mark in "[,:#")
        found.append(_CITINGS[way][1].format(f'"{spelling}"' if is_quoted else spelling))
    return " and ".join(found)


def link_to(snapshot: Snapshot, path: str, title: str) -> str:
    """A link to a page from one beside it, as the wiki writes its links."""
    if link_style(snapshot) == "markdown":
        return written_link(LinkKind.MARKDOWN, posixpath.basename(path), title)
    return f"[[{wikilink_name(snapshot, path, title)}]]"


def wikilink_name(snapshot: Snapshot, path: str, title: str) -> str:
    """A page's name in a wikilink: its title, or as much of its path as other links give."""
    if title and snapshot.view(loose_link_share) > 1 / 2 and file_name(title) == title:
        return title
    names = (
        spelled_like(target, reached.path, path, path)
        for target, reached in page_links(snapshot)
        if target.kind == LinkKind.WIKILINK and not target.name.startswith(".")
    )
    return commonest(islice(names, _ENOUGH_EXAMPLES)) or stem(path)


def _cited_like(citing: str, citation: Citation, source: SourceNames) -> str:
    """Name `source` in the way in which the page `citing` names another in `citation`."""
    model, reached = citation.cited.target, citation.resolution.path
    if is_an_address(model.name):
        return source.address or source.raw
    if not reached:  # It names a folder.
        return source.raw
    is_of_a_page = source.page and (bool(citation.summary) or reached != citation.raw)
    name = spelled_like(model, reached, source.page if is_of_a_page else source.raw, citing)
    return written_link(model.kind, name, source.title)


def _opens_a_list_item(snapshot: Snapshot, path: str, cited: Cited) -> bool:
    """A link that opens an item of a list, as under "Related", cites no claim."""
    row = snapshot.read(path).split(b"\n")[cited.line - 1] if cited.form == Form.LINK else b""
    return row.lstrip().startswith((b"- [", b"* ["))


def _citations(snapshot: Snapshot) -> Iterator[tuple[str, str, Citation]]:
    """A sample of the wiki's citations, each with its page and its way of citing.

    A page is read once, and only when a caller gets that far: a few examples are often enough.
    """
    known = snapshot.view(_ways_by_page)
    for path in spread(snapshot.view(other_pages)):
        if path not in known:
            known[path] = list(_ways_on(snapshot, path))
        yield from ((path, way, citation) for way, citation in known[path])


def _ways_by_page(snapshot: Snapshot) -> dict[str, list[tuple[str, Citation]]]:
    """The snapshot's store of what `_ways_on` has found so far."""
    return {}


def _ways_on(snapshot: Snapshot, path: str) -> Iterator[tuple[str, Citation]]:
    way_of = {form: way for way, (forms, _) in _CITINGS.items() for form in forms}
    citations = all_citations(snapshot, path, snapshot.outline(path))
    # Where a field names files or pages, the addresses in another one are beside the point.
    named = [each for each in citations if not is_an_address(each.cited.target.name)]
    for each in named or citations:
        is_a_source = each.raw or each.summary or is_an_address(each.cited.target.name)
        is_a_way = is_a_source and each.cited.form in way_of
        if is_a_way and not _opens_a_list_item(snapshot, path, each.cited):
            yield way_of[each.cited.form], each
