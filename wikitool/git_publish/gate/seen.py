"""The mark that says how far a person has read. It is a trailer, so every clone agrees on it."""

import hashlib

from wikitool.git.history import SEEN_TRAILER, commits_with_trailer
from wikitool.git.refs import is_ancestor
from wikitool.git_publish.gate.past import is_signed
from wikitool.wiki.tree import Tree

# Each check of a signature starts programs, so a flood of forged marks must not be read through.
_MOST_MARKS_TRIED = 50


def last_seen(tip: str, authority: Tree) -> str | None:
    """The commit that the newest valid mark names. With approvers set, an unsigned mark is none."""
    git = authority.git
    for commit in reversed(commits_with_trailer(git, tip, SEEN_TRAILER, _MOST_MARKS_TRIED)):
        version, _, seen = commit.trailers.get(SEEN_TRAILER, "").partition(" ")
        is_an_id = len(seen) == len(commit.id) and not seen.strip("0123456789abcdef")
        if version != "v1" or not is_an_id or not is_ancestor(git, seen, commit.id):
            continue
        if not authority.settings.approvers or is_signed(commit, mark_digest(seen), authority):
            return seen
    return None


def mark_digest(seen: str) -> str:
    """What a mark's signature signs. Its first field keeps it apart from every approval."""
    return hashlib.sha256(f"wikitool-seen-v1\0{seen}\0".encode()).hexdigest()
