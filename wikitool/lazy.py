"""Attributes and patterns that are worked out when they are first used."""

import re
from collections.abc import Callable
from typing import Any, AnyStr, Generic, TypeVar, cast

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


def forget_lazy(instance: object) -> None:
    """Drop the cached values of an object's lazy attributes, so that they are computed again."""
    for name in list(vars(instance)):
        if isinstance(getattr(type(instance), name, None), lazy):
            del vars(instance)[name]


def regex(pattern: AnyStr, flags: int = 0) -> re.Pattern[AnyStr]:
    """Like `re.compile`, but compiled on first use: a call imports far more patterns than it uses.

    Use the result's own methods. Functions such as `re.sub` do not accept it.
    """
    return cast(re.Pattern[AnyStr], _Uncompiled(pattern, flags))


class _Uncompiled:
    def __init__(self, pattern: str | bytes, flags: int) -> None:
        self.pattern = pattern
        self._flags = flags

    def __getattr__(self, name: str) -> Any:
        method = vars(self)[name] = getattr(re.compile(self.pattern, self._flags), name)
        return method
