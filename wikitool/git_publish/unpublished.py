"""What the gate would say of the work so far, found with as little work as possible."""

from typing import NamedTuple

from wikitool.generated.expected import outdated
from wikitool.generated.rebuild import committable
from wikitool.git.history import commits_between
from wikitool.git.position import Position
from wikitool.git.staging import NoTemporaryFolder, Stage
from wikitool.git.work_tree import uncommitted_paths
from wikitool.git_publish.changes import GATE_EXEMPT_PREFIXES, changes_between, counted_files
from wikitool.git_publish.changeset import as_staged, authority_of, differing_paths
from wikitool.git_publish.gate import assess
from wikitool.git_publish.summary import GateSummary, summarise
from wikitool.git_publish.unreviewed import Unreviewed, unreviewed_files
from wikitool.wiki.handle import WikiHandle
from wikitool.wiki.snapshot import Snapshot


class Unpublished(NamedTuple):
    gate: GateSummary
    commits: int
    is_estimate: bool  # Counted by path alone: blind to renames, approvals and loosened settings.


def unpublished(wiki: WikiHandle, snapshot: Snapshot, position: Position) -> Unpublished:
    """`snapshot` is the work tree."""
    try:
        with Stage(wiki.git, position.head, read_only=True) as stage:
            return _staged(wiki, snapshot, position, stage)
    except NoTemporaryFolder:
        committed = changes_between(wiki.tree(position.published), wiki.tree(position.head))
        paths = {*uncommitted_paths(wiki.git), *(change.path for change in committed)}
        return _by_path(wiki, position, sorted(paths))


def _staged(wiki: WikiHandle, snapshot: Snapshot, position: Position, stage: Stage) -> Unpublished:
    """A publish would rebuild the generated files first. Only their number depends on that."""
    changeset = as_staged(wiki, position, stage)
    gate = assess(changeset, trusts_markers=True)
    if changeset.changes or changeset.commits:
        rebuilt = outdated(committable(wiki, snapshot), changeset.log)
        differing = differing_paths(changeset.published.tree, changeset.candidate.tree, rebuilt)
        gate.generated += len(differing) - len(changeset.changes)
    summary = summarise(changeset, gate, with_files=False)
    return Unpublished(summary, len(changeset.commits), is_estimate=False)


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
