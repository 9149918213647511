"""A query over any number of values."""

import sqlite3
from collections.abc import Collection, Iterator
from typing import Any

_MOST_PARAMETERS = 500  # Older versions of SQLite take 999 in a statement.


def select_among(
    db: sqlite3.Connection, start: str, values: Collection[object], *parameters: object
) -> Iterator[Any]:
    """Run `start`, a query that ends in a column's name, followed by `IN (values)`."""
    listed = list(set(values))
    for at in range(0, len(listed), _MOST_PARAMETERS):
        some = listed[at : at + _MOST_PARAMETERS]
        yield from db.execute(f"{start} IN ({', '.join('?' * len(some))})", (*parameters, *some))
