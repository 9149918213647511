"""The wiki as it lies on disk."""

import hashlib
import os
import time
import zlib
from collections.abc import Callable, Collection
from functools import partial
from operator import attrgetter
from pathlib import Path
from typing import NamedTuple, cast

from wikitool import layout
from wikitool.lazy import lazy
from wikitool.wiki.blobs import TOO_LARGE, TooLarge, blob_id, unread_id
from wikitool.wiki.catalog.catalog import Catalog
from wikitool.wiki.parallel import map_unordered
from wikitool.wiki.roles import is_hidden
from wikitool.wiki.settings import Settings
from wikitool.wiki.snapshot import Snapshot

# A file could change again within one tick of its clock, and the coarsest ticks last two seconds.
_TOO_RECENT_NS = 2_100_000_000
_READ_BYTES = os.O_RDONLY | getattr(os, "O_BINARY", 0)
_CHANGE_SIGNS = attrgetter("st_mtime_ns", "st_ctime_ns", "st_size", "st_ino")


class _Listing(NamedTuple):
    files: Collection[str]
    symlinks: set[str]
    undecodable: list[str]
    closed_folders: list[str]


class WorkTree(Snapshot):
    def __init__(self, root: Path, settings: Settings, catalog: Catalog) -> None:
        super().__init__(settings, catalog)
        self._root = os.path.join(root, "")

    @property
    def files(self) -> Collection[str]:
        return self._listing.files

    @property
    def symlinks(self) -> Collection[str]:
        return self._listing.symlinks

    @property
    def undecodable(self) -> list[str]:
        """Files that are left out because their names are not UTF-8."""
        return self._listing.undecodable

    @property
    def closed_folders(self) -> list[str]:
        """Folders that could not be listed, each ending in a slash."""
        return self._listing.closed_folders

    def read(self, path: str) -> bytes:
        if path in self.symlinks:  # Git stores the link's text, and it may point outside.
            return os.fsencode(os.readlink(self._root + path))
        with open(self._root + path, "rb", buffering=0) as file:
            return file.read()

    def read_within(self, path: str, limit: int) -> bytes:
        descriptor = os.open(self._root + path, _READ_BYTES)  # Half the cost of a file object.
        try:
            size = os.fstat(descriptor).st_size
            if size > limit:
                raise TooLarge(size)
            return b"".join(iter(partial(os.read, descriptor, size + 1), b""))
        finally:
            os.close(descriptor)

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
        return self._digests("sha256", paths, self._sha256)

    def _sha256(self, path: str) -> str:
        if path in self.symlinks:
            return hashlib.sha256(self.read(path)).hexdigest()
        with open(self._root + path, "rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()

    def _digests(self, kind: str, paths: list[str], digest: Callable[[str], str]) -> dict[str, str]:
        """Hash only the files whose size, times or inode changed, or are too recent to trust."""
        if not paths:
            return {}
        known = self.catalog.stamps(kind)
        trusted_before = time.time_ns() - _TOO_RECENT_NS
        stamps = self._stamps(paths)
        digests = list(map(known.get, stamps))

        def hashed(number: int) -> tuple[int, str, bool]:
            """A file's number, its digest, and whether that may be cached."""
            try:
                found = digest(paths[number])
                # A second `stat`, since the file may have changed while it was read.
                status = os.lstat(self._root + paths[number])
            except TooLarge:
                return number, TOO_LARGE, False
            except OSError as error:
                return number, unread_id(error), False
            return number, found, max(status.st_ctime_ns, status.st_mtime_ns) < trusted_before

        learned = {}
        unknown = [number for number, found in enumerate(digests) if found is None]
        for number, found, is_settled in map_unordered(hashed, unknown):
            digests[number] = found
            if is_settled:
                learned[stamps[number]] = found
        if learned:
            if len(known) > 1.1 * len(self.files):
                known = {stamp: known[stamp] for stamp in known.keys() & stamps}
            self.catalog.save_stamps(kind, known | learned)
        return dict(zip(paths, cast(list[str], digests), strict=True))

    def _stamps(self, paths: list[str]) -> list[int]:
        places = os.fsencode(self._root + f"\0{self._root}".join(paths)).split(b"\0")
        signs = map(_CHANGE_SIGNS, map(os.lstat, places))
        try:
            return list(map(hash, zip(signs, map(zlib.crc32, places), strict=True)))
        except OSError:  # A file has just been removed. New stamps make the caller hash each file.
            return [hash((time.time_ns(), place)) for place in places]

    @lazy
    def _listing(self) -> _Listing:
        files: list[str] = []
        symlinks = set()
        folders, closed = [""], []
        while folders:
            folder = folders.pop()
            try:
                with os.scandir(self._root + folder) as scan:
                    entries = list(scan)
            except FileNotFoundError:  # It has just gone.
                continue
            except OSError:
                closed.append(folder)
                continue
            names = [entry.name for entry in entries if entry.is_file(follow_symlinks=False)]
            others = []
            if len(names) < len(entries):
                others = [entry for entry in entries if not entry.is_file(follow_symlinks=False)]
            # Another repository or a virtual environment is no part of this wiki.
            is_a_repository = ".git" in names or any(entry.name == ".git" for entry in others)
            if folder and (is_a_repository or "pyvenv.cfg" in names):
                continue
            files += [folder + name for name in names if name[0] != "."]
            for entry in others:
                if entry.is_symlink() and entry.name[0] != ".":
                    symlinks.add(folder + entry.name)
                elif entry.is_dir(follow_symlinks=False) and (
                    not is_hidden(entry.name) or f"{folder}{entry.name}/" in self._raw_prefixes
                ):
                    folders.append(f"{folder}{entry.name}/")
        files += symlinks
        undecodable = [] if is_utf8("".join(files)) else [f for f in files if not is_utf8(f)]
        # Sorted once here, which makes every later sort of a subset linear.
        listed = dict.fromkeys(sorted(set(files).difference(undecodable) if undecodable else files))
        return _Listing(listed, symlinks, undecodable, sorted(closed))


def is_utf8(name: str) -> bool:
    try:
        name.encode()
    except UnicodeEncodeError:
        return False
    return True
