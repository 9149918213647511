"""An attribute that is worked out when it is first read."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar, cast

T = TypeVar("T")


class lazy(Generic[T]):
    """Like `functools.cached_property`, but without its lock.

    Before Python 3.12 that lock is shared by all instances of a class. A thread that held it
    while it waited for the catalog would block the thread that holds the catalog.
    """

    def __init__(self, compute: Callable[[Any], T]) -> None:
        self._compute = compute
        self.__doc__ = compute.__doc__

    def __get__(self, instance: object, owner: type | None = None) -> T:
        if instance is None:  # Read from the class, as `help` does.
            return cast(T, self)
        value = vars(instance)[self._compute.__name__] = self._compute(instance)
        return value
