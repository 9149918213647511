"""Refuse, before any write, when git is in no state to take a commit."""

from wikitool.errors import GitError
from wikitool.result import some
from wikitool.wiki.git import Git
from wikitool.wiki.history import Position, locate

_OPERATIONS = {
    "rebase-merge": "rebase",
    "rebase-apply": "rebase",
    "MERGE_HEAD": "merge",
    "CHERRY_PICK_HEAD": "cherry-pick",
    "REVERT_HEAD": "revert",
}


def check_idle(git: Git) -> None:
    git_dir = git.require().git_dir
    for marker, name in _OPERATIONS.items():
        if (git_dir / marker).exists():
            hint = (
                f"mend the conflicts, `git add` them and run `git {name} --continue`; "
                f"or go back with `git {name} --abort`"
            )
            raise GitError("git-busy", f"a {name} is in progress; nothing was written", hint)
    if unmerged := git.fields("ls-files", "-z", "--unmerged"):
        paths = sorted({line.partition("\t")[2] for line in unmerged})
        message = f"unresolved conflicts in {some(paths)}; nothing was written"
        raise GitError("git-busy", message, "mend them, then `git add` them")
    if (git_dir / "index.lock").exists():
        hint = (
            f"wait for the other git command; if none is running, delete {git_dir / 'index.lock'}"
        )
        raise GitError("git-busy", "git's index is locked; nothing was written", hint)


def check_identity(git: Git) -> None:
    if not git.has_identity():
        hint = (
            'run `git config user.name "NAME"` and `git config user.email "ADDRESS"`, '
            "then try again"
        )
        raise GitError(
            "no-identity", "git has no identity to commit with; nothing was written", hint
        )


def on_a_branch(git: Git) -> Position:
    position = locate(git)
    if position.branch is None:
        hint = "run `git switch BRANCH`, or `git switch -c NAME` for a new one"
        raise GitError("detached-head", "HEAD is on no branch; nothing was written", hint)
    if position.head and position.published is None and git.require().is_shallow:
        git.run("fetch", "-q", "--unshallow", "--", str(position.remote))
        position = locate(git)
    if position.head and position.published is None:
        message = f"{position.branch} and {position.remote}/{position.destination} share no history"
        hint = (
            "nothing was pushed; clone the remote afresh and copy your pages in, or push elsewhere"
        )
        raise GitError("unrelated-history", message, hint)
    return position
