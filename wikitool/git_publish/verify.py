"""`verify`: judge a push or a pull request from git objects alone."""

import os
from dataclasses import dataclass, field

from wikitool.errors import ApprovalNeeded, ChecksFailed, GitError, WikiError
from wikitool.git import refs
from wikitool.git.history import (
    PROPOSAL_TRAILER,
    commits_between,
    first_commit_touching,
    read_commit,
)
from wikitool.git.position import locate
from wikitool.git.repository import Git
from wikitool.git.trees import files_named, top_folders
from wikitool.git_publish.gate.assessment import assess
from wikitool.git_publish.gate.changeset import Changeset
from wikitool.git_publish.gate.checks import blocking, leaks
from wikitool.git_publish.gate.summary import GateSummary, summarise, why_it_stops
from wikitool.layout import SETTINGS_FILE
from wikitool.lint.findings import Finding
from wikitool.lint.generated.log import log_entries
from wikitool.result import Result, plural
from wikitool.wiki.catalog.catalog import Catalog
from wikitool.wiki.git_tree import GitTree
from wikitool.wiki.tree import Tree

_CACHE_FOLDER = "wikitool-cache"


@dataclass
class Verified(Result):
    ref: str
    gate: GateSummary | None = None
    findings: list[Finding] = field(default_factory=list)
    note: str = ""


def verify(
    git: Git,
    old: str,
    new: str,
    ref: str | None = None,
    *,
    is_push: bool = False,
    folder: str | None = None,
    remote: str | None = None,
) -> Verified:
    """Judge a range. With `is_push`, `new` will replace `old` rather than be merged into it.

    In a clone, `remote` is where the push goes, if not where `publish` would send it.
    """
    repository = git.require()
    is_push = is_push or _is_server(git)
    ref = ref or refs.target_of(git, "HEAD")
    if ref is None:
        raise WikiError("no-ref", "HEAD is on no branch", "name the destination with --ref BRANCH")
    if ref.startswith("refs/tags/"):
        return _verify_secrets(git, refs.commit_id(git, new), ref, folder, remote)
    if ref.startswith("refs/") and not ref.startswith("refs/heads/"):
        return Verified(ref, note="not a branch")
    branch = ref.removeprefix("refs/heads/")
    old_id, new_id = _resolve_commit(git, old), _resolve_commit(git, new)
    if branch.startswith(refs.PROPOSALS) and is_push:
        return _verify_secrets(git, new_id, ref, folder, remote)
    if not is_push and (proposal := _proposal_in(git, branch, new, new_id)) is not None:
        message = "this is a proposal, which is published by accepting it and never by a merge"
        hint = (
            f"a person reads it with `wikitool proposal show {proposal or 'ID'}`, "
            "which ends with the `wikitool proposal accept` that publishes it"
        )
        return Verified(ref, note="a proposal", error=ApprovalNeeded("proposal", message, hint))
    default_name, default = _default_branch(git, remote, branch if old_id is None else None)
    if old_id and _drops_commits(git, old_id, new_id, is_push):
        if branch == default_name or default is None:
            hint = "publish on top of it; `wikitool revert COMMIT` takes a publish back"
            message = f"this would drop published commits of {branch}"
            error = ChecksFailed("history-rewritten", message, hint)
            return Verified(ref, note="history is rewritten", error=error)
        old_id = None
    if new_id is None:
        return Verified(ref, note="the branch is deleted")
    authority = old_id or default
    if authority is None:
        return Verified(ref, note="the first push to an empty repository")
    base = refs.merge_base(git, authority, new_id)
    if base is None and repository.is_shallow:
        hint = "run `git fetch --unshallow` first"
        raise GitError("shallow-clone", "this clone's history is too short to find the fork", hint)
    if old_id is None and is_push:
        base = _newest_verified(git, new_id, branch, remote) or base
    limits = Tree(git, authority, wiki_prefix(git, authority, folder))
    if repository.is_shallow and limits.settings.unreviewed:
        message = "this clone's history is too short to count the unreviewed files"
        raise GitError("shallow-clone", message, "run `git fetch --unshallow` first")
    return _judge(ref, _changeset(ref, base, new_id, limits))


def _drops_commits(git: Git, old: str, new: str | None, is_push: bool) -> bool:
    """Whether the branch is deleted, rewound or force-pushed. A pull request may diverge."""
    if new is None:
        return True
    return not refs.is_ancestor(git, old, new) and (is_push or refs.is_ancestor(git, new, old))


def _is_server(git: Git) -> bool:
    return git.require().is_bare or "GIT_QUARANTINE_PATH" in os.environ


