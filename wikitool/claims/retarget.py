"""Point a page's citations at another version of their source."""

from collections.abc import Collection, Iterator

from wikitool.claims.citations import Citation, leads_of
from wikitool.claims.coverage import Covered, coverage_of
from wikitool.page.links import Link
from wikitool.page.model import Page
from wikitool.page.outline import Form
from wikitool.wiki.link_text import retarget, spell
from wikitool.wiki.snapshot import Snapshot


def covering(snapshot: Snapshot, path: str, page: Page) -> Iterator[tuple[Covered, list[Citation]]]:
    """Each claim of a page, with all the citations that cover it."""
    claims, whole_page = coverage_of(page, leads_of(snapshot, path, snapshot.outline(path)))
    return ((each, [*each.nearby, *whole_page]) for each in claims)


def links_of(page: Page, citation: Citation) -> list[Link]:
    """The links by which a citation is written. A source that is only named in prose has none."""
    cited = citation.cited
    named = [link for link in page.links if link.target == cited.target and link.name]
    on_its_line = [link for link in named if link.line == cited.line]
    if on_its_line or cited.form != Form.LINK:
        return on_its_line
    # The line of a link in a claim is the claim's first.
    return [link for link in named if link.line > cited.line][:1]


def recited(snapshot: Snapshot, path: str, page: Page, moves: Collection[tuple[Link, str]]) -> str:
    """The page's text, with each link in `moves` pointed at the file that is paired with it."""
    resolver, targets = snapshot.resolver, {}
    for link, new in moves:
        old = resolver.resolve(link.target, path).path
        if name := spell(link, (path, old), (path, new), resolver):
            targets[link] = name
    return retarget(page, targets, {}, {})
