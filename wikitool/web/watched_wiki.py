"""Keep one snapshot for as long as the wiki's files stay as they are."""

import time
from pathlib import Path

from wikitool import layout
from wikitool.search.retriever import Retriever
from wikitool.web.site import Site
from wikitool.wiki.handle import WikiHandle
from wikitool.wiki.journal import read_exactly
from wikitool.wiki.snapshot import Snapshot

# In a small wiki, each request checks every file for changes. In a large one that check is most of
# a request's cost, so its result is reused until an open tab is due to poll again.
_MANY_FILES = 3000
_TRUSTED_SECONDS = 2.5


class WatchedWiki(WikiHandle):
    """A wiki that caches its `Site` until a file changes. Hold the lock `turn` to use it."""

    def __init__(self, root: Path, can_write: bool) -> None:
        super().__init__(root)
        self.version = ""  # Changes with any file.
        self._can_write = can_write
        self._site: Site | None = None
        self._retrievers: dict[bool, Retriever] = {}
        self._basis: object = None
        self._trusted_until = 0.0

    def look(self, closely: bool = False) -> Site:
        """Return the current wiki. Without `closely`, a large one may be a few seconds old."""
        if self._site and not closely and time.monotonic() < self._trusted_until:
            return self._site
        folders = sorted(layout.top_folders(str(self.root)))
        basis = read_exactly(self.root / layout.SETTINGS_FILE), folders
        if basis != self._basis:
            self.reload()
            self._basis, self._site = basis, None
        fresh = self.snapshot()
        contents = _contents(fresh)
        if not self._site or contents != _contents(self._site.snapshot):
            self._site = Site(fresh, self.root.name, is_served=True, can_write=self._can_write)
            self._retrievers.clear()
            self.version = f"{time.time_ns():x}"
        is_large = len(fresh.files) > _MANY_FILES
        self._trusted_until = time.monotonic() + _TRUSTED_SECONDS if is_large else 0
        return self._site

    def retriever(self, raw: bool) -> Retriever:
        """A retriever over the snapshot that `look` last returned; with `raw`, sources too."""
        if raw not in self._retrievers:
            self._retrievers[raw] = Retriever(self, (self._site or self.look()).snapshot, raw=raw)
        return self._retrievers[raw]


def _contents(snapshot: Snapshot) -> tuple[object, ...]:
    return snapshot.revisions, snapshot.raw_hashes, snapshot.files, snapshot.symlinks
