"""Commits, and the trailers that wikitool writes in their messages."""

import re
from collections.abc import Collection, Iterator
from datetime import datetime, timedelta, timezone
from typing import NamedTuple

from wikitool.git.process import literal, maybe, text
from wikitool.git.refs import PROPOSALS
from wikitool.git.repository import Git
from wikitool.lazy import regex

LOG_TRAILER = "Wikitool-Log"
APPROVAL_TRAILER = "Wikitool-Approval"
SIGNATURE_TRAILER = "Wikitool-Signature"
# The tree that `init` or `publish` checked. An amended commit keeps the trailer but not the tree.
TREE_TRAILER = "Wikitool-Tree"
SEEN_TRAILER = "Wikitool-Seen"
PROPOSAL_TRAILER = "Wikitool-Proposal"
SOURCE_TRAILER = "Wikitool-Source"
FILES_TRAILER = "Wikitool-Files"
CLOSES_TRAILER = "Wikitool-Closes"

_PLAIN_DIFF = ("--no-renames", "--no-ext-diff", "--no-textconv", "--no-color", "--text")
_TRAILER = regex(r"^(Wikitool-[A-Za-z]+): (.*?)\s*$", re.MULTILINE)


class Author(NamedTuple):
    name: str
    email: str
    date: str  # As git stores it: seconds since 1970, and the time zone.

    @property
    def time(self) -> datetime:
        """The date in the author's time zone, or the start of 1970 if it is unusable."""
        try:
            seconds, zone = self.date.split()
            offset = timedelta(hours=int(zone[:3]), minutes=int(zone[0] + zone[3:]))
            return datetime.fromtimestamp(int(seconds), timezone(offset))
        except (ValueError, OverflowError, OSError):
            return datetime.fromtimestamp(0, timezone(timedelta()))


class Commit(NamedTuple):
    id: str
    tree: str
    parents: list[str]
    message: str
    author: Author

    @property
    def trailers(self) -> dict[str, str]:
        return dict(_TRAILER.findall(self.message))

    @property
    def subject(self) -> str:
        return self.message.partition("\n")[0]

    @property
    def without_trailers(self) -> str:
        return _TRAILER.sub("", self.message).strip()

    @property
    def log_lines(self) -> list[str]:
        return self.all_values(LOG_TRAILER)

    def all_values(self, trailer: str) -> list[str]:
        """Every value of a trailer. A squash repeats its commits' trailers, maybe indented."""
        return re.findall(rf"^ *{trailer}: (.*?)\s*$", self.message, re.MULTILINE)


def read_commit(git: Git, name: str) -> Commit:
    (commit,) = _commits(git, "--max-count=1", name)
    return commit


def read_commits(git: Git, ids: Collection[str]) -> dict[str, Commit]:
    commits = _commits(git, "--no-walk", *ids, order=()) if ids else []
    return {commit.id: commit for commit in commits}


def commits_between(git: Git, old: str | None, new: str | None) -> list[Commit]:
    """The commits that `new` has and `old` lacks, parents first."""
    if new is None or old == new:
        return []
    return _commits(git, new, f"^{old}") if old else _commits(git, new)


def commits_not_on(git: Git, remote: str, head: str) -> list[Commit]:
    """The commits of `head` that no branch of `remote` is known to have, parents first."""
    return _commits(git, head, "--not", f"--exclude={remote}/{PROPOSALS}*", f"--remotes={remote}")


def commits_with_trailer(git: Git, head: str, key: str, most: int | None = None) -> list[Commit]:
    """The commits that have this trailer, parents first; with `most`, only the newest so many."""
    limit = [f"--max-count={most}"] if most else []
    return _commits(git, head, f"--grep=^ *{key}: ", *limit)


def commits_touching(git: Git, head: str, path: str) -> list[Commit]:
    """The commits that change `path`, which is from the repository's top, parents first."""
    return _commits(git, head, paths=(literal(path),))


def last_commit_before(git: Git, head: str, time: datetime) -> str | None:
    """The commit that the branch was at, at that time, going by committer dates."""
    before = f"--before=@{max(0, int(time.timestamp()) - 1)} +0000"
    return text(git, "rev-list", "-1", "--first-parent", before, head, "--") or None


def before_amending(git: Git, commit: Commit) -> Commit | None:
    """The commit as wikitool made it, if git's reflog still knows it."""
    tree = commit.trailers.get(TREE_TRAILER)
    twins = _commits(
        git, commit.id, "--reflog", "--fixed-strings", f"--grep={TREE_TRAILER}: {tree}"
    )
    return next((twin for twin in twins if twin.tree == tree), None)


def is_mentioned(git: Git, head: str, words: str) -> bool:
    """Whether the message of `head`, or of any commit before it, holds these words."""
    return bool(text(git, "rev-list", "-1", "--fixed-strings", f"--grep={words}", head, "--"))


def first_commit_touching(git: Git, head: str, *patterns: str) -> str:
    return text(git, "rev-list", "--reverse", head, "--", *patterns).partition("\n")[0]


def versions_of(git: Git, path: str) -> Iterator[bytes]:
    """Each committed content of one of the wiki's files, newest first."""
    for commit in (maybe(git, "rev-list", "HEAD", "--", f":(literal){path}") or "").split():
        if blob := maybe(git, "rev-parse", "-q", "--verify", f"{commit}:./{path}"):
            yield git.blob(blob)


def deleted_lines(git: Git, pattern: str, start: str) -> list[str]:
    """The lines that begin with `start` in deleted files matching `pattern`, in all history."""
    query = ("log", "--format=", "--patch", "--diff-filter=D", *_PLAIN_DIFF, f"-G^{start}")
    patch = maybe(git, *query, "HEAD", "--", pattern) or ""
    return [line[1:] for line in patch.splitlines() if line.startswith(f"-{start}")]


def _commits(
    git: Git,
    *selection: str,
    order: tuple[str, ...] = ("--topo-order", "--reverse"),
    paths: tuple[str, ...] = (),
) -> list[Commit]:
    layout = ("--no-commit-header", "--date=raw", "--format=%x00%H %T %P%n%an%n%ae%n%ad%n%B")
    listed = text(git, "rev-list", *order, *layout, "--encoding=UTF-8", *selection, "--", *paths)
    found = []
    for record in listed.split("\0")[1:]:
        ids, name, email, date, message = f"{record}\n".split("\n", 4)
        commit, tree, *parents = ids.split()
        message = message.rstrip("\n") + "\n"
        found.append(Commit(commit, tree, parents, message, Author(name, email, date)))
    return found
