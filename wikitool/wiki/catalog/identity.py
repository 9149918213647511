"""Which program wrote a cache. Any other must not trust it."""

import os
import sys
import zlib
from collections.abc import Iterator
from contextlib import suppress
from functools import cache

import wikitool

_PACKAGE = os.path.dirname(wikitool.__file__)


@cache
def program_identity() -> str:
    """Changes with any line of wikitool, with Python's version, and with any installed library.

    So nobody has to remember which changes affect a cached value.
    """
    parts = (sys.version_info[:2], _installed_libraries(), _PACKAGE, sorted(_sources(_PACKAGE)))
    return f"{zlib.crc32(ascii(parts).encode()):08x}"


def _sources(folder: str) -> Iterator[tuple[str, int, int]]:
    """Each file's name, size and time, by which Python itself tells that its bytecode is old."""
    with os.scandir(folder) as entries:
        for entry in entries:
            if entry.name.endswith(".py"):
                status = entry.stat()
                yield entry.name, status.st_size, status.st_mtime_ns
            elif entry.is_dir() and entry.name != "__pycache__":
                yield from _sources(entry.path)


def _installed_libraries() -> list[str]:
    """Their folders' names hold their versions. `importlib.metadata` takes far longer to say."""
    found = set()
    for folder in sys.path:
        with suppress(OSError):
            found |= {name for name in os.listdir(folder) if name.endswith(".dist-info")}
    return sorted(found)
