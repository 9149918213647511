"""Move the branch and the work tree to a new commit, keeping uncommitted work.

That takes several git commands, so the move is noted in a file until the last one has finished.
"""

import json
from pathlib import PurePosixPath
from typing import NamedTuple

from wikitool.errors import GitError
from wikitool.git.refs import commit_id, move_head
from wikitool.git.stage import Stage, set_entries
from wikitool.git.work_tree import holds_ignored
from wikitool.wiki.handle import WikiHandle
from wikitool.wiki.state import replace_file
from wikitool.wiki.tree import Tree


class Move(NamedTuple):
    old_head: str
    new_head: str
    old_files: str  # The work tree before and after, as trees.
    new_files: str


def check_move(wiki: WikiHandle, stage: Stage, move: Move) -> None:
    """Raise if a file is in the way. Here and in `make_move`, `stage` holds the old files."""
    stage.check_out(move.old_files, move.new_files, dry_run=True)
    _protect_ignored(wiki, move)


def make_move(wiki: WikiHandle, stage: Stage, move: Move) -> None:
    replace_file(wiki.move_note, json.dumps(move).encode())
    stage.check_out(move.old_files, move.new_files)
    _move_branch(wiki, move)


def finish_interrupted(wiki: WikiHandle) -> None:
    """Complete a move that had begun to change files, and forget one that had not."""
    if not wiki.move_note.exists():
        return
    with wiki.lock():
        try:
            move = Move(*json.loads(wiki.move_note.read_bytes()))
        except (OSError, ValueError, TypeError):
            wiki.move_note.unlink(missing_ok=True)
            return
        head = commit_id(wiki.git, "HEAD")
        # Parking work changes the files, and may leave the branch where it is.
        has_begun = _finish_files(wiki, move) if head == move.old_head else head == move.new_head
        if has_begun:
            _move_branch(wiki, move)
        wiki.move_note.unlink(missing_ok=True)


def _finish_files(wiki: WikiHandle, move: Move) -> bool:
    """Write the files that the move has not changed yet. False if it had not begun."""
    git = wiki.git
    due = Tree(git, move.new_files, "").changes_since(move.old_files)
    with Stage(git, move.old_head) as stage:
        files = stage.add_all()
        now = Tree(git, files, "").entries
        if all(now.get(change.path) != change.new for change in due):
            return False
        # A file that git was just replacing is absent. One that was edited by hand since stays.
        waiting = {c.path: c.new for c in due if now.get(c.path) in (c.old, None)}
        with Stage(git, files) as target:
            stage.check_out(files, target.put_entries(waiting))
    return True


def _protect_ignored(wiki: WikiHandle, move: Move) -> None:
    """Raise if an ignored file is in the way, which git would overwrite without a word."""
    changes = wiki.tree(move.new_files).changes_since(move.old_files)
    for path in (change.path for change in changes if change.old is None):
        occupied = [str(p) for p in PurePosixPath(path).parents if (wiki.root / p).is_file()]
        occupied += [path] if (wiki.root / path).exists() else []
        if occupied and holds_ignored(wiki.git, occupied):
            message = f"{path} is to be written, and ignored files of yours are in the way"
            raise GitError("files-in-the-way", message, "move them, then run this command again")


def _move_branch(wiki: WikiHandle, move: Move) -> None:
    git = wiki.git
    if commit_id(git, "HEAD") != move.new_head:
        move_head(git, move.old_head, move.new_head, "integrate upstream")
    moved = Tree(git, move.new_head, "").changes_since(move.old_head)
    set_entries(git, {change.path: change.new for change in moved})
    wiki.move_note.unlink()
    wiki.reload()
