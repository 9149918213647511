"""List a folder to ingest or survey. Some folders, such as a Maildir, count as one thing."""

import json
import os
import re
import zipfile
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from wikitool.sources.formats.sniff import sniff_file
from wikitool.sources.gitignore import IgnoreRules

# Folders that a tool fills; what is inside says nothing about the collection.
_TOOL_FOLDERS = {
    *(".git", ".hg", ".svn", ".jj", ".obsidian", ".trash", ".wikitool_session"),
    *("node_modules", "__pycache__", ".venv", ".tox", ".mypy_cache", ".pytest_cache"),
    *(".ruff_cache", ".ipynb_checkpoints"),
}
_LARGEST_NOTEBOOK = 50_000_000


class File(NamedTuple):
    path: str
    bytes: int


class Bundle(NamedTuple):
    """A folder that is one thing, or a file that holds many."""

    path: str
    kind: str
    items: int | None = None


class Listing(NamedTuple):
    files: list[File]
    folders: list[str]
    whole_folders: list[Bundle]
    skipped: list[str]
    ignored: list[str]  # By git. A folder's path ends in a slash.


def list_folder(root: Path) -> Listing:
    """Paths are relative to `root` and sorted. Links are not followed, and pipes not opened."""
    listing = _walk(root, IgnoreRules(root))
    # Git often ignores a whole inbox. Whoever names such a folder still wants its files.
    if listing.ignored and all("/." in f"/{file.path}" for file in listing.files):
        return _walk(root, None)
    return listing


def _walk(root: Path, rules: IgnoreRules | None) -> Listing:
    listing = Listing([], [], [], [], [])
    pending = [""]
    while pending:
        folder = pending.pop()
        try:
            with os.scandir(root / folder) as scan:
                entries = list(scan)
            if whole := _as_bundle(root, folder, {entry.name for entry in entries}):
                listing.whole_folders.append(whole)
                continue
        except OSError:
            listing.skipped.append(folder or ".")
            continue
        if folder:
            listing.folders.append(folder)
        if rules and any(entry.name == ".gitignore" for entry in entries):
            rules.read(folder)
        for entry in entries:
            path = f"{folder}/{entry.name}" if folder else entry.name
            try:
                as_git_names_it = f"{path}/" if entry.is_dir(follow_symlinks=False) else path
                if rules and entry.name not in _TOOL_FOLDERS and rules.ignores(as_git_names_it):
                    listing.ignored.append(as_git_names_it)
                elif entry.is_file(follow_symlinks=False):
                    listing.files.append(File(path, entry.stat().st_size))
                elif not entry.is_dir(follow_symlinks=False):
                    listing.skipped.append(path)
                elif entry.name in _TOOL_FOLDERS:
                    listing.whole_folders.append(Bundle(path, entry.name))
                else:
                    pending.append(path)
            except OSError:
                listing.skipped.append(path)
    for found in listing:
        found.sort()
    return listing


def _as_bundle(root: Path, folder: str, names: set[str]) -> Bundle | None:
    boxes = [root / folder / name for name in ("cur", "new") if name in names]
    if len(boxes) == 2 and "tmp" in names and all(box.is_dir() for box in boxes):
        # Maildir++ keeps its other mail folders beside these, as .Sent/cur and so on.
        boxes += [*(root / folder).glob(".*/cur/"), *(root / folder).glob(".*/new/")]
        return Bundle(folder or ".", "maildir", sum(len(os.listdir(box)) for box in boxes))
    if folder and "pyvenv.cfg" in names:
        return Bundle(folder, "virtualenv")
    return None


def content_kind(path: str) -> str:
    try:
        with open(path, "rb") as file:
            return sniff_file(file, path) if file.peek(1) else "empty"
    except OSError:
        return "unreadable"


def count_items(path: Path, kind: str) -> int | None:
    """The number of messages in an mbox, of files in a zip or of cells in a notebook."""
    with suppress(OSError, ValueError, LookupError, TypeError, RuntimeError, zipfile.BadZipFile):
        if kind == "mbox":
            return _count_messages(path)
        if kind == "zip":
            with zipfile.ZipFile(path) as archive:
                return sum(not member.is_dir() for member in archive.infolist())
        if kind == "notebook" and path.stat().st_size <= _LARGEST_NOTEBOOK:
            return len(json.loads(path.read_bytes())["cells"])
    return None


def _count_messages(path: Path) -> int:
    from wikitool.sources.formats.mail import MBOX_SEPARATOR

    count = 0
    with path.open("rb") as file:
        # A block ends after a whole line, and never between a separator and its first header.
        while block := file.read(1 << 22) + file.readline(1 << 16):
            if block[block.rfind(b"\n", 0, -1) + 1 :].startswith(b"From "):
                block += file.readline(1 << 16)
            count += len(re.findall(MBOX_SEPARATOR, block))
    return count
