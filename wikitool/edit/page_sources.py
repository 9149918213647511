"""Take a page's `sources` along when its text moves to another page.

That field covers every claim of its page. Copied into a page with claims of its own, it would make
those look cited by a source that nobody gave for them. There, the text gets a footnote instead.
For the same reason, a claim without a source that comes under such a field is noted as uncited.
"""

import re
from collections.abc import Callable, Mapping

from wikitool.claims.citations import citations_of
from wikitool.claims.claim import claims_in
from wikitool.claims.coverage import DISCLAIMER, coverage_on, disclaimed
from wikitool.edit.cite import shortest_name
from wikitool.edit.documents import check_closed, splicing, with_footnote
from wikitool.edit.house.names import spelled_like
from wikitool.lazy import regex
from wikitool.page.fields import Value, as_list
from wikitool.page.model import Page
from wikitool.page.names import quote_path
from wikitool.page.new_page import with_frontmatter
from wikitool.page.splice import add_item, apply_edits
from wikitool.page.yaml_text import as_written
from wikitool.result import plural, some
from wikitool.wiki.snapshot import Snapshot

_FIELD_END = regex(r"\n(?![ \t-])")


def listed_sources(snapshot: Snapshot, path: str, page: Page) -> set[str]:
    """The files that the `sources` of a page at `path` lead to."""
    links = (link for link in page.links if link.field == "sources")
    return {snapshot.resolver.resolve(link.target, path).path for link in links} - {""}


def missing_sources(
    snapshot: Snapshot, page: Page, path: str, target: Page
) -> tuple[list[Value], tuple[str, ...]]:
    """The `sources` of `page` that `target` lacks, and a note on those that lead nowhere.

    The links of `page` are spelled for `path` already.
    """
    cited = listed_sources(snapshot, path, target)
    items: list[Value] = []
    dead = []
    entry = page.tree.entry("sources") if page.tree else None
    for item in as_list(as_written(entry[1])) if entry else ():
        links = with_frontmatter({"sources": [item]}, "", page.limits).links
        files = [snapshot.resolver.resolve(link.target, path) for link in links]
        if any(file.answer in ("missing", "ambiguous") for file in files):
            dead.append(links[0].name)
        elif not files or any(file.path not in cited for file in files):
            items.append(item)
    notes = (f"these `sources` lead nowhere, and were not copied: {some(dead)}",) if dead else ()
    return items, notes


def otherwise_named(
    snapshot: Snapshot, origin: str, page: Page, path: str, target: Page, items: list[Value]
) -> list[Value]:
    """Sources that cover all of `page` in another way, as `source:`, and that `target` lacks."""
    listing = with_frontmatter({"sources": items}, "", page.limits)
    there = {c.raw for p in (target, listing) for c in coverage_on(snapshot, path, p).whole_page}
    cited = coverage_on(snapshot, origin, page).whole_page
    sources = dict.fromkeys(each.source for each in cited if each.raw and each.raw not in there)
    return [f"[[{shortest_name(snapshot, source, path)}]]" for source in sources]


def with_listed(path: str, page: Page, items: list[Value]) -> Page:
    with splicing(path):
        for item in items:
            page = add_item(page, "sources", item)
    return page


def with_footnoted(
    snapshot: Snapshot, path: str, page: Page, span: range, items: list[Value]
) -> Page:
    """Cite `items` after each paragraph in `span` that does not end in a citation of its own."""
    covered = coverage_on(snapshot, path, page).claims
    exempt = disclaimed(page, [each.claim for each in covered])
    moving = [c for c in covered if c.claim.start in span and c.claim.ordinal not in exempt]
    last_claims = {each.claim.paragraph: each for each in moving}.values()
    ends = [last.claim.end for last in last_claims if not any(c.raw for c in last.own)]
    if not items or not ends:
        return page
    check_closed("the page that the text comes from", page.body)
    citations = (_as_citation(snapshot, path, page, item) for item in items)
    return with_footnote(page, ends, "; ".join(citations))


def naming_anew(before: Snapshot, path: str, page: Page, raws: Mapping[str, str]) -> str:
    """The page's text, with the new path of each of these raw files where a citation names it."""
    edits: dict[tuple[int, int], str] = {}
    rows = page.text.split("\n")
    for each in citations_of(before, path, page):
        cited, old = each.cited, each.resolution.path
        # Without its ending, the name in a sentence could be any word.
        is_named = cited.covers_the_page or (cited.is_in_prose and "." in cited.target.name)
        if is_named and old in raws and "://" not in cited.target.name:
            start = sum(len(row) + 1 for row in rows[: cited.line - 1])
            end = _FIELD_END.search(page.text, start) if cited.in_frontmatter else None
            span = start, end.start() if end else start + len(rows[cited.line - 1])
            name = spelled_like(cited.target, old, raws[old], path)
            for spell in (str, quote_path):
                whole = re.compile(rf"(?<![\w/-]){re.escape(spell(cited.target.name))}(?![\w/-])")
                for found in whole.finditer(page.text, *span):
                    edits.setdefault(found.span(), spell(name))
    return apply_edits(page.text, [(*span, name) for span, name in edits.items()])


def uncited_claims(
    snapshot: Snapshot, path: str, page: Page, span: range | None = None
) -> set[int]:
    """The ordinals of the claims that no stored source covers, and that do not say so."""
    coverage = coverage_on(snapshot, path, page)
    if any(citation.raw for citation in coverage.whole_page):
        return set()
    return {
        each.claim.ordinal
        for each in coverage.claims
        if (span is None or each.claim.start in span) and not any(c.raw for c in each.nearby)
    } - disclaimed(page, [each.claim for each in coverage.claims])


def joined_uncited(
    snapshot: Snapshot, path: str, join: Callable[..., Page], *parts: tuple[Page, set[int]]
) -> tuple[Page, tuple[str, ...]]:
    """Join pages, each given with its `uncited_claims`, so that those stay uncited."""
    joined, count = join(*(page for page, _ in parts)), sum(len(bare) for _, bare in parts)
    if not count or not any(each.raw for each in coverage_on(snapshot, path, joined).whole_page):
        return joined, ()
    note = f"{plural(count, 'claim')} had no source, and got the footnote {DISCLAIMER} "
    note += f"so that the sources of {path} cover no more than they did"
    return join(*(_with_disclaimed(*part) for part in parts)), (note,)


def _with_disclaimed(page: Page, ordinals: set[int]) -> Page:
    """Note these claims as uncited, once in each paragraph."""
    ends = {c.paragraph: c.end for c in claims_in(page) if c.ordinal in ordinals}
    if not ends:
        return page
    check_closed("the page with the uncited text", page.body)
    return with_footnote(page, ends.values(), DISCLAIMER)


def _as_citation(snapshot: Snapshot, path: str, page: Page, item: Value) -> str:
    """An item of `sources` as a footnote holds it: a wikilink, or else its address or words."""
    for link in with_frontmatter({"sources": [item]}, "", page.limits).links:
        if file := snapshot.resolver.resolve(link.target, path).path:
            anchor = f"#{link.anchor}" if link.anchor else ""
            return f"[[{shortest_name(snapshot, file, path)}{anchor}]]"
    parts = item.values() if isinstance(item, dict) else [item]
    return " ".join(" ".join(map(str, parts)).split())
