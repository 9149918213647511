"""Tables with some rows for each page: how they are declared, filled and read.

A table is built when it is first read. After that a change only marks pages as stale in it, and
their rows are derived again when they are next read.
"""

import sqlite3
from collections import Counter
from collections.abc import Callable, Collection, Iterable
from itertools import islice, starmap
from typing import Any, Generic, TypeVar

from wikitool.wiki.catalog.records import Pages
from wikitool.wiki.catalog.sql import ANY, listed

Row = TypeVar("Row", bound=tuple[Any, ...])

# A stale path `is_new` until the derivation's `also_reached` has been run on it.
SCHEMA = """
CREATE TABLE IF NOT EXISTS built (name TEXT PRIMARY KEY, tables TEXT);
CREATE TABLE IF NOT EXISTS stale (name, path, is_new, PRIMARY KEY (name, path)) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS newly_stale ON stale (name) WHERE is_new;
"""
_ROWS_A_BATCH = 5000


def mark_stale(db: sqlite3.Connection, paths: Collection[str]) -> None:
    db.executemany("REPLACE INTO stale SELECT name, ?, TRUE FROM built", zip(paths))


def drop_all(db: sqlite3.Connection) -> None:
    for (tables,) in db.execute("SELECT tables FROM built").fetchall():
        for table in tables.split():
            db.execute(f"DROP TABLE {table}")
    db.execute("DELETE FROM built")
    db.execute("DELETE FROM stale")


class Derivation:
    """One pass over pages, which fills one table or several.

    `derive` takes a snapshot and some of its pages' paths, and gives their rows. Each row goes to
    the table of its type. `derive` may read those pages, the settings, and of what their links
    reach the `Face` and the source's text: only a change to one of those makes a page stale.
    If it reads more, `also_reached` says which further pages some stale paths make stale.
    `files` gives the paths to derive rows for, if these are not the pages.
    """

    def __init__(
        self,
        derive: Callable[[Any, list[str]], Iterable[tuple[Any, ...]]],
        files: Callable[[Any], Collection[str]] = lambda state: state.revisions,
        also_reached: Callable[[sqlite3.Connection, Any, set[str]], Iterable[str]] = lambda *_: (),
    ) -> None:
        self._derive = derive
        self._files = files
        self._also_reached = also_reached
        self._tables: dict[type, PageTable[Any]] = {}

    def table(
        self, name: str, row: type[Row], indexed: tuple[str, ...] = (), counted: str = ""
    ) -> "PageTable[Row]":
        """Declare a table. A row is a named tuple of plain values that starts with `path`.

        The table `NAME_counts` keeps the `number` of rows that have each `value` in `counted`.
        """
        table = self._tables[row] = PageTable(self, name, row, indexed, counted)
        return table

    @property
    def name(self) -> str:
        return next(iter(self._tables.values())).name

    def rows_of(self, state: Pages, paths: Collection[str]) -> Iterable[tuple[Any, ...]]:
        """Derive the rows of these paths, some of which may not be pages."""
        return self._derive(state, sorted(filter(self._files(state).__contains__, paths)))

    def catch_up(self, db: sqlite3.Connection, state: Pages, about: Collection[str] | None) -> None:
        """Derive the rows that are missing or stale: all, or those of the pages `about`."""
        if db.execute("SELECT 1 FROM built WHERE name = ?", [self.name]).fetchone():
            if due := self._take_stale(db, state, about):
                self.redo(db, state, due)
            return
        pages = set(self._files(state))
        left_out = set() if about is None else pages.difference(about)
        self._leave_stale(db, left_out)
        tables = self.build(db, state, sorted(pages - left_out))
        db.execute("INSERT INTO built VALUES (?, ?)", (self.name, " ".join(tables)))

    def build(self, db: sqlite3.Connection, state: Pages, pages: list[str]) -> list[str]:
        """Create the tables with the rows of these sorted pages, and return their names."""
        for table in self._tables.values():
            key = "PRIMARY KEY (path, number)"
            db.execute(f"CREATE TABLE {table.name} ({table.columns}, number, {key}) WITHOUT ROWID")
        self._fill(db, state, pages)
        # Indexes are quicker to build at once than row by row.
        return [name for table in self._tables.values() for name in table.index(db)]

    def redo(self, db: sqlite3.Connection, state: Pages, paths: list[str]) -> None:
        """Replace the rows of these sorted paths, some of which may not be pages."""
        for table in self._tables.values():
            db.execute(f"DELETE FROM {table.name} WHERE path IN {ANY}", [listed(paths)])
        self._fill(db, state, paths)

    def _take_stale(
        self, db: sqlite3.Connection, state: Pages, about: Collection[str] | None
    ) -> list[str]:
        """The stale paths that must be redone now, sorted. They are no longer marked."""

        def stale(query: str, *parameters: str) -> set[str]:
            return {path for (path,) in db.execute(query, [self.name, *parameters])}

        new = stale("SELECT path FROM stale INDEXED BY newly_stale WHERE name = ? AND is_new")
        if new:
            self._leave_stale(db, new.union(self._also_reached(db, state, new)))
        due = {path for path in new if path not in self._files(state)}  # They can have no rows.
        if about is None:
            due |= stale("SELECT path FROM stale WHERE name = ?")
        else:
            due |= stale(f"SELECT path FROM stale WHERE name = ? AND path IN {ANY}", listed(about))
        if due:
            query = f"DELETE FROM stale WHERE name = ? AND path IN {ANY}"
            db.execute(query, [self.name, listed(due)])
        return sorted(due)

    def _leave_stale(self, db: sqlite3.Connection, paths: set[str]) -> None:
        rows = [(self.name, path) for path in sorted(paths)]
        db.executemany("REPLACE INTO stale VALUES (?, ?, FALSE)", rows)

    def _fill(self, db: sqlite3.Connection, state: Pages, paths: list[str]) -> None:
        rows = enumerate(self.rows_of(state, paths))
        # In batches, since `derive` may itself ask the catalog.
        while batch := list(islice(rows, _ROWS_A_BATCH)):
            for kind, table in self._tables.items():
                if own := [(*row, number) for number, row in batch if type(row) is kind]:
                    marks = ", ".join("?" * len(own[0]))
                    db.executemany(f"INSERT INTO {table.name} VALUES ({marks})", own)


