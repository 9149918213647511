"""`PageTable`: how a table with some rows for each page is declared, made and filled."""

import sqlite3
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import groupby, islice
from operator import itemgetter
from typing import Any, Generic, TypeVar

Row = TypeVar("Row", bound=tuple[Any, ...])

_ROWS_A_BATCH = 5000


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

    @property
    def columns(self) -> tuple[str, ...]:
        columns: tuple[str, ...] = self.row._fields  # type: ignore[attr-defined]
        return columns

    def build(self, db: sqlite3.Connection, state: Any, pages: list[str]) -> None:
        name, columns = self.name, ", ".join(self.columns)
        db.execute(
            f"CREATE TABLE {name} ({columns}, number, PRIMARY KEY (path, number)) WITHOUT ROWID"
        )
        self._fill(db, state, pages)
        for column in self.indexed:  # Quicker to build at once than row by row.
            db.execute(f"CREATE INDEX {name}_by_{column} ON {name} ({column})")
        if self.counted:
            _keep_counts(db, name, self.counted)

    def redo(self, db: sqlite3.Connection, state: Any, paths: list[str]) -> None:
        db.executemany(f"DELETE FROM {self.name} WHERE path = ?", zip(paths))
        self._fill(db, state, [path for path in paths if path in state.revisions])

    def _fill(self, db: sqlite3.Connection, state: Any, pages: list[str]) -> None:
        insert = f"INSERT INTO {self.name} VALUES ({'?, ' * len(self.columns)}?)"
        by_page = groupby(self.derive(state, pages), key=itemgetter(0))
        numbered = ((*row, number) for _, rows in by_page for number, row in enumerate(rows))
        # In batches, since `derive` may itself ask the catalog.
        while batch := list(islice(numbered, _ROWS_A_BATCH)):
            db.executemany(insert, batch)


def _keep_counts(db: sqlite3.Connection, name: str, column: str) -> None:
    counts = f"{name}__counts"
    db.execute(f"CREATE TABLE {counts} (value PRIMARY KEY, number) WITHOUT ROWID")
    db.execute(f"INSERT INTO {counts} SELECT {column}, count(*) FROM {name} GROUP BY {column}")
    for event, row, step in (("INSERT", "new", 1), ("DELETE", "old", -1)):
        db.execute(
            f"CREATE TRIGGER {counts}_{row} AFTER {event} ON {name} BEGIN "
            f"INSERT INTO {counts} VALUES ({row}.{column}, {step}) "
            f"ON CONFLICT (value) DO UPDATE SET number = number + {step}; END"
        )