def _proposal_in(git: Git, branch: str, new: str, new_id: str | None) -> str | None:
    """The id of the proposal that a pull request comes from; "" if only its trailer shows it."""
    for name in (branch, new):
        if refs.PROPOSALS in name:
            return name.rpartition("/")[2]
    return "" if new_id and PROPOSAL_TRAILER in read_commit(git, new_id).trailers else None


def _verify_secrets(
    git: Git, commit: str | None, ref: str, folder: str | None, remote: str | None
) -> Verified:
    """Check a tag or a proposal for secrets only. Neither is published, so no gate applies."""
    kind = "tag" if ref.startswith("refs/tags/") else "proposal"
    result = Verified(ref, note=f"a {kind}")
    base = commit and _newest_verified(git, commit, ref, remote)
    if commit is None or (kind == "tag" and not base):  # As in a repository's first push.
        return result
    authority = _default_branch(git, remote, None)[1] or base
    limits = Tree(git, authority, wiki_prefix(git, authority or commit, folder))
    changeset = _changeset(ref, base, commit, limits)
    result.findings = leaks(changeset, changeset.commits)
    if result.findings:
        message = f"the {kind} holds a suspected secret"
        result.error = ChecksFailed("lint-failed", message, f"make the {kind} again without it")
    return result


def _changeset(ref: str, old: str | None, new: str, authority: Tree) -> Changeset:
    git, branch = authority.git, ref.removeprefix(refs.BRANCHES)
    tree = Tree(git, new, authority.prefix)
    base, commits = tree.similar(old), commits_between(git, old, new)
    # In git's own folder, where no push can write. A work tree's cache could have been committed.
    catalog = Catalog(git.require().git_dir / _CACHE_FOLDER, tree.settings.limits)
    candidate = GitTree(tree, tree.settings, catalog)
    return Changeset(branch, base, candidate, commits, log_entries(base, commits), authority)


def _judge(ref: str, changeset: Changeset) -> Verified:
    if not changeset.changes and not changeset.commits:
        return Verified(ref, note="nothing changes")
    gate = assess(changeset)
    summary = summarise(changeset, gate, with_files=gate.stops)
    errors, findings = blocking(changeset, changeset.commits)
    result = Verified(ref, summary, findings)
    if errors:
        hint = "mend them, and push with `wikitool publish`"
        result.error = ChecksFailed("lint-failed", plural(errors, "new error"), hint)
    elif gate.stops:
        kind = "signed approval" if summary.needs_signature else "approval"
        message = f"{why_it_stops(summary)}, and no commit holds a valid {kind}"
        hint = "run `wikitool publish`, which says how a person approves"
        result.error = ApprovalNeeded("approval-needed", message, hint)
    return result


def _resolve_commit(git: Git, name: str) -> str | None:
    if name and not name.strip("0"):
        return None
    if commit := refs.commit_id(git, name):
        return commit
    hint = "fetch it, or check the name"
    raise WikiError("no-such-commit", f"{name!r} is not a commit here", hint)


def _default_branch(git: Git, remote: str | None, but: str | None) -> tuple[str, str | None]:
    """The default branch's name and commit; never the branch `but`, which is being created."""
    if not git.require().is_bare:
        for name in filter(None, (remote, "origin")):
            if (found := refs.default_branch(git, name, but))[1]:
                return found
    return refs.default_branch(git, None, but)


def _newest_verified(git: Git, commit: str, branch: str, remote: str | None) -> str | None:
    """The newest ancestor on another pushed branch, where the count starts, as in `publish`."""
    if _is_server(git):
        return refs.newest_on_branches(git, commit, but=branch)
    return refs.newest_on_remote(git, commit, remote or locate(git).remote, but=branch)


def wiki_prefix(git: Git, commit: str, folder: str | None) -> str:
    """The wiki's folder: `folder` if given, else the current one, else the oldest wiki's."""
    if folder is not None:
        return "" if folder.strip("/") in ("", ".") else folder.strip("/") + "/"
    if prefix := git.require().prefix:
        return prefix
    found = _wikis_in(git, commit)
    if len(found) > 1:  # A wiki that a later push added must not be checked in place of the first.
        first = first_commit_touching(git, commit, "kb", "wiki", f"*{SETTINGS_FILE}")
        found = [each for each in _wikis_in(git, first) if each in found] or found
    return next(iter(found), "")


def _wikis_in(git: Git, commit: str) -> list[str]:
    """The folders of a commit that hold a wiki, outermost first."""
    found = {path.removesuffix(SETTINGS_FILE) for path in files_named(git, commit, SETTINGS_FILE)}
    page_roots = {"kb/", "wiki/"} & {f"{folder}/" for folder in top_folders(git, commit, "")}
    return sorted(found | {""} if page_roots - found else found, key=len)
