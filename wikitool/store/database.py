"""A SQLite file that is only ever a cache: its damage or absence costs time, never a result."""

import sqlite3
import sys
import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from wikitool import __version__

T = TypeVar("T")

# Raise this with any change to what is parsed, derived or indexed.
_CONTENT_VERSION = 1


class Database:
    def __init__(self, folder: Path | None, name: str, schema: str, depends_on: object) -> None:
        """Another release, schema or `depends_on` gets another file; no folder means memory."""
        identity = (__version__, _CONTENT_VERSION, sys.version_info[:2], schema, depends_on)
        key = zlib.crc32(repr(identity).encode())
        self._path = folder / f"{name}-{key:08x}.sqlite" if folder else None
        self._name = name
        self._schema = schema
        self._connection: sqlite3.Connection | None = None

    def use(self, work: Callable[[sqlite3.Connection], T]) -> T:
        """Run `work` as one transaction: again on a new file if need be, and at last in memory."""
        for last_try_on_disk in (False, True):
            if self._path is None:
                break
            try:
                return self._run(work)
            except (sqlite3.Error, OSError, UnicodeError) as error:
                self._connection = None
                if last_try_on_disk or "locked" in str(error):
                    self._path = None
                else:
                    self._remove_files()
        return self._run(work)

    def _run(self, work: Callable[[sqlite3.Connection], T]) -> T:
        with self._connection or self._connect() as connection:
            return work(connection)

    def _connect(self) -> sqlite3.Connection:
        if self._path and not self._path.exists():
            self._path.parent.mkdir(parents=True, exist_ok=True)
            self._remove_files(keep=self._path.name)
        connection = sqlite3.connect(self._path or ":memory:", timeout=60)
        connection.executescript(
            "PRAGMA synchronous=OFF; PRAGMA page_size=8192; PRAGMA cache_size=-32000; "
            f"{self._schema}"
        )
        self._connection = connection
        return connection

    def _remove_files(self, keep: str = "\0") -> None:
        for path in self._path.parent.glob(f"{self._name}-*") if self._path else ():
            if not path.name.startswith(keep):
                with suppress(OSError):
                    path.unlink()
