"""Follow claims from one publish to the next.

A range of publishes is reviewed as one change, in which a page that was written on Monday and
reversed on Tuesday is simply new. Only the steps between show what happened to its claims.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from wikitool.git.trees import Change
from wikitool.git_publish.gate.past import Step
from wikitool.git_publish.review.pairs import Pair, paired_claims
from wikitool.git_publish.review.statements import Statement, statements_on
from wikitool.lazy import regex
from wikitool.page.model import parse
from wikitool.page.record import outline_of
from wikitool.wiki.git_tree import GitTree

_DATE_STAMP = regex(r"""[\w-]+: *["']?\d{4}-\d\d-\d\d["']?\s*""")


class Trails(NamedTuple):
    """The edits and removals of claims over a range of commits. Pages have their final paths."""

    changes: dict[tuple[str, str], list[Pair]]  # By a claim's page and last key; oldest first.
    removed: list[Statement]

    def edits_of(self, statement: Statement) -> list[Pair]:
        return self.changes.get((statement.page, statement.key), [])

    def keys_of(self, statement: Statement) -> set[str]:
        """The keys of all the wordings that a claim has had."""
        return {statement.key, *(was.key for was, _ in self.edits_of(statement))}


def trails_through(steps: Sequence[Step], after: GitTree) -> Trails:
    """Follow claims through `steps`. Links resolve in `after`, so no other snapshot is opened."""
    trails = Trails({}, [])
    written = Counter(change.path for step in steps for change in step.changes)
    for step, names in zip(steps, _final_paths(steps), strict=True):
        pages = [change for change in step.changes if after.is_page_path(change.path)]
        # For a page that changed only once, comparing the ends of the range tells as much.
        if not any(written[c.path] > 1 and _loses_a_line(after, c) for c in pages):
            continue
        pairing = paired_claims(
            list(_statements(after, {c.path: c.old for c in pages}, names)),
            list(_statements(after, {c.path: c.new for c in pages}, names)),
        )
        touched = [pair for pair in pairing.same if _differ(*pair)] + pairing.edited
        longer = {(now.page, now.key): [*trails.edits_of(was), (was, now)] for was, now in touched}
        trails.changes.update(longer)
        trails.removed.extend(pairing.removed)
    return trails


def _final_paths(steps: Sequence[Step]) -> list[dict[str, str]]:
    """For each step, the names that its renamed files have at the end."""
    names: dict[str, str] = {}
    found = []
    for step in reversed(steps):
        if step.renames:
            names = names | {old: names.get(new, new) for old, new in step.renames.items()}
        found.append(names)
    return found[::-1]


def _loses_a_line(after: GitTree, change: Change) -> bool:
    """Whether an edit removes a line other than a date stamp. Other edits need not be parsed."""
    if not change.old or not change.new:
        return bool(change.old)
    old, new = (set(after.tree.read_entry(each).splitlines()) for each in (change.old, change.new))
    return not all(_DATE_STAMP.fullmatch(line.decode(errors="replace")) for line in old - new)


def _statements(
    after: GitTree, entries: Mapping[str, str | None], names: Mapping[str, str]
) -> Iterator[Statement]:
    for path, entry in entries.items():
        if entry:
            page = parse(after.tree.read_entry(entry), after.settings.limits)
            yield from statements_on(after, names.get(path, path), page, outline_of(page), {})


def _differ(was: Statement, now: Statement) -> bool:
    old, new = ((each.page, each.claim.text, each.own, each.citation) for each in (was, now))
    return old != new
