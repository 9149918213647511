"""Where a clone stands: its branch, where that goes, and what is published."""

import re
from typing import NamedTuple

from wikitool.wiki.git import Git

LOG_TRAILER = "Wikitool-Log"
APPROVAL_TRAILER = "Wikitool-Approval"
SIGNATURE_TRAILER = "Wikitool-Signature"
# The tree that `init` or `publish` cleared. An amended commit keeps the trailer but not the tree.
TREE_TRAILER = "Wikitool-Tree"

_TRAILER = re.compile(r"^(Wikitool-[A-Za-z]+): (.*?)\s*$", re.MULTILINE)
_LOG_LINE = re.compile(rf"^ *{LOG_TRAILER}: (.*?)\s*$", re.MULTILINE)


class Position(NamedTuple):
    head: str | None
    branch: str | None
    remote: str | None
    destination: str  # The branch that a push goes to.
    upstream: str | None  # The destination's commit, as last seen.
    published: str | None

    @property
    def remote_branch(self) -> str | None:
        return self.remote and f"{self.remote}/{self.destination}"

    @property
    def tracking_ref(self) -> str:
        return f"refs/remotes/{self.remote}/{self.destination}"


class Commit(NamedTuple):
    id: str
    tree: str
    parents: list[str]
    message: str

    @property
    def trailers(self) -> dict[str, str]:
        return dict(_TRAILER.findall(self.message))

    @property
    def log_lines(self) -> list[str]:
        """Several, and indented, if publishes were squashed."""
        return _LOG_LINE.findall(self.message)


def locate(git: Git) -> Position:
    git.require()
    head = git.commit_id("HEAD")
    branch = (git.maybe("symbolic-ref", "-q", "HEAD") or "").removeprefix("refs/heads/") or None
    remote, destination = _destination(git.config, branch)
    position = Position(head, branch, remote, destination, None, None)
    upstream = git.commit_id(position.tracking_ref) if remote and branch else None
    if head is None:
        return position._replace(upstream=upstream)
    if upstream:
        published = git.maybe("merge-base", head, upstream)
    else:
        published = newest_ancestor_on(git, head, "--remotes") or _last_cleared(git, head) or head
    return position._replace(upstream=upstream, published=published)


def commits(git: Git, *selection: str) -> list[Commit]:
    """The selected commits, parents first."""
    layout = "--format=%x00%H %T %P%n%B"
    options = ("--topo-order", "--reverse", "--encoding=UTF-8", "--no-commit-header", layout)
    found = []
    for record in git.text("rev-list", *options, *selection, "--").split("\0")[1:]:
        header, _, message = record.partition("\n")
        commit, tree, *parents = header.split()
        found.append(Commit(commit, tree, parents, message.rstrip("\n") + "\n"))
    return found


def commits_between(git: Git, old: str | None, new: str | None) -> list[Commit]:
    if new is None or old == new:
        return []
    return commits(git, new, f"^{old}") if old else commits(git, new)


def newest_ancestor_on(git: Git, commit: str, *refs: str) -> str | None:
    listed = git.text("rev-list", "--boundary", commit, "--not", *refs, "--").split()
    if not listed:
        return commit
    shared = [line[1:] for line in listed if line.startswith("-")]
    return git.text("rev-list", "--date-order", "-1", *shared, "--") if shared else None


def default_branch(
    git: Git, place: str, pointer: str | None, but: str | None
) -> tuple[str, str | None]:
    """The name and commit of the default among the branches under `place`, leaving out `but`."""
    lines = git.text("for-each-ref", "--format=%(objectname) %(refname)", place).split("\n")
    pairs = (line.split(" ") for line in lines if line)
    branches = {ref.removeprefix(place): commit for commit, ref in pairs}
    told = (pointer and git.maybe("symbolic-ref", "-q", pointer)) or ""
    for name in (told.removeprefix(place), "main", "master", *branches):
        if name in branches and name not in (but, "HEAD"):
            return name, branches[name]
    return "", None


def _last_cleared(git: Git, head: str) -> str | None:
    for commit in reversed(commits(git, head, f"--grep=^{TREE_TRAILER}: ", "--max-count=100")):
        if commit.trailers.get(TREE_TRAILER) == commit.tree:
            return commit.id
    # Every such commit was rewritten. What lies before the oldest of them is all that is sure.
    marked = commits(git, head, f"--grep=^{TREE_TRAILER}: ")
    return next(iter(marked[0].parents), marked[0].id) if marked else None


def _destination(config: dict[str, str], branch: str | None) -> tuple[str | None, str]:
    remotes = [key[7:-4] for key in config if key.startswith("remote.") and key.endswith(".url")]
    remote, merge = config.get(f"branch.{branch}.remote"), config.get(f"branch.{branch}.merge")
    if remote in remotes and merge:
        return remote, merge.removeprefix("refs/heads/")
    preferred = (config.get("remote.pushdefault"), "origin", *remotes)
    return next((name for name in preferred if name in remotes), None), branch or "HEAD"
