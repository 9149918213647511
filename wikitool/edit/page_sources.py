"""Take a page's `sources` along when its text moves to another page.

That field covers every claim of its page. Copied into a page with claims of its own, it would make
those look cited by a source that nobody gave for them. There, the text gets a footnote instead.
"""

from itertools import count

from wikitool.claims.claim import claims_in
from wikitool.edit.cite import shortest_name
from wikitool.edit.documents import check_closed, splicing, with_body
from wikitool.edit.losses import UNNAMED_SOURCE, own_sources
from wikitool.page import body as body_edits
from wikitool.page.fields import Value, as_list
from wikitool.page.footnotes import REFERENCE
from wikitool.page.model import Page
from wikitool.page.new_page import with_frontmatter
from wikitool.page.splice import add_item, apply_edits
from wikitool.page.yaml_text import as_written
from wikitool.result import some
from wikitool.wiki.snapshot import Snapshot


def listed_sources(snapshot: Snapshot, path: str, page: Page) -> set[str]:
    """The files that the `sources` of a page at `path` lead to."""
    links = (link for link in page.links if link.field == "sources")
    return {snapshot.resolver.resolve(link.target, path).path for link in links} - {""}


def missing_sources(
    snapshot: Snapshot, origin: str, page: Page, path: str, target: Page
) -> tuple[list[Value], tuple[str, ...]]:
    """The `sources` of `page` that `target` lacks, and a note on those that lead nowhere.

    The links of `page`, which lay at `origin`, are spelled for `path` already.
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
    if page.source and origin not in cited:  # A source page's claims cite its source.
        items.append(f"[[{shortest_name(snapshot, origin, path)}]]")
    notes = (f"these `sources` lead nowhere, and were not copied: {some(dead)}",) if dead else ()
    return items, notes


def with_listed(path: str, page: Page, items: list[Value]) -> Page:
    with splicing(path):
        for item in items:
            page = add_item(page, "sources", item)
    return page


def with_footnoted(
    snapshot: Snapshot, path: str, page: Page, span: range, items: list[Value]
) -> Page:
    """Cite `items` after each paragraph in `span` that does not end in a citation of its own."""
    last_claims = {claim.paragraph: claim for claim in claims_in(page) if claim.start in span}
    ends = [
        claim.end - page.body_start
        for claim in last_claims.values()
        if own_sources(snapshot, path, page, claim) <= {UNNAMED_SOURCE}
    ]
    if not items or not ends:
        return page
    check_closed("the page that the text comes from", page.body)
    taken = set(REFERENCE.findall(page.text))
    mark = next(f"[^{number}]" for number in count(1) if str(number) not in taken)
    body = apply_edits(page.body, [(end, end, mark) for end in ends])
    note = f"{mark}: {'; '.join(_as_citation(snapshot, path, page, item) for item in items)}"
    return with_body(page, body_edits.append(body, note, len(body), len(body), page.newline))


def _as_citation(snapshot: Snapshot, path: str, page: Page, item: Value) -> str:
    """An item of `sources` as a footnote holds it: a wikilink, or else its address or words."""
    for link in with_frontmatter({"sources": [item]}, "", page.limits).links:
        if file := snapshot.resolver.resolve(link.target, path).path:
            anchor = f"#{link.anchor}" if link.anchor else ""
            return f"[[{shortest_name(snapshot, file, path)}{anchor}]]"
    parts = item.values() if isinstance(item, dict) else [item]
    return " ".join(" ".join(map(str, parts)).split())
