"""What the gate would say of the work so far, found with as little work as possible."""

from dataclasses import replace
from typing import NamedTuple

from wikitool.errors import GitError
from wikitool.git.history import commits_between
from wikitool.git.position import Position
from wikitool.git.stage import NoTemporaryFolder, Stage
from wikitool.git.work_tree import ignored_paths, overlooks_files, uncommitted_paths
from wikitool.git_publish.gate.assessment import assess
from wikitool.git_publish.gate.changes import GATE_EXEMPT_PREFIXES, counted_files
from wikitool.git_publish.gate.changeset import Changeset, as_staged, authority_of, drafted
from wikitool.git_publish.gate.counted import counted_changes
from wikitool.git_publish.gate.summary import GateSummary, summarise
from wikitool.git_publish.gate.unreviewed import Unreviewed, unreviewed_files
from wikitool.layout import is_generated
from wikitool.lint.generated.expected import outdated
from wikitool.lint.generated.log import LogEntry
from wikitool.lint.generated.rebuild import files_among
from wikitool.wiki.handle import WikiHandle
from wikitool.wiki.planned import without
from wikitool.wiki.snapshot import Snapshot


class _Rebuild(NamedTuple):
    """The facts from git that are needed to count the files which a rebuild would change."""

    log: set[LogEntry]
    ignored: list[str]
    published: dict[str, bytes | None]  # Old content of the generated files that differ already.


class Unpublished(NamedTuple):
    """The count as far as git alone can give it, without reading a page. `gate` completes it."""

    as_staged: GateSummary
    commits: int
    is_estimate: bool  # Counted by path alone: blind to renames, approvals and loosened settings.
    rebuild: _Rebuild | None = None
    needs_draft: bool = False  # Whether only a real rebuild of the staged files gives the answer.

    def gate(self, wiki: WikiHandle, position: Position, work_tree: Snapshot) -> GateSummary:
        """The gate's summary after a rebuild, which as a rule changes only the generated count."""
        if self.needs_draft:
            with drafted(wiki, position, "", read_only=True) as draft:
                return summarise(draft.changeset, assess(draft.changeset))
        if self.rebuild is None:
            return self.as_staged
        log, ignored, published = self.rebuild
        rebuilt = outdated(without(work_tree, files_among(work_tree, ignored)), log)
        further = rebuilt.keys() - published.keys()
        restored = [path for path in published.keys() & rebuilt if rebuilt[path] == published[path]]
        generated = self.as_staged.generated + len(further) - len(restored)
        return replace(self.as_staged, generated=generated)


def unpublished(wiki: WikiHandle, position: Position, counts_generated: bool = True) -> Unpublished:
    """Count the unpublished work. `counts_generated` is slow, and only JSON shows its result."""
    try:
        with Stage(wiki.git, position.head, read_only=True) as stage:
            return _from_stage(wiki, as_staged(wiki, position, stage), counts_generated)
    except NoTemporaryFolder:
        committed = wiki.tree(position.head).changes_since(position.published)
        paths = {*uncommitted_paths(wiki.git), *(change.path for change in committed)}
        return _estimated_by_path(wiki, position, sorted(paths))
    except GitError:
        # `git add` can refuse a file that has not changed, as with `core.safecrlf`.
        if position.head != position.published or uncommitted_paths(wiki.git):
            raise
        return _estimated_by_path(wiki, position, [])


def _from_stage(wiki: WikiHandle, changeset: Changeset, counts_generated: bool) -> Unpublished:
    summary = summarise(changeset, assess(changeset, trusts_markers=True))
    found = Unpublished(summary, len(changeset.commits), is_estimate=False)
    listings = [c for c in changeset.changes if is_generated(c.path, wiki.settings.pages[0])]
    # A rebuild can change the counted files too: a renamed hand-written index counts twice once a
    # generated one has taken its place.
    if counted_changes(changeset.authority, changeset.candidate.tree, listings):
        return found._replace(needs_draft=True)
    if not counts_generated or not (changeset.changes or changeset.commits):
        return found
    if overlooks_files(wiki.git):  # Then the work tree may differ from what is staged.
        return found._replace(needs_draft=True)
    published = {change.path: changeset.base.read(change.path) for change in listings}
    return found._replace(rebuild=_Rebuild(changeset.log, ignored_paths(wiki.git), published))


def _estimated_by_path(wiki: WikiHandle, position: Position, paths: list[str]) -> Unpublished:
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
