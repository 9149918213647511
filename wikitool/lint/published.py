"""The published state, as lint sees it from the work tree."""

from functools import cache, partial

from wikitool.errors import GitError
from wikitool.generated.rebuild import ignored_files
from wikitool.lint.findings import new_flaws
from wikitool.lint.rule import Baseline, Scope
from wikitool.lint.running import Flaws
from wikitool.wiki.handle import WikiHandle
from wikitool.wiki.snapshot import Snapshot


def work_tree_scope(wiki: WikiHandle, snapshot: Snapshot) -> Scope:
    return Scope(snapshot, partial(_baseline, wiki), cache(partial(ignored_files, wiki, snapshot)))


def since_published(wiki: WikiHandle, snapshot: Snapshot, flaws: Flaws) -> Flaws:
    from wikitool.git.position import locate
    from wikitool.git.staging import Stage
    from wikitool.git.trees import renames

    position = locate(wiki.git)
    with Stage(wiki.git, position.head, read_only=True) as stage:
        renamed = renames(stage.git, position.published, stage.add_all(), wiki.git.require().prefix)
    return new_flaws(flaws, snapshot, wiki.at(position.published), renamed)


def _baseline(wiki: WikiHandle) -> Baseline | None:
    from wikitool.git.position import locate
    from wikitool.git.work_tree import edited_since

    try:
        published = locate(wiki.git).published
    except GitError:  # No repository, no git, or one that git will not read for this user.
        return None
    if published is None:
        return None
    return Baseline(wiki.at(published), edited_since(wiki.git, published))
