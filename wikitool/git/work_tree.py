"""What git knows of the files on disk. Paths are relative to the wiki, and nothing is written."""

import os
import shlex
import stat
import unicodedata
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from wikitool.git.process import fields, maybe, nul_joined, nul_split
from wikitool.git.repository import Git

_LEAVE_INDEX_ALONE = {"GIT_OPTIONAL_LOCKS": "0"}
_IGNORED = ("-z", "--others", "--ignored", "--exclude-standard")
# Git must be asked for these refs: in a reftable repository they are not files.
_OPERATION_REFS = {
    "MERGE_HEAD": "merge",
    "CHERRY_PICK_HEAD": "cherry-pick",
    "REVERT_HEAD": "revert",
}
# No git command reports these states. They are folders, also in a reftable repository.
_OPERATION_FOLDERS = {
    "rebase-apply/applying": "am",
    "rebase-apply": "rebase",
    "rebase-merge": "rebase",
}


class Ignored(NamedTuple):
    """A file that git ignores, and the rule that makes it so."""

    path: str
    rule: str  # `FILE:LINE`

    @property
    def advice(self) -> str:
        return (
            f"git ignores {self.path} ({self.rule}), so it cannot be published; "
            f"run `git add --force {shlex.quote(self.path)}`, or change that rule"
        )


def tracked_paths(git: Git, *places: str) -> list[str]:
    """The files in git's index, at or under `places` if any are given; none without git."""
    return nul_split(maybe(git, "ls-files", "-z", "--", *_literal_pathspecs(places)))


def ignored_paths(git: Git) -> list[str]:
    """The paths that git ignores; none without git. A wholly ignored folder is one `NAME/`."""
    return nul_split(maybe(git, "ls-files", *_IGNORED, "--directory"))


def ignored_among(paths: Iterable[str], ignored: Iterable[str]) -> set[str]:
    """The `paths` that lie at or under an entry of `ignored`, a result of `ignored_paths`."""
    listed = set(ignored)
    folders = tuple(path for path in listed if path.endswith("/"))
    return {path for path in paths if path in listed or path.startswith(folders)}


def ignored_files(git: Git) -> list[str]:
    """Every ignored file, one by one. Unlike `ignored_paths`, this raises if git fails."""
    return fields(git, "ls-files", *_IGNORED)


def overlooks_files(git: Git) -> bool:
    """Whether git skips some file, because of a sparse checkout or `--assume-unchanged`."""
    return any(not line.startswith("H ") for line in fields(git, "ls-files", "-z", "-v"))


def holds_ignored(git: Git, places: Iterable[str]) -> bool:
    """Whether an ignored file lies at or under one of these paths."""
    return bool(fields(git, "ls-files", *_IGNORED, "--", *_literal_pathspecs(places)))


def ignoring_rules(git: Git, paths: list[str]) -> list[Ignored]:
    """Those of these paths that git ignores; none without git."""
    if not paths:
        return []
    asked = nul_joined(f"./{path}" for path in paths)
    listed = nul_split(maybe(git, "check-ignore", "-z", "--verbose", "--stdin", stdin=asked))
    records = (listed[start : start + 4] for start in range(0, len(listed), 4))
    return [
        Ignored(path.removeprefix("./"), f"{file}:{line}")
        for file, line, pattern, path in records
        if not pattern.startswith("!")
    ]


def is_ignored(git: Git, path: str) -> bool:
    return bool(ignoring_rules(git, [path]))


def name_in_git(git: Git, path: str) -> str:
    """On macOS, git commits `e` followed by a combining accent as the one letter `é`."""
    composed = unicodedata.normalize("NFC", path)
    if composed != path and maybe(git, "config", "--bool", "core.precomposeUnicode") == "true":
        return composed
    return path


def edited_since(git: Git, commit: str) -> list[str]:
    """The files of `commit` that are changed or gone on disk."""
    options = ("-z", "--name-only", "--no-renames", "--relative", "--diff-filter=MTD")
    return fields(git, "diff", *options, commit, "--", env=_LEAVE_INDEX_ALONE)


def uncommitted_paths(git: Git) -> list[str]:
    """The files that are new, changed or gone since HEAD, leaving out those that git ignores."""
    options = ("--porcelain", "-z", "--no-renames", "--untracked-files=all")
    listed = fields(
        git, "status", *options, "--ignore-submodules=dirty", "--", ".", env=_LEAVE_INDEX_ALONE
    )
    paths = {line[len("XY ") :].removeprefix(git.require().prefix) for line in listed}
    return sorted(path for path in paths if not is_placeholder(git.folder / path))


def is_placeholder(place: Path) -> bool:
    """Whether this is a device, pipe or socket, which a sandbox mounts over a forbidden file."""
    try:
        mode = os.lstat(place).st_mode
    except OSError:
        return False
    return not (stat.S_ISREG(mode) or stat.S_ISLNK(mode) or stat.S_ISDIR(mode))


def operation_in_progress(git: Git) -> str | None:
    """The git command, such as "rebase", that stopped halfway and waits for the user."""
    git_dir = git.require().git_dir
    waiting = [name for place, name in _OPERATION_FOLDERS.items() if (git_dir / place).exists()]
    waiting += [name for ref, name in _OPERATION_REFS.items() if git.find_object(ref)]
    return next(iter(waiting), None)


def _literal_pathspecs(paths: Iterable[str]) -> list[str]:
    return [f":(literal){path}" for path in paths]
