"""How a wiki's pages cite and link, shown with a new source or page."""

import posixpath
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from wikitool.claims.citations import Citation, all_citations
from wikitool.edit.house.habits import (
    commonest,
    link_style,
    loose_share,
    other_pages,
    page_links,
    spread,
    summary_pages,
)
from wikitool.edit.house.names import spelled_like, written_link
from wikitool.edit.house.source_lists import Named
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


def citings(snapshot: Snapshot) -> tuple[str, ...]:
    """The ways of citing that half or more of the pages with any citation use."""
    house = snapshot.settings.house
    if house and house.cite:
        return house.cite
    uses = {(path, way) for path, way, _ in _citations(snapshot)}
    pages, counts = len({path for path, _ in uses}), Counter(way for _, way in uses)
    return tuple(way for way in _CITINGS if pages and 2 * counts[way] >= pages)


def has_no_source_pages(snapshot: Snapshot) -> bool:
    """Whether it has none, and a way of citing that needs none. A footnote links to one."""
    ways = () if snapshot.view(summary_pages) else snapshot.view(citings)
    return bool(ways) and "footnote" not in ways


def _distinct(ways: tuple[str, ...]) -> list[str]:
    """The field fills the list too."""
    return [way for way in ways if way != "list" or "field" not in ways]


def in_general(ways: tuple[str, ...]) -> str:
    names = {"link": "[[SOURCE]]", "footnote": "[[SOURCE]]"}
    return " and ".join(
        _CITINGS[way][1].format(names.get(way, "SOURCE")) for way in _distinct(ways)
    )


def how_to_cite(snapshot: Snapshot, source: Named) -> str:
    """Empty if the wiki cites by footnotes, or has no habit."""
    ways, found = snapshot.view(citings), []
    for way in () if ways == ("footnote",) else _distinct(ways):
        spellings = (
            _spelled(citing, citation, source)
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
    """Its title, or its name with as much of its folders as the wiki's links give."""
    if title and snapshot.view(loose_share) > 1 / 2 and file_name(title) == title:
        return title
    names = (
        spelled_like(target, reached.path, path, path)
        for target, reached in page_links(snapshot)
        if target.kind == LinkKind.WIKILINK and not target.name.startswith(".")
    )
    return commonest(islice(names, _ENOUGH_EXAMPLES)) or stem(path)


def _spelled(citing: str, citation: Citation, source: Named) -> str:
    model, reached = citation.cited.target, citation.resolution.path
    if is_an_address(model.name):
        return source.address or source.raw
    is_of_a_page = source.page and (bool(citation.summary) or reached != citation.raw)
    name = spelled_like(model, reached, source.page if is_of_a_page else source.raw, citing)
    return written_link(model.kind, name, source.title)


def _is_an_item(snapshot: Snapshot, path: str, cited: Cited) -> bool:
    """Whether a link only opens an item of a list, as under "Related". It cites no claim then."""
    row = snapshot.read(path).split(b"\n")[cited.line - 1] if cited.form == Form.LINK else b""
    return row.lstrip().startswith((b"- [", b"* ["))


def _citations(snapshot: Snapshot) -> Iterator[tuple[str, str, Citation]]:
    """A sample: each with its page and its way of citing."""
    way_of = {form: way for way, (forms, _) in _CITINGS.items() for form in forms}
    for path, outline in snapshot.outlines(spread(snapshot.view(other_pages))):
        citations = all_citations(snapshot, path, outline)
        # Where a field names files or pages, the addresses in another one are beside the point.
        named = [each for each in citations if not is_an_address(each.cited.target.name)]
        for each in named or citations:
            is_a_source = each.raw or each.summary or is_an_address(each.cited.target.name)
            is_a_way = is_a_source and each.cited.form in way_of
            if is_a_way and not _is_an_item(snapshot, path, each.cited):
                yield path, way_of[each.cited.form], each
