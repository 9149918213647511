"""Push one commit, never by force, and tell a lost race from a refusal."""

import random
import time

from wikitool.errors import GitError
from wikitool.git import remotes
from wikitool.git.position import Position
from wikitool.git.refs import list_refs
from wikitool.git_publish.readiness import on_a_branch
from wikitool.git_publish.syncing import integrate
from wikitool.wiki.handle import WikiHandle

MOST_PUSHES = 20


def push(wiki: WikiHandle, position: Position, commit: str, attempt: int) -> bool:
    """False means that the race was lost and upstream's work brought in: check and gate again."""
    git = wiki.git
    failure = remotes.push(git, position, commit, wiki.lock_file)
    if failure is None:
        return True
    if attempt + 1 >= MOST_PUSHES:
        raise _not_pushed(failure, commit)
    if failure.is_race or failure.is_behind:
        # Without the wait, clones that lost together try again together.
        time.sleep(random.uniform(0, min(8, 0.25 * 2**attempt)))
    known = list_refs(git, "refs/remotes/")
    remotes.fetch(git, position)
    now = on_a_branch(git)
    if now.upstream and now.published != now.upstream:
        integrate(wiki, now)
    elif not failure.is_race and known == list_refs(git, "refs/remotes/"):
        raise _not_pushed(failure, commit)
    return False


def _not_pushed(failure: remotes.PushFailure, commit: str) -> GitError:
    hint = f"your work is safe in {commit[:10]}; mend that, then run `wikitool publish` again"
    return GitError("push-failed", f"committed, not pushed:\n{failure.said}", hint)
