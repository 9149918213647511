"""The published state, as lint sees it from the work tree."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import NamedTuple

from wikitool.errors import GitError
from wikitool.lint.findings import new_flaws
from wikitool.lint.generated.rebuild import files_among
from wikitool.lint.rule import Baseline, Rule, Scope
from wikitool.lint.runner import Flaws
from wikitool.wiki.handle import WikiHandle
from wikitool.wiki.parallel import meanwhile
from wikitool.wiki.snapshot import Snapshot


class _FromGit(NamedTuple):
    ignored: list[str]
    published: str | None = None
    prefix: str = ""
    modified: list[str] = []  # noqa: RUF012


def work_tree_scope(wiki: WikiHandle, snapshot: Snapshot) -> Scope:
    """A scope that runs git only when a rule first needs it."""
    return _scope(wiki, snapshot, cache(lambda: _ask_git(wiki)))


@contextmanager
def scope_for(wiki: WikiHandle, snapshot: Snapshot, rules: list[Rule]) -> Iterator[Scope]:
    """A scope for these rules. If one may need git, git runs while the pages are checked."""
    if not any(rule.asks_git for rule in rules):
        yield work_tree_scope(wiki, snapshot)
        return
    with meanwhile(lambda: _ask_git(wiki)) as from_git:
        yield _scope(wiki, snapshot, from_git)


def since_published(wiki: WikiHandle, scope: Scope, flaws: Flaws) -> Flaws:
    from wikitool.git.position import locate
    from wikitool.git.stage import Stage
    from wikitool.git.trees import renames

    position = locate(wiki.git)
    with Stage(wiki.git, position.head, read_only=True) as stage:
        renamed = renames(stage.git, position.published, stage.add_all(), wiki.git.require().prefix)
    return new_flaws(flaws, scope, wiki.at(position.published), renamed)


def _scope(wiki: WikiHandle, snapshot: Snapshot, from_git: Callable[[], _FromGit]) -> Scope:
    def baseline() -> Baseline | None:
        from wikitool.wiki.git_tree import GitTree
        from wikitool.wiki.tree import Tree

        _, published, prefix, modified = from_git()
        tree = Tree(wiki.git, published, prefix)
        return Baseline(GitTree(tree, wiki.settings, wiki.catalog), modified) if published else None

    return Scope(snapshot, baseline, cache(lambda: files_among(snapshot, from_git().ignored)))


def _ask_git(wiki: WikiHandle) -> _FromGit:
    from wikitool.git.position import locate
    from wikitool.git.work_tree import edited_since, ignored_paths

    ignored = ignored_paths(wiki.git)
    try:
        published = locate(wiki.git).published
    except GitError:  # No repository, no git, or one that git will not read for this user.
        published = None
    if published is None:
        return _FromGit(ignored)
    modified = edited_since(wiki.git, published)
    return _FromGit(ignored, published, wiki.git.require().prefix, modified)
