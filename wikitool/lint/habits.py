"""Habits: findings so common in an adopted wiki that the report sums them up in one line."""

from collections.abc import Sequence
from typing import NamedTuple

from wikitool.claims.citations import names_unstored_sources
from wikitool.lint.rule import Flaw, Rule
from wikitool.lint.rules import RULES
from wikitool.lint.runner import Flaws, paths_with
from wikitool.wiki.snapshot import Snapshot

_FEWEST = 5
_SHARE_OF_THE_PAGES = 1 / 3
# These rules say that no stored source has something, which proves little if some are not stored.
_OF_ABSENCE = ("figure-not-found", "quote-unchecked")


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
        if name in _OF_ABSENCE:
            unsure = _on_pages_that_lack_sources(snapshot, found)
            if len(unsure) >= _FEWEST:
                pages = {flaw.path for flaw in unsure}
                habits.append(Habit(name, len(unsure), len(pages), lacks_sources=True))
                found = [flaw for flaw in found if flaw not in unsure]
        elif _is_a_habit(snapshot, RULES[name], found):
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


def _on_pages_that_lack_sources(snapshot: Snapshot, flaws: Sequence[Flaw]) -> set[Flaw]:
    """The flaws on pages with unstored sources, except in quotations that name their source."""
    noted = {
        path: {text for cited in outline.citations for text in cited.quotations}
        for path, outline in snapshot.outlines(sorted(paths_with(flaws)))
        if names_unstored_sources(snapshot, path, outline)
    }
    return {flaw for flaw in flaws if flaw.path in noted and flaw.subject not in noted[flaw.path]}
