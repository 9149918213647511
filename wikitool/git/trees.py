"""List and compare trees.

A file's *entry* is `MODE TYPE ID`, as `git ls-tree` prints it. A `prefix` is the wiki's folder
within the repository, and paths are relative to it.
"""

import hashlib
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeGuard

from wikitool.git.process import fields, literal, maybe, nul_split, run, text
from wikitool.git.repository import Git

_NO_FILE = "000000"
_SUBMODULE = "160000"
# Without the last option, a line in `.gitmodules` could hide a change.
_RAW_DIFF = ("-r", "-z", "--raw", "--no-abbrev", "--no-renames", "--ignore-submodules=none")


class Change(NamedTuple):
    """One file's entry before and after; None where the file is absent."""

    path: str
    old: str | None
    new: str | None


def list_entries(git: Git, name: str, prefix: str) -> dict[str, str]:
    """The entry of every file in a commit or tree. The cost grows with the wiki."""
    folder = f"{name}:{prefix}"
    if prefix and not ((found := git.find_object(folder)) and found.kind == "tree"):
        return {}
    lines = fields(git, "ls-tree", "-r", "-z", "--full-tree", folder)
    return {path: entry for entry, _, path in (line.partition("\t") for line in lines)}


def top_folders(git: Git, name: str, prefix: str) -> set[str]:
    found = git.find_object(f"{name}:{prefix}")
    if found is None or found.kind != "tree":
        return set()
    # Git stores each entry as its mode, a space, its name, a NUL and its id in binary.
    entries = re.findall(rb"(?s)(\d+) ([^\0]+)\0.{%d}" % (len(found.id) // 2), found.data)
    return {path.decode(errors="surrogateescape") for mode, path in entries if int(mode) == 40000}


def files_named(git: Git, name: str, file_name: str) -> list[str]:
    """The paths, from the top, of the files with this name anywhere in a commit or tree."""
    sides, pattern = (_empty_tree(git), name), f":(top,glob)**/{file_name}"
    return fields(git, "diff-tree", "-r", "-z", "--name-only", *sides, "--", pattern)


def is_regular_file(entry: str | None) -> TypeGuard[str]:
    return entry is not None and entry.startswith("100")


def is_gitlink(entry: str | None) -> bool:
    """Whether this entry only points at a commit of another repository, as a submodule does."""
    return entry is not None and entry.startswith(_SUBMODULE)


def submodule_paths(git: Git, name: str) -> set[str]:
    """The paths, from the repository's top, that `.gitmodules` lists in a commit or tree."""
    query = ("config", "-z", f"--blob={name}:.gitmodules", "--get-regexp", r"\.path$")
    return {setting.partition("\n")[2] for setting in nul_split(maybe(git, *query))}


def read_file(git: Git, name: str, path: str) -> bytes | None:
    """One file of a commit or tree, without listing the rest. `path` is from the top."""
    if "\n" in path or "\r" in path:  # `git cat-file --batch` takes one name per line.
        entry = list_entries(git, name, "").get(path)
        return read_entry(git, entry) if entry else None
    if {"", ".", ".."} & set(path.split("/")):
        return None
    found = git.find_object(f"{name}:{path}")
    return found.data if found and found.kind == "blob" else None


def read_entry(git: Git, entry: str) -> bytes:
    _, kind, object_id = entry.split()
    return git.blob(object_id) if kind == "blob" else b""


def as_checked_out(git: Git, path: str, entry: str) -> bytes:
    """A blob as it would lie on disk, with this clone's line ends and filters."""
    place = f"--path={git.require().prefix}{path}"
    return run(git, "cat-file", "--filters", place, entry.split()[2])


def blob_sizes(git: Git, entries: Sequence[str]) -> list[int]:
    ids = "".join(f"{entry.split()[2]}\n" for entry in entries).encode()
    sizes = text(git, "cat-file", "--batch-check=%(objectsize)", stdin=ids)
    return [int(size) for size in sizes.split()]


def committed_paths(git: Git, *places: str) -> list[str]:
    """The files of HEAD at or under these paths of the wiki. Empty without git or a commit."""
    return nul_split(maybe(git, "ls-tree", "-r", "-z", "--name-only", "HEAD", "--", *places))


def compare(git: Git, old: str | None, new: str | None, prefix: str) -> list[Change]:
    """What differs between two commits or trees, by path. None stands for the empty tree."""
    if old == new or (old and (tree := git.find_object(f"{old}^{{tree}}")) and tree.id == new):
        return []
    sides = [name or _empty_tree(git) for name in (old, new)]
    listed = fields(git, "diff-tree", *_RAW_DIFF, *sides, "--", literal(prefix))
    changes = []
    for record, path in zip(listed[::2], listed[1::2], strict=True):
        old_mode, new_mode, old_id, new_id, _ = record.removeprefix(":").split()
        if path.startswith(prefix):
            entries = entry_of(old_mode, old_id), entry_of(new_mode, new_id)
            changes.append(Change(path.removeprefix(prefix), *entries))
    return sorted(changes, key=lambda change: change.path)


def renames(git: Git, old: str | None, new: str, prefix: str, *excluded: str) -> dict[str, str]:
    """Old paths to new ones, as git pairs them, outside the `excluded` folders."""
    if old is None:
        return {}
    options = ("-r", "-z", "--name-status", "--diff-filter=R", "-M", "-l2000")
    paths = (literal(prefix), *(f":(top,literal,exclude){prefix}{folder}" for folder in excluded))
    listed = fields(git, "diff-tree", *options, old, new, "--", *paths)
    pairs = zip(listed[1::3], listed[2::3], strict=True)
    return {source[len(prefix) :]: target[len(prefix) :] for source, target in pairs}


def written_by(git: Git, commits: Sequence[str], prefix: str) -> Iterator[tuple[str, str, str]]:
    """The commit, path and entry of each regular file that these commits add or change.

    For a merge, these are the files that differ from every parent.
    """
    for commit, (changes, _) in changes_of(git, commits, prefix, find_renames=False).items():
        for path, _, entry in changes:
            if is_regular_file(entry):
                yield commit, path, entry


def changes_of(
    git: Git, commits: Sequence[str], prefix: str, find_renames: bool = True
) -> dict[str, tuple[list[Change], dict[str, str]]]:
    """What each commit changes, and which old paths it renames to which new ones.

    A rename is also two changes. A merge changes the files that differ from every parent.
    """
    if not commits:
        return {}
    options = ("--stdin", "--root", "-c", *_RAW_DIFF, *(("-M", "-l2000") if find_renames else ()))
    ids = "".join(f"{commit}\n" for commit in commits).encode()
    listed = iter(fields(git, "diff-tree", *options, "--", literal(prefix), stdin=ids))
    found: dict[str, tuple[list[Change], dict[str, str]]] = {}
    for field in listed:
        if not field.startswith(":"):
            changes, renamed = found[field] = [], {}
            continue
        # A colon for each parent; then the parents' modes and ours; then their ids and ours.
        parts = field.lstrip(":").split()
        parents = len(field) - len(field.lstrip(":"))
        old, new = (entry_of(parts[at], parts[at + parents + 1]) for at in (0, parents))
        path = next(listed).removeprefix(prefix)
        if parents == 1 and parts[-1].startswith("R"):
            renamed[path] = next(listed).removeprefix(prefix)
            changes += [Change(path, old, None), Change(renamed[path], None, new)]
        else:
            changes.append(Change(path, old, new))
    return found


def entry_of(mode: str, object_id: str) -> str | None:
    if mode == _NO_FILE:
        return None
    return f"{mode} {'commit' if mode == _SUBMODULE else 'blob'} {object_id}"


def _empty_tree(git: Git) -> str:
    """The empty tree's id, which git knows also where it was never stored."""
    return hashlib.new(git.require().object_format, b"tree 0\0", usedforsecurity=False).hexdigest()
