"""What `status` adds in a wiki with no set-up: where it found things, and what is most wrong."""

from typing import NamedTuple

from wikitool.claims.verdicts import page_supports
from wikitool.lint.findings import Finding, first_findings
from wikitool.lint.habits import Habit, without_habits
from wikitool.lint.rule import Scope
from wikitool.lint.runner import active_rules, run_rules
from wikitool.wiki.snapshot import Snapshot

_MOST_EXAMPLES = 3


class FirstReport(NamedTuple):
    page_roots: tuple[str, ...]
    source_roots: tuple[str, ...]  # Empty if none was found.
    raw_files: int
    pages_with_a_source: int
    counts: dict[str, int]  # The findings of each rule, errors first, without the habits.
    habits: list[Habit]
    worst: list[Finding]  # The first finding of each of the first few rules.


def first_report(snapshot: Snapshot) -> FirstReport:
    settings = snapshot.settings
    flaws, habits = without_habits(snapshot, run_rules(Scope(snapshot), active_rules(settings)))
    worst = [first_findings({name: flaws[name]}, snapshot, 1) for name in [*flaws][:_MOST_EXAMPLES]]
    supports = page_supports(snapshot).values()
    return FirstReport(
        page_roots=settings.pages,
        source_roots=settings.raw if snapshot.raw_files else (),
        raw_files=len(snapshot.raw_files),
        pages_with_a_source=sum(sum(each.values()) > each["uncited"] for each in supports),
        counts={name: len(found) for name, found in flaws.items()},
        habits=habits,
        worst=[finding for found in worst for finding in found],
    )
