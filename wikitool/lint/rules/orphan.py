"""No other page links here, so a reader who browses will never find it.

Links from generated files and logs do not count. An index, a README and a source page are never
orphans; see `unused-source`.
"""

from collections.abc import Iterator

from wikitool.lint.links import is_entry_page
from wikitool.lint.rule import Flaw, Rule, Scope
from wikitool.wiki.tables import inbound_counts


def check(scope: Scope) -> Iterator[Flaw]:
    snapshot = scope.snapshot
    inbound = snapshot.view(inbound_counts)
    for path in snapshot.roles.pages:
        if path not in inbound and path not in snapshot.sources and not is_entry_page(path):
            yield Flaw(1, "no page links here", "link it from a related page", path=path)


RULE = Rule(
    "orphan",
    "warning",
    reason=__doc__,
    example={"kb/Otter.md": "No page links to this one.\n"},
    check_wiki=check,
)
