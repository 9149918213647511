"""What the gate would say of the work so far, found with as little work as possible."""

from typing import NamedTuple

from wikitool.git.history import commits_between
from wikitool.git.position import Position
from wikitool.git.staging import NoTemporaryFolder
from wikitool.git.work_tree import uncommitted_paths
from wikitool.git_publish.changes import GATE_EXEMPT_PREFIXES, changes_between, counted_files
from wikitool.git_publish.changeset import authority_of, drafted
from wikitool.git_publish.gate import assess
from wikitool.git_publish.summary import GateSummary, summarise
from wikitool.git_publish.unreviewed import Unreviewed, unreviewed_files
from wikitool.wiki.handle import WikiHandle


class Unpublished(NamedTuple):
    gate: GateSummary
    commits: int
    is_estimate: bool  # Counted by path alone: blind to renames, approvals and loosened settings.


def unpublished(wiki: WikiHandle, position: Position) -> Unpublished:
    # Where the disk folds case, only staging sees a rename that changes nothing but the case.
    trusts_git_status = not wiki.git.is_enabled("core.ignorecase")
    is_all_pushed = position.head == position.published
    if is_all_pushed and trusts_git_status and not uncommitted_paths(wiki.git):
        return _by_path(wiki, position, [])
    try:
        with drafted(wiki, position, "", read_only=True) as draft:
            summary = summarise(draft.changeset, assess(draft.changeset), with_files=False)
            return Unpublished(summary, len(draft.changeset.commits), is_estimate=False)
    except NoTemporaryFolder:
        committed = changes_between(wiki.tree(position.published), wiki.tree(position.head))
        paths = {*uncommitted_paths(wiki.git), *(change.path for change in committed)}
        return _by_path(wiki, position, sorted(paths))


def _by_path(wiki: WikiHandle, position: Position, paths: list[str]) -> Unpublished:
    authority = authority_of(wiki, position) or wiki.tree(position.published)
    limits = authority.settings
    counted = counted_files(paths, wiki.settings.pages[0])
    work = sum(path.startswith(GATE_EXEMPT_PREFIXES) for path in paths)
    commits = len(commits_between(wiki.git, position.published, position.head))
    summary = GateSummary(
        counted=counted,
        work=work,
        generated=len(paths) - len(counted) - work,
        threshold=limits.threshold,
        token=None,
        loosenings=[],
        needs_signature=bool(limits.approvers),
        unpushed_commits=commits,
    )
    if limits.unreviewed and position.published:
        files = unreviewed_files(position.published, authority, wiki.catalog) | set(counted)
        summary.unreviewed = Unreviewed(len(files), limits.unreviewed)
    return Unpublished(summary, commits, is_estimate=bool(paths))
