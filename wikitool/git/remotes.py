"""Fetch from and push to a clone's destination."""

from pathlib import Path
from typing import NamedTuple

from wikitool.git.position import Position
from wikitool.git.process import attempt, run
from wikitool.git.proposal_refs import proposal_refspecs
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
    ref = f"refs/heads/{position.destination}"
    failure = push_ref(git, str(position.remote), ref, commit, held_lock)
    if failure is None:
        _record(git, position, commit)
    return failure


def push_ref(git: Git, remote: str, ref: str, commit: str, held_lock: Path) -> PushFailure | None:
    """Make or advance one of the remote's refs, never by force. None means that it arrived."""
    return _push(git, held_lock, "--", remote, f"{commit}:{ref}")


def delete_ref(git: Git, remote: str, ref: str, commit: str, held_lock: Path) -> PushFailure | None:
    """Delete one of the remote's refs, provided that it is still at `commit`."""
    return _push(git, held_lock, f"--force-with-lease={ref}:{commit}", "--", remote, f":{ref}")


def fetch(git: Git, position: Position) -> str | None:
    """Fetch the destination branch and the proposals, and return what git said if that failed.

    If the remote has no such branch, fetch those that it has: a new branch is judged by them.
    """
    remote = str(position.remote)
    refspec = f"+refs/heads/{position.destination}:{position.tracking_ref}"
    # Pruning reaches no further than the refspecs, unless the user's settings add the tags.
    pruning = ("fetch", "-q", "--no-tags", "--prune", "--no-prune-tags", "--", remote)
    outcome = attempt(git, *pruning, refspec, *proposal_refspecs(remote))
    if b"couldn't find remote ref" in outcome.errors:
        attempt(git, "update-ref", "-d", position.tracking_ref)
        attempt(git, *pruning, *proposal_refspecs(remote))
        outcome = attempt(git, "fetch", "-q", "--no-tags", "--", remote)
    return outcome.said if outcome.status else None


def fetch_all_history(git: Git, remote: str) -> None:
    """Make a shallow clone whole."""
    run(git, "fetch", "-q", "--unshallow", "--", remote)
    git.repository = git.require()._replace(is_shallow=False)


def _push(git: Git, held_lock: Path, *arguments: str) -> PushFailure | None:
    options = ("--porcelain", "--no-follow-tags")
    outcome = attempt(git, "push", *options, *arguments, env={HELD_LOCK_VARIABLE: str(held_lock)})
    if outcome.status == 0:
        return None
    printed = outcome.output + outcome.errors
    is_race = any(sign in printed for sign in _SIGNS_OF_A_RACE)
    return PushFailure(outcome.said, b"[rejected]" in printed, is_race)


def _record(git: Git, position: Position, commit: str) -> None:
    if commit_id(git, position.tracking_ref) != commit:  # A single-branch clone tracks no others.
        attempt(git, "update-ref", position.tracking_ref, commit)
    section = f"branch.{position.branch}"
    if f"{section}.merge" not in git.config:
        attempt(git, "config", f"{section}.remote", str(position.remote))
        attempt(git, "config", f"{section}.merge", f"refs/heads/{position.destination}")
