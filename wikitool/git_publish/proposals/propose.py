"""Park a change that the gate stopped, and give the clone its published state back.

The order of the steps prevents loss: the proposal's branch is made first, and only then do files
change, under the note that lets the next command finish an interrupted move (`push/checkout.py`).
"""

import os
from dataclasses import replace
from datetime import UTC, datetime
from typing import NamedTuple

from wikitool.git.commit import commit_tree, with_trailers
from wikitool.git.history import PROPOSAL_TRAILER
from wikitool.git.lfs import pointed_hash
from wikitool.git.position import Position
from wikitool.git.proposal_refs import AS_SAVED, ParkedSource, create_branch, keep_as_saved
from wikitool.git.refs import PROPOSALS, commit_id, is_ancestor, tree_id
from wikitool.git.repository import Git
from wikitool.git.stage import Stage, set_entries, tree_with
from wikitool.git.trees import Change, changes_of, is_regular_file, read_entry
from wikitool.git.work_tree import ignored_paths, ignoring_rules
from wikitool.git_publish.gate.assessment import Gate
from wikitool.git_publish.gate.changeset import Changeset
from wikitool.git_publish.gate.counted import is_generated_throughout, is_marked
from wikitool.git_publish.proposals.known import open_proposals
from wikitool.git_publish.proposals.verdicts import set_apart
from wikitool.git_publish.push.checkout import Move, check_move, make_move
from wikitool.layout import is_audit_record
from wikitool.wiki.attributes import ignore_in_this_clone
from wikitool.wiki.handle import WikiHandle


class Parked(NamedTuple):
    id: str
    token: str
    branch: str


def park(
    wiki: WikiHandle, position: Position, changeset: Changeset, gate: Gate, message: str
) -> Parked:
    """Move the gate's pending changes from the work tree and the branch to a proposal."""
    git, head = wiki.git, str(position.head)
    staying = _last_commit_to_stay(changeset, gate, head)
    trailer = f"v1 {changeset.branch} {gate.digest}"
    name = _identical_proposal(git, position, trailer, staying)
    verdicts = _verdicts_to_park(wiki, changeset, gate, staying)
    with Stage(git, head) as stage:
        files = stage.add_all()
        now = wiki.tree(files)
        # Verdicts do not count, but are parked too: they mean nothing without their pages.
        verdict_changes = [Change(path, None, now.entries[path]) for path in verdicts]
        gate = replace(gate, pending=gate.pending + verdict_changes)
        move = Move(head, staying, files, _tree_after_parking(wiki, gate, files, staying))
        check_move(wiki, stage, move)
        if name is None:
            name = f"{datetime.now(UTC):%Y%m%d}-{os.urandom(3).hex()}"
            text = with_trailers(message, {PROPOSAL_TRAILER: trailer})
            text += "".join(f"{source.trailer}\n" for source in _new_sources(changeset, gate))
            create_branch(git, name, _commit(wiki, gate, move, text))
        _keep_as_saved(wiki, gate, name)
        _keep_ignoring(wiki, gate)
        # What the user has staged of these files would otherwise stay staged.
        set_entries(git, {changeset.prefix + change.path: change.old for change in gate.pending})
        make_move(wiki, stage, move)
    return Parked(name, gate.token, PROPOSALS + name)


def _verdicts_to_park(
    wiki: WikiHandle, changeset: Changeset, gate: Gate, staying: str
) -> list[str]:
    new = [each.path for each in changeset.changes if is_audit_record(each.path) and not each.old]
    new = [path for path in new if wiki.tree(staying).read(path) is None]
    return set_apart(wiki, new, {change.path for change in gate.pending}) if new else []


def _identical_proposal(git: Git, position: Position, trailer: str, staying: str) -> str | None:
    """The id of an open proposal with the same change, left by a killed or an earlier run.

    It is reused only if it also holds the commits that leave the branch.
    """
    head = str(position.head)
    for proposal in open_proposals(git, position):
        is_the_same = proposal.commit.trailers.get(PROPOSAL_TRAILER) == trailer
        if is_the_same and (staying == head or is_ancestor(git, head, proposal.commit.id)):
            return proposal.id
    return None


