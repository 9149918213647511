"""`[gate] unreviewed`: count the files that were published without any person reading them."""

from typing import NamedTuple

from wikitool.git.history import commits_between, commits_touching
from wikitool.git.refs import is_ancestor
from wikitool.git_publish.gate.changeset import Changeset
from wikitool.git_publish.gate.counted import counted_since
from wikitool.git_publish.gate.past import approved_commits, paths_covered, steps_of
from wikitool.git_publish.gate.seen import last_mark
from wikitool.layout import SETTINGS_FILE
from wikitool.wiki.catalog.catalog import Catalog
from wikitool.wiki.tree import Tree


class Unreviewed(NamedTuple):
    files: int  # Distinct files, including those of the changeset.
    limit: int

    @property
    def is_reached(self) -> bool:
        return self.files >= self.limit


def unreviewed_with(
    changeset: Changeset, counted: list[str], renames: dict[str, str]
) -> Unreviewed | None:
    """The number of unreviewed files after publishing these; None while the setting is off."""
    authority, tip = changeset.authority, changeset.base.name
    if not authority.settings.unreviewed or not authority.name:
        return None
    # A pull request joins the branch's newest state, and not the one that it started from.
    if tip is None or is_ancestor(changeset.git, tip, authority.name):
        tip = authority.name
    files = unreviewed_files(tip, authority, changeset.candidate.catalog)
    return Unreviewed(len(_union(files, counted, renames)), authority.settings.unreviewed)


def unreviewed_files(tip: str, authority: Tree, catalog: Catalog) -> set[str]:
    """The counted files published unapproved since the seen mark, or since the limit was set."""
    git, prefix = authority.git, authority.prefix
    start = _commit_that_set_the_limit(tip, authority, catalog)
    if start is None:
        return set()
    mark = last_mark(tip, authority)
    if mark and not is_ancestor(git, mark.commit, start):
        start = mark.commit
    files: set[str] = set()
    written = set()
    steps = steps_of(commits_between(git, start, tip), authority, catalog)
    for step in steps:
        written |= {(change.path, change.new) for change in step.changes}
        if step.is_approved:
            files = {step.renames.get(path, path) for path in files}
        else:
            unseen = [path for path in step.counted if path not in step.approved_part]
            files = _union(files, unseen, step.renames)
    has_merges = any(len(step.commit.parents) > 1 for step in steps)
    if not has_merges and not (mark and mark.files):
        return files
    overall = counted_since(authority, Tree(git, tip, prefix), start)
    # A merge that takes a file from an older parent changes it, though no commit lists the change.
    files |= {change.path for change in overall if (change.path, change.new) not in written}
    return files - paths_covered(overall, mark.files if mark else [])


def _union(files: set[str], counted: list[str], renames: dict[str, str]) -> set[str]:
    """The union of `files` and `counted`. A renamed file is there once, under its new name."""
    return {renames.get(path, path) for path in files} | set(counted)


def _commit_that_set_the_limit(tip: str, authority: Tree, catalog: Catalog) -> str | None:
    """The commit that turned the setting on. Only an approved commit turns it off.

    Otherwise two commits in one push could turn it off and on, and so start the count again.
    """
    git, prefix, start = authority.git, authority.prefix, None
    for commit in commits_touching(git, tip, prefix + SETTINGS_FILE):
        if Tree(git, commit.id, prefix).settings.unreviewed:
            start = start or commit.id
        elif start and approved_commits([commit], authority, catalog):
            start = None
    return start
