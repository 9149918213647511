"""No other page links here, so a reader who browses will never find it.

Links from generated files and logs do not count; those on a canvas do, and so do those of a
hand-written index above the page root.
An index, a README and a source page are never orphans; see `unused-source`.
"""

import json
from collections.abc import Iterator

from wikitool.lint.generated.summaries import index_files
from wikitool.lint.links import is_entry_page
from wikitool.lint.rule import Flaw, Rule, Scope
from wikitool.wiki.catalog.sql import ANY
from wikitool.wiki.other_files import CANVAS_SUFFIX, links_in_file, other_documents
from wikitool.wiki.tables import LINKS


def check(scope: Scope) -> Iterator[Flaw]:
    snapshot = scope.snapshot
    links = snapshot.table(LINKS)
    if scope.paths is None:
        # As one value, which is several times quicker to read than a row for each page.
        query = "SELECT json_group_array(value) FROM links_counts WHERE number > 0"
        pages, linked = snapshot.roles.pages, json.loads(links.select(query)[0][0])
    else:
        pages = list(filter(snapshot.is_page, scope.paths))
        linked = {link.target for link in links.where(f"target IN {ANY}", pages)}
    guides = [path for path in other_documents(snapshot) if path.endswith(CANVAS_SUFFIX)]
    guides += [path for path in index_files(snapshot) if not snapshot.is_page_path(path)]
    in_a_guide = {
        snapshot.resolver.resolve(link.target, guide).path
        for guide in guides
        for link in links_in_file(snapshot, guide)
    }
    for path in set(pages).difference(linked, in_a_guide, snapshot.sources):
        if not is_entry_page(snapshot, path):
            yield Flaw(1, "no page links here", "link it from a related page", path=path)


RULE = Rule(
    "orphan",
    "warning",
    reason=__doc__,
    example={"kb/Otter.md": "No page links to this one.\n"},
    check_wiki=check,
    may_be_a_habit=True,
)
