"""Stream the records of a JSON-lines file in bounded memory, however long its lines are."""

import importlib
import io
import json
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import IO, Any

from wikitool.result import plural

Record = dict[str, Any]

# Parsing can take 30 times a line's size in memory, so longer lines are skipped.
_LONGEST_LINE = 2**20


class Unreadable(Exception):
    """A file, or a part of it, cannot be read."""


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
    return value if isinstance(value, dict) else None


def as_record(value: Any) -> Record:
    return value if isinstance(value, dict) else {}


def as_records(value: Any) -> list[Record]:
    return list(map(as_record, value)) if isinstance(value, list) else []


def as_text(value: Any) -> str | None:
    return value if value and isinstance(value, str) else None


def output_text(output: Any) -> str:
    """How a tool's output begins, whether it is a string or a list of content blocks."""
    first = output[0] if isinstance(output, list) and output else output
    return (as_text(first) or as_text(as_record(first).get("text")) or "")[:2000]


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
