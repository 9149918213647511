"""Tables with some rows for each page: how they are declared, filled and read."""

import sqlite3
from collections import Counter
from collections.abc import Callable, Collection, Iterable
from itertools import islice, starmap
from typing import Any, Generic, TypeVar

from wikitool.wiki.catalog.refresh import Refresher, State
from wikitool.wiki.catalog.sql import ANY, listed

Row = TypeVar("Row", bound=tuple[Any, ...])

_ROWS_A_BATCH = 5000


class Derivation:
    """One pass over pages, which fills one table or several.

    `derive` takes a snapshot and some of its pages' paths, and gives their rows. Each row goes to
    the table of its type. `derive` may read those pages, the settings, and of what their links
    reach the `Face` and the source's text: only a change to one of those makes a page stale.
    If it reads more, `also_reached` says which further pages some stale paths make stale.
    With `files`, it passes over other files than the pages.
    """

    def __init__(
        self,
        derive: Callable[[Any, list[str]], Iterable[tuple[Any, ...]]],
        files: Callable[[Any], Collection[str]] = lambda state: state.revisions,
        also_reached: Callable[[sqlite3.Connection, Any, set[str]], Iterable[str]] = lambda *_: (),
    ) -> None:
        self._derive = derive
        self.files = files
        self.also_reached = also_reached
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

    def build(self, db: sqlite3.Connection, state: State, pages: list[str]) -> list[str]:
        for table in self._tables.values():
            key = "PRIMARY KEY (path, number)"
            db.execute(f"CREATE TABLE {table.name} ({table.columns}, number, {key}) WITHOUT ROWID")
        self._fill(db, state, pages)
        # Indexes are quicker to build at once than row by row.
        return [name for table in self._tables.values() for name in _index(db, table)]

    def redo(self, db: sqlite3.Connection, state: State, paths: list[str]) -> None:
        for table in self._tables.values():
            db.execute(f"DELETE FROM {table.name} WHERE path IN {ANY}", [listed(paths)])
        self._fill(db, state, [path for path in paths if path in self.files(state)])

    def _fill(self, db: sqlite3.Connection, state: State, pages: list[str]) -> None:
        rows = enumerate(self._derive(state, pages))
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
        self.indexed = indexed
        self.counted = counted


class Rows(Generic[Row]):
    """One table in one state of a wiki. A parameter that is a collection fills an `ANY`."""

    def __init__(self, refresher: Refresher, state: State, table: PageTable[Row]) -> None:
        self._refresher = refresher
        self._state = state
        self._table = table

    def where(self, condition: str, *parameters: object, order: str = "path, number") -> list[Row]:
        return list(
            starmap(self._table.row, self.select(self._query(condition, order), *parameters))
        )

    def at(self, paths: Collection[str] | None) -> list[Row]:
        """The rows of some pages, for which no other page's are derived. None stands for all."""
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
        return self._refresher.ask_table(
            self._state,
            self._table.derivation,
            lambda db: db.execute(query, values).fetchall(),
            about,
        )

    def _query(self, condition: str, order: str) -> str:
        table = self._table
        return f"SELECT {table.columns} FROM {table.name} WHERE {condition} ORDER BY {order}"


def _index(db: sqlite3.Connection, table: PageTable[Any]) -> list[str]:
    """Add a table's indexes and its counts, and return the names of all that must be dropped."""
    name, column, counts = table.name, table.counted, f"{table.name}_counts"
    for indexed in table.indexed:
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
