"""Fetch from and push to a clone's destination."""

from pathlib import Path
from typing import NamedTuple

from wikitool.git.position import Position
from wikitool.git.process import attempt, run
from wikitool.git.refs import commit_id
from wikitool.git.repository import Git
from wikitool.store.state import HELD_LOCK_VARIABLE

_SIGNS_OF_A_RACE = (b"failed to update ref", b"cannot lock ref", b"incorrect old value")


class PushFailure(NamedTuple):
    said: str
    is_behind: bool  # The remote has commits that this clone lacks.
    is_race: bool  # Another push held the branch's lock, and may not have landed yet.


def push(git: Git, position: Position, commit: str, held_lock: Path) -> PushFailure | None:
    """Push one commit, never by force. None means that it arrived."""
    options = ("--porcelain", "--no-follow-tags", "--", str(position.remote))
    refspec = f"{commit}:refs/heads/{position.destination}"
    outcome = attempt(git, "push", *options, refspec, env={HELD_LOCK_VARIABLE: str(held_lock)})
    if outcome.status == 0:
        _record(git, position, commit)
        return None
    printed = outcome.output + outcome.errors
    is_race = any(sign in printed for sign in _SIGNS_OF_A_RACE)
    return PushFailure(outcome.said, b"[rejected]" in printed, is_race)


def fetch(git: Git, position: Position) -> str | None:
    """Fetch the destination branch, and return what git said if that failed.

    If the remote has no such branch, fetch those that it has: a new branch is judged by them.
    """
    refspec = f"+refs/heads/{position.destination}:{position.tracking_ref}"
    command = ("fetch", "-q", "--no-tags", "--", str(position.remote))
    outcome = attempt(git, *command, refspec)
    if b"couldn't find remote ref" in outcome.errors:
        attempt(git, "update-ref", "-d", position.tracking_ref)
        outcome = attempt(git, *command)
    return outcome.said if outcome.status else None


def fetch_all_history(git: Git, remote: str) -> None:
    """Make a shallow clone whole."""
    run(git, "fetch", "-q", "--unshallow", "--", remote)
    git.repository = git.require()._replace(is_shallow=False)


def _record(git: Git, position: Position, commit: str) -> None:
    if commit_id(git, position.tracking_ref) != commit:  # A single-branch clone tracks no others.
        attempt(git, "update-ref", position.tracking_ref, commit)
    section = f"branch.{position.branch}"
    if f"{section}.merge" not in git.config:
        attempt(git, "config", f"{section}.remote", str(position.remote))
        attempt(git, "config", f"{section}.merge", f"refs/heads/{position.destination}")
