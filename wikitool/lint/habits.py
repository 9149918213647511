"""Habits: findings so common in an adopted wiki that the report sums them up in one line."""

from collections.abc import Sequence
from typing import NamedTuple

from wikitool.lint.rule import Flaw, Rule
from wikitool.lint.rules import RULES
from wikitool.lint.runner import Flaws, paths_with
from wikitool.wiki.snapshot import Snapshot

_FEWEST = 5
_SHARE_OF_THE_PAGES = 1 / 3


class Habit(NamedTuple):
    rule: str
    findings: int
    pages: int
    lacks_sources: bool = False  # The pages also name sources that are not stored.


def without_habits(snapshot: Snapshot, flaws: Flaws) -> tuple[Flaws, list[Habit]]:
    """Split off the habits. A wiki that wikitool started has none: every finding is listed."""
    if not snapshot.may_be_foreign:
        return flaws, []
    left: Flaws = {}
    habits = []
    for name, found in flaws.items():
        rule = RULES[name]
        if rule.check_claim and rule.check_claim.is_of_absence:
            unsure = [flaw for flaw in found if flaw.lacks_sources]
            if len(unsure) >= _FEWEST:
                pages = {flaw.path for flaw in unsure}
                habits.append(Habit(name, len(unsure), len(pages), lacks_sources=True))
                found = [flaw for flaw in found if not flaw.lacks_sources]
        elif _is_a_habit(snapshot, rule, found):
            habits.append(Habit(name, len(found), len(paths_with(found))))
            found = []
        if found:
            left[name] = found
    return left, habits


def _is_a_habit(snapshot: Snapshot, rule: Rule, flaws: Sequence[Flaw]) -> bool:
    if not rule.may_be_a_habit or len(snapshot.roles.pages) < _FEWEST:
        return False
    count_pages = rule.pages_with_the_habit
    spread = count_pages(snapshot) if count_pages else len(paths_with(flaws))
    return spread >= max(_FEWEST, _SHARE_OF_THE_PAGES * len(snapshot.roles.pages))
