"""Rebase in memory: the branch and the work tree are not touched until the result is whole."""

from wikitool.errors import GitError
from wikitool.generated.expected import outdated
from wikitool.generated.log import log_entries
from wikitool.layout import has_marker, is_generated
from wikitool.result import some
from wikitool.store.catalog import Catalog
from wikitool.wiki.git import AS_UTF8, stand_in_identity
from wikitool.wiki.git_tree import GitTree
from wikitool.wiki.handle import WikiHandle
from wikitool.wiki.history import TREE_TRAILER, Commit, commits_between
from wikitool.wiki.staging import Stage

# For the commits that exist only to give `merge-tree` its base.
_SCAFFOLD = stand_in_identity("wikitool")


class Conflict(Exception):
    def __init__(self, paths: list[str]) -> None:
        self.paths = paths


def replayed(wiki: WikiHandle, head: str, upstream: str) -> str:
    """A commit that holds upstream's work and ours, with fresh generated files."""
    if wiki.git.is_ancestor(head, upstream):
        return upstream
    own = commits_between(wiki.git, upstream, head)
    # Replaying a merge would lose how its conflicts were settled. And a conflict in one commit
    # may be one that a later commit removes, as when a clashing source was renamed.
    if all(len(commit.parents) == 1 for commit in own):
        try:
            return _rebased(wiki, own, upstream)
        except Conflict:
            pass
    tree = _regenerated(wiki, _merge(wiki, upstream, head)[0], upstream, own)
    message = f"Merge upstream work\n\n{TREE_TRAILER}: {tree}\n"
    return _commit(wiki, tree, [upstream, head], message, {})


def carried_over(wiki: WikiHandle, head: str, work_tree: str, new_head: str) -> str:
    """The tree of `new_head` with the uncommitted work on top."""
    tree, is_tangled = _pick(wiki, head, work_tree, new_head)
    return _regenerated(wiki, tree, new_head, []) if is_tangled else tree


def conflict_error(conflict: Conflict, remote: str, is_committed: bool) -> GitError:
    state = "committed here, not pushed" if is_committed else "in your files, untouched"
    message = f"you and {remote} both changed {some(conflict.paths, 20)}; your work is {state}"
    first = "" if is_committed else "`wikitool publish --no-push -m MESSAGE`, "
    hint = (
        f"run {first}`git pull --no-rebase`, mend those files, `git commit -a --no-edit`, "
        "then publish. "
        "If two different sources got one name, rename yours instead: `wikitool mv` its page and "
        "its raw file, then publish"
    )
    return GitError("conflict", message, hint)


def _rebased(wiki: WikiHandle, own: list[Commit], upstream: str) -> str:
    tip = upstream
    for number, commit in enumerate(own, 1):
        tree, is_tangled = _pick(wiki, commit.parents[0], commit.tree, tip)
        if is_tangled or number == len(own):
            tree = _regenerated(wiki, tree, upstream, own[:number])
        layout = ("-1", "--no-commit-header", "--date=raw", "--format=%an%n%ae%n%ad")
        author = wiki.git.text("rev-list", *layout, commit.id, "--").split("\n")
        names = ("GIT_AUTHOR_NAME", "GIT_AUTHOR_EMAIL", "GIT_AUTHOR_DATE")
        message = commit.message.replace(
            f"{TREE_TRAILER}: {commit.tree}", f"{TREE_TRAILER}: {tree}"
        )
        tip = _commit(wiki, tree, [tip], message, dict(zip(names, author, strict=True)))
    return tip


def _pick(wiki: WikiHandle, base: str, tree: str, onto: str) -> tuple[str, bool]:
    """Apply the change from `base` to `tree` onto `onto`."""
    sides = [
        wiki.git.text("commit-tree", "--no-gpg-sign", "-p", base, "-m", "-", side, env=_SCAFFOLD)
        for side in (f"{onto}^{{tree}}", tree)
    ]
    return _merge(wiki, *sides)


def _merge(wiki: WikiHandle, ours: str, theirs: str) -> tuple[str, bool]:
    """The merged tree, and whether generated files in it clashed."""
    git, prefix = wiki.git, wiki.git.require().prefix
    options = ("--write-tree", "-z", "--no-messages")
    top = ("-C", "../" * prefix.count("/") or ".", "-c", "merge.directoryRenames=false")
    outcome = git.attempt(*top, "merge-tree", *options, ours, theirs)
    if outcome.status not in (0, 1) or not outcome.output:
        hint = "this needs git 2.38 or later; or run `git pull --no-rebase`, then publish again"
        raise GitError("git-failed", f"git cannot merge upstream's work: {outcome.said}", hint)
    tree, *stages = outcome.output.decode(errors="surrogateescape").rstrip("\0").split("\0")
    real = set()
    for entry, _, path in (stage.partition("\t") for stage in stages):
        name = path.removeprefix(prefix)
        is_ours = path.startswith(prefix + wiki.settings.home) and is_generated(
            name, wiki.settings.pages[0]
        )
        if not (is_ours and has_marker(git.blob(entry.split()[1]))):
            real.add(name)
    if real:
        raise Conflict(sorted(real))
    return tree, bool(stages)


def _regenerated(wiki: WikiHandle, name: str, upstream: str, own: list[Commit]) -> str:
    tree = wiki.tree(name)
    options = tree.settings.parse_options
    catalog = wiki.catalog if options == wiki.settings.parse_options else Catalog(None, options)
    changes = outdated(GitTree(tree, tree.settings, catalog), log_entries(wiki.tree(upstream), own))
    if not changes:
        return name
    with Stage(wiki.git, name) as stage:
        return stage.put(changes)


def _commit(
    wiki: WikiHandle, tree: str, parents: list[str], message: str, env: dict[str, str]
) -> str:
    # `commit-tree` ignores commit.gpgSign.
    options = ["-S"] if wiki.git.is_enabled("commit.gpgsign") else []
    options += [word for parent in parents for word in ("-p", parent)]
    stdin = message.encode(errors="surrogateescape")
    return wiki.git.text(*AS_UTF8, "commit-tree", *options, tree, stdin=stdin, env=env)
