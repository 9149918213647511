"""`verify`: judge a push or a pull request from git objects alone."""

import os
from dataclasses import dataclass, field

from wikitool.errors import ApprovalNeeded, ChecksFailed, GitError, WikiError
from wikitool.generated.log import log_entries
from wikitool.git_publish.checks import blocking
from wikitool.git_publish.gate import assess
from wikitool.git_publish.proposal import Proposal
from wikitool.git_publish.summary import GateSummary, summarise, why_it_stops
from wikitool.lint.findings import Finding
from wikitool.result import Result, plural
from wikitool.wiki.catalog import Catalog
from wikitool.wiki.git import Git
from wikitool.wiki.git_tree import GitTree, Tree
from wikitool.wiki.history import commits_between, newest_ancestor_on
from wikitool.wiki.layout import SETTINGS_FILE


@dataclass
class Verified(Result):
    ref: str
    gate: GateSummary | None = None
    findings: list[Finding] = field(default_factory=list)
    note: str = ""

    def as_text(self) -> str:
        lines = [finding.as_text() for finding in self.findings]
        if self.gate and not self.findings:
            lines += self.gate.listing()
        verdict = "rejected" if self.error else "accepted"
        return "\n".join(
            [*lines, f"{self.ref} {verdict}: {self.gate.account if self.gate else self.note}"]
        )


def verify(
    git: Git,
    old: str,
    new: str,
    ref: str | None = None,
    *,
    is_push: bool = False,
    folder: str | None = None,
) -> Verified:
    """`is_push` says that `new` will replace `old`, rather than be merged into it."""
    repository = git.require()
    is_push = is_push or repository.is_bare or "GIT_QUARANTINE_PATH" in os.environ
    ref = ref or git.maybe("symbolic-ref", "-q", "HEAD")
    if ref is None:
        raise WikiError("no-ref", "HEAD is on no branch", "name the destination with --ref BRANCH")
    if ref.startswith("refs/") and not ref.startswith("refs/heads/"):
        return Verified(ref, note="not a branch")
    branch = ref.removeprefix("refs/heads/")
    old_id, new_id = _commit(git, old), _commit(git, new)
    default_name, default = _default_branch(git, branch if old_id is None else None)
    is_rewrite = new_id is None or (old_id is not None and not git.is_ancestor(old_id, new_id))
    if is_rewrite and old_id and (is_push or new_id is None or git.is_ancestor(new_id, old_id)):
        if branch == default_name or default is None:
            hint = "publish on top of it; `wikitool revert COMMIT` takes a publish back"
            error = ChecksFailed(
                "history-rewritten", f"this would drop published commits of {branch}", hint
            )
            return Verified(ref, note="history is rewritten", error=error)
        old_id = None
    if new_id is None:
        return Verified(ref, note="the branch is deleted")
    authority = old_id or default
    if authority is None:
        return Verified(ref, note="the first push to an empty repository")
    base = git.maybe("merge-base", authority, new_id)
    if base is None and repository.is_shallow:
        hint = "run `git fetch --unshallow` first"
        raise GitError("shallow-clone", "this clone's history is too short to find the fork", hint)
    if old_id is None and is_push:
        base = _newest_verified(git, new_id, branch) or base
    prefix = _prefix(git, authority, folder)
    trees = Tree(git, base, prefix), Tree(git, new_id, prefix)
    return _judge(ref, *trees, trees[0] if authority == base else Tree(git, authority, prefix))


def _judge(ref: str, base: Tree, new: Tree, authority: Tree) -> Verified:
    # No cache: a server has nowhere to keep one, and must not trust one.
    catalog = Catalog(None, new.settings.parse_options)
    published, candidate = (GitTree(tree, new.settings, catalog) for tree in (base, new))
    since = commits_between(new.git, base.name, new.name)
    branch = ref.removeprefix("refs/heads/")
    proposal = Proposal(branch, published, candidate, since, log_entries(base, since), authority)
    if not proposal.changes and not since:
        return Verified(ref, note="nothing changes")
    gate = assess(proposal)
    summary = summarise(proposal, gate, with_files=gate.stops)
    errors, findings = blocking(proposal, since)
    result = Verified(ref, summary, findings)
    if errors:
        hint = "mend them, and push with `wikitool publish`"
        result.error = ChecksFailed("lint-failed", plural(errors, "new error"), hint)
    elif gate.stops:
        kind = "signed approval" if authority.settings.approvers else "approval"
        message = f"{why_it_stops(summary)}, and no commit holds a valid {kind}"
        hint = "run `wikitool publish`, which says how a person approves"
        result.error = ApprovalNeeded("approval-needed", message, hint)
    return result


def _commit(git: Git, name: str) -> str | None:
    if name and not name.strip("0"):
        return None
    if commit := git.commit_id(name):
        return commit
    raise WikiError(
        "no-such-commit", f"{name!r} is not a commit here", "fetch it, or check the name"
    )


def _default_branch(git: Git, but: str | None) -> tuple[str, str | None]:
    """The default branch's name and commit; never the branch `but`, which is being created."""
    places = ("refs/heads/",) if git.require().is_bare else ("refs/remotes/origin/", "refs/heads/")
    for place in places:
        lines = git.text("for-each-ref", "--format=%(objectname) %(refname)", place).splitlines()
        branches = {ref.removeprefix(place): commit for commit, ref in map(str.split, lines)}
        pointer = "refs/remotes/origin/HEAD" if "remotes" in place else "HEAD"
        is_told = "remotes" in place or git.require().is_bare
        told = (
            (git.maybe("symbolic-ref", "-q", pointer) or "").removeprefix(place) if is_told else ""
        )
        for name in (told, "main", "master", *branches):
            if name in branches and name not in (but, "HEAD"):
                return name, branches[name]
    return "", None


def _newest_verified(git: Git, commit: str, branch: str) -> str | None:
    """A branch that grew from another pushed branch starts there, as it does for `publish`."""
    if git.require().is_bare or "GIT_QUARANTINE_PATH" in os.environ:
        return newest_ancestor_on(git, commit, f"--exclude={branch}", "--branches")
    return newest_ancestor_on(git, commit, f"--exclude=*/{branch}", "--remotes")


def _prefix(git: Git, old: str, folder: str | None) -> str:
    """Where the wiki lies: as told; else here; else beside the only settings file."""
    if folder is not None:
        return "" if folder.strip("/") in ("", ".") else folder.strip("/") + "/"
    if prefix := git.require().prefix:
        return prefix
    paths = Tree(git, old, "").entries
    found = [p.removesuffix(SETTINGS_FILE) for p in paths if f"/{p}".endswith(f"/{SETTINGS_FILE}")]
    is_wiki_at_top = any(path.startswith(("kb/", "wiki/")) for path in paths)
    is_only = len(found) == 1 and not (is_wiki_at_top and found[0] not in ("kb/", "wiki/"))
    return found[0] if is_only and not found[0].startswith("work/") else ""
