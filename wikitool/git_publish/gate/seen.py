"""The mark that says how far a person has read. It is a trailer, so every clone agrees on it.

A squash or a rebase gives a side branch's commits new ids. So a mark there is made twice: for the
commit itself, and for the point where the branch left the default one, with the files since then.
"""

import hashlib
from typing import NamedTuple

from wikitool.git.history import FILES_TRAILER, SEEN_TRAILER, Commit, commits_with_trailer
from wikitool.git.refs import is_ancestor
from wikitool.git.trees import Change
from wikitool.git_publish.gate.changes import digest_of, from_trailer
from wikitool.git_publish.gate.past import is_signed
from wikitool.wiki.tree import Tree

# Each check of a signature starts programs, so a flood of forged marks is not checked in full.
_MOST_MARKS_TRIED = 50


class Seen(NamedTuple):
    """A person has read all up to `commit`, and these changes besides."""

    commit: str
    files: list[Change]

    @property
    def trailer(self) -> str:
        suffix = f" {digest_of('', self.files)}" if self.files else ""
        return f"v1 {self.commit}{suffix}"

    @property
    def digest(self) -> str:
        """The hash that the mark's signature signs. Its prefix sets it apart from approvals."""
        payload = f"wikitool-seen-v1\0{self.trailer.removeprefix('v1 ')}\0"
        return hashlib.sha256(payload.encode()).hexdigest()


def last_mark(tip: str, authority: Tree) -> Seen | None:
    """The newest valid mark. With approvers set, only a signed mark is valid."""
    git = authority.git
    commits = commits_with_trailer(git, tip, SEEN_TRAILER, _MOST_MARKS_TRIED)
    marks = [(commit, mark) for commit in commits for mark in _marks_in(commit)]
    for commit, mark in reversed(marks[-_MOST_MARKS_TRIED:]):
        if not is_ancestor(git, mark.commit, commit.id):
            continue
        if not authority.settings.approvers or is_signed(commit, mark.digest, authority):
            return mark
    return None


def last_seen(tip: str, authority: Tree) -> str | None:
    """The commit that the newest valid mark names."""
    mark = last_mark(tip, authority)
    return mark.commit if mark else None


def _marks_in(commit: Commit) -> list[Seen]:
    lists = [[], *map(from_trailer, commit.all_values(FILES_TRAILER)[-_MOST_MARKS_TRIED:])]
    marks = []
    for value in commit.all_values(SEEN_TRAILER)[-_MOST_MARKS_TRIED:]:
        seen = value.removeprefix("v1 ").partition(" ")[0]
        if len(seen) == len(commit.id) and not seen.strip("0123456789abcdef"):
            marks += [mark for files in lists if (mark := Seen(seen, files)).trailer == value]
    return marks
