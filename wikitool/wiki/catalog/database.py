"""A SQLite file that is only ever a cache: its damage or absence costs time, never a result.

SQLite does not notice a damaged value. So each file has a seal file beside it, which records its
size and times after our last write. A file that no longer matches its seal was written by something
else, or by a process that died, and is thrown away.
"""

import os
import sqlite3
import threading
import zlib
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import TypeVar

from wikitool.wiki.catalog.identity import program_identity
from wikitool.wiki.state import locked

T = TypeVar("T")

_SETTINGS = "PRAGMA synchronous=OFF; PRAGMA page_size=8192; PRAGMA cache_size=-32000;"


class Damaged(Exception):
    """A stored value cannot be what was written."""


class Database:
    """One cache file. Threads and processes take turns with it."""

    def __init__(self, folder: Path | None, name: str, schema: str, depends_on: object) -> None:
        """The file's name depends on the program and `depends_on`. With no folder, use memory."""
        key = f"{program_identity()}{zlib.crc32(repr(depends_on).encode()):08x}"
        self._path = folder / f"{name}-{key}.sqlite" if folder else None
        self._seal_file = Path(folder or "", f"{name}-{key}.seal")
        self._lock_file = Path(folder or "", f"{name}.lock")
        self._name = name
        self._schema = schema
        self._thread_lock = threading.RLock()
        self._connection: sqlite3.Connection | None = None
        self._process = os.getpid()
        self._last_seal = ""
        # Rises whenever the contents may differ from what this object's last transaction left.
        self.generation = 0

    def use(self, work: Callable[[sqlite3.Connection], T]) -> T:
        """Run `work` as one transaction. If SQLite fails, retry on a new file, then in memory."""
        with self._thread_lock:
            if self._process != os.getpid():
                self._drop_inherited_connection()
            if self._connection and self._connection.in_transaction:
                return work(self._connection)
            if self._path:
                for starts_afresh in (False, True):
                    with suppress(sqlite3.Error, Damaged):
                        return self._use_file(self._path, work, starts_afresh)
                self._path = None
                self._disconnect()
            return self._transact(work)

    def _drop_inherited_connection(self) -> None:
        """A forked worker must lock and open the file for itself, like any other process."""
        if self._connection and self._connection.in_transaction:
            # Waiting for the lock would never end. The worker fails, and its parent does its work.
            raise RuntimeError(f"a worker asked for the {self._name}, which its parent holds")
        self._process = os.getpid()
        self._connection = None

    def _use_file(
        self, path: Path, work: Callable[[sqlite3.Connection], T], starts_afresh: bool
    ) -> T:
        with ExitStack() as stack:
            try:
                if starts_afresh or not self._connection:
                    path.parent.mkdir(parents=True, exist_ok=True)
                stack.enter_context(locked(self._lock_file))
                self._check_seal(path, starts_afresh)
            except OSError as error:
                raise Damaged from error
            stack.callback(self._reseal, path)
            return self._transact(work)

    def _transact(self, work: Callable[[sqlite3.Connection], T]) -> T:
        if self._connection is None:
            self.generation += 1
            place = self._path or ":memory:"
            self._connection = sqlite3.connect(place, isolation_level=None, check_same_thread=False)
            self._connection.executescript(f"{_SETTINGS} BEGIN; {self._schema}; COMMIT")
        connection = self._connection
        connection.execute("BEGIN")
        try:
            result = work(connection)
            connection.commit()
        except BaseException:
            self.generation += 1
            connection.rollback()
            raise
        return result

    def _disconnect(self) -> None:
        if self._connection:
            self._connection.close()
        self._connection = None

    def _check_seal(self, path: Path, starts_afresh: bool) -> None:
        seal = ""
        with suppress(FileNotFoundError), open(self._seal_file, "rb", buffering=0) as file:
            seal = file.read().decode(errors="replace")
        if starts_afresh or not seal.startswith(_stamp(path)):
            self._disconnect()
            self._remove_old_files(path)
            seal = ""
        elif seal != self._last_seal:  # Another process has written since our last transaction.
            self._disconnect()
        self._last_seal = seal

    def _reseal(self, path: Path) -> None:
        changes = self._connection.total_changes if self._connection else 0
        stamp = _stamp(path)
        # The last part tells two writes apart that fall within one tick of the file's clock.
        seal = f"{stamp}{self._process} {id(self)} {self.generation} {changes}"
        is_written = changes or not self._last_seal.startswith(stamp)
        if is_written and seal != self._last_seal:
            with suppress(OSError):  # Without its seal, the file is rebuilt.
                self._seal_file.write_text(seal, encoding="ascii")
                self._last_seal = seal

    def _remove_old_files(self, path: Path) -> None:
        """Remove this cache, but keep the newest of another version: two may share a wiki."""
        others = [each for each in path.parent.glob(f"{self._name}-*.sqlite") if each != path]
        kept = max(others, key=os.path.getmtime, default=None)
        for each in path.parent.glob(f"{self._name}-*"):
            if kept is None or each.stem != kept.stem:
                each.unlink()


def _stamp(path: Path) -> str:
    try:
        status = path.stat()
    except OSError:
        return "absent;"
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns};"
