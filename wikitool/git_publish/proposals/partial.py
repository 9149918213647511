"""`--without`: which files stay behind, and which must if the rest is to be published."""

import posixpath
import shlex
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from wikitool.errors import WikiError
from wikitool.git_publish.gate.changeset import by_its_own_settings
from wikitool.git_publish.gate.checks import blocking
from wikitool.git_publish.proposals.merge import Merge
from wikitool.git_publish.proposals.moved_text import moves
from wikitool.git_publish.push.decision import built_on
from wikitool.lazy import lazy
from wikitool.lint.findings import Finding
from wikitool.page.names import fold, stem
from wikitool.result import some
from wikitool.wiki.handle import WikiHandle
from wikitool.wiki.source_records import record_path

# Each round runs the checks, and leaves out at least one more file.
_MOST_ROUNDS = 100


class Obstacles(NamedTuple):
    """What keeps the chosen part of a proposal from being published."""

    conflicts: list[str]
    findings: list[Finding]
    left_out: set[str]  # All that must stay behind.
    leaves_a_part: bool


class Parts:
    """The files of a proposal, in groups that must be published or left out together."""

    def __init__(self, wiki: WikiHandle, merge: Merge) -> None:
        self._wiki = wiki
        self._merge = merge
        self._groups = {change.path: {change.path} for change in merge.changes}
        for pair in merge.renames.items():
            self._join(pair)
        for tree in (merge.tree, wiki.tree(merge.newest.commit)):
            for page, source in by_its_own_settings(wiki, tree).sources.items():
                self._join((page, *source.files))
        for change in merge.changes:
            self._join((change.path, record_path(change.path)))

    def named(self, names: Sequence[str]) -> set[str]:
        """What `--without` leaves out. A name is a path, a folder or a page's name."""
        found = []
        for name in names:
            path = posixpath.normpath(name.replace("\\", "/"))
            paths = [p for p in self._groups if p in (name, path) or p.startswith(f"{path}/")]
            pages = [p for p in self._groups if p.endswith(".md") and fold(stem(p)) == fold(name)]
            if not paths and len(pages) != 1:
                problem = "fits several files" if pages else "is no file"
                message = f"{name!r} {problem} of proposal {self._merge.proposal.id}"
                hint = f"name one of {some(pages or list(self._groups), 20)}"
                raise WikiError("not-in-proposal", message, hint)
            found += paths or pages
        return self.with_dependants(found)

    def obstacles(self, left_out: set[str]) -> Obstacles:
        """What blocks the part without `left_out`, and what else must stay behind to unblock it."""
        conflicts = [path for path in self._merge.conflicts if path not in left_out]
        left_out = self.with_dependants([*left_out, *conflicts])
        first = findings = self._errors(left_out)
        for _ in range(_MOST_ROUNDS):
            if not findings:
                break
            left_out = self.with_dependants([*left_out, *self._to_blame(findings, left_out)])
            findings = self._errors(left_out)
        leaves_a_part = not findings and len(left_out) < len(self._groups)
        return Obstacles(
            conflicts, first, left_out if leaves_a_part else set(self._groups), leaves_a_part
        )

    def options(self, left_out: set[str]) -> str:
        """The `--without` options for these paths, one per group, each with a leading space."""
        names = sorted({min(self._groups[path]) for path in left_out})
        return "".join(f" --without {shlex.quote(name)}" for name in names)

    def _errors(self, left_out: set[str]) -> list[Finding]:
        merge = self._merge
        addition = merge.addition(left_out)
        if not addition.entries:
            return []
        with built_on(self._wiki, merge.tree.git, merge.newest, addition) as changeset:
            return blocking(changeset, [], limit=0)[1]

    def _to_blame(self, findings: list[Finding], left_out: set[str]) -> list[str]:
        """The included files that have errors, or else the one whose change breaks another file."""
        shipped = self._merge.entries(left_out)
        if at_fault := [each.path for each in findings if shipped.get(each.path)]:
            return at_fault
        # Leaving out all of them cures the error, so bisection finds the one that causes it.
        suspects = sorted(shipped, key=lambda path: shipped[path] is not None)
        target = findings[0].rule, findings[0].path, findings[0].line

        def is_cured(last: int) -> bool:
            errors = self._errors(left_out | self._with_their_groups(suspects[: last + 1]))
            return target not in {(each.rule, each.path, each.line) for each in errors}

        return [suspects[bisect_left(range(len(suspects) - 1), True, key=is_cured)]]

    def with_dependants(self, paths: Iterable[str]) -> set[str]:
        """These files, their groups, and each file that moves published text only to them."""
        left_out: set[str] = set()
        more = set(paths)
        while more:
            left_out |= self._with_their_groups(more)
            more = {giver for giver, takers in self._moves if takers <= left_out} - left_out
        return left_out

    @lazy
    def _moves(self) -> set[tuple[str, frozenset[str]]]:
        return moves(self._merge.tree, self._merge.changes)

    def _with_their_groups(self, paths: Iterable[str]) -> set[str]:
        return {each for path in paths for each in self._groups[path]}

    def _join(self, paths: Iterable[str]) -> None:
        group = self._with_their_groups(path for path in paths if path in self._groups)
        self._groups.update(dict.fromkeys(group, group))