class PageTable(Generic[Row]):
    def __init__(
        self,
        derivation: Derivation,
        name: str,
        row: type[Row],
        indexed: tuple[str, ...],
        counted: str,
    ) -> None:
        self.derivation = derivation
        self.name = name
        self.row = row
        self.columns = ", ".join(row._fields)  # type: ignore[attr-defined]
        self._indexed = indexed
        self._counted = counted

    def index(self, db: sqlite3.Connection) -> list[str]:
        """Create the table's indexes and counts. Return the names of the tables, for `drop_all`."""
        name, column, counts = self.name, self._counted, f"{self.name}_counts"
        for indexed in self._indexed:
            db.execute(f"CREATE INDEX {name}_by_{indexed} ON {name} ({indexed})")
        if not column:
            return [name]
        db.execute(f"CREATE TABLE {counts} (value PRIMARY KEY, number) WITHOUT ROWID")
        db.execute(f"INSERT INTO {counts} SELECT {column}, count(*) FROM {name} GROUP BY {column}")
        for event, row, step in (("INSERT", "new", 1), ("DELETE", "old", -1)):
            db.execute(
                f"CREATE TRIGGER {counts}_{row} AFTER {event} ON {name} BEGIN "
                f"INSERT INTO {counts} VALUES ({row}.{column}, {step}) "
                f"ON CONFLICT (value) DO UPDATE SET number = number + {step}; END"
            )
        return [name, counts]


class Rows(Generic[Row]):
    """One table in one state of a wiki. A parameter that is a collection fills an `ANY`."""

    def __init__(self, table: PageTable[Row], ask: Callable[..., list[Any]]) -> None:
        """`ask` is `Refresher.ask_table`, with the state and the table's derivation filled in."""
        self._table = table
        self._ask = ask

    def where(self, condition: str, *parameters: object, order: str = "path, number") -> list[Row]:
        found = self.select(self._query(condition, order), *parameters)
        return list(starmap(self._table.row, found))

    def paths_where(self, condition: str, *parameters: object) -> set[str]:
        query = f"SELECT DISTINCT path FROM {self._table.name} WHERE {condition}"
        return {path for (path,) in self.select(query, *parameters)}

    def at(self, paths: Collection[str] | None) -> list[Row]:
        """The rows of these pages, or of all for None. Other pages' stale rows are left stale."""
        if paths is None:
            return self.where("1")
        found = self.select(self._query(f"path IN {ANY}", "path, number"), paths, about=paths)
        return list(starmap(self._table.row, found))

    def counts(self) -> Counter[str]:
        """How many rows have each value of the counted column."""
        query = f"SELECT value, number FROM {self._table.name}_counts WHERE number > 0"
        return Counter(dict(self.select(query)))

    def select(
        self, query: str, *parameters: object, about: Collection[str] | None = None
    ) -> list[Any]:
        """Any SQL on this table and on those that are derived with it."""
        values = [
            listed(each) if isinstance(each, Collection) and not isinstance(each, str) else each
            for each in parameters
        ]
        return self._ask(lambda db: db.execute(query, values).fetchall(), about)

    def _query(self, condition: str, order: str) -> str:
        table = self._table
        return f"SELECT {table.columns} FROM {table.name} WHERE {condition} ORDER BY {order}"
