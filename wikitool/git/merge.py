"""Merge trees and files in memory."""

import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from wikitool.errors import GitError
from wikitool.git.commit import stand_in_identity
from wikitool.git.process import attempt, decoded, run, text
from wikitool.git.repository import Git
from wikitool.git.trees import entry_of
from wikitool.lazy import regex

# The markers are longer than any that a file holds from an earlier merge.
_CONFLICT = regex(rb"(?ms)^<{31}.*?\n(.*?)^\|{31}.*?\n(.*?)^={31}\r?\n(.*?)^>{31}.*?\n")


class Sides(NamedTuple):
    """The entries of a file in conflict; None on a side that lacks it."""

    base: str | None = None
    own: str | None = None  # The side that is being brought in.
    other: str | None = None


class Merged(NamedTuple):
    tree: str
    conflicts: dict[str, Sides]  # By path, from the repository's top.


def merge_commits(git: Git, own: str, other: str) -> Merged:
    top = "../" * git.require().prefix.count("/") or "."
    settings = ("-C", top, "-c", "merge.directoryRenames=false")
    options = ("--write-tree", "-z", "--no-messages")
    outcome = attempt(git, *settings, "merge-tree", *options, own, other)
    if outcome.status not in (0, 1) or not outcome.output:
        hint = "this needs git 2.38 or later; or run `git pull --no-rebase`, then publish again"
        raise GitError("git-failed", f"git cannot merge upstream's work: {outcome.said}", hint)
    tree, *sides = decoded(outcome.output).rstrip("\0").split("\0")
    conflicts: dict[str, Sides] = {}
    for entry, _, path in (side.partition("\t") for side in sides):
        mode, object_id, stage = entry.split()
        side = {Sides._fields[int(stage) - 1]: entry_of(mode, object_id)}
        conflicts[path] = conflicts.get(path, Sides())._replace(**side)
    return Merged(tree, conflicts)


def apply_change(git: Git, base: str, changed: str, onto: str) -> Merged:
    """Apply the change from the commit `base` to the tree `changed` onto the commit `onto`."""
    # Before git 2.40, `merge-tree` cannot be told its base. So both sides become children of it.
    options = ("--no-gpg-sign", "-p", base, "-m", "-")
    # Their ids can end up in a conflict's file names, which must be the same in every clone.
    dates = dict.fromkeys(("GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"), "@4000000000 +0000")
    sides = [
        text(git, "commit-tree", *options, side, env=stand_in_identity("wikitool") | dates)
        for side in (changed, f"{onto}^{{tree}}")
    ]
    return merge_commits(git, *sides)


def merge_file(
    git: Git, versions: Sequence[bytes], settle: Callable[..., bytes | None] = lambda *lines: None
) -> bytes | None:
    """Merge the base, own and other version of a file. None if a conflict remains.

    `settle` is given each conflict's lines in those three versions.
    """
    with tempfile.TemporaryDirectory(prefix="wikitool-") as folder:
        base, own, other = files = [Path(folder, name) for name in Sides._fields]
        for file, data in zip(files, versions, strict=True):
            file.write_bytes(data)
        options = ("--stdout", "--diff3", "--marker-size=31")
        outcome = attempt(git, "merge-file", *options, str(own), str(base), str(other))
    merged = _CONFLICT.sub(lambda found: settle(*found.group(2, 1, 3)) or found[0], outcome.output)
    # Git writes nothing for a binary file.
    return None if outcome.status and (not merged or _CONFLICT.search(merged)) else merged


def fast_forward(git: Git, commit: str) -> None:
    """Move the branch and the files on disk to `commit`."""
    run(git, "merge", "-q", "--ff-only", commit)
