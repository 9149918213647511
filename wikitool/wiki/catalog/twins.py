"""Which pages are near copies of an earlier one, kept up to date as pages change.

Pages are taken in the order of their paths. One whose sketch is much like that of an earlier
*original* is its twin, and any other is an original itself:

    a.md  original      b.md  twin of a.md      c.md  original      d.md  twin of a.md

Only pages that agree in a whole band of their sketches are compared. So when an original comes or
goes, just the later pages that share a band with it are judged again.
"""

import heapq
import sqlite3
from collections.abc import Iterator
from typing import Any

from wikitool.page.sketch import bands, overlap
from wikitool.wiki.catalog.page_table import Derivation
from wikitool.wiki.catalog.records import Pages

_LEAST_OVERLAP = 0.7
_TABLES = (
    "twins (path TEXT PRIMARY KEY, sketch BLOB, original TEXT, share REAL)",
    "twin_bands (band, is_original, path, PRIMARY KEY (band, is_original, path))",
)


def _sketches(snapshot: Any, paths: list[str]) -> Iterator[tuple[str, bytes]]:
    return ((path, outline.sketch) for path, outline in snapshot.outlines(paths) if outline.sketch)


class Twins(Derivation):
    """The tables of twins, updated as pages change. An original's `original` is empty."""

    name = "twins"

    def __init__(self, originals_a_band: int = 8) -> None:
        super().__init__(_sketches)
        # A band that many pages share is boilerplate, and must not make the search quadratic.
        self._originals_per_band = originals_a_band

    def build(self, db: sqlite3.Connection, state: Pages, pages: list[str]) -> list[str]:
        for table in _TABLES:
            db.execute(f"CREATE TABLE {table} WITHOUT ROWID")
        for path, sketch in _sketches(state, pages):
            self._insert(db, path, sketch)
        db.execute("CREATE INDEX twins_by_original ON twins (original, share)")
        return ["twins", "twin_bands"]

    def redo(self, db: sqlite3.Connection, state: Pages, paths: list[str]) -> None:
        given = dict.fromkeys(paths, b"")
        given.update(_sketches(state, [path for path in paths if path in state.revisions]))
        waiting, seen = list(paths), set(paths)
        while waiting:
            path = heapq.heappop(waiting)
            old, was_original = _remove(db, path)
            own = given.get(path, old)
            is_original = bool(own) and self._insert(db, path, own)
            # Later pages are judged again if this page's sketch, as an original, has changed.
            offered = {old if was_original else b""} ^ {own if is_original else b""}
            for later in _later_pages(db, path, offered - {b""}) - seen:
                heapq.heappush(waiting, later)
                seen.add(later)

    def _insert(self, db: sqlite3.Connection, path: str, own: bytes) -> bool:
        """Store a page's sketch, and return whether the page is an original."""
        own_bands = bands(own)
        original, share = self._original_of(db, path, own, own_bands)
        db.execute("INSERT INTO twins VALUES (?, ?, ?, ?)", (path, own, original, share))
        is_original = int(not original)  # `sqlite3` would look for an adapter for each bool.
        rows = [(band, is_original, path) for band in own_bands]
        db.executemany("INSERT INTO twin_bands VALUES (?, ?, ?)", rows)
        return not original

    def _original_of(
        self, db: sqlite3.Connection, path: str, own: bytes, own_bands: list[int]
    ) -> tuple[str, float]:
        query = (
            "SELECT path, sketch FROM twin_bands CROSS JOIN twins USING (path) "
            "WHERE band = ? AND is_original = 1 AND path < ? ORDER BY path LIMIT ?"
        )
        for band in own_bands:
            originals = db.execute(query, (band, path, self._originals_per_band)).fetchall()
            for other, sketched in originals:
                if (share := overlap(own, sketched)) >= _LEAST_OVERLAP:
                    return other, share
        return "", 0


def find_twins(db: sqlite3.Connection, most: int, least_overlap: float) -> list[tuple[str, str]]:
    """Each twin and its original. If that has over `most` twins, only those of `least_overlap`."""
    few = "SELECT original FROM twins WHERE original > '' GROUP BY original HAVING count(*) <= ?"
    query = (
        "SELECT path, original FROM twins "
        f"WHERE original > '' AND (share >= ? OR original IN ({few}))"
    )
    return db.execute(query, (least_overlap, most)).fetchall()


def _remove(db: sqlite3.Connection, path: str) -> tuple[bytes, bool]:
    """Delete a page's rows, and return its sketch and whether it was an original."""
    row = db.execute("SELECT sketch, original FROM twins WHERE path = ?", (path,)).fetchone()
    if row is None:
        return b"", False
    own, original = row
    db.execute("DELETE FROM twins WHERE path = ?", (path,))
    rows = [(band, not original, path) for band in bands(own)]
    db.executemany("DELETE FROM twin_bands WHERE band = ? AND is_original = ? AND path = ?", rows)
    return own, not original


def _later_pages(db: sqlite3.Connection, path: str, sketches: set[bytes]) -> set[str]:
    query = "SELECT path FROM twin_bands WHERE band = ? AND path > ?"
    shared = {band for each in sketches for band in bands(each)}
    return {later for band in shared for (later,) in db.execute(query, (band, path))}
