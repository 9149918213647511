"""A changeset put forward for judgement. `publish`, `review`, `status` and `verify` share it."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import NamedTuple

from wikitool.git.history import Commit, commits_between
from wikitool.git.position import Position, last_publish
from wikitool.git.refs import default_branch
from wikitool.git.repository import Git
from wikitool.git.stage import Stage
from wikitool.git.trees import Change
from wikitool.lazy import lazy
from wikitool.lint.generated.expected import outdated
from wikitool.lint.generated.log import LogEntry, entries_in_trailers, log_entries, render_log
from wikitool.wiki.catalog.catalog import Catalog
from wikitool.wiki.git_tree import GitTree
from wikitool.wiki.handle import WikiHandle
from wikitool.wiki.tree import Tree


@dataclass
class Changeset:
    """All that a push would change on one branch."""

    branch: str
    base: Tree  # The published state.
    candidate: GitTree
    commits: list[Commit]  # Those since the published state.
    log: set[LogEntry]
    authority: Tree  # The trusted state whose settings give the limits and the approvers.

    @property
    def git(self) -> Git:
        return self.candidate.tree.git

    @property
    def prefix(self) -> str:
        return self.candidate.tree.prefix

    @property
    def changes(self) -> list[Change]:
        return self.candidate.tree.changes_since(self.base.name)

    @lazy
    def published(self) -> GitTree:
        """The base under the candidate's settings, so that both are linted alike."""
        return GitTree(self.base, self.candidate.settings, self.candidate.catalog)


class Draft(NamedTuple):
    """The work tree as it would be committed."""

    changeset: Changeset
    stage: Stage
    rebuilt: dict[str, bytes | None]  # The generated files that were out of date.
    log_file: dict[str, bytes]  # The log with its new line, written to disk only on commit.
    is_new: bool  # Whether it holds anything that no publish has committed yet.


@contextmanager
def drafted(
    wiki: WikiHandle, position: Position, log_trailer: str, read_only: bool
) -> Iterator[Draft]:
    """Stage the work tree, regenerate from what was staged, and add the log line."""
    wiki.recover()
    with Stage(wiki.git, position.head, read_only=read_only) as stage:
        changeset = as_staged(wiki, position, stage, lists_files=True)
        staged, log = changeset.candidate, changeset.log
        rebuilt = outdated(staged, log)
        is_new = _has_unlogged_work(position, changeset.commits, staged.tree, rebuilt)
        log_file = {}
        log_path = f"{wiki.settings.home}log.md"
        if log_trailer and (log_path in rebuilt or log_path in staged.roles.generated):
            log = log | entries_in_trailers([log_trailer])
            log_file = {log_path: render_log(staged, log).encode(errors="replace")}
        candidate = staged
        if (tree := stage.put(rebuilt | log_file)) != staged.tree.name:
            candidate = staged.regenerated(tree, [*rebuilt, *log_file])
        changeset = replace(changeset, candidate=candidate, log=log)
        yield Draft(changeset, stage, rebuilt, log_file, is_new)


def as_staged(
    wiki: WikiHandle, position: Position, stage: Stage, lists_files: bool = False
) -> Changeset:
    """Stage the work tree as it is, without rebuilding its generated files.

    With `lists_files`, the base's files are listed while `git add` runs, to save time later.
    """
    commits = commits_between(wiki.git, position.published, position.head)
    base = Tree(stage.git, position.published, wiki.git.require().prefix)
    staged = base.similar(stage.add_all(meanwhile=lambda: lists_files and base.entries))
    candidate = GitTree(staged, wiki.settings, wiki.catalog)
    authority, log = authority_of(wiki, position) or base, log_entries(base, commits)
    return Changeset(position.destination, base, candidate, commits, log, authority)


def by_its_own_settings(wiki: WikiHandle, tree: Tree) -> GitTree:
    """A snapshot of `tree` under the settings in it, which may differ from those on disk."""
    limits = tree.settings.limits
    catalog = wiki.catalog if limits == wiki.settings.limits else Catalog(None, limits)
    return GitTree(tree, tree.settings, catalog)


def authority_of(wiki: WikiHandle, position: Position) -> Tree | None:
    """The state whose limits apply to a branch that the remote lacks; otherwise None.

    That is the default branch, as on the server, or this clone's last publish if there is none.
    """
    if position.upstream or not position.remote:
        return None
    _, tip = default_branch(wiki.git, position.remote)
    tip = tip or (position.head and last_publish(wiki.git, position.head))
    return wiki.tree(tip) if tip else None


def is_side_branch(git: Git, position: Position) -> bool:
    """Whether the destination is a branch that a pull request may squash or rebase."""
    default, tip = default_branch(git, position.remote)
    return tip is not None and default != position.destination


def _has_unlogged_work(
    position: Position, commits: list[Commit], staged: Tree, rebuilt: Mapping[str, bytes | None]
) -> bool:
    if commits and not commits[-1].trailers:  # Made with plain git, and so not in the log.
        return True
    head = Tree(staged.git, position.head, staged.prefix)
    return (
        position.head is None
        or any(change.path not in rebuilt for change in staged.changes_since(head.name))
        or any(data != head.read(path) for path, data in rebuilt.items())
    )
