"""Refuse, before any write, when git is in no state to take a commit."""

from wikitool.errors import GitError
from wikitool.git.commit import has_identity
from wikitool.git.position import Position, broken_push_setting, git_would_push, locate
from wikitool.git.refs import PROPOSALS
from wikitool.git.remotes import fetch, fetch_all_history
from wikitool.git.repository import Git
from wikitool.git.work_tree import operation_in_progress


def check_idle(git: Git) -> None:
    lock = git.require().git_dir / "index.lock"
    if name := operation_in_progress(git):
        hint = (
            f"mend the conflicts, `git add` them and run `git {name} --continue`; "
            f"or go back with `git {name} --abort`"
        )
        raise GitError("git-busy", f"a {name} is in progress; nothing was written", hint)
    if lock.exists():
        hint = f"wait for the other git command; if none is running, delete {lock}"
        raise GitError("git-busy", "git's index is locked; nothing was written", hint)


def check_identity(git: Git) -> None:
    if not has_identity(git):
        hint = (
            'run `git config user.name "NAME"` and `git config user.email "ADDRESS"`, '
            "then try again"
        )
        message = "git has no identity to commit with; nothing was written"
        raise GitError("no-identity", message, hint)


def check_pushable(git: Git, position: Position) -> None:
    if not git_would_push(git, position):
        message = (
            f"with your push.default or remote.{position.remote}.push, `git push` would send "
            f"{position.branch} to no branch; nothing was written"
        )
        hint = (
            f"name one: `git config --add remote.{position.remote}.push {position.branch}:BRANCH`; "
            "or commit only, with `wikitool publish --no-push`"
        )
        raise GitError("no-destination", message, hint)


def on_a_branch(git: Git) -> Position:
    """The clone's position. Raises unless it is on a branch that can be published."""
    position = locate(git)
    if position.branch is None:
        hint = "run `git switch BRANCH`, or `git switch -c NAME` for a new one"
        raise GitError("detached-head", "HEAD is on no branch; nothing was written", hint)
    if position.destination.startswith(PROPOSALS):
        message = f"{position.destination} holds a proposal, and is never published to"
        hint = "`git switch` back; a person publishes it from there with `wikitool proposal accept`"
        raise GitError("proposal-branch", message, hint)
    if setting := broken_push_setting(git, position.branch):
        message = f"git's setting {setting} names no remote of this clone; nothing was written"
        hint = f"add that remote with `git remote add`, or run `git config {setting} REMOTE`"
        raise GitError("no-such-remote", message, hint)
    remote, destination = str(position.remote), position.destination
    if _shares_no_history(position):
        if git.require().is_shallow:
            fetch_all_history(git, remote)
        fetch(git, position)  # The remote may have been replaced since the last fetch.
        position = locate(git)
    if _shares_no_history(position):
        message = f"{position.branch} and {position.remote_branch} share no history"
        hint = (
            "nothing was pushed; name another remote, or keep what this one holds with "
            f"`git pull --no-rebase --no-edit --allow-unrelated-histories {remote} {destination}`"
        )
        raise GitError("unrelated-history", message, hint)
    return position


def _shares_no_history(position: Position) -> bool:
    return bool(position.head and position.upstream) and position.published is None
