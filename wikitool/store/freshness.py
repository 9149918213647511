"""Keep up to date what depends on a page and on what its links reach: links, citations, findings.

The tables describe one state of the wiki at a time, which `files` records as a version for each
path. When another state asks, its versions are compared with those:

    versions that differ -> the pages that they can reach -> marked in `stale`, for every table

A table's stale pages are derived again when their rows are next read, and not before. So a call
pays for what has changed, and only in the tables and pages that it reads.
"""

import sqlite3
from collections.abc import Callable, Collection, Mapping
from typing import Any, Protocol, TypeVar

from wikitool.store.database import Database

T = TypeVar("T")

SCHEMA = """
CREATE TABLE IF NOT EXISTS files (path TEXT PRIMARY KEY, version TEXT) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS settings (settings TEXT);
CREATE TABLE IF NOT EXISTS built (name TEXT PRIMARY KEY);
CREATE TABLE IF NOT EXISTS stale (name TEXT, path TEXT, PRIMARY KEY (name, path)) WITHOUT ROWID;
"""


class State(Protocol):
    """One state of a wiki."""

    @property
    def settings(self) -> object: ...

    @property
    def revisions(self) -> Mapping[str, str]: ...

    @property
    def versions(self) -> Mapping[str, str]:
        """For every file, a text that changes with all that a row could depend on."""

    def reached_since(self, old_versions: Mapping[str, str]) -> set[str]:
        """The files whose versions differ from these, and the pages that they can reach."""


class Derived(Protocol):
    """A table that follows the pages. Any helper of it is called `NAME__SOMETHING`."""

    @property
    def name(self) -> str: ...

    def build(self, db: sqlite3.Connection, state: Any, pages: list[str]) -> None:
        """Create it, with the rows of these pages. They are sorted."""

    def redo(self, db: sqlite3.Connection, state: Any, paths: list[str]) -> None:
        """Replace the rows of these paths. They are sorted, and some may be pages no more."""


class Freshness:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._generation = -1
        self._versions: Mapping[str, str] = {}  # What `files` holds.
        self._current: set[str] = set()  # The tables that have no stale page.

    def ask(
        self,
        state: State,
        table: Derived,
        question: Callable[[sqlite3.Connection], T],
        about: Collection[str] | None = None,
    ) -> T:
        """First bring the table up to date: all of it, or the rows of the pages `about`."""

        def refresh_and_ask(db: sqlite3.Connection) -> T:
            if self._generation != self._database.generation:
                self._generation = self._database.generation
                self._versions = dict(db.execute("SELECT path, version FROM files"))
            if self._versions is not state.versions:
                self._move_to(db, state)
            if table.name not in self._current:
                _refresh(db, state, table, about)
                if about is None:
                    self._current.add(table.name)
            if self._versions is not state.versions:  # A page changed while its rows were derived.
                self._move_to(db, state)
            return question(db)

        return self._database.use(refresh_and_ask)

    def _move_to(self, db: sqlite3.Connection, state: State) -> None:
        old, new = self._versions, state.versions
        if db.execute("SELECT settings FROM settings").fetchone() != (repr(state.settings),):
            _drop_tables(db)
            db.execute("INSERT INTO settings VALUES (?)", (repr(state.settings),))
            stale = old.keys() | new.keys()
        else:
            stale = state.reached_since(old)
            db.executemany("INSERT OR IGNORE INTO stale SELECT name, ? FROM built", zip(stale))
        changed = sorted(path for path in stale if old.get(path) != new.get(path))
        db.executemany("DELETE FROM files WHERE path = ?", zip(filter(old.get, changed)))
        written = [(path, new[path]) for path in changed if path in new]
        db.executemany("INSERT INTO files VALUES (?, ?)", written)
        self._versions = new
        self._current.clear()


def _drop_tables(db: sqlite3.Connection) -> None:
    query = (
        "SELECT tbl_name FROM sqlite_master, built WHERE type = 'table' "
        "AND (tbl_name = built.name OR tbl_name GLOB built.name || '__*')"
    )
    for (name,) in db.execute(query).fetchall():
        db.execute(f"DROP TABLE {name}")
    for name in ("built", "stale", "settings"):
        db.execute(f"DELETE FROM {name}")


def _refresh(
    db: sqlite3.Connection, state: State, table: Derived, about: Collection[str] | None
) -> None:
    name = table.name
    if db.execute("SELECT 1 FROM built WHERE name = ?", (name,)).fetchone():
        query = "SELECT path FROM stale WHERE name = ?"
        stale = {path for (path,) in db.execute(query, (name,))}
        if due := sorted(stale if about is None else stale.intersection(about)):
            db.executemany("DELETE FROM stale WHERE name = ? AND path = ?", _pairs(name, due))
            table.redo(db, state, due)
        return
    pages = set(state.revisions)
    left_out = set() if about is None else pages.difference(about)
    db.execute("INSERT INTO built VALUES (?)", (name,))
    db.executemany("INSERT INTO stale VALUES (?, ?)", _pairs(name, sorted(left_out)))
    table.build(db, state, sorted(pages - left_out))


def _pairs(name: str, paths: list[str]) -> list[tuple[str, str]]:
    return [(name, path) for path in paths]
