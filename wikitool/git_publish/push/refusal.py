"""Hints for a push that the remote refuses, and that a retry would not mend."""

import shlex

from wikitool.git.history import Commit, commits_not_on
from wikitool.git.position import Position
from wikitool.git.refs import BRANCHES
from wikitool.git.remotes import clashing_ref
from wikitool.git.repository import Git
from wikitool.git.trees import blob_sizes, written_by
from wikitool.result import some

_LARGE_FILE_BYTES = 500_000


def name_clash(git: Git, remote: str, branch: str) -> str | None:
    """A hint, if another branch's name keeps the remote from creating this one."""
    if (ref := clashing_ref(git, remote, BRANCHES + branch)) is None:
        return None
    name = ref.removeprefix(BRANCHES)
    refspecs = (f"FETCH_HEAD:{BRANCHES}old-{name}", f":{ref}")
    commands = (["git", "fetch", remote, ref], ["git", "push", "--atomic", remote, *refspecs])
    return (
        f"rename or delete the branch {name} on {remote}, since git cannot hold {branch} beside "
        f"it: `{' && '.join(map(shlex.join, commands))}`"
    )


def ways_out(git: Git, position: Position) -> list[str]:
    """What a user can do when the remote answers, and refuses the branch's unpushed commits."""
    remote, head = str(position.remote), str(position.head)
    if clash := name_clash(git, remote, position.destination):
        return [f"Give your branch another name with `git branch -m NAME`, or {clash}."]
    protected = if_protected(position, "publish there")
    if not (outgoing := commits_not_on(git, remote, head)):
        return [protected]
    large = _large_files(git, outgoing)
    # A first push sends the whole history, of which as little as possible should be taken back.
    first = outgoing[0] if outgoing[0].parents else next(iter(large.values()), outgoing[-1])
    if first.parents:
        take_back = (
            f"`git reset {first.parents[0][:10]}` takes back the unpushed commits and keeps your "
            "files; then remove or mend what was refused, and publish again"
        )
    else:
        take_back = "the very first commit holds it, so rewrite the history without it"
    ways = [f"If a file or a message was refused, a further commit cannot help: {take_back}."]
    if large:
        ways.append(f"Large files in those commits: {some(list(large))}.")
    return [*ways, protected]


def if_protected(position: Position, steps: str) -> str:
    return (
        f"If {position.destination} is protected, run `git switch -c NAME`, {steps}, "
        "and open a pull request."
    )


def _large_files(git: Git, commits: list[Commit]) -> dict[str, Commit]:
    """For each large file, as `PATH (SIZE)`, the first of these commits that holds it."""
    by_id = {commit.id: commit for commit in commits}
    versions = list(written_by(git, list(by_id), ""))
    sizes = blob_sizes(git, [entry for _, _, entry in versions])
    large: dict[str, Commit] = {}
    for (commit, path, _), size in zip(versions, sizes, strict=True):
        if size >= _LARGE_FILE_BYTES:
            large.setdefault(f"{path} ({size / 1e6:.1f} MB)", by_id[commit])
    return large
