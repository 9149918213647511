"""Keep one snapshot for as long as the wiki's files stay as they are."""

import time
from pathlib import Path

from wikitool import layout
from wikitool.store.journal import read_exactly
from wikitool.web.site import Site
from wikitool.wiki.handle import WikiHandle
from wikitool.wiki.work_tree import WorkTree

# A look at every file is free in a small wiki, so there each request takes one. In a large wiki it
# is most of an answer's cost, and one serves for about as long as an open tab takes to ask again.
_MANY_FILES = 3000
_TRUSTED_SECONDS = 2.5


class WatchedWiki(WikiHandle):
    """A wiki whose operations all see the state of the last `look`. Hold `turn` to use it."""

    def __init__(self, root: Path, can_write: bool) -> None:
        super().__init__(root)
        self.version = ""  # Changes with any file.
        self._can_write = can_write
        self._kept: tuple[WorkTree, Site] | None = None
        self._basis: object = None
        self._trusted_until = 0.0

    def snapshot(self) -> WorkTree:
        return self._kept[0] if self._kept else super().snapshot()

    def look(self, closely: bool = False) -> Site:
        """The wiki as it is now. Unless asked `closely`, a large one may be a moment behind."""
        if self._kept and not closely and time.monotonic() < self._trusted_until:
            return self._kept[1]
        folders = sorted(layout.top_folders(str(self.root)))
        basis = read_exactly(self.root / layout.SETTINGS_FILE), folders
        if basis != self._basis:
            self.reload()
            self._basis, self._kept = basis, None
        fresh = super().snapshot()
        if not self._kept or _contents(fresh) != _contents(self._kept[0]):
            self._kept = fresh, Site(fresh, self.root.name, True, self._can_write)
            self.version = f"{time.time_ns():x}"
        is_costly = len(fresh.files) > _MANY_FILES
        self._trusted_until = time.monotonic() + _TRUSTED_SECONDS if is_costly else 0
        return self._kept[1]


def _contents(snapshot: WorkTree) -> tuple[object, ...]:
    return snapshot.revisions, snapshot.raw_hashes, snapshot.files, snapshot.symlinks
