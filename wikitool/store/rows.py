"""The questions that any `PageTable` answers."""

import json
import sqlite3
from collections import Counter
from collections.abc import Collection
from itertools import starmap
from typing import Any, Generic

from wikitool.store.freshness import Freshness, State
from wikitool.store.page_table import PageTable, Row

_LISTED = "(SELECT value FROM json_each(?))"
_IN_ORDER = "ORDER BY path, number"


class Rows(Generic[Row]):
    """One table in one state of a wiki. Rows come in the order of their pages."""

    def __init__(self, freshness: Freshness, state: State, table: PageTable[Row]) -> None:
        self._freshness = freshness
        self._state = state
        self._table = table

    def all(self) -> list[Row]:
        return self._rows(_IN_ORDER)

    def at(self, paths: Collection[str] | None) -> list[Row]:
        """Those of some pages, for which no other page's are derived. None stands for all."""
        if paths is None:
            return self.all()
        return self._rows(f"WHERE path IN {_LISTED} {_IN_ORDER}", _listed(paths), about=paths)

    def with_any(self, column: str, values: Collection[object]) -> list[Row]:
        """Those that have one of these values in a column."""
        return self._rows(f"WHERE {column} IN {_LISTED} {_IN_ORDER}", _listed(values))

    def at_with(self, paths: Collection[str], column: str, value: str) -> list[Row]:
        """Those of some pages that have this value in a column."""
        clauses = f"WHERE {column} = ? AND path IN {_LISTED} {_IN_ORDER}"
        return self._rows(clauses, value, _listed(paths))

    def between(self, column: str, low: object, high: object) -> list[Row]:
        """Those whose value in a column is at least `low`, and below `high`."""
        return self._rows(f"WHERE {column} >= ? AND {column} < ? {_IN_ORDER}", low, high)

    def greatest(self, column: str, most: int) -> list[Row]:
        """Those with the greatest values in a column; among equals, the first pages."""
        return self._rows(f"ORDER BY {column} DESC, path, number LIMIT ?", most)

    def paths_with(self, column: str, value: str) -> set[str]:
        """The pages that have a row with this value. An index of the column answers by itself."""
        query = f"SELECT path FROM {self._table.name} WHERE {column} = ?"
        return {path for (path,) in self._select(query, value)}

    def pairs(self, first: str, second: str) -> list[tuple[Any, Any]]:
        """Two columns of every row, which is several times quicker than whole rows."""
        return self._select(f"SELECT {first}, {second} FROM {self._table.name} {_IN_ORDER}")

    def counts(self, column: str) -> Counter[str]:
        """How many rows have each value of a column."""
        query = f"SELECT {column}, count(*) FROM {self._table.name} GROUP BY {column}"
        if column == self._table.counted:
            query = f"SELECT value, number FROM {self._table.name}__counts WHERE number > 0"
        return Counter(dict(self._select(query)))

    def counted_values(self) -> set[str]:
        """The values that occur in the counted column."""
        query = f"SELECT json_group_array(value) FROM {self._table.name}__counts WHERE number > 0"
        return set(json.loads(self._select(query)[0][0]))

    def commonest(self, most: int) -> list[str]:
        """The values of the counted column that the most rows have; among equals, the first."""
        query = f"SELECT value FROM {self._table.name}__counts WHERE number > 0"
        return [
            value for (value,) in self._select(f"{query} ORDER BY number DESC, value LIMIT ?", most)
        ]

    def sums(self, summed: list[str], column: str, value: str) -> dict[str, int]:
        """The sums of some columns, over the rows that have this value in another."""
        sums = ", ".join(f"coalesce(sum({each}), 0)" for each in summed)
        query = f"SELECT {sums} FROM {self._table.name} NOT INDEXED WHERE {column} = ?"
        return dict(zip(summed, self._select(query, value)[0], strict=True))

    def _rows(
        self, clauses: str, *parameters: object, about: Collection[str] | None = None
    ) -> list[Row]:
        table = self._table
        query = f"SELECT {', '.join(table.columns)} FROM {table.name} {clauses}"

        def load(db: sqlite3.Connection) -> list[Row]:
            return list(starmap(table.row, db.execute(query, parameters)))

        return self._freshness.ask(self._state, table, load, about)

    def _select(self, query: str, *parameters: object) -> list[Any]:
        return self._freshness.ask(
            self._state, self._table, lambda db: db.execute(query, parameters).fetchall()
        )


def _listed(values: Collection[object]) -> str:
    return json.dumps(list(values))
