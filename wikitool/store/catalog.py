"""What was parsed from each page, keyed by git's blob id.

Keyed by content, one catalog serves the work tree, a planned edit and any commit.
"""

import hashlib
import json
import sqlite3
from array import array
from collections.abc import Callable, Collection, Iterable, Mapping
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import Any

from wikitool.page.facts import Facts, ParseOptions, too_large, unreadable
from wikitool.store.database import Database
from wikitool.store.parallel import map_unordered

_SCHEMA = f"""
CREATE TABLE IF NOT EXISTS facts (blob TEXT UNIQUE, {", ".join(Facts._fields)});
CREATE TABLE IF NOT EXISTS mentions (blob TEXT UNIQUE, names TEXT);
CREATE TABLE IF NOT EXISTS stamps (kind TEXT PRIMARY KEY, stamps BLOB, digests TEXT);
CREATE TABLE IF NOT EXISTS memos (kind TEXT, key TEXT, value TEXT, PRIMARY KEY (kind, key));
"""
_COLUMNS = ", ".join(Facts._fields)
_SPARE_FACTS = 2000


class TooLarge(Exception):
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
        self._parse(blobs, known.keys(), read, into=known)
        return dict(zip(blobs, map(known.__getitem__, blobs.values()), strict=True))

    def mentioning(
        self, names: Collection[str], blobs: Mapping[str, str], read: Callable[[str], bytes]
    ) -> dict[str, Facts]:
        """The pages with a link to one of these squashed names, without loading the others."""
        stored = self._database.use(lambda db: set(chain(*db.execute("SELECT blob FROM mentions"))))
        found: dict[str, Facts] = {}
        self._parse(blobs, stored, read, into=found)
        test = " OR ".join(["instr(names, ?)"] * len(names))
        query = f"SELECT blob, {_COLUMNS} FROM mentions CROSS JOIN facts USING (blob) WHERE {test}"
        found |= self._database.use(
            lambda db: _as_facts(db.execute(query, [f"/{n}/" for n in names]))
        )
        return {path: found[blob] for path, blob in blobs.items() if blob in found}

    def stamps(self, kind: str) -> dict[int, str]:
        """The digest of each file, by a hash of its path, size, times and inode."""
        query = "SELECT stamps, digests FROM stamps WHERE kind = ?"
        row = self._database.use(lambda db: db.execute(query, (kind,)).fetchone())
        return dict(zip(array("q", row[0]), row[1].split(), strict=True)) if row else {}

    def save_stamps(self, kind: str, stamps: Mapping[int, str]) -> None:
        # One row, since ten thousand of them take longer to read than their files take to stat.
        row = (kind, array("q", stamps).tobytes(), " ".join(stamps.values()))
        self._database.use(lambda db: db.execute("REPLACE INTO stamps VALUES (?, ?, ?)", row))

    def recall(self, kind: str, key: str) -> Any:
        """The one value of this kind, if it was remembered under this key."""
        return json.loads(self.memo(kind, key) or "null")

    def remember(self, kind: str, key: str, value: object) -> None:
        def replace(db: sqlite3.Connection) -> None:
            db.execute("DELETE FROM memos WHERE kind = ?", (kind,))
            db.execute("INSERT INTO memos VALUES (?, ?, ?)", (kind, key, json.dumps(value)))

        self._database.use(replace)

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
        return self._database.use(
            lambda db: _as_facts(db.execute(f"SELECT blob, {_COLUMNS} FROM facts"))
        )

    def _parse(
        self,
        blobs: Mapping[str, str],
        seen: Collection[str],
        read: Callable[[str], bytes],
        into: dict[str, Facts],
    ) -> None:
        unseen = {blob: path for path, blob in blobs.items() if blob not in seen}
        if not unseen:
            return
        from wikitool.page.reading import mentioned_names, read_facts

        def parse(blob: str) -> tuple[str, Facts, str | None]:
            try:
                data = read(unseen[blob])
            except TooLarge as error:
                return blob, too_large(error.size, self._options.limits), None
            except OSError as error:
                return blob, unreadable(0, f"cannot be read: {error.strerror}"), None
            facts = read_facts(data, self._options)
            # A file that changed since it was hashed must not be stored under its old id.
            is_same = len(blob) == 64 or blob_id(data) == blob
            return blob, facts, mentioned_names(facts) if is_same else None

        is_crowded = len(seen) > 1.25 * len(blobs) + _SPARE_FACTS
        unused = set(seen).difference(blobs.values()) if is_crowded else set()
        mentions = {}
        for blob, facts, names in map_unordered(parse, list(unseen)):
            into[blob] = facts
            if names is not None:
                mentions[blob] = names

        def store(db: sqlite3.Connection) -> None:
            marks = ", ".join("?" * (len(Facts._fields) + 1))
            db.executemany(
                f"INSERT OR IGNORE INTO facts VALUES ({marks})", ((b, *into[b]) for b in mentions)
            )
            db.executemany("INSERT OR IGNORE INTO mentions VALUES (?, ?)", mentions.items())
            for table in ("facts", "mentions"):
                db.executemany(f"DELETE FROM {table} WHERE blob = ?", zip(unused))

        self._database.use(store)


def _as_facts(rows: Iterable[tuple[Any, ...]]) -> dict[str, Facts]:
    return {row[0]: tuple.__new__(Facts, row[1:]) for row in rows}
