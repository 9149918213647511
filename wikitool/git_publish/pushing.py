"""Push one commit, never by force, and tell a lost race from a refusal."""

import random
import time

from wikitool.errors import GitError
from wikitool.git_publish.readiness import on_a_branch
from wikitool.git_publish.syncing import fetch, integrate
from wikitool.store.state import HELD_LOCK_VARIABLE
from wikitool.wiki.git import Outcome
from wikitool.wiki.handle import WikiHandle
from wikitool.wiki.history import Position

MOST_PUSHES = 20

# Another push held the ref's lock; it may not have landed yet.
_RACE_SIGNS = (b"failed to update ref", b"cannot lock ref", b"incorrect old value")


def push(wiki: WikiHandle, position: Position, commit: str, attempt: int) -> bool:
    """False means that the race was lost and upstream's work brought in: check and gate again."""
    git = wiki.git
    options = ("--porcelain", "--no-follow-tags", "--", str(position.remote))
    env = {HELD_LOCK_VARIABLE: str(wiki.lock_file)}
    outcome = git.attempt("push", *options, f"{commit}:refs/heads/{position.destination}", env=env)
    if outcome.status == 0:
        _record(wiki, position, commit)
        return True
    said = outcome.output + outcome.errors
    is_race = any(sign in said for sign in _RACE_SIGNS)
    if attempt + 1 >= MOST_PUSHES:
        raise _not_pushed(outcome, commit)
    if is_race or b"[rejected]" in said:
        # Without the wait, clones that lost together try again together.
        time.sleep(random.uniform(0, min(8, 0.25 * 2**attempt)))
    known = git.text("for-each-ref", "refs/remotes")
    fetch(git, position)
    now = on_a_branch(git)
    if now.upstream and now.published != now.upstream:
        integrate(wiki, now)
    elif not is_race and known == git.text("for-each-ref", "refs/remotes"):
        raise _not_pushed(outcome, commit)
    return False


def _record(wiki: WikiHandle, position: Position, commit: str) -> None:
    git = wiki.git
    if git.commit_id(position.tracking_ref) != commit:  # A single-branch clone tracks no others.
        git.attempt("update-ref", position.tracking_ref, commit)
    if f"branch.{position.branch}.merge" not in git.config:
        git.attempt("config", f"branch.{position.branch}.remote", str(position.remote))
        git.attempt(
            "config", f"branch.{position.branch}.merge", f"refs/heads/{position.destination}"
        )


def _not_pushed(outcome: Outcome, commit: str) -> GitError:
    hint = f"your work is safe in {commit[:10]}; mend that, then run `wikitool publish` again"
    return GitError("push-failed", f"committed, not pushed:\n{outcome.said}", hint)
