"""Fetch upstream's work, and put unpushed commits and uncommitted work on top of it."""

from wikitool.errors import GitError
from wikitool.git.merge import fast_forward
from wikitool.git.position import Position
from wikitool.git.remotes import fetch
from wikitool.git.repository import Git
from wikitool.git_publish.push.checkout import advance
from wikitool.git_publish.push.readiness import check_identity, on_a_branch
from wikitool.git_publish.push.rebase import Conflict, conflict_error, replayed
from wikitool.wiki.handle import WikiHandle


def fetched(git: Git, position: Position) -> Position:
    """Where the clone stands after a fetch that must succeed."""
    if (failure := fetch(git, position)) is not None:
        hint = "nothing has changed here; check the remote, then run this command again"
        raise GitError("fetch-failed", f"cannot fetch from {position.remote}: {failure}", hint)
    return on_a_branch(git)


def integrate(wiki: WikiHandle, position: Position) -> None:
    head, upstream = position.head, str(position.upstream)
    if head is None:
        fast_forward(wiki.git, upstream)
        return
    if position.published != head:
        check_identity(wiki.git)
    is_committed = True
    try:
        new_head = replayed(wiki, head, upstream)
        is_committed = False
        advance(wiki, head, new_head)
    except Conflict as conflict:
        raise conflict_error(conflict, str(position.remote), is_committed) from None
