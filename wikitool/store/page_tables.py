"""Rows that depend on a page and on what its links reach: links, citations, findings.

The tables describe one state of the wiki at a time, which `files` records as a version for each
path. When another state asks, its versions are compared with those:

    versions that differ -> the pages that they can reach -> marked in `stale`, for every table

A table's stale pages are derived again when that table is next read, and not before. So a call pays
for what has changed, and only in the tables that it reads.
"""

import json
import sqlite3
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass
from itertools import groupby, islice, starmap
from operator import itemgetter
from typing import Any, Generic, Protocol, TypeVar

from wikitool.store.database import Database
from wikitool.store.sql import select_among

Row = TypeVar("Row", bound=tuple[Any, ...])
T = TypeVar("T")

_ROWS_A_BATCH = 5000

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

    def reached_since(self, old_versions: Mapping[str, str | None]) -> set[str]:
        """The pages whose rows may differ, now that these files have other versions."""


@dataclass(frozen=True)
class PageTable(Generic[Row]):
    """Declares a table. A row is a named tuple of texts and numbers that starts with `path`.

    `derive` takes a snapshot and some of its pages' paths, in order, and gives their rows page by
    page. It may read those pages, the settings, and of what their links reach the `Face` and the
    source's text. The rows would go out of date unnoticed if it read anything else.
    """

    name: str
    row: type[Row]
    derive: Callable[[Any, list[str]], Iterable[Row]]
    indexed: tuple[str, ...] = ()
    counted: str = ""  # A column whose `counts` are asked for so often that they are kept.