def _last_commit_to_stay(changeset: Changeset, gate: Gate, head: str) -> str:
    """The commit to reset the branch to. Unapproved commits go, or the next push takes them."""
    git, published = changeset.git, changeset.base.name
    if gate.since is None or published is None:
        return head
    # These stay too: a merge of upstream's work after an approval, and work outside the wiki.
    required = [published, gate.since, *_commits_outside_the_wiki(changeset)]
    for commit in (gate.since, *(commit.id for commit in changeset.commits)):
        if all(is_ancestor(git, each, commit) for each in required):
            return commit
    return head


def _commits_outside_the_wiki(changeset: Changeset) -> list[str]:
    """The commits that change other files of a larger repository."""
    ids = [commit.id for commit in changeset.commits] if changeset.prefix else []
    return [
        commit
        for commit, (changes, _) in changes_of(changeset.git, ids, "", find_renames=False).items()
        if any(not change.path.startswith(changeset.prefix) for change in changes)
    ]


def _tree_after_parking(wiki: WikiHandle, gate: Gate, files: str, staying: str) -> str:
    """The tree `files` with the parked and the generated files as they were before."""
    now, prefix = wiki.tree(files), wiki.git.require().prefix
    restored = {
        c.path: c.old for c in now.changes_since(staying) if is_generated_throughout(now, *c)
    }
    for path, old, new in gate.pending:
        entry = now.entries.get(path)
        # A file that was edited since it was judged holds bytes that the proposal lacks.
        if entry == new or is_marked(now, path, entry):
            restored[path] = old
    with Stage(wiki.git, files) as stage:
        return stage.put_entries({prefix + path: entry for path, entry in restored.items()})


def _commit(wiki: WikiHandle, gate: Gate, move: Move, message: str) -> str:
    """Make the proposal's commit. A second parent keeps the unapproved commits reachable."""
    git, prefix, base = wiki.git, wiki.git.require().prefix, move.new_head
    with Stage(git, base) as stage:
        before = stage.put_entries({prefix + change.path: change.old for change in gate.pending})
        after = stage.put_entries({prefix + change.path: change.new for change in gate.pending})
    if before != tree_id(git, base):  # A commit that stays holds a part of the change.
        base = commit_tree(git, before, [base], "Take back what is proposed\n")
    parents = [base] if move.old_head == move.new_head else [base, move.old_head]
    return commit_tree(git, after, parents, message)


def _new_sources(changeset: Changeset, gate: Gate) -> list[ParkedSource]:
    added = {change.path for change in gate.pending if change.old is None}
    added -= set(gate.renames.values())
    return [
        ParkedSource(source.sha256, page, source.raw)
        for page, source in changeset.candidate.sources.items()
        if page in added or source.raw in added  # A new version's page is there already.
    ]


def _keep_as_saved(wiki: WikiHandle, gate: Gate, name: str) -> None:
    """Keep the on-disk bytes of files that git converts, as with `core.autocrlf` or a filter."""
    git, converted = wiki.git, {}
    for path, _, entry in gate.pending:
        file = wiki.root / path
        if is_regular_file(entry) and file.is_file():
            stored, saved = read_entry(git, entry), file.read_bytes()
            if saved != stored and not pointed_hash(stored):  # LFS keeps the bytes itself.
                converted[path] = saved
    if converted:
        tree, earlier = tree_with(git, None, converted), commit_id(git, AS_SAVED)
        message = f"Keep the files of proposal {name} as they were saved\n"
        keep_as_saved(git, commit_tree(git, tree, [earlier] if earlier else [], message))


def _keep_ignoring(wiki: WikiHandle, gate: Gate) -> None:
    """Copy a parked ignore rule to this clone, or the next publish would take its files."""
    prefix = wiki.git.require().prefix
    parked = {prefix + c.path for c in gate.pending if f"/{c.path}".endswith("/.gitignore")}
    if parked:
        rules = ignoring_rules(wiki.git, ignored_paths(wiki.git))
        paths = [each.path for each in rules if each.rule.rpartition(":")[0] in parked]
        ignore_in_this_clone(wiki.git, paths)
