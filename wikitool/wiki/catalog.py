"""What was parsed from each page, keyed by git's blob id.

Keyed by content, one catalog serves the work tree, a planned edit and any commit.
"""

import hashlib
import json
import sqlite3
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property, partial
from pathlib import Path

from wikitool.page.facts import Defect, Facts, ParseOptions, too_large
from wikitool.wiki.database import Database
from wikitool.wiki.parallel import map_unordered

_SCHEMA = f"""
CREATE TABLE IF NOT EXISTS facts (blob TEXT UNIQUE, {", ".join(Facts._fields)});
CREATE TABLE IF NOT EXISTS stamps (
    kind TEXT, path TEXT, stamp INTEGER, digest TEXT, PRIMARY KEY (kind, path)) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS memos (kind TEXT, key TEXT, value TEXT, PRIMARY KEY (kind, key));
"""
_COLUMNS = ", ".join(Facts._fields)
_SPARE_FACTS = 2000


class PageTooLarge(Exception):
    def __init__(self, size: int) -> None:
        self.size = size


def blob_id(data: bytes) -> str:
    return hashlib.sha1(b"blob %d\0" % len(data) + data, usedforsecurity=False).hexdigest()


def revision(blob: str) -> str:
    """What `show` prints and `apply` checks."""
    return blob[:10]


class Catalog:
    def __init__(self, folder: Path | None, options: ParseOptions) -> None:
        self._database = Database(folder, "catalog", _SCHEMA, options)
        self._options = options

    def facts(self, blobs: Mapping[str, str], read: Callable[[str], bytes]) -> dict[str, Facts]:
        """The facts of each path, parsing only the blobs that were never seen."""
        known = self._known
        unseen = {blob: path for path, blob in blobs.items() if blob not in known}
        if unseen:
            from wikitool.page.reading import read_facts

            def parse(blob: str) -> tuple[str, Facts, bool]:
                try:
                    data = read(unseen[blob])
                except PageTooLarge as error:
                    return blob, too_large(error.size, self._options.limits), False
                except OSError as error:
                    defect = Defect("unreadable-page", 1, f"cannot be read: {error.strerror}", "")
                    return blob, Facts(0, defects_json=json.dumps([defect])), False
                # A file that changed since it was hashed must not be stored under its old id.
                is_same = len(blob) != 40 or blob_id(data) == blob
                return blob, read_facts(data, self._options), is_same

            fresh = []
            for blob, facts, is_same in map_unordered(parse, list(unseen)):
                known[blob] = facts
                if is_same:
                    fresh.append(blob)
            self._database.use(partial(self._store, fresh, blobs))
        return {path: known[blob] for path, blob in blobs.items()}

    def stamps(self, kind: str) -> dict[str, tuple[int, str]]:
        query = "SELECT path, stamp, digest FROM stamps WHERE kind = ?"
        return self._database.use(lambda db: {p: (s, d) for p, s, d in db.execute(query, (kind,))})

    def save_stamps(self, kind: str, rows: list[tuple[str, int, str]], gone: Iterable[str]) -> None:
        def save(db: sqlite3.Connection) -> None:
            db.executemany("REPLACE INTO stamps VALUES (?, ?, ?, ?)", ((kind, *r) for r in rows))
            db.executemany("DELETE FROM stamps WHERE kind=? AND path=?", ((kind, p) for p in gone))

        self._database.use(save)

    def memo(self, kind: str, key: str) -> str | None:
        query = "SELECT value FROM memos WHERE kind = ? AND key = ?"
        row = self._database.use(lambda db: db.execute(query, (kind, key)).fetchone())
        return str(row[0]) if row else None

    def memos(self, kind: str) -> dict[str, str]:
        query = "SELECT key, value FROM memos WHERE kind = ?"
        return self._database.use(lambda db: dict(db.execute(query, (kind,))))

    def save_memos(self, kind: str, values: Mapping[str, str]) -> None:
        rows = [(kind, key, value) for key, value in values.items()]
        self._database.use(lambda db: db.executemany("REPLACE INTO memos VALUES (?, ?, ?)", rows))

    @cached_property
    def _known(self) -> dict[str, Facts]:
        def load(db: sqlite3.Connection) -> dict[str, Facts]:
            rows = db.execute(f"SELECT blob, {_COLUMNS} FROM facts")
            return {row[0]: tuple.__new__(Facts, row[1:]) for row in rows}

        return self._database.use(load)

    def _store(self, fresh: list[str], in_use: Mapping[str, str], db: sqlite3.Connection) -> None:
        marks = ", ".join("?" * (len(Facts._fields) + 1))
        rows = ((blob, *self._known[blob]) for blob in fresh)
        db.executemany(f"INSERT OR IGNORE INTO facts VALUES ({marks})", rows)
        if len(self._known) > 1.25 * len(in_use) + _SPARE_FACTS:
            stamped = {row[0] for row in db.execute("SELECT digest FROM stamps")}
            unused = self._known.keys() - stamped - set(in_use.values())
            db.executemany("DELETE FROM facts WHERE blob = ?", ((blob,) for blob in unused))
