"""Published commits: what each one changed, and whether a person approved it."""

import hashlib
from typing import NamedTuple

from wikitool.git.history import (
    APPROVAL_TRAILER,
    FILES_TRAILER,
    SIGNATURE_TRAILER,
    Commit,
    is_mentioned,
)
from wikitool.git.trees import Change, changes_of
from wikitool.git_publish.gate.changes import digest_of, from_trailer
from wikitool.git_publish.gate.counted import counted_changes, counted_since, paths_to_count
from wikitool.git_publish.gate.signatures import Signature, signer_of
from wikitool.wiki.catalog.catalog import Catalog
from wikitool.wiki.tree import Tree

# How many commits before an approval are tried as the state that its approver started from.
MOST_STARTS = 20

# Each check of a signature starts programs, so only this many of a commit's are tried.
_MOST_SIGNATURES = 20
_MEMO = "commits that an approval covers"


class Step(NamedTuple):
    """One commit, with its counted changes. A rename is two changes, and a pair in `renames`."""

    commit: Commit
    changes: list[Change]
    renames: dict[str, str]
    is_approved: bool
    approved_part: set[str]  # In a squash merge, the paths that its commits' approvals cover.

    @property
    def counted(self) -> list[str]:
        return paths_to_count(self.changes, self.renames)


def steps_of(commits: list[Commit], authority: Tree, catalog: Catalog) -> list[Step]:
    """Describe these commits, which come parents first, by the settings of `authority`."""
    git, prefix = authority.git, authority.prefix
    changed = changes_of(git, [commit.id for commit in commits], prefix)
    approved = approved_commits(commits, authority, catalog)
    steps = []
    for commit in commits:
        changes, renames = changed.get(commit.id, ([], {}))
        counted = counted_changes(authority, authority, changes)
        paths = {change.path for change in counted}
        renames = {old: new for old, new in renames.items() if {old, new} <= paths}
        part = set() if commit.id in approved else _approved_part(commit, counted, authority)
        is_approved = commit.id in approved or bool(part and part == paths)
        steps.append(Step(commit, counted, renames, is_approved, part))
    return steps


def paths_covered(changes: list[Change], seen: list[Change]) -> set[str]:
    """The paths whose whole change is among the `seen` ones, in one step or in a chain of them."""
    reached = {change.path: {change.old} for change in changes}
    for path, old, new in seen:
        if old in reached.get(path, ()):
            reached[path].add(new)
    return {change.path for change in changes if change.new in reached[change.path]}


def approved_commits(commits: list[Commit], authority: Tree, catalog: Catalog) -> set[str]:
    """The commits that the approvals among these cover.

    A trailer proves nothing: the server takes any trailer on a change of fewer than ten files. So
    each approval is checked again, which starts several programs, and the answer is cached.
    """
    claimed = [commit for commit in commits if APPROVAL_TRAILER in commit.trailers]
    if not claimed:
        return set()
    settings = authority.settings
    signers = authority.read(settings.approvers) if settings.approvers else None
    basis = repr((authority.prefix, settings.pages, settings.raw, settings.approvers, signers))
    suffix = hashlib.sha256(basis.encode()).hexdigest()
    keys = {f"{commit.id} {suffix}": commit for commit in claimed}
    known = catalog.memos(_MEMO, keys)
    fresh = {
        k: " ".join(_commits_covered_by(c, authority)) for k, c in keys.items() if k not in known
    }
    if fresh and not authority.git.require().is_shallow:
        catalog.save_memos(_MEMO, fresh)
    return {commit for covered in (known | fresh).values() for commit in covered.split()}


def is_signed(commit: Commit, digest: str, authority: Tree) -> bool:
    """Whether a listed key signed `digest` for this commit, and for no commit before it."""
    values = commit.all_values(SIGNATURE_TRAILER)[-_MOST_SIGNATURES:]
    return any(
        signer_of(signature, digest, authority)
        and not any(is_mentioned(authority.git, p, signature.nonce) for p in commit.parents)
        for signature in filter(None, map(Signature.parse, values))
    )


def _approved_part(commit: Commit, changes: list[Change], authority: Tree) -> set[str]:
    """The paths in a squash merge that an approval lists, if its digest matches that list."""
    seen: list[Change] = []
    approvals = commit.all_values(APPROVAL_TRAILER)[-_MOST_SIGNATURES:]
    for files in map(from_trailer, commit.all_values(FILES_TRAILER)[-_MOST_SIGNATURES:]):
        for approval in approvals:
            branch, _, digest = approval.removeprefix("v1 ").rpartition(" ")
            if digest_of(branch, files, authority.prefix) == digest and (
                not authority.settings.approvers or is_signed(commit, digest, authority)
            ):
                seen += files
    # GitHub lists the commits of a squash oldest first, and git newest first.
    return paths_covered(changes, [*seen, *reversed(seen)])


def _commits_covered_by(commit: Commit, authority: Tree) -> list[str]:
    """The commits that this one's approval covers: itself and those unpushed before it, or none."""
    git, prefix = authority.git, authority.prefix
    branch, _, digest = commit.trailers[APPROVAL_TRAILER].removeprefix("v1 ").rpartition(" ")
    tree, covered = Tree(git, commit.id, prefix), [commit.id]
    while len(covered) <= MOST_STARTS and (start := git.find_object(f"{covered[-1]}^")):
        if digest_of(branch, counted_since(authority, tree, start.id), prefix) == digest:
            is_valid = not authority.settings.approvers or is_signed(commit, digest, authority)
            return covered if is_valid else []
        covered.append(start.id)
    return []
