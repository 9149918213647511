"""Which program wrote a cache. Any other must not trust it."""

import os
import sys
import zlib
from contextlib import suppress
from functools import cache

_PACKAGE = os.path.dirname(os.path.dirname(__file__))


@cache
def program_identity() -> str:
    """Changes with any line of wikitool, with Python's version, and with any installed library.

    So nobody has to remember which changes affect a cached value.
    """
    checksum = zlib.crc32(repr((sys.version_info[:2], _installed_libraries())).encode())
    for path in _source_files():
        with open(path, "rb", buffering=0) as file:
            checksum = zlib.crc32(file.read(), checksum)
    return f"{checksum:08x}"


def _source_files() -> list[str]:
    found = []
    for folder, folders, names in os.walk(_PACKAGE):
        folders[:] = [name for name in folders if name != "__pycache__"]
        found += [os.path.join(folder, name) for name in names if name.endswith(".py")]
    return sorted(found)


def _installed_libraries() -> list[str]:
    """Their folders' names hold their versions. `importlib.metadata` takes far longer to say."""
    found = set()
    for folder in sys.path:
        with suppress(OSError):
            found |= {name for name in os.listdir(folder) if name.endswith(".dist-info")}
    return sorted(found)
