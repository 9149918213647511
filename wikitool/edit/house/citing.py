"""How a wiki's pages cite and link, shown with a new source or page."""

from collections import Counter
from collections.abc import Iterator
from itertools import islice

from wikitool.claims.citations import Citation, all_citations
from wikitool.edit.house.habits import commonest, other_pages, page_links, spread, summary_pages
from wikitool.edit.house.names import spelled_like, written_link
from wikitool.page.names import stem
from wikitool.page.outline import Form
from wikitool.page.source_names import is_an_address
from wikitool.page.targets import LinkKind
from wikitool.wiki.snapshot import Snapshot

# For each of `settings.CITINGS`: the forms that count as it, and how to write it.
_CITINGS = {
    "field": ((Form.FIELD, Form.FILE_FIELD), "the field `sources: [{}]` (under `set:`)"),
    "list": ((Form.LISTED,), "`{}` in the page's list of sources"),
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


def in_general(ways: tuple[str, ...]) -> str:
    return " and ".join(_CITINGS[way][1].format("SOURCE") for way in ways)


def how_to_cite(snapshot: Snapshot, page: str, raw: str, address: str) -> str:
    """Empty if the wiki cites by footnotes, or has no habit."""
    ways, found = snapshot.view(citings), []
    for way in () if ways == ("footnote",) else ways:
        spellings = (
            _spelled(citing, citation, page, raw, address)
            for citing, used, citation in _citations(snapshot)
            if used == way
        )
        spelling = commonest(islice(spellings, _ENOUGH_EXAMPLES)) or raw
        is_quoted = way == "field" and any(mark in spelling for mark in "[,:#")
        found.append(_CITINGS[way][1].format(f'"{spelling}"' if is_quoted else spelling))
    return " and ".join(found)


def wikilink_name(snapshot: Snapshot, path: str) -> str:
    """With as much of its folders as the wiki's links give."""
    names = (
        spelled_like(target, reached, path, path)
        for target, reached in page_links(snapshot)
        if target.kind == LinkKind.WIKILINK and not target.name.startswith(".")
    )
    return commonest(islice(names, _ENOUGH_EXAMPLES)) or stem(path)


def _spelled(citing: str, citation: Citation, page: str, raw: str, address: str) -> str:
    model, reached = citation.cited.target, citation.resolution.path
    if is_an_address(model.name):
        return address or raw
    is_of_a_page = page != raw and (bool(citation.summary) or reached != citation.raw)
    name = spelled_like(model, reached, page if is_of_a_page else raw, citing)
    return written_link(model.kind, name, stem(page))


def _citations(snapshot: Snapshot) -> Iterator[tuple[str, str, Citation]]:
    """A sample: each with its page and its way of citing."""
    way_of = {form: way for way, (forms, _) in _CITINGS.items() for form in forms}
    for path, outline in snapshot.outlines(spread(snapshot.view(other_pages))):
        citations = all_citations(snapshot, path, outline)
        # Where a field names files or pages, the addresses in another one are beside the point.
        named = [each for each in citations if not is_an_address(each.cited.target.name)]
        for each in named or citations:
            is_a_source = each.raw or each.summary or is_an_address(each.cited.target.name)
            if is_a_source and each.cited.form in way_of:
                yield path, way_of[each.cited.form], each
