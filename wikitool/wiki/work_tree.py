"""The wiki as it lies on disk."""

import hashlib
import os
import time
from collections.abc import Callable, Collection
from functools import cached_property
from pathlib import Path

from wikitool.wiki import layout
from wikitool.wiki.catalog import Catalog, PageTooLarge, blob_id
from wikitool.wiki.settings import Settings
from wikitool.wiki.snapshot import Snapshot, is_hidden

# A file could change again within one tick of its clock, and the coarsest ticks last two seconds.
_TOO_RECENT_NS = 2_100_000_000


class WorkTree(Snapshot):
    def __init__(self, root: Path, settings: Settings, catalog: Catalog) -> None:
        super().__init__(settings, catalog)
        self._root = os.path.join(root, "")

    @property
    def files(self) -> Collection[str]:
        return self._listing[0]

    @property
    def symlinks(self) -> Collection[str]:
        return self._listing[1]

    @property
    def undecodable(self) -> list[str]:
        """Files that are left out because their names are not UTF-8."""
        return self._listing[2]

    def read(self, path: str) -> bytes:
        if path in self.symlinks:  # As git has it; and it may point outside the wiki.
            return os.fsencode(os.readlink(self._root + path))
        with open(self._root + path, "rb", buffering=0) as file:
            return file.read()

    def read_page(self, path: str) -> bytes:
        with open(self._root + path, "rb", buffering=0) as file:
            size = os.fstat(file.fileno()).st_size
            if size > self.settings.limits.page_bytes:
                raise PageTooLarge(size)
            return file.read()

    def is_marked(self, path: str) -> bool:
        try:
            with open(self._root + path, "rb", buffering=0) as file:
                head = file.read(layout.MARKER_WITHIN_BYTES)
        except OSError:
            return False
        return path not in self.symlinks and layout.has_marker(head)

    def blob_ids(self, paths: list[str]) -> dict[str, str]:
        return self._digests("blob", paths, lambda path: blob_id(self.read_page(path)))

    def sha256s(self, paths: list[str]) -> dict[str, str]:
        return self._digests("sha256", paths, self._sha256) if paths else {}

    def _sha256(self, path: str) -> str:
        if path in self.symlinks:
            return hashlib.sha256(self.read(path)).hexdigest()
        with open(self._root + path, "rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()

    def _digests(self, kind: str, paths: list[str], digest: Callable[[str], str]) -> dict[str, str]:
        """Hash only the files whose size, times or inode changed, or are too recent to trust."""
        known = self.catalog.stamps(kind)
        trusted_before = time.time_ns() - _TOO_RECENT_NS
        digests, changed = {}, []
        for path in paths:
            try:
                status = os.lstat(self._root + path)
                stamp = hash(
                    (status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino)
                )
                entry = known.get(path)
                if entry and entry[0] == stamp:
                    digests[path] = entry[1]
                    continue
                digests[path] = digest(path)
            except (OSError, PageTooLarge):
                digests[path] = f"unreadable:{path}"
                continue
            if status.st_ctime_ns < trusted_before and status.st_mtime_ns < trusted_before:
                changed.append((path, stamp, digests[path]))
        if changed:
            self.catalog.save_stamps(kind, changed, known.keys() - self._listing[0])
        return digests

    @cached_property
    def _listing(self) -> tuple[set[str], set[str], list[str]]:
        files: list[str] = []
        symlinks = set()
        folders = [""]
        while folders:
            folder = folders.pop()
            try:
                with os.scandir(self._root + folder) as scan:
                    entries = list(scan)
            except OSError:
                continue
            # Another repository or a virtual environment is no part of this wiki.
            if folder and not {".git", "pyvenv.cfg"}.isdisjoint([e.name for e in entries]):
                continue
            for entry in entries:
                if entry.name[0] == ".":
                    continue
                if entry.is_file(follow_symlinks=False):
                    files.append(folder + entry.name)
                elif entry.is_symlink():
                    symlinks.add(folder + entry.name)
                elif entry.is_dir() and not is_hidden(entry.name):
                    folders.append(f"{folder}{entry.name}/")
        undecodable = [] if is_utf8("".join(files)) else [f for f in files if not is_utf8(f)]
        return {*files, *symlinks}.difference(undecodable), symlinks, undecodable


def is_utf8(name: str) -> bool:
    try:
        name.encode()
    except UnicodeEncodeError:
        return False
    return True
