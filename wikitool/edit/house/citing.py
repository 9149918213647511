"""How a wiki's pages cite and link, shown with a new source or page."""

from collections import Counter
from collections.abc import Iterator

from wikitool.claims.citations import Citation, all_citations
from wikitool.edit.house.habits import (
    commonest,
    is_only_a_record,
    other_pages,
    spread,
    summary_pages,
    written_pages,
)
from wikitool.edit.house.names import spelled_like
from wikitool.page.names import quote_path, stem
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


def citings(snapshot: Snapshot) -> tuple[str, ...]:
    """The ways of citing that half or more of the pages with any citation use."""
    house = snapshot.settings.house
    if house and house.cite:
        return house.cite
    uses = {(path, name) for path, name, _ in snapshot.view(_models)}
    pages, counts = len({path for path, _ in uses}), Counter(name for _, name in uses)
    return tuple(name for name in _CITINGS if pages and 2 * counts[name] >= pages)


def cites_without_source_pages(snapshot: Snapshot) -> bool:
    """Whether it has a way of citing that needs none. A footnote links to a source's page."""
    ways = () if snapshot.view(summary_pages) else citings(snapshot)
    return bool(ways) and "footnote" not in ways


def in_general(names: tuple[str, ...]) -> str:
    return " and ".join(_CITINGS[name][1].format("SOURCE") for name in names)


def how_to_cite(snapshot: Snapshot, page: str, raw: str, address: str) -> str:
    """Empty if the wiki cites by footnotes, or has no habit."""
    ways = []
    page = raw if is_only_a_record(page) else page
    for name in (names := citings(snapshot)):
        spellings = (
            _spelled(citing, citation, page, raw, address)
            for citing, used, citation in snapshot.view(_models)
            if used == name
        )
        spelling = commonest(spellings) or raw
        is_quoted = name == "field" and any(mark in spelling for mark in "[,:#")
        ways.append(_CITINGS[name][1].format(f'"{spelling}"' if is_quoted else spelling))
    return "" if names == ("footnote",) else " and ".join(ways)


def wikilink_name(snapshot: Snapshot, path: str) -> str:
    """With as much of its folders as the wiki's links give."""
    names = (
        spelled_like(link.target, found.path, path, page)
        for page, outline in snapshot.outlines(spread(snapshot.view(written_pages)))
        for link in outline.links
        if link.target.kind == LinkKind.WIKILINK and link.target.name
        if snapshot.is_page((found := snapshot.resolver.resolve(link.target, page)).path)
    )
    return commonest(name for name in names if not name.startswith(".")) or stem(path)


def _spelled(citing: str, citation: Citation, page: str, raw: str, address: str) -> str:
    model, reached = citation.cited.target, citation.resolution.path
    if is_an_address(model.name):
        return address or raw
    is_of_a_page = bool(citation.summary) or reached != citation.raw
    name = spelled_like(model, reached, page if is_of_a_page else raw, citing)
    if model.kind == LinkKind.MARKDOWN:
        return f"[{stem(page)}]({quote_path(name)})"
    return f"[[{name}]]" if model.kind == LinkKind.WIKILINK else name


def _models(snapshot: Snapshot) -> list[tuple[str, str, Citation]]:
    return list(_citations(snapshot))


def _citations(snapshot: Snapshot) -> Iterator[tuple[str, str, Citation]]:
    way_of = {form: name for name, (forms, _) in _CITINGS.items() for form in forms}
    for path, outline in snapshot.outlines(spread(snapshot.view(other_pages))):
        citations = all_citations(snapshot, path, outline)
        # Where a field names files or pages, the addresses in another one are beside the point.
        named = [each for each in citations if not is_an_address(each.cited.target.name)]
        for each in named or citations:
            is_a_source = each.raw or each.summary or is_an_address(each.cited.target.name)
            if is_a_source and each.cited.form in way_of:
                yield path, way_of[each.cited.form], each
