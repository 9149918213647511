"""Tell a habit from an accident: take a sample, and go by its majority."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import TypeVar

T = TypeVar("T")


def spread(items: Sequence[T], most: int = 16) -> Sequence[T]:
    """A sample of at most so many items, at equal steps through the list."""
    return items[:: (len(items) - 1) // most + 1] if items else items


def commonest(values: Iterable[T]) -> T | None:
    return next((value for value, _ in Counter(values).most_common(1)), None)


def usual(values: Sequence[T]) -> T | None:
    """The value that more than half of these have, if there is one."""
    value = commonest(values)
    return value if 2 * values.count(value) > len(values) else None


def mostly(tests: Iterable[object]) -> bool:
    """Whether more than half of these are true."""
    return bool(usual(list(map(bool, tests))))


def usual_order(orders: Sequence[tuple[str, ...]]) -> list[str]:
    """The names that more than half of these lists have, in the commonest order."""
    uses = Counter(name for order in orders for name in order)
    ordered = dict.fromkeys([*(commonest(orders) or ()), *uses])
    return [name for name in ordered if 2 * uses[name] > len(orders)]
