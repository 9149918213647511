"""`GitTree`: a snapshot of the wiki as a commit or tree holds it."""

import hashlib
from collections.abc import Collection
from contextlib import suppress
from copy import copy
from pathlib import Path
from typing import TYPE_CHECKING

from wikitool.git import lfs
from wikitool.git.objects import ObjectTooLarge
from wikitool.lazy import lazy
from wikitool.wiki.blobs import TooLarge
from wikitool.wiki.catalog.catalog import Catalog
from wikitool.wiki.roles import visible_paths
from wikitool.wiki.settings import Settings
from wikitool.wiki.snapshot import Snapshot
from wikitool.wiki.tree import Tree
from wikitool.wiki.work_tree import is_utf8

if TYPE_CHECKING:
    from wikitool.page.model import Page

_SUBMODULE, _SYMLINK = "160000", "120000"


class GitTree(Snapshot):
    def __init__(self, tree: Tree, settings: Settings, catalog: Catalog) -> None:
        super().__init__(settings, catalog)
        self.tree = tree

    @lazy
    def files(self) -> Collection[str]:
        paths = visible_paths(self.tree.entries, self.settings)
        if submodules := {path for path, entry in self._unusual if entry.startswith(_SUBMODULE)}:
            paths = [path for path in paths if path not in submodules]
        return dict.fromkeys(paths if is_utf8("".join(paths)) else filter(is_utf8, paths))

    @lazy
    def symlinks(self) -> Collection[str]:
        return {path for path, entry in self._unusual if entry.startswith(_SYMLINK)}

    @lazy
    def _unusual(self) -> list[tuple[str, str]]:
        """The entries that are not plain files."""
        return [(path, entry) for path, entry in self.tree.entries.items() if entry[:3] != "100"]

    def regenerated(self, name: str, paths: Collection[str]) -> "GitTree":
        """The snapshot of tree `name`, in which only these generated files differ from this."""
        tree = self.tree.similar(name)
        if not all(path in self.roles.generated and path in tree.entries for path in paths):
            return GitTree(tree, self.settings, self.catalog)
        other = copy(self)  # With all that was derived, which does not depend on those files.
        other.tree = tree
        return other

    def read(self, path: str) -> bytes:
        return self.tree.read_entry(self.tree.entries[path])

    def read_within(self, path: str, limit: int) -> bytes:
        """For a source in git LFS, its real bytes if they have been fetched, else its pointer."""
        if self.is_raw(path) and (file := self._lfs_files.get(path)) and file.is_file():
            if (size := file.stat().st_size) > limit:
                raise TooLarge(size)
            if hashlib.sha256(data := file.read_bytes()).hexdigest() == file.name:
                return data
        return self._blob(path, limit)

    @lazy
    def unfetched(self) -> Collection[str]:
        return {path for path, file in self._lfs_files.items() if not file.is_file()}

    @lazy
    def _lfs_files(self) -> dict[str, Path]:
        if not self.raw_files or not self.tree.uses_lfs:
            return {}
        store, files = lfs.store_of(self.tree.git), {}
        for path in self.raw_files:
            with suppress(TooLarge):
                if sha256 := lfs.pointed_hash(self._blob(path, lfs.LONGEST_POINTER)):
                    files[path] = lfs.stored_file(store, sha256)
        return files

    def _blob(self, path: str, limit: int) -> bytes:
        try:
            return self.tree.git.blob(self.tree.entries[path].split()[2], limit)
        except ObjectTooLarge as error:
            raise TooLarge(error.size) from None

    def read_revision(self, path: str) -> "tuple[str, Page]":
        # Git's own id, which is a SHA-256 in some repositories. A tree cannot change meanwhile.
        return self.blob_ids([path])[path], super().read_revision(path)[1]

    def blob_ids(self, paths: list[str]) -> dict[str, str]:
        entries = self.tree.entries
        return {path: entries[path][len("100644 blob ") :] for path in paths}

    def sha256s(self, paths: list[str]) -> dict[str, str]:
        kind = "sha256 with LFS" if paths and self.tree.uses_lfs else "sha256"
        blobs = self.blob_ids(paths)
        known = self.catalog.memos(kind, blobs.values())
        fresh = {blob: self._sha256(path) for path, blob in blobs.items() if blob not in known}
        self.catalog.save_memos(kind, fresh)
        return {path: known.get(blob) or fresh[blob] for path, blob in blobs.items()}

    def _sha256(self, path: str) -> str:
        data = self.read(path)
        pointed = lfs.pointed_hash(data) if self.tree.uses_lfs else None
        return pointed or hashlib.sha256(data).hexdigest()
