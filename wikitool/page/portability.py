"""Which file names git cannot check out on Windows or macOS."""

import re
from collections.abc import Collection

from wikitool.lazy import regex
from wikitool.page.names import fold_all

_MOST_NAME_BYTES = 255
# Windows allows 259 characters, and the clone's own folder takes some of them.
_MOST_PATH_CHARACTERS = 240
_FORBIDDEN = regex(r'[<>:"\\|?*\x00-\x1f]')
_NOT_UTF8 = regex("[\ud800-\udfff]")
# An extension does not help: `aux.md` is the device too.
_RESERVED = regex(
    r"(con|conin\$|conout\$|prn|aux|nul|com[1-9¹²³]|lpt[1-9¹²³]) *(\.|$)|git~1$", re.IGNORECASE
)


def why_unportable(path: str) -> str | None:
    """Why some system cannot hold a file at this path, or None if all can."""
    if _NOT_UTF8.search(path):
        return "macOS and Windows allow only names that are valid Unicode"
    if forbidden := _FORBIDDEN.search(path):
        character = f"`{forbidden[0]}`" if forbidden[0] >= " " else "a control character"
        return f"Windows does not allow {character} in a name"
    for name in path.split("/"):
        if name.endswith((".", " ")):
            return "Windows does not allow a name to end in a dot or a space"
        if reserved := _RESERVED.match(name):
            return f"Windows reserves the name {reserved[0].rstrip('. ')}"
        if len(name.encode()) > _MOST_NAME_BYTES:
            return f"Linux does not allow a name of more than {_MOST_NAME_BYTES} bytes"
    if len(path) > _MOST_PATH_CHARACTERS:
        return f"a path of more than {_MOST_PATH_CHARACTERS} characters is too long for Windows"
    return None


def unportable_paths(paths: Collection[str], every_path: Collection[str]) -> dict[str, str]:
    """The reason for each of `paths` that some system cannot hold, alone or beside `every_path`."""
    if not paths:
        return {}
    keys = dict(zip(paths, fold_all(paths), strict=True))
    spellings: dict[str, list[str]] = {key: [] for key in keys.values()}
    for path, key in zip(every_path, fold_all(every_path), strict=True):
        if key in spellings:
            spellings[key].append(path)
    reasons = {}
    for path, key in keys.items():
        twin = next((other for other in spellings[key] if other != path), None)
        if reason := why_unportable(path):
            reasons[path] = reason
        elif twin:
            reasons[path] = f"macOS or Windows takes it for the same file as {twin}"
    return reasons