class PageTables:
    """Answers from any table, for any state. Each answer first brings the table up to date."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._generation = -1
        self._versions: Mapping[str, str] = {}  # What `files` holds.
        self._current: set[str] = set()  # The tables that have no stale page.

    def rows(self, state: State, table: PageTable[Row]) -> list[Row]:
        """All rows, in the order of their pages."""
        return self._select(state, table, "ORDER BY path, number")

    def rows_with(
        self, state: State, table: PageTable[Row], column: str, among: Collection[object]
    ) -> list[Row]:
        """The rows that have one of these values in a column, in the order of their pages."""
        query = f"SELECT {', '.join(_columns(table))}, number FROM {table.name} WHERE {column}"
        found = self._ask(state, table, lambda db: list(select_among(db, query, among)))
        return [table.row(*row[:-1]) for row in sorted(found, key=itemgetter(0, -1))]

    def paths_with(self, state: State, table: PageTable[Any], column: str, value: str) -> set[str]:
        """The pages that have a row with this value. An index of the column answers by itself."""
        query = f"SELECT path FROM {table.name} WHERE {column} = ?"
        return self._ask(state, table, lambda db: {path for (path,) in db.execute(query, [value])})

    def rows_of(
        self, state: State, table: PageTable[Row], paths: Collection[str], column: str, value: str
    ) -> list[Row]:
        """Those rows of these pages that have this value in a column, in the order of the pages."""
        clauses = f"WHERE {column} = ? AND path IN (SELECT value FROM json_each(?))"
        listed = json.dumps(list(paths))
        return self._select(state, table, f"{clauses} ORDER BY path, number", value, listed)

    def rows_between(
        self, state: State, table: PageTable[Row], column: str, low: object, high: object
    ) -> list[Row]:
        """The rows whose value in a column is at least `low`, and below `high`."""
        clauses = f"WHERE {column} >= ? AND {column} < ? ORDER BY path, number"
        return self._select(state, table, clauses, low, high)

    def top_rows(self, state: State, table: PageTable[Row], column: str, most: int) -> list[Row]:
        """The rows with the greatest values in a column; among equals, the first pages."""
        return self._select(state, table, f"ORDER BY {column} DESC, path, number LIMIT ?", most)

    def counts(self, state: State, table: PageTable[Any], column: str) -> Counter[str]:
        """How many rows have each value of a column."""
        query = f"SELECT {column}, count(*) FROM {table.name} GROUP BY {column}"
        if column == table.counted:
            query = f"SELECT value, number FROM {table.name}_counts WHERE number > 0"
        return self._ask(state, table, lambda db: Counter(dict(db.execute(query))))

    def _select(
        self, state: State, table: PageTable[Row], clauses: str, *parameters: object
    ) -> list[Row]:
        query = f"SELECT {', '.join(_columns(table))} FROM {table.name} {clauses}"
        return self._ask(
            state, table, lambda db: [*starmap(table.row, db.execute(query, parameters))]
        )

    def _ask(
        self, state: State, table: PageTable[Any], question: Callable[[sqlite3.Connection], T]
    ) -> T:
        def refresh_and_ask(db: sqlite3.Connection) -> T:
            if self._generation != self._database.generation:
                self._generation = self._database.generation
                self._versions = dict(db.execute("SELECT path, version FROM files"))
            if self._versions is not state.versions:
                self._move_to(db, state)
            if table.name not in self._current:
                _refresh(db, state, table)
                self._current.add(table.name)
            if self._versions is not state.versions:  # A page changed while its rows were derived.
                self._move_to(db, state)
            return question(db)

        return self._database.use(refresh_and_ask)

    def _move_to(self, db: sqlite3.Connection, state: State) -> None:
        old, new = self._versions, state.versions
        changed = {path for path, _ in old.items() ^ new.items()}
        if db.execute("SELECT settings FROM settings").fetchone() != (repr(state.settings),):
            _drop_tables(db)
            db.execute("INSERT INTO settings VALUES (?)", (repr(state.settings),))
        elif changed:
            stale = changed | state.reached_since({path: old.get(path) for path in changed})
            db.executemany("INSERT OR IGNORE INTO stale SELECT name, ? FROM built", zip(stale))
        db.executemany("DELETE FROM files WHERE path = ?", zip(changed & old.keys()))
        written = [(path, new[path]) for path in sorted(changed & new.keys())]
        db.executemany("INSERT INTO files VALUES (?, ?)", written)
        self._versions = new
        self._current.clear()


def _drop_tables(db: sqlite3.Connection) -> None:
    for (name,) in db.execute("SELECT name FROM built").fetchall():
        db.execute(f"DROP TABLE {name}")
        db.execute(f"DROP TABLE IF EXISTS {name}_counts")
    for name in ("built", "stale", "settings"):
        db.execute(f"DELETE FROM {name}")


def _refresh(db: sqlite3.Connection, state: State, table: PageTable[Any]) -> None:
    name = table.name
    if db.execute("SELECT 1 FROM built WHERE name = ?", (name,)).fetchone():
        stale = [path for (path,) in db.execute("SELECT path FROM stale WHERE name = ?", (name,))]
        if stale:
            db.executemany(f"DELETE FROM {name} WHERE path = ?", zip(stale))
            db.execute("DELETE FROM stale WHERE name = ?", (name,))
            _fill(db, state, table, [path for path in stale if path in state.revisions])
        return
    columns = ", ".join(_columns(table))
    db.execute(f"CREATE TABLE {name} ({columns}, number, PRIMARY KEY (path, number)) WITHOUT ROWID")
    db.execute("INSERT INTO built VALUES (?)", (name,))
    _fill(db, state, table, list(state.revisions))
    for column in table.indexed:  # Quicker to build at once than row by row.
        db.execute(f"CREATE INDEX {name}_by_{column} ON {name} ({column})")
    if table.counted:
        _keep_counts(db, name, table.counted)


def _keep_counts(db: sqlite3.Connection, name: str, column: str) -> None:
    counts = f"{name}_counts"
    db.execute(f"CREATE TABLE {counts} (value PRIMARY KEY, number) WITHOUT ROWID")
    db.execute(f"INSERT INTO {counts} SELECT {column}, count(*) FROM {name} GROUP BY {column}")
    for event, row, step in (("INSERT", "new", 1), ("DELETE", "old", -1)):
        db.execute(
            f"CREATE TRIGGER {counts}_{row} AFTER {event} ON {name} BEGIN "
            f"INSERT INTO {counts} VALUES ({row}.{column}, {step}) "
            f"ON CONFLICT (value) DO UPDATE SET number = number + {step}; END"
        )


def _fill(db: sqlite3.Connection, state: State, table: PageTable[Any], paths: list[str]) -> None:
    insert = f"INSERT INTO {table.name} VALUES ({'?, ' * len(_columns(table))}?)"
    by_page = groupby(table.derive(state, sorted(paths)), key=itemgetter(0))
    numbered = ((*row, number) for _, rows in by_page for number, row in enumerate(rows))
    # In batches, since `derive` may itself ask the catalog.
    while batch := list(islice(numbered, _ROWS_A_BATCH)):
        db.executemany(insert, batch)


def _columns(table: PageTable[Any]) -> tuple[str, ...]:
    columns: tuple[str, ...] = table.row._fields
    return columns
