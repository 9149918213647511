"""Rebase in memory: the branch and the work tree are not touched until the result is whole."""

from wikitool.errors import GitError
from wikitool.git.commit import commit_tree
from wikitool.git.history import TREE_TRAILER, Commit, commits_between
from wikitool.git.merge import Merged, apply_change, merge_commits
from wikitool.git.refs import is_ancestor, merge_base
from wikitool.git.stage import Stage
from wikitool.git.trees import read_entry
from wikitool.git_publish.gate.changeset import by_its_own_settings
from wikitool.git_publish.gate.loosenings import has_corrections
from wikitool.layout import has_marker, is_generated
from wikitool.lint.generated.expected import outdated
from wikitool.lint.generated.log import log_entries
from wikitool.result import some
from wikitool.wiki.handle import WikiHandle


class Conflict(Exception):
    def __init__(self, paths: list[str]) -> None:
        self.paths = paths


def replayed(wiki: WikiHandle, head: str, upstream: str) -> str:
    """A commit that holds upstream's work and ours, with fresh generated files."""
    if is_ancestor(wiki.git, head, upstream):
        return upstream
    own = commits_between(wiki.git, upstream, head)
    # Replaying a merge would lose how its conflicts were settled. And a conflict in one commit
    # may be one that a later commit removes, as when a clashing source was renamed.
    if all(len(commit.parents) == 1 for commit in own):
        try:
            return _rebased(wiki, own, upstream)
        except Conflict:
            pass
    merged = merge_commits(wiki.git, upstream, head)
    if has_corrections(wiki.tree(upstream)) and (base := merge_base(wiki.git, upstream, head)):
        merged = _with_corrections(wiki, merged, base, head, upstream)
    _refuse_real_conflicts(wiki, merged)
    tree = _regenerated(wiki, merged.tree, upstream, own)
    message = f"Merge upstream work\n\n{TREE_TRAILER}: {tree}\n"
    return commit_tree(wiki.git, tree, [upstream, head], message)


def carried_over(wiki: WikiHandle, head: str, work_tree: str, new_head: str) -> str:
    """The tree of `new_head` with the uncommitted work on top."""
    merged = _applied(wiki, head, work_tree, new_head)
    _refuse_real_conflicts(wiki, merged)
    return _regenerated(wiki, merged.tree, new_head, []) if merged.conflicts else merged.tree


def conflict_error(conflict: Conflict, remote: str, is_committed: bool) -> GitError:
    state = "committed here, not pushed" if is_committed else "in your files, untouched"
    message = f"you and {remote} both changed {some(conflict.paths, 20)}; your work is {state}"
    first = "" if is_committed else "`wikitool publish --no-push -m MESSAGE`, "
    hint = (
        f"run {first}`git pull --no-rebase`, mend those files, `git commit -a --no-edit`, "
        "then publish. "
        "If two different sources got one name, rename yours instead: `wikitool mv` its page and "
        "its raw file, then publish"
    )
    return GitError("conflict", message, hint)


def _rebased(wiki: WikiHandle, own: list[Commit], upstream: str) -> str:
    tip = upstream
    for number, commit in enumerate(own, 1):
        merged = _applied(wiki, commit.parents[0], commit.tree, tip)
        _refuse_real_conflicts(wiki, merged)
        tree = merged.tree
        if merged.conflicts or number == len(own):
            tree = _regenerated(wiki, tree, upstream, own[:number])
        message = commit.message.replace(
            f"{TREE_TRAILER}: {commit.tree}", f"{TREE_TRAILER}: {tree}"
        )
        tip = commit_tree(wiki.git, tree, [tip], message, commit.author)
    return tip


def _applied(wiki: WikiHandle, base: str, changed: str, onto: str) -> Merged:
    merged = apply_change(wiki.git, base, changed, onto)
    is_plain = not has_corrections(wiki.tree(onto))
    return merged if is_plain else _with_corrections(wiki, merged, base, changed, onto)


def _with_corrections(
    wiki: WikiHandle, merged: Merged, base: str, ours: str, theirs: str
) -> Merged:
    from wikitool.git_publish.push.replay import with_corrections_replayed

    return with_corrections_replayed(wiki, merged, base, ours, theirs)


def _refuse_real_conflicts(wiki: WikiHandle, merged: Merged) -> None:
    """Raise for conflicts outside the generated files, which are simply made afresh."""
    prefix, settings = wiki.git.require().prefix, wiki.settings
    real = []
    for path, sides in merged.conflicts.items():
        name = path.removeprefix(prefix)
        is_ours = path.startswith(prefix + settings.home) and is_generated(name, settings.pages[0])
        if not (is_ours and all(has_marker(read_entry(wiki.git, s)) for s in sides if s)):
            real.append(name)
    if real:
        raise Conflict(sorted(real))


def _regenerated(wiki: WikiHandle, name: str, upstream: str, own: list[Commit]) -> str:
    snapshot = by_its_own_settings(wiki, wiki.tree(name))
    changes = outdated(snapshot, log_entries(wiki.tree(upstream), own))
    if not changes:
        return name
    with Stage(wiki.git, name) as stage:
        return stage.put(changes)
