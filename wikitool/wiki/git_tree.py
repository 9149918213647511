"""The wiki as a git tree holds it."""

import hashlib
import re
from collections.abc import Collection
from functools import cached_property

from wikitool.errors import WikiError
from wikitool.layout import SETTINGS_FILE
from wikitool.store.catalog import Catalog
from wikitool.wiki.git import Git
from wikitool.wiki.settings import Settings, read_settings
from wikitool.wiki.snapshot import Snapshot, is_hidden
from wikitool.wiki.work_tree import is_utf8

_LFS_POINTER = re.compile(rb"version https://git-lfs\S+\noid sha256:([0-9a-f]{64})\nsize \d+\n")


class Tree:
    """The wiki's files in a commit or tree; with no `name`, the empty tree."""

    def __init__(self, git: Git, name: str | None, prefix: str) -> None:
        self.git = git
        self.name = name
        self.prefix = prefix

    @cached_property
    def entries(self) -> dict[str, str]:
        """For each path, `MODE TYPE ID` as git lists it."""
        if self.name is None:
            return {}
        folder = f"{self.name}:{self.prefix}"
        if self.prefix and self.git.maybe("cat-file", "-t", folder) != "tree":
            return {}
        listed = self.git.fields("ls-tree", "-r", "-z", "--full-tree", folder)
        return {path: entry for entry, _, path in (line.partition("\t") for line in listed)}

    def read(self, path: str) -> bytes | None:
        return self.read_entry(self.entries[path]) if path in self.entries else None

    def read_entry(self, entry: str) -> bytes:
        _, kind, object_id = entry.split()
        return self.git.blob(object_id) if kind == "blob" else b""

    @cached_property
    def uses_lfs(self) -> bool:
        at_top = (
            self.prefix
            and self.name
            and self.git.maybe("cat-file", "blob", f"{self.name}:.gitattributes")
        )
        return b"filter=lfs" in (self.read(".gitattributes") or b"") or "filter=lfs" in (
            at_top or ""
        )

    @cached_property
    def settings_error(self) -> WikiError | None:
        try:
            read_settings(self.read(SETTINGS_FILE), ())
        except WikiError as error:
            return error
        return None

    @cached_property
    def settings(self) -> Settings:
        """Its own settings, or the defaults if they are unreadable."""
        folders = {path[: path.find("/")] for path in self.entries if "/" in path}
        return read_settings(None if self.settings_error else self.read(SETTINGS_FILE), folders)


class GitTree(Snapshot):
    def __init__(self, tree: Tree, settings: Settings, catalog: Catalog) -> None:
        super().__init__(settings, catalog)
        self.tree = tree

    @cached_property
    def files(self) -> Collection[str]:
        entries = self.tree.entries
        folders = {path[: path.rfind("/") + 1] for path in entries}
        hidden = tuple(f for f in folders if any(map(is_hidden, f.split("/"))))
        paths = [p for p in entries if p[0] != "." and "/." not in p and not p.startswith(hidden)]
        paths = [path for path in paths if not entries[path].startswith("160000")]
        return dict.fromkeys(paths if is_utf8("".join(paths)) else filter(is_utf8, paths))

    @cached_property
    def symlinks(self) -> Collection[str]:
        return {path for path, entry in self.tree.entries.items() if entry.startswith("120000")}

    def regenerated(self, tree: Tree) -> "GitTree":
        """The state of a tree that differs only in generated files. What was derived is kept."""
        other = GitTree(tree, self.settings, self.catalog)
        if other.roles == self.roles:
            kept = ("revisions", "pages", "sources", "resolver", "graph", "_views")
            vars(other).update({name: vars(self)[name] for name in kept if name in vars(self)})
        return other

    def read(self, path: str) -> bytes:
        return self.tree.read_entry(self.tree.entries[path])

    def read_within(self, path: str, limit: int) -> bytes:
        return self.tree.git.blob(self.tree.entries[path].split()[2], limit)

    def blob_ids(self, paths: list[str]) -> dict[str, str]:
        entries = self.tree.entries
        return {path: entries[path][len("100644 blob ") :] for path in paths}

    def sha256s(self, paths: list[str]) -> dict[str, str]:
        kind = "sha256 with LFS" if paths and self.tree.uses_lfs else "sha256"
        known = self.catalog.memos(kind) if paths else {}
        blobs = self.blob_ids(paths)
        fresh = {blob: self._sha256(path) for path, blob in blobs.items() if blob not in known}
        if fresh:
            self.catalog.save_memos(kind, fresh)
        return {path: known.get(blob) or fresh[blob] for path, blob in blobs.items()}

    def _sha256(self, path: str) -> str:
        data = self.read(path)
        pointer = _LFS_POINTER.fullmatch(data) if self.tree.uses_lfs else None
        return pointer[1].decode() if pointer else hashlib.sha256(data).hexdigest()
