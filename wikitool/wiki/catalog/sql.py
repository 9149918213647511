"""A query over any number of values: `db.execute(f"... WHERE path IN {ANY}", [listed(paths)])`."""

import json
from collections.abc import Iterable

ANY = "(SELECT value FROM json_each(?))"


def listed(values: Iterable[object]) -> str:
    return json.dumps(list(values))
