"""`sync`: bring in upstream's work. `publish` does the same after a rejected push."""

from dataclasses import dataclass

from wikitool.git.history import commits_between
from wikitool.git.repository import check_writable
from wikitool.git_publish.gate.changes import counted_files
from wikitool.git_publish.proposals.known import tidy
from wikitool.git_publish.push.checkout import finish_interrupted
from wikitool.git_publish.push.readiness import check_idle, on_a_branch
from wikitool.git_publish.push.upstream import fetched, integrate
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
        changes = wiki.tree(position.upstream).changes_since(position.published)
        paths = [change.path for change in changes]
        changed = counted_files(paths, wiki.settings.pages[0]) if incoming else []
        if incoming and not dry_run:
            integrate(wiki, position)
        if position.has_proposals and not dry_run:
            tidy(wiki, position, on_remote=False)
    return Synced(position.remote, len(incoming), changed, dry_run)
