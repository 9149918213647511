"""Where a clone stands: its branch, where that goes, and what is published."""

from typing import NamedTuple

from wikitool.git import refs
from wikitool.git.history import TREE_TRAILER, before_amending, commits_with_trailer
from wikitool.git.repository import Git

_RECENT_PUBLISHES = 100


class Position(NamedTuple):
    head: str | None
    branch: str | None
    remote: str | None  # The remote that a push goes to.
    destination: str  # The branch that a push goes to.
    upstream: str | None  # The destination's commit, as last seen.
    published: str | None  # The commit that the gate counts from; None counts every file.
    has_proposals: bool = False  # Whether any branch is one, so that most wikis need not look.

    @property
    def remote_branch(self) -> str | None:
        return self.remote and f"{self.remote}/{self.destination}"

    @property
    def tracking_ref(self) -> str:
        return f"refs/remotes/{self.remote}/{self.destination}"


def locate(git: Git) -> Position:
    git.require()
    known = refs.list_refs(git, refs.BRANCHES, "refs/remotes/")
    if known.current:
        current: str | None = known.current
        head: str | None = known.commits[known.current]
    else:  # HEAD is detached, or its branch has no commit yet.
        current, head = refs.target_of(git, "HEAD"), refs.commit_id(git, "HEAD")
    branch = current and current.removeprefix(refs.BRANCHES)
    remote, destination = _destination(git.read_config(), branch)
    has_proposals = any(f"/{refs.PROPOSALS}" in ref for ref in known.commits)
    position = Position(head, branch, remote, destination, None, None, has_proposals)
    can_be_published = remote and branch and not destination.startswith(refs.PROPOSALS)
    upstream = known.commits.get(position.tracking_ref) if can_be_published else None
    published = head and _published(git, head, remote, upstream)
    return position._replace(upstream=upstream, published=published)


def broken_push_setting(git: Git, branch: str) -> str | None:
    """The name of the setting that sends pushes to something which is not a named remote."""
    setting = _push_setting(git.config, branch)
    # `git push -u ADDRESS` leaves an address here. "." is this clone, where nothing is published.
    if not setting and git.config.get(tracked := f"branch.{branch}.remote", ".") != ".":
        setting = tracked
    return setting if setting and git.config[setting] not in _remotes(git.config) else None


def _destination(config: dict[str, str], branch: str | None) -> tuple[str | None, str]:
    """The remote is the one that `git push` takes.

    The branch is the tracked one, whatever its name, if it lies on that remote. So a worktree's
    branch that tracks origin/main publishes there. On another remote, it is our branch's name.
    """
    remotes = _remotes(config)
    tracked_remote = config.get(f"branch.{branch}.remote")
    if setting := _push_setting(config, branch):
        choices: list[str | None] = [config[setting]]
    else:
        choices = [tracked_remote, "origin", *remotes]
    remote = next((name for name in choices if name in remotes), None)
    tracked_branch = config.get(f"branch.{branch}.merge")
    if remote and remote == tracked_remote and tracked_branch:
        return remote, tracked_branch.removeprefix(refs.BRANCHES)
    return remote, branch or "HEAD"


def _push_setting(config: dict[str, str], branch: str | None) -> str | None:
    if config.get(own := f"branch.{branch}.pushremote"):
        return own
    # This one is often set for all of a user's repositories, also those without any remote.
    if config.get("remote.pushdefault") and _remotes(config):
        return "remote.pushdefault"
    return None


def _remotes(config: dict[str, str]) -> list[str]:
    keys = (key for key in config if key.startswith("remote.") and key.endswith(".url"))
    return [key.removeprefix("remote.").removesuffix(".url") for key in keys]


def _published(git: Git, head: str, remote: str | None, upstream: str | None) -> str | None:
    if upstream:
        return refs.merge_base(git, head, upstream)
    # A new branch starts where it leaves the destination's other branches. What only some other
    # remote has, such as a backup, has not met the gate.
    if remote and (shared := refs.newest_on_remote(git, head, remote)):
        return shared
    recent = commits_with_trailer(git, head, TREE_TRAILER, _RECENT_PUBLISHES)
    for commit in reversed(recent):
        if commit.trailers.get(TREE_TRAILER) == commit.tree:
            return commit.id
    if not recent:  # A wiki that wikitool has never committed to is taken as it was found.
        return refs.newest_on_remote(git, head, None) or head
    # All of wikitool's commits were rewritten, so only what came before them is sure.
    oldest = commits_with_trailer(git, head, TREE_TRAILER)[0]
    if oldest.parents:
        return oldest.parents[0]
    original = before_amending(git, oldest)
    return original.id if original else None
