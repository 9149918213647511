"""A page has no one-line summary for the index, in a field or in a hand-written index."""

from collections.abc import Iterator

from wikitool.lint.generated.summaries import listed_summaries
from wikitool.lint.links import is_entry_page
from wikitool.lint.rule import Flaw, Rule, Scope
from wikitool.wiki.tables import PAGES


def check(scope: Scope) -> Iterator[Flaw]:
    snapshot = scope.snapshot
    field = snapshot.settings.summary_field or "description"
    message, action = f"has no `{field}`", f"run `wikitool touch PAGE --set {field}=TEXT`"
    table = snapshot.table(PAGES)
    pages = table.where("is_described = 0") if scope.paths is None else table.at(scope.paths)
    for page in pages:
        is_exempt = page.path in snapshot.sources or is_entry_page(snapshot, page.path)
        lacks_a_field = page.is_sound and not page.is_described and not is_exempt
        if lacks_a_field and page.path not in snapshot.view(listed_summaries):
            yield Flaw(1, message, action, path=page.path)


RULE = Rule(
    "missing-description",
    "warning",
    reason=__doc__,
    example={"kb/Otter.md": "---\ntitle: Otter\n---\n"},
    check_wiki=check,
    may_be_a_habit=True,
    pages_with_the_habit=lambda snapshot: len(snapshot.table(PAGES).where("is_described = 0")),
)
