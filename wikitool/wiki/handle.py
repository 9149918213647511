"""`WikiHandle`, which every operation takes."""

import os
import threading
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Self

from wikitool import layout
from wikitool.errors import GitError
from wikitool.lazy import lazy
from wikitool.wiki.catalog.catalog import Catalog
from wikitool.wiki.journal import Journal, read_exactly
from wikitool.wiki.plan import Plan
from wikitool.wiki.settings import Settings, read_settings
from wikitool.wiki.state import locked, root_key, state_folder
from wikitool.wiki.work_tree import WorkTree

if TYPE_CHECKING:
    from wikitool.git.repository import Git
    from wikitool.wiki.git_tree import GitTree
    from wikitool.wiki.tree import Tree


class WikiHandle:
    """A wiki on disk. It reads its settings once, so open a new one after changing them."""

    def __init__(self, root: str | os.PathLike[str]) -> None:
        self.root = Path(os.path.realpath(root))
        self.turn = threading.RLock()  # Threads take turns here, and processes at `lock_file`.
        self._is_locked = False
        self._last_seen: WorkTree | None = None

    @classmethod
    def find(cls, start: str | os.PathLike[str] = ".") -> Self:
        """Open the wiki that `start` lies in."""
        return cls(layout.find_root(os.fspath(start)))

    @lazy
    def settings(self) -> Settings:
        data = read_exactly(self.root / layout.SETTINGS_FILE)
        settings = read_settings(data, layout.top_folders(str(self.root)))
        if settings.configured:  # Obsidian's settings are local, so a set-up wiki ignores them.
            return settings
        from wikitool.wiki.obsidian import template_folders

        return settings._replace(templates=template_folders(self.root, settings.pages))

    @lazy
    def state(self) -> Path:
        return state_folder(self.root)

    @lazy
    def own_state(self) -> Path:
        """The state folder of this work tree alone, since several wikis may share `state`."""
        if self.state == self.root / layout.STATE_FOLDER:
            return self.state
        (self.state / root_key(self.root)).mkdir(exist_ok=True)
        return self.state / root_key(self.root)

    @lazy
    def catalog(self) -> Catalog:
        return Catalog(self.own_state / "cache", self.settings.limits)

    @lazy
    def journal(self) -> Journal:
        return Journal(self.root, self.own_state / "journal")

    @lazy
    def git(self) -> "Git":
        from wikitool.git.repository import Git

        return Git(self.root)

    @property
    def lock_file(self) -> Path:
        return self.own_state / "write.lock"

    @property
    def move_note(self) -> Path:
        """A file that exists while upstream's work is being brought into the work tree."""
        return self.own_state / "moving.json"

    def recover(self) -> None:
        """Wait for a write in progress, or take back one that was interrupted."""
        if self.journal.is_pending():
            with self.lock():
                pass

    def snapshot(self) -> WorkTree:
        self.recover()
        snapshot = self._last_seen = WorkTree(self.root, self.settings, self.catalog)
        return snapshot

    def fingerprint(self) -> int:
        """A checksum of the pages, the names of the files and the settings."""
        seen = self._last_seen or self.snapshot()
        parts = [*seen.revisions.values(), *seen.files, repr(seen.settings)]
        return zlib.crc32("".join(parts).encode(errors="replace"))

    def tree(self, name: str | None) -> "Tree":
        from wikitool.wiki.tree import Tree

        return Tree(self.git, name, self.git.require().prefix)

    def at(self, name: str | None) -> "GitTree":
        """The wiki in a commit or tree, seen through today's settings."""
        from wikitool.wiki.git_tree import GitTree

        return GitTree(self.tree(name), self.settings, self.catalog)

    def published(self) -> "GitTree | None":
        """The wiki as it was last published. None if it never was, or has no repository."""
        from wikitool.git.position import locate

        try:
            commit = locate(self.git).published
        except GitError:
            return None
        return self.at(commit) if commit else None

    def reload(self) -> None:
        """Forget the settings, after the work tree was moved to another commit."""
        vars(self).pop("settings", None)
        vars(self).pop("catalog", None)

    @contextmanager
    def lock(self) -> Iterator[None]:
        """Keep other writers out, in this process and in others. Its holder may take it again."""
        with self.turn:
            if self._is_locked:
                yield
                return
            with locked(self.lock_file):
                self._is_locked = True
                try:
                    self.journal.recover()
                    yield
                finally:
                    self._is_locked = False

    @contextmanager
    def writing(self, dry_run: bool = False) -> Iterator[Plan]:
        with self.lock():
            yield Plan(self.root, self.snapshot(), self.journal, dry_run)
