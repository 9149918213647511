"""`revert`: prepare the inverse of a publish in the work tree."""

from wikitool.edit.outcome import Done, Edited, run_edit
from wikitool.errors import GitError, WikiError
from wikitool.git.history import Commit, read_commit
from wikitool.git.merge import merge_file
from wikitool.git.refs import commit_id, is_ancestor
from wikitool.git.trees import as_checked_out, is_regular_file
from wikitool.git_publish.gate.counted import is_generated_throughout
from wikitool.git_publish.push.page_merge import merged_page
from wikitool.git_publish.push.readiness import check_idle
from wikitool.result import plural, some
from wikitool.wiki.handle import WikiHandle
from wikitool.wiki.plan import Plan
from wikitool.wiki.tree import Tree


def revert(wiki: WikiHandle, name: str, dry_run: bool = False) -> Edited:
    """Write a commit's inverse, keeping later edits. Nothing is committed, so the gate applies."""
    git = wiki.git
    check_idle(git)
    found = commit_id(git, name)
    if found is None or not is_ancestor(git, found, "HEAD"):
        hint = "`wikitool history` lists the publishes, and `wikitool sync` brings in the others'"
        raise WikiError("no-such-commit", f"{name!r} is not a commit of this branch", hint)
    commit = read_commit(git, found)
    if not commit.parents:
        raise WikiError("first-commit", "that commit made the wiki", "name a later one")
    if len(commit.parents) > 1 and not commit.trailers:
        hint = "name one of the publishes that it joins"
        raise WikiError("merge-commit", "that commit merges several people's work", hint)
    return run_edit(wiki, "revert", dry_run, lambda plan: _plan_inverse(wiki, plan, commit))


def _plan_inverse(wiki: WikiHandle, plan: Plan, commit: Commit) -> list[Done]:
    tree, conflicts = wiki.tree(commit.id), []
    for change in tree.changes_since(commit.parents[0]):
        if is_generated_throughout(tree, *change):
            continue
        if not all(is_regular_file(entry) for entry in (change.old, change.new) if entry):
            hint = f"use `git revert --no-commit {commit.id[:10]}`, then publish"
            raise GitError("not-a-file", f"{change.path} is a symlink or a submodule", hint)
        before, after = (
            as_checked_out(wiki.git, change.path, entry) if entry else None
            for entry in (change.old, change.new)
        )
        now = plan.read(change.path)
        if now in (before, after):
            plan.write(change.path, before)
        elif merged := _merged(tree, change.path, after, before, now):
            plan.write(change.path, merged)
        else:
            conflicts.append(change.path)
    if conflicts:
        message = f"later edits to {some(conflicts, 20)} are in the way; nothing was written"
        hint = "revert the later publishes first, or edit those by hand"
        raise GitError("conflict", message, hint)
    summary = f"took back {commit.id[:10]} in {plural(len(plan.changes), 'file')}"
    note = f'nothing is committed yet; run `wikitool publish -m "Revert {commit.id[:10]}"`'
    return [Done(summary, notes=(note,), restructured=True)]


def _merged(tree: Tree, path: str, *sides: bytes | None) -> bytes | None:
    if len(versions := list(filter(None, sides))) < len(sides):
        return None
    return merged_page(tree, path, *versions) or merge_file(tree.git, versions)
