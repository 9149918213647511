"""Fetch from and push to a clone's destination."""

from pathlib import Path
from typing import NamedTuple

from wikitool.git.position import Position
from wikitool.git.process import Outcome, attempt, decoded, maybe, run
from wikitool.git.proposal_refs import proposal_refspecs
from wikitool.git.refs import BRANCHES, commit_id, is_ancestor, name_conflict
from wikitool.git.repository import Git
from wikitool.layout import HELD_LOCK_VARIABLE

_SIGNS_OF_A_RACE = (
    b"[rejected]",
    b"failed to update ref",
    b"cannot lock ref",
    b"incorrect old value",
)


class PushFailure(NamedTuple):
    said: str
    may_be_a_race: bool = False  # Another push came first, or holds the branch's lock.
    is_behind: bool = False  # Nothing was sent: the last fetch has commits that ours lacks.


def push(git: Git, position: Position, commit: str, held_lock: Path) -> PushFailure | None:
    """Advance the destination to `commit`. Returns None on success.

    The gate counted from `position.upstream`, so the push must fail if the remote has moved.
    `--force-with-lease` ensures that without a fetch. It allows a rewind, which is ruled out first.
    """
    remote, ref = str(position.remote), BRANCHES + position.destination
    expected = position.upstream or ""
    if expected and not is_ancestor(git, expected, commit):
        return PushFailure(f"{position.remote_branch} has newer commits", is_behind=True)
    lease = [f"--force-with-lease={ref}:{expected}"]
    addresses = git.all_values(f"remote.{remote}.pushurl") or git.all_values(f"remote.{remote}.url")
    if len(addresses) > 1:
        # Further addresses are mirrors of the first. A lease would keep them from catching up.
        held = _refs_at_destination(git, remote)
        if held is None or held.get(ref, "") != expected:
            return PushFailure(f"{position.remote_branch} has moved, or cannot be read", True)
        lease = []
    failure = _push(git, held_lock, *lease, "--", remote, f"{commit}:{ref}")
    if failure is None:
        _track_pushed_branch(git, position, commit)
    return failure


def push_ref(git: Git, remote: str, ref: str, commit: str, held_lock: Path) -> PushFailure | None:
    """Create or advance one of the remote's refs, never by force. Returns None on success."""
    return _push(git, held_lock, "--", remote, f"{commit}:{ref}")


def delete_ref(git: Git, remote: str, ref: str, commit: str, held_lock: Path) -> PushFailure | None:
    """Delete one of the remote's refs, provided that it is still at `commit`."""
    return _push(git, held_lock, f"--force-with-lease={ref}:{commit}", "--", remote, f":{ref}")


def fetch(git: Git, position: Position) -> str | None:
    """Fetch the destination branch and the proposals, and return what git said if that failed.

    They are fetched from the push URL, which may be a fork. If that cannot be read, the remote's
    fetch URL is used; `push` still notices if the two differ.
    """
    remote = str(position.remote)
    pushed_to = _push_address(git, remote)
    is_the_same = pushed_to == maybe(git, "remote", "get-url", "--", remote)
    for source in [remote] if is_the_same else [pushed_to, remote]:
        outcome = _fetch(git, source, remote, position.destination)
        # A new branch is judged by the remote's other branches. Status 1 means that a ref could
        # not be written, as when a branch that the remote has deleted is in its way.
        if b"couldn't find remote ref" in outcome.errors or outcome.status == 1:
            outcome = _fetch(git, source, remote, "*")
        if outcome.status == 0:
            return None
    return outcome.said


def clashing_ref(git: Git, remote: str, ref: str) -> str | None:
    """The remote's ref whose name keeps `ref` from being made there."""
    return name_conflict(ref, _refs_at_destination(git, remote) or ())


def fetch_all_history(git: Git, remote: str) -> None:
    run(git, "fetch", "-q", "--unshallow", "--", remote)
    git.repository = git.require()._replace(is_shallow=False)


def _push_address(git: Git, remote: str) -> str:
    return maybe(git, "remote", "get-url", "--push", "--", remote) or remote


def _refs_at_destination(git: Git, remote: str) -> dict[str, str] | None:
    """Ask the remote for the commit of each branch and tag. None if it does not answer."""
    outcome = attempt(git, "ls-remote", "--heads", "--tags", "--", _push_address(git, remote))
    lines = (line.partition("\t") for line in decoded(outcome.output).splitlines())
    return None if outcome.status else {ref: commit for commit, _, ref in lines}


def _fetch(git: Git, source: str, remote: str, branch: str) -> Outcome:
    # `--prune` touches only these refspecs, but the user's settings could extend it to tags.
    options = ("-q", "--no-tags", "--prune", "--no-prune-tags")
    refspec = f"+{BRANCHES}{branch}:refs/remotes/{remote}/{branch}"
    return attempt(git, "fetch", *options, "--", source, refspec, *proposal_refspecs(remote))


def _push(git: Git, held_lock: Path, *arguments: str) -> PushFailure | None:
    options = ("--porcelain", "--no-follow-tags")
    outcome = attempt(git, "push", *options, *arguments, env={HELD_LOCK_VARIABLE: str(held_lock)})
    if outcome.status == 0:
        return None
    printed = outcome.output + outcome.errors
    return PushFailure(outcome.said, any(sign in printed for sign in _SIGNS_OF_A_RACE))


def _track_pushed_branch(git: Git, position: Position, commit: str) -> None:
    if commit_id(git, position.tracking_ref) != commit:  # A single-branch clone tracks no others.
        attempt(git, "update-ref", position.tracking_ref, commit)
    section = f"branch.{position.branch}"
    if f"{section}.merge" not in git.config:
        attempt(git, "config", f"{section}.remote", str(position.remote))
        attempt(git, "config", f"{section}.merge", f"refs/heads/{position.destination}")
