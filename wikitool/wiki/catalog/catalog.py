"""`Catalog`: the entry to a wiki's caches.

Only snapshots ask for records and tables; the rest of wikitool asks a snapshot.
"""

import sqlite3
from array import array
from collections.abc import Collection, Mapping
from pathlib import Path

from wikitool.lazy import lazy
from wikitool.page.limits import Limits
from wikitool.page.outline import Outline
from wikitool.wiki.catalog import page_table, records, refresh
from wikitool.wiki.catalog.database import Damaged, Database
from wikitool.wiki.catalog.sql import ANY, listed

_MOST_OUTLINES_IN_MEMORY = 15_000
_MEMOS = "CREATE TABLE IF NOT EXISTS memos (kind TEXT, key TEXT, value TEXT, UNIQUE (kind, key))"
_STAMPS = "CREATE TABLE IF NOT EXISTS stamps (kind TEXT PRIMARY KEY, stamps BLOB, digests TEXT)"


class Catalog:
    """A wiki's caches. Without a folder they last as long as this object."""

    def __init__(self, folder: Path | None, limits: Limits) -> None:
        self.limits = limits
        self._folder = folder
        self._in_memory: dict[str, Outline] = {}
        self._digests: dict[str, dict[int, str]] = {}

    @lazy
    def refresher(self) -> refresh.Refresher:
        return refresh.Refresher(self._pages)

    def outlines(self, blobs: Collection[str]) -> Mapping[str, Outline]:
        """Load the stored outlines of these blobs, and return all outlines that are in memory."""
        if len(self._in_memory) >= _MOST_OUTLINES_IN_MEMORY:
            self._in_memory = {}
        held = self._in_memory
        if wanted := [blob for blob in blobs if blob not in held]:
            held.update(self._pages.use(lambda db: records.outlines(db, wanted)))
        return held

    def measures(
        self, pages: records.Pages, paths: Collection[str], measure: records.Measure
    ) -> dict[str, bytes]:
        return self._pages.use(lambda db: records.measures(db, pages, paths, measure))

    def memo(self, kind: str, key: str) -> str | None:
        """A cached text. Its key must include everything that the text depends on."""
        return self.memos(kind, [key]).get(key)

    def memos(self, kind: str, keys: Collection[str]) -> dict[str, str]:
        if not keys:
            return {}
        query = f"SELECT key, value FROM memos WHERE kind = ? AND key IN {ANY}"
        return self._memos.use(lambda db: dict(db.execute(query, [kind, listed(keys)])))

    def save_memos(self, kind: str, values: Mapping[str, str]) -> None:
        if rows := [(kind, key, value) for key, value in values.items()]:
            self._memos.use(lambda db: db.executemany("REPLACE INTO memos VALUES (?, ?, ?)", rows))

    def stamps(self, kind: str) -> dict[int, str]:
        """The digest of each file, by a hash of its path, size, times and inode."""

        def load(db: sqlite3.Connection) -> dict[int, str]:
            row = db.execute("SELECT stamps, digests FROM stamps WHERE kind = ?", (kind,))
            stamps, digests = row.fetchone() or (b"", "")
            try:
                return dict(zip(array("q", stamps), digests.split(), strict=True))
            except ValueError as error:
                raise Damaged from error

        if kind not in self._digests:  # Loaded once: no other writer can make an entry wrong.
            self._digests[kind] = self._stamps.use(load)
        return self._digests[kind]

    def save_stamps(self, kind: str, stamps: dict[int, str]) -> None:
        self._digests[kind] = stamps
        # All in one row: reading ten thousand rows takes longer than a `stat` of their files.
        row = (kind, array("q", stamps).tobytes(), " ".join(stamps.values()))
        self._stamps.use(lambda db: db.execute("REPLACE INTO stamps VALUES (?, ?, ?)", row))

    # Three files, so that whoever only needs a stamp or a text does not wait for a long parse.

    @lazy
    def _pages(self) -> Database:
        schema = records.SCHEMA + page_table.SCHEMA + refresh.SCHEMA
        return Database(self._folder, "catalog", schema, self.limits)

    @lazy
    def _memos(self) -> Database:
        return Database(self._folder, "memos", _MEMOS, self.limits)

    @lazy
    def _stamps(self) -> Database:
        return Database(self._folder, "stamps", _STAMPS, self.limits)
