"""Which files of a wiki are sources or generated, found without opening the wiki."""

import os
from collections.abc import Iterator
from typing import NamedTuple

from wikitool import layout
from wikitool.errors import WikiError


class GuardedWiki(NamedTuple):
    """Each `as_` method takes an absolute path and, if it is of that kind, makes it relative."""

    root: str

    def as_source(self, path: str) -> str | None:
        pages, raw = self._roots()
        for name in raw:
            folder = self._real(name)
            if not _is_within(path, folder):
                continue
            # A page root may lie inside a source root, as with raw = ["."].
            inner_pages = [root for root in map(self._real, pages) if _is_within(root, folder)]
            if not any(_is_within(path, root) for root in inner_pages):
                return _posix(os.path.join(name, os.path.relpath(path, folder)))
        return None

    def as_generated(self, path: str) -> str | None:
        if not _is_within(path, self.root):
            return None
        pages, _ = self._roots()
        relative = _posix(os.path.relpath(path, self.root))
        if not layout.is_generated(relative, pages[0]):
            return None
        if os.path.isfile(path):
            return relative if layout.has_marker(_read(path, layout.MARKER_WITHIN_BYTES)) else None
        among_pages = any(_is_within(path, self._real(root)) for root in pages)
        return relative if among_pages and not relative.startswith(layout.WORK_PREFIX) else None

    def as_correction(self, path: str) -> str | None:
        folder = self._real(layout.CORRECTIONS_PREFIX)
        return _posix(os.path.relpath(path, self.root)) if _is_within(path, folder) else None

    def pushes_from(self, folder: str) -> bool:
        return self.root in _up_to_repository(folder)

    def _real(self, name: str) -> str:
        return os.path.realpath(os.path.join(self.root, name))

    def _roots(self) -> tuple[tuple[str, ...], tuple[str, ...]]:
        import tomllib

        text = _read(os.path.join(self.root, layout.SETTINGS_FILE)).decode("utf-8-sig", "replace")
        try:
            settings = tomllib.loads(text)
        except (ValueError, RecursionError):
            settings = {}  # The agent must be able to repair them; the usual roots stay guarded.
        pages, raw = layout.detect_roots(layout.top_folders(self.root))
        return _folders(settings.get("pages")) or pages, _folders(settings.get("raw")) or raw


def configured_wiki(folder: str) -> GuardedWiki | None:
    for root in _up_to_repository(folder):
        if os.path.isfile(os.path.join(root, layout.SETTINGS_FILE)):
            return GuardedWiki(root)
    return None


def find_wiki(cwd: str) -> GuardedWiki | None:
    try:
        root = layout.find_root(cwd)
        pages, _ = layout.detect_roots(layout.top_folders(root))
    except (WikiError, OSError, ValueError):
        return None
    # Any folder of Markdown can be opened as a wiki, but another project's is not ours to guard.
    signs = (os.path.join(root, name) for name in (layout.SETTINGS_FILE, layout.STATE_FOLDER))
    return GuardedWiki(root) if pages != (".",) or any(map(os.path.exists, signs)) else None


def _up_to_repository(folder: str) -> Iterator[str]:
    folder = os.path.realpath(folder)
    while True:
        yield folder
        parent = os.path.dirname(folder)
        if parent == folder or os.path.exists(os.path.join(folder, ".git")):
            return
        folder = parent


def _folders(value: object) -> tuple[str, ...]:
    names = value if isinstance(value, list) else [value]
    return tuple(_posix(name) for name in names if isinstance(name, str) and "\0" not in name)


def _is_within(path: str, folder: str) -> bool:
    return os.path.normcase(path + os.sep).startswith(os.path.normcase(os.path.join(folder, "")))


def _posix(path: str) -> str:
    return os.path.normpath(path).replace(os.sep, "/")


def _read(path: str, size: int = -1) -> bytes:
    try:
        with open(path, "rb") as file:
            return file.read(size)
    except OSError:
        return b""
