"""Edit `wikitool.toml`, keeping its comments, its layout and its line ends."""

from collections.abc import Callable, MutableMapping
from typing import Any

import tomlkit

Table = MutableMapping[str, Any]


def edited(data: bytes, edit: Callable[[Table], None]) -> bytes:
    old = data.decode()
    bom, newline = "\ufeff" * old.startswith("\ufeff"), "\r\n" if "\r\n" in old else "\n"
    document = tomlkit.parse(old.removeprefix(bom).replace("\r\n", "\n"))
    edit(document)
    return (bom + tomlkit.dumps(document).replace("\n", newline)).encode()


def completed(data: bytes, defaults: str) -> bytes:
    """Add the settings in `defaults` that `data` lacks."""
    return edited(data, lambda document: _add_missing(document, tomlkit.parse(defaults)))


def _add_missing(table: Table, defaults: Table) -> None:
    for key, value in defaults.items():
        if key not in table:
            table[key] = value
        elif isinstance(value, dict):
            _add_missing(table[key], value)
