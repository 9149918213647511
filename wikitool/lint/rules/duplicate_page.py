"""A page shares about 70% or more of its word triples with another.

Source pages, and texts of under 27 words, are exempt. Where four or more pages are alike they share
a template, and only those that are all but identical are reported. The share is estimated from
MinHash sketches, so a pair near the limit may go either way.
"""

from collections.abc import Iterator

from wikitool.lint.rule import Flaw, Rule, Scope
from wikitool.wiki.catalog.twins import Twins, find_twins

_IDENTICAL_OVERLAP = 0.93
_MOST_TWINS_WITHOUT_A_TEMPLATE = 2
_EXAMPLE = (
    "The sea otter lives along the coasts of the northern Pacific, where it dives for\n"
    "urchins and crabs, and breaks them open with a stone that it keeps under one arm.\n"
)


def check(scope: Scope) -> Iterator[Flaw]:
    action = "read both; if they have one subject, `wikitool merge` them"
    twins = scope.snapshot.catalog.refresher.ask_table(
        scope.snapshot,
        Twins(),
        lambda db: find_twins(db, _MOST_TWINS_WITHOUT_A_TEMPLATE, _IDENTICAL_OVERLAP),
    )
    for path, original in twins:
        yield Flaw(1, f"is nearly the same as {original}", action, path=path)


RULE = Rule(
    "duplicate-page",
    "warning",
    reason=__doc__,
    example={"kb/Otter.md": _EXAMPLE, "kb/Sea Otter.md": _EXAMPLE},
    check_wiki=check,
)
