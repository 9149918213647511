"""A page's `stale_after` date has come or, without one, its date is over a year old.

`[limits] stale_days` sets the age. Only ISO dates are read, and source pages are exempt.
"""

from collections.abc import Iterator
from datetime import date, timedelta

from wikitool.lint.rule import Flaw, Rule, Scope
from wikitool.wiki.tables import PAGES


def check(scope: Scope) -> Iterator[Flaw]:
    snapshot, today = scope.snapshot, date.today()
    days = min(snapshot.settings.limits.stale_days, today.toordinal() - 1)
    oldest = (today - timedelta(days)).isoformat()
    tomorrow = (today + timedelta(1)).isoformat()
    for page in snapshot.table(PAGES).where("stale_after >= '0' AND stale_after < ?", tomorrow):
        if _is_iso(page.stale_after):
            action = "check it against its sources, then set a later `stale_after`"
            yield Flaw(1, f"went stale on {page.stale_after}", action, path=page.path)
    for page in snapshot.table(PAGES).where("updated >= '0' AND updated < ?", oldest):
        if _is_iso(page.updated) and not page.stale_after and page.path not in snapshot.sources:
            action = "check it against its sources, then `wikitool touch` it"
            yield Flaw(1, f"was last updated on {page.updated}", action, path=page.path)


def _is_iso(text: str) -> bool:
    return text[:4].isdigit() and text[4:5] == text[7:8] == "-"


RULE = Rule(
    "stale-page",
    "warning",
    reason=__doc__,
    example={"kb/Otter.md": "---\nupdated: 2019-04-01\n---\n"},
    check_wiki=check,
    may_be_a_habit=True,
)
