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
    has_proposals: bool = False  # Whether a proposal's branch exists; saves a later query.
    is_first_push: bool = False  # Whether the remote is known to hold none of this history.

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
    remote = _push_remote(git.read_config(), branch)
    tracked = _tracked_branch(git.config, remote, branch)
    destination = (branch and _push_target(git, remote, branch)) or tracked or branch or "HEAD"
    has_proposals = any(f"/{refs.PROPOSALS}" in ref for ref in known.commits)
    position = Position(head, branch, remote, destination, None, None, has_proposals)
    can_be_published = remote and branch and not destination.startswith(refs.PROPOSALS)
    upstream = known.commits.get(position.tracking_ref) if can_be_published else None
    if head is None:
        return position._replace(upstream=upstream)
    if upstream:
        return position._replace(upstream=upstream, published=refs.merge_base(git, head, upstream))
    if remote is None:
        return position._replace(published=last_publish(git, head))
    # A new branch starts where it leaves the destination's other branches. What only some other
    # remote has, such as a backup, has not met the gate.
    shared = refs.newest_on_remote(git, head, remote)
    return position._replace(published=shared or _first_state(git, head), is_first_push=not shared)


def last_publish(git: Git, head: str) -> str | None:
    """The last commit that wikitool made and nobody amended, or else the wiki's first state."""
    recent = commits_with_trailer(git, head, TREE_TRAILER, _RECENT_PUBLISHES)
    intact = [commit.id for commit in recent if commit.trailers.get(TREE_TRAILER) == commit.tree]
    return intact[-1] if intact else _first_state(git, head)


def git_would_push(git: Git, position: Position) -> bool:
    """Whether the user's settings give a plain `git push` of this branch a destination."""
    return _push_target(git, position.remote, str(position.branch)) is not None


def broken_push_setting(git: Git, branch: str) -> str | None:
    """The name of the setting that sends pushes to something which is not a named remote."""
    setting = _push_setting(git.config, branch)
    # `git push -u ADDRESS` leaves an address here. "." is this clone, where nothing is published.
    if not setting and git.config.get(tracked := f"branch.{branch}.remote", ".") != ".":
        setting = tracked
    return setting if setting and git.config[setting] not in _remotes(git.config) else None


def _push_remote(config: dict[str, str], branch: str | None) -> str | None:
    """The remote that `git push` would use."""
    remotes = _remotes(config)
    if setting := _push_setting(config, branch):
        choices: list[str | None] = [config[setting]]
    else:
        choices = [config.get(f"branch.{branch}.remote"), "origin", *remotes]
    return next((name for name in choices if name in remotes), None)


def _tracked_branch(config: dict[str, str], remote: str | None, branch: str | None) -> str:
    if remote is None or config.get(f"branch.{branch}.remote") != remote:
        return ""
    return config.get(f"branch.{branch}.merge", "").removeprefix(refs.BRANCHES)


def _push_target(git: Git, remote: str | None, branch: str) -> str | None:
    """The branch that `git push` would update, or None if the user's settings rule out a push.

    Without such settings, the tracked branch is taken whatever its name, although git would
    refuse. So a worktree's branch that tracks origin/main publishes there.
    """
    if refspecs := git.all_values(f"remote.{remote}.push"):
        return _refspec_target(refspecs, branch)
    tracked = _tracked_branch(git.config, remote, branch) or branch
    mode = git.config.get("push.default")
    if remote and (mode == "nothing" or (mode == "simple" and tracked != branch)):
        return None
    return branch if mode in ("current", "matching") else tracked


def _refspec_target(refspecs: list[str], branch: str) -> str | None:
    """The branch to which the first matching refspec sends `branch`; None if one excludes it."""
    ref, targets = refs.BRANCHES + branch, []
    for refspec in refspecs:
        source, _, target = refspec.lstrip("+^").partition(":")
        pattern = "refs/heads/*" if refspec.lstrip("+") == ":" else source
        start, star, end = pattern.partition("*")
        if star and ref.startswith(start) and ref.endswith(end):
            target = target.replace("*", ref.removeprefix(start).removesuffix(end))
        elif pattern not in (ref, f"heads/{branch}", branch, "HEAD", "@"):
            continue
        if refspec.startswith("^"):
            return None
        targets.append(branch if target in ("", "HEAD") else target.removeprefix(refs.BRANCHES))
    return next((target for target in targets if not target.startswith("refs/")), None)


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


def _first_state(git: Git, head: str) -> str | None:
    """The commit that `init` made, or the last one before wikitool first published here."""
    own = commits_with_trailer(git, head, TREE_TRAILER)
    if not own:
        return refs.newest_on_remote(git, head, None) or head
    oldest = own[0]
    if not oldest.log_lines and oldest.trailers.get(TREE_TRAILER) == oldest.tree:  # By `init`.
        return oldest.id
    if oldest.parents:
        return oldest.parents[0]
    original = before_amending(git, oldest)
    return original.id if original else None
