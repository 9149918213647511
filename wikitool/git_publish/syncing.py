"""`sync`: bring in upstream's work. `publish` does the same after a rejected push."""

from dataclasses import dataclass

from wikitool.errors import GitError
from wikitool.git.history import commits_between
from wikitool.git.merging import fast_forward
from wikitool.git.position import Position
from wikitool.git.remotes import fetch
from wikitool.git.repository import Git, check_writable
from wikitool.git_publish.advance import advance, finish_interrupted
from wikitool.git_publish.changes import changes_between, counted_files
from wikitool.git_publish.readiness import check_identity, check_idle, on_a_branch
from wikitool.git_publish.replay import Conflict, conflict_error, replayed
from wikitool.result import Result
from wikitool.wiki.handle import WikiHandle


@dataclass
class Synced(Result):
    remote: str | None
    commits: int
    changed: list[str]
    dry_run: bool


def sync(wiki: WikiHandle, dry_run: bool = False) -> Synced:
    """Fetch, and put unpushed commits and uncommitted work on top. Nothing is pushed."""
    git = wiki.git
    with wiki.lock():
        check_idle(git)
        finish_interrupted(wiki)
        position = on_a_branch(git)
        if position.remote is None:
            return Synced(None, 0, [], dry_run)
        check_writable(git)
        position = fetched(git, position)
        incoming = commits_between(git, position.head, position.upstream)
        changes = changes_between(wiki.tree(position.published), wiki.tree(position.upstream))
        changed = (
            counted_files((c.path for c in changes), wiki.settings.pages[0]) if incoming else []
        )
        if incoming and not dry_run:
            integrate(wiki, position)
        if position.has_proposals and not dry_run:
            from wikitool.git_publish.proposals.known import tidy

            tidy(wiki, position, on_remote=False)
    return Synced(position.remote, len(incoming), changed, dry_run)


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
