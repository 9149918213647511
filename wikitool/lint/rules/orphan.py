"""No other page links here, so a reader who browses will never find it.

Links from generated files and logs do not count; those on a canvas do.
An index, a README and a source page are never orphans; see `unused-source`.
"""

import json
from collections.abc import Iterator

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
    on_a_canvas = {
        snapshot.resolver.resolve(link.target, canvas).path
        for canvas in other_documents(snapshot)
        if canvas.endswith(CANVAS_SUFFIX)
        for link in links_in_file(snapshot, canvas)
    }
    for path in set(pages).difference(linked, on_a_canvas, snapshot.sources):
        if not is_entry_page(path):
            yield Flaw(1, "no page links here", "link it from a related page", path=path)


RULE = Rule(
    "orphan",
    "warning",
    reason=__doc__,
    example={"kb/Otter.md": "No page links to this one.\n"},
    check_wiki=check,
    may_be_a_habit=True,
)
