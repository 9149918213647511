"""A proposal, merged three ways onto the newest published state."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from wikitool.errors import WikiError
from wikitool.git.merge import apply_change
from wikitool.git.position import Position
from wikitool.git.refs import merge_base
from wikitool.git.repository import Git
from wikitool.git.stage import Stage
from wikitool.git.trees import Change, renames
from wikitool.git_publish.gate.changes import GATE_EXEMPT_PREFIXES, TOKEN_DIGITS, digest_of
from wikitool.git_publish.gate.counted import counted_since, paths_to_count
from wikitool.git_publish.proposals.known import Proposal, find_proposal
from wikitool.git_publish.proposals.verdicts import verdicts_on
from wikitool.git_publish.push.decision import Addition, Newest, newest_state
from wikitool.git_publish.push.page_merge import with_pages_merged
from wikitool.wiki.handle import WikiHandle
from wikitool.wiki.tree import Tree


@dataclass
class Merge:
    """A whole proposal, merged. A file in conflict has the content that was proposed."""

    proposal: Proposal
    newest: Newest
    tree: Tree
    changes: list[Change]  # Only counted files of the wiki: nothing else of the branch ships.
    renames: dict[str, str]
    conflicts: list[str]
    digest: str

    @property
    def token(self) -> str:
        return self.digest[:TOKEN_DIGITS]

    @property
    def counted(self) -> list[str]:
        return paths_to_count(self.changes, self.renames)

    def entries(self, left_out: set[str]) -> dict[str, str | None]:
        return {change.path: change.new for change in self.changes if change.path not in left_out}

    def addition(self, left_out: set[str]) -> Addition:
        """The files to publish, with the second reader's verdicts on them."""
        entries = self.entries(left_out)
        published = self.tree.similar(self.newest.commit)
        return Addition("", entries, verdicts_on(entries, self.tree, published))


@contextmanager
def scratch(git: Git, newest: Newest) -> Iterator[Git]:
    """A handle whose new objects stay out of `.git`, for the commands that only read."""
    with Stage(git, newest.position.head, read_only=True) as stage:
        yield stage.git


@contextmanager
def merged_in_scratch(wiki: WikiHandle, name: str, position: Position) -> Iterator[Merge]:
    """Find the open proposal with this name, and merge it without writing to `.git`."""
    newest = newest_state(wiki, position)
    proposal = find_proposal(wiki.git, position, name)
    with scratch(wiki.git, newest) as git:
        yield merged(git, newest, proposal)


def merged(git: Git, newest: Newest, proposal: Proposal) -> Merge:
    prefix, commit = git.require().prefix, proposal.commit
    base = commit.parents[0] if proposal.destination else merge_base(git, newest.commit, commit.id)
    if base is None:
        message = f"proposal {proposal.id} shares no history with {newest.position.destination}"
        hint = "in a shallow clone, run `git fetch --unshallow`; otherwise reject it"
        raise WikiError("unrelated-history", message, hint)
    trees = (Tree(git, each, prefix) for each in (base, commit.tree, newest.commit))
    name, conflicts = with_pages_merged(apply_change(git, base, commit.tree, newest.commit), *trees)
    if conflicts:
        with Stage(git, name) as stage:
            name = stage.put_entries({path: sides.own for path, sides in conflicts.items()})
    tree = Tree(git, name, prefix)
    changes = counted_since(newest.authority, tree, newest.commit)
    paths = {change.path for change in changes}
    pairs = {}
    if any(change.new is None for change in changes):
        pairs = renames(git, newest.commit, name, prefix, *GATE_EXEMPT_PREFIXES)
    return Merge(
        proposal=proposal,
        newest=newest,
        tree=tree,
        changes=changes,
        renames={old: new for old, new in pairs.items() if {old, new} <= paths},
        conflicts=sorted(path for path in paths if prefix + path in conflicts),
        digest=digest_of(newest.position.destination, changes, prefix),
    )
