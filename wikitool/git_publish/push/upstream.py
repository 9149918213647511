"""Fetch upstream's work, and put unpushed commits and uncommitted work on top of it.

The rebase is made in memory: the branch and the files are not touched until its result is whole.
"""

from contextlib import suppress

from wikitool.errors import GitError
from wikitool.git.commit import commit_tree
from wikitool.git.history import TREE_TRAILER, Commit, commits_between
from wikitool.git.merge import Merged, apply_change, fast_forward, merge_commits
from wikitool.git.position import Position
from wikitool.git.refs import is_ancestor, merge_base, tree_id
from wikitool.git.remotes import fetch
from wikitool.git.repository import Git
from wikitool.git.stage import Stage, tree_with
from wikitool.git_publish.gate.changeset import by_its_own_settings
from wikitool.git_publish.gate.counted import is_generated_throughout
from wikitool.git_publish.gate.loosenings import has_corrections
from wikitool.git_publish.push.checkout import Move, check_move, make_move
from wikitool.git_publish.push.readiness import check_identity, on_a_branch
from wikitool.lint.generated.expected import outdated
from wikitool.lint.generated.log import log_entries
from wikitool.result import some
from wikitool.wiki.handle import WikiHandle
from wikitool.wiki.tree import Tree


class _Conflict(Exception):
    def __init__(self, paths: list[str]) -> None:
        self.paths = paths


def fetched(git: Git, position: Position) -> Position:
    """Fetch, raising on failure, and return the clone's new position."""
    if (failure := fetch(git, position)) is not None:
        hint = "nothing has changed here; check the remote, then run this command again"
        raise GitError("fetch-failed", f"cannot fetch from {position.remote}: {failure}", hint)
    return on_a_branch(git)


def integrate(wiki: WikiHandle, position: Position) -> None:
    """Put this clone's unpushed commits and uncommitted work on top of `position.upstream`."""
    head, upstream = position.head, str(position.upstream)
    if head is None:
        fast_forward(wiki.git, upstream)
        return
    if position.published != head:
        check_identity(wiki.git)
    is_committed = True
    try:
        new_head = _rebased_or_merged(wiki, head, upstream)
        is_committed = False
        _advance(wiki, head, new_head)
    except _Conflict as conflict:
        raise _conflict_error(wiki, conflict.paths, position, is_committed) from None


def _conflict_error(
    wiki: WikiHandle, paths: list[str], position: Position, is_committed: bool
) -> GitError:
    state = "committed here, not pushed" if is_committed else "in your files, untouched"
    other = position.remote or "this decision"
    message = f"you and {other} both changed {some(paths, 20)}; your work is {state}"
    first = "" if is_committed else "`wikitool publish --no-push -m MESSAGE`, "
    hint = (
        f"run {first}`git pull --no-rebase {position.remote} {position.destination}`, "
        "mend those files, `git commit -a --no-edit`, then publish"
    )
    if position.remote is None:
        hint = "publish your work, or take it back, then run this command again"
    elif any(path.startswith(wiki.settings.raw_prefixes) for path in paths):
        hint += ". If two sources got one name, `wikitool mv` your page and raw file instead"
    return GitError("conflict", message, hint)


def _advance(wiki: WikiHandle, old_head: str, new_head: str) -> None:
    """Move the branch and the files, with the uncommitted work on top."""
    with Stage(wiki.git, old_head) as stage:
        files, target = stage.add_all(), new_head
        if files != tree_id(wiki.git, old_head):
            target, conflicts = _apply_or_raise(wiki, old_head, files, new_head)
            target = _regenerated(wiki, target, new_head, []) if conflicts else target
        move = Move(old_head, new_head, files, target)
        check_move(wiki, stage, move)
        make_move(wiki, stage, move)


def _rebased_or_merged(wiki: WikiHandle, head: str, upstream: str) -> str:
    """A commit that holds upstream's work and ours, with fresh generated files."""
    if is_ancestor(wiki.git, head, upstream):
        return upstream
    own = commits_between(wiki.git, upstream, head)
    arrived = {
        line for each in commits_between(wiki.git, head, upstream) for line in each.log_lines
    }
    # If a pull request has squashed our commits, what they add may have been edited since, and
    # must not be added again beside that.
    is_squashed = any(arrived.intersection(commit.log_lines) for commit in own)
    # Replaying a merge would lose how its conflicts were settled. And a conflict in one commit
    # may be one that a later commit removes, as when a clashing source was renamed.
    if not is_squashed and all(len(commit.parents) == 1 for commit in own):
        with suppress(_Conflict):
            return _rebased(wiki, own, upstream)
    merged = merge_commits(wiki.git, head, upstream)
    if not is_squashed:
        merged = _improved(wiki, merged, merge_base(wiki.git, upstream, head), head, upstream)
    _refuse_real_conflicts(wiki.tree(upstream), merged)
    tree = _regenerated(wiki, merged.tree, upstream, own)
    message = f"Merge upstream work\n\n{TREE_TRAILER}: {tree}\n"
    return commit_tree(wiki.git, tree, [upstream, head], message)


def _rebased(wiki: WikiHandle, own: list[Commit], upstream: str) -> str:
    tip = upstream
    for number, commit in enumerate(own, 1):
        merged = _apply_or_raise(wiki, commit.parents[0], commit.tree, tip)
        tree = merged.tree
        if merged.conflicts or number == len(own):
            tree = _regenerated(wiki, tree, upstream, own[:number])
        message = commit.message.replace(
            f"{TREE_TRAILER}: {commit.tree}", f"{TREE_TRAILER}: {tree}"
        )
        tip = commit_tree(wiki.git, tree, [tip], message, commit.author)
    return tip


def _apply_or_raise(wiki: WikiHandle, base: str, changed: str, onto: str) -> Merged:
    merged = _improved(wiki, apply_change(wiki.git, base, changed, onto), base, changed, onto)
    _refuse_real_conflicts(wiki.tree(onto), merged)
    return merged


def _improved(wiki: WikiHandle, merged: Merged, *names: str | None) -> Merged:
    """Settle what git cannot in its merge of the base, own and other commit."""
    from wikitool.git_publish.push.page_merge import with_pages_merged

    base, own, other = map(wiki.tree, names)
    merged = with_pages_merged(merged, base, own, other)
    if not has_corrections(other):
        return merged
    from wikitool.git_publish.push.replay import with_corrections_replayed

    return with_corrections_replayed(merged, base, own, other)


def _refuse_real_conflicts(tree: Tree, merged: Merged) -> None:
    """Raise for conflicts outside the generated files, which are simply made afresh."""
    real = []
    for path, sides in merged.conflicts.items():
        name = path.removeprefix(tree.prefix)
        if not (path.startswith(tree.prefix) and is_generated_throughout(tree, name, *sides)):
            real.append(name)
    if real:
        raise _Conflict(sorted(real))


def _regenerated(wiki: WikiHandle, name: str, upstream: str, own: list[Commit]) -> str:
    snapshot = by_its_own_settings(wiki, wiki.tree(name))
    changes = outdated(snapshot, log_entries(wiki.tree(upstream), own))
    return tree_with(wiki.git, name, changes) if changes else name
