"""Identify the running program, so that it never trusts a cache that another version wrote."""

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
    """A checksum of wikitool's files, Python's version and the installed libraries.

    So nobody has to remember which changes affect a cached value.
    """
    parts = (sys.version_info[:2], _installed_libraries(), _PACKAGE, sorted(_sources(_PACKAGE)))
    return f"{zlib.crc32(ascii(parts).encode()):08x}"


def _sources(folder: str) -> Iterator[tuple[str, int, int]]:
    """Each source file's name, size and time, which Python also uses to detect a change."""
    with os.scandir(folder) as entries:
        for entry in entries:
            if entry.name.endswith(".py"):
                status = entry.stat()
                yield entry.name, status.st_size, status.st_mtime_ns
            elif entry.is_dir() and entry.name != "__pycache__":
                yield from _sources(entry.path)


def _installed_libraries() -> list[str]:
    """The `.dist-info` folders, whose names hold versions. `importlib.metadata` is far slower."""
    found = set()
    for folder in sys.path:
        with suppress(OSError):
            found |= {name for name in os.listdir(folder) if name.endswith(".dist-info")}
    return sorted(found)
