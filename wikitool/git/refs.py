"""Names of commits: HEAD, branches, and how commits descend from each other."""

from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

from wikitool.errors import GitError
from wikitool.git.process import maybe, run, text
from wikitool.git.repository import Git, unreadable_object

BRANCHES = "refs/heads/"
# These branches hold what the gate stopped. So being on one does not make a commit published.
PROPOSALS = "wikitool/proposals/"


class Refs(NamedTuple):
    commits: dict[str, str]  # By the ref's full name.
    current: str | None  # The one that is checked out, if it is among them.


def commit_id(git: Git, name: str) -> str | None:
    """Resolve a name, which a user may have typed, to a commit. None if it is none or git fails."""
    with suppress(GitError):  # `git cat-file` exits on some names, such as `HEAD@{999}`.
        if set(name).isdisjoint("\n\0") and (found := git.find_object(f"{name}^{{commit}}")):
            return found.id
    return None


def tree_id(git: Git, commit: str) -> str:
    if found := git.find_object(f"{commit}^{{tree}}"):
        return found.id
    raise unreadable_object(commit)


def is_ancestor(git: Git, older: str, newer: str) -> bool:
    if _is_same_or_parent(git, older, newer):
        return True
    return maybe(git, "merge-base", "--is-ancestor", older, newer) is not None


def merge_base(git: Git, one: str, other: str) -> str | None:
    """The newest commit that both commits descend from."""
    return one if _is_same_or_parent(git, one, other) else maybe(git, "merge-base", one, other)


def target_of(git: Git, pointer: str) -> str | None:
    """The full name of the branch that a symbolic ref, such as HEAD, points at."""
    return maybe(git, "symbolic-ref", "-q", pointer)


def list_refs(git: Git, *places: str) -> Refs:
    layout = "--format=%(HEAD)%(objectname) %(refname)"
    commits, current = {}, None
    for line in filter(None, text(git, "for-each-ref", layout, *places).split("\n")):
        commit, ref = line[1:].split(" ")
        commits[ref] = commit
        if line[0] == "*":
            current = ref
    return Refs(commits, current)


def default_branch(git: Git, remote: str | None, but: str | None = None) -> tuple[str, str | None]:
    """The name and commit of a remote's default branch, or of our own; never the branch `but`."""
    place = f"refs/remotes/{remote}/" if remote else BRANCHES
    listed = list_refs(git, place).commits
    branches = {ref.removeprefix(place): commit for ref, commit in listed.items()}
    if remote:
        named = target_of(git, f"{place}HEAD")
    else:  # In a clone, HEAD says only what is checked out.
        named = target_of(git, "HEAD") if git.require().is_bare else None
    for name in ((named or "").removeprefix(place), "main", "master", *branches):
        if name in branches and name not in (but, "HEAD") and not name.startswith(PROPOSALS):
            return name, branches[name]
    return "", None


def newest_on_remote(
    git: Git, commit: str, remote: str | None, but: str | None = None
) -> str | None:
    """The newest ancestor of `commit` on a branch of `remote` (None: of any), except `but`."""
    excluded = [f"--exclude={remote or '*'}/{name}" for name in (f"{PROPOSALS}*", but) if name]
    return _newest_on(git, commit, *excluded, f"--remotes={remote or '*'}/*")


def newest_on_branches(git: Git, commit: str, but: str) -> str | None:
    """The newest ancestor of `commit` on one of this repository's branches, except `but`."""
    return _newest_on(git, commit, f"--exclude={but}", f"--exclude={PROPOSALS}*", "--branches")


def name_conflict(ref: str, existing: Iterable[str]) -> str | None:
    """The existing ref that keeps `ref` from being made: git cannot hold both `a` and `a/b`."""
    return next((r for r in existing if ref.startswith(f"{r}/") or r.startswith(f"{ref}/")), None)


def move_head(git: Git, old: str, new: str | None, reason: str) -> None:
    """Move the current branch, provided that it is still at `old`. None deletes it."""
    change = ("HEAD", new) if new else ("-d", "HEAD")
    run(git, "update-ref", "-m", f"wikitool: {reason}", *change, old)


def _is_same_or_parent(git: Git, older: str, newer: str) -> bool:
    """The usual cases of ancestry, which can be answered without starting a process."""
    return older == newer or older == commit_id(git, f"{newer}^")


def _newest_on(git: Git, commit: str, *refs: str) -> str | None:
    listed = text(git, "rev-list", "--boundary", commit, "--not", *refs, "--").split()
    if not listed:
        return commit
    shared = [line[1:] for line in listed if line.startswith("-")]
    if len(shared) > 1:
        return text(git, "rev-list", "--date-order", "-1", *shared, "--")
    return next(iter(shared), None)
