"""Stream the records of a JSON-lines file in bounded memory, however long its lines are."""

import importlib
import io
import json
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import IO, Any

from wikitool.result import plural

# Parsing can take 30 times a line's size in memory, so longer lines are skipped.
_LONGEST_LINE = 2**20


class Unreadable(Exception):
    """A file, or a part of it, cannot be read."""


class Record:
    """A JSON value of any shape. A part that is missing, or of another type, reads as empty."""

    def __init__(self, value: Any) -> None:
        self.value = value

    def __getitem__(self, key: str) -> "Record":
        return Record(self.value.get(key) if isinstance(self.value, dict) else None)

    def __contains__(self, key: str) -> bool:
        return isinstance(self.value, dict) and key in self.value

    def __iter__(self) -> Iterator["Record"]:
        return map(Record, self.value if isinstance(self.value, list) else ())

    @property
    def text(self) -> str:
        return self.value if isinstance(self.value, str) else ""

    @property
    def output(self) -> str:
        """How a tool's output begins, whether it is a string or a list of content blocks."""
        first = next(iter(self), self)
        return (first.text or first["text"].text)[:2000]


def read_records(path: Path) -> Iterator[Record | None]:
    """Yield each record, or None for a damaged line. Oversized lines are reported at the end."""
    for line in _lines(path):
        if line.strip():
            yield parse_object(line.decode("utf-8", "replace").removeprefix("\ufeff"))


def parse_object(text: str) -> Record | None:
    try:
        value = json.loads(text)
    except (ValueError, RecursionError):
        return None
    return Record(value) if isinstance(value, dict) else None


def _lines(path: Path) -> Iterator[bytes]:
    errors: tuple[type[Exception], ...] = (OSError, EOFError)
    oversized = 0
    try:
        with ExitStack() as stack:
            file: IO[bytes] = stack.enter_context(path.open("rb"))
            if path.suffix == ".zst":
                zstd = _zstd()
                errors += (zstd.ZstdError,)
                file = stack.enter_context(io.BufferedReader(zstd.open(file, "rb")))
            while line := file.readline(_LONGEST_LINE):
                if line.endswith(b"\n") or len(line) < _LONGEST_LINE:
                    yield line
                    continue
                oversized += 1
                while line and not line.endswith(b"\n"):
                    line = file.readline(_LONGEST_LINE)
    except errors as error:
        raise Unreadable(getattr(error, "strerror", None) or error) from error
    if oversized:
        raise Unreadable(f"{plural(oversized, 'line')} of over 1 MB")


def _zstd() -> Any:
    for name in ("compression.zstd", "backports.zstd", "zstandard"):
        with suppress(ImportError):
            return importlib.import_module(name)
    raise Unreadable("reading it needs Python 3.14 or `pip install zstandard`")
