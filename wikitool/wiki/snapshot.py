"""One state of a wiki: the work tree, a planned edit, or a git tree. Every check runs on any."""

import copy
import hashlib
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Mapping
from contextlib import suppress
from functools import cached_property
from itertools import filterfalse
from typing import Any, NamedTuple, TypeVar

from wikitool import layout
from wikitool.page.facts import Facts, Source
from wikitool.page.names import composed
from wikitool.store.catalog import Catalog, blob_id
from wikitool.wiki.graph import Graph
from wikitool.wiki.resolver import Resolver
from wikitool.wiki.settings import Settings

T = TypeVar("T")

# When the whole folder is the page root, these are still not pages.
_AGENT_FILES = ("AGENTS.md", "CLAUDE.md", "GEMINI.md")
_INSTRUCTIONS = ("instructions/gates.md", "instructions/pages.md")
_LISTING_ENDINGS = (layout.FOLDER_INDEX, *layout.ROOT_LISTINGS, layout.KEPT_SUFFIX)


class Roles(NamedTuple):
    pages: list[str]
    generated: list[str]  # In the first page root, with the marker.
    histories: list[str]  # A hand-written log, and what `--adopt` kept: their links may be dead.


def is_hidden(folder_name: str) -> bool:
    return folder_name.startswith(".") or folder_name in ("node_modules", "__pycache__")


class Snapshot(ABC):
    def __init__(self, settings: Settings, catalog: Catalog) -> None:
        self.settings = settings
        self.catalog = catalog
        self._views: dict[object, Any] = {}
        self._focus: dict[str, Facts] | None = None

    @property
    @abstractmethod
    def files(self) -> Collection[str]:
        """Every path, but for hidden files and folders."""

    @property
    @abstractmethod
    def symlinks(self) -> Collection[str]: ...

    @abstractmethod
    def read(self, path: str) -> bytes: ...

    @abstractmethod
    def blob_ids(self, paths: list[str]) -> dict[str, str]: ...

    @abstractmethod
    def sha256s(self, paths: list[str]) -> dict[str, str]: ...

    @abstractmethod
    def read_within(self, path: str, limit: int) -> bytes:
        """Raises `TooLarge` rather than read a file of more than `limit` bytes."""

    def read_page(self, path: str) -> bytes:
        return self.read_within(path, self.settings.limits.page_bytes)

    def is_marked(self, path: str) -> bool:
        with suppress(OSError):
            return path not in self.symlinks and layout.has_marker(self.read(path))
        return False

    def is_raw(self, path: str) -> bool:
        return path.startswith(self.settings.raw_prefixes)

    def is_page_path(self, path: str) -> bool:
        return bool(self._in_page_roots([path]))

    @cached_property
    def roles(self) -> Roles:
        paths = sorted(self._in_page_roots(self.files))
        paths = [path for path in paths if path not in self.symlinks] if self.symlinks else paths
        root, home = self.settings.pages[0], self.settings.home
        logs = [layout.prefix_of(each) + "log.md" for each in self.settings.pages]
        generated, histories = [], []
        for path in [path for path in paths if path.endswith(_LISTING_ENDINGS)]:
            if path.startswith(home) and layout.is_generated(path, root) and self.is_marked(path):
                generated.append(path)
            elif path in logs or path.endswith(layout.KEPT_SUFFIX):
                histories.append(path)
        others = {*generated, *histories}
        return Roles(list(filterfalse(others.__contains__, paths)), generated, histories)

    @cached_property
    def revisions(self) -> dict[str, str]:
        return self.blob_ids(self.roles.pages)

    @cached_property
    def pages(self) -> dict[str, Facts]:
        """Each page's facts, in the order of their paths."""
        return self.catalog.facts(self.revisions, self.read_page)

    @property
    def checked(self) -> dict[str, Facts]:
        """The pages whose links and citations are looked at: all, unless `focused`."""
        return self.pages if self._focus is None else self._focus

    @cached_property
    def raw_files(self) -> list[str]:
        prefixes = self.settings.raw_prefixes
        return sorted([path for path in self.files if path.startswith(prefixes)])

    @cached_property
    def sources(self) -> dict[str, Source]:
        """Each source page's record of its source."""
        recorded = ((path, facts.source) for path, facts in self.pages.items() if facts.source_json)
        sources = {path: source for path, source in recorded if source}
        # On macOS, a name's accents can be stored in one way on the disk and in another in git.
        if lost := [path for path, source in sources.items() if source.raw not in self.files]:
            present = {composed(raw): raw for raw in self.raw_files}
            for path in lost:
                if raw := present.get(composed(sources[path].raw)):
                    sources[path] = sources[path]._replace(raw=raw)
        return sources

    @cached_property
    def resolver(self) -> Resolver:
        return Resolver(self.files, self.roles, self.settings, lambda: self.pages)

    @cached_property
    def graph(self) -> Graph:
        return Graph(self.checked, self.resolver)

    def view(self, derive: Callable[["Snapshot"], T]) -> T:
        """Derive something from this state once, however many rules ask for it."""
        if derive not in self._views:
            self._views[derive] = derive(self)
        derived: T = self._views[derive]
        return derived

    def focused(self, paths: Iterable[str]) -> "Snapshot":
        """This state, in which only some pages are `checked`; their links still reach all."""
        other = copy.copy(self)
        other._focus = {path: self.pages[path] for path in sorted(paths)}
        other._views = {}
        vars(other).update(pages=self.pages, resolver=self.resolver)
        vars(other).pop("graph", None)
        return other

    def changed(self, changes: Mapping[str, bytes | None]) -> "Snapshot":
        """This state with files written or, where the value is None, removed."""
        return _Changed(self, dict(changes)) if changes else self

    def _in_page_roots(self, paths: Collection[str]) -> list[str]:
        roots = tuple(map(layout.prefix_of, self.settings.pages))
        others = (*self.settings.raw_prefixes, layout.WORK_PREFIX)
        if "" in roots:
            others += (*_AGENT_FILES, *_INSTRUCTIONS, "skills/wiki-")
        return [
            p
            for p in paths
            if p.endswith(".md") and p.startswith(roots) and not p.startswith(others)
        ]


class _Changed(Snapshot):
    def __init__(self, base: Snapshot, changes: dict[str, bytes | None]) -> None:
        super().__init__(base.settings, base.catalog)
        self._base = base
        self._written = {path: data for path, data in changes.items() if data is not None}
        self._removed = changes.keys() - self._written.keys()

    @cached_property
    def files(self) -> Collection[str]:
        return {*self._base.files, *self._written} - self._removed

    @property
    def symlinks(self) -> Collection[str]:
        return self._base.symlinks

    def read(self, path: str) -> bytes:
        return self._written[path] if path in self._written else self._base.read(path)

    def read_within(self, path: str, limit: int) -> bytes:
        return self._written[path] if path in self._written else self._base.read_within(path, limit)

    def is_marked(self, path: str) -> bool:
        return super().is_marked(path) if path in self._written else self._base.is_marked(path)

    def blob_ids(self, paths: list[str]) -> dict[str, str]:
        known = self._base.revisions
        unknown = [path for path in paths if path not in known and path not in self._written]
        known = {**known, **self._base.blob_ids(unknown)} if unknown else known
        return {p: blob_id(self._written[p]) if p in self._written else known[p] for p in paths}

    def sha256s(self, paths: list[str]) -> dict[str, str]:
        digests = self._base.sha256s([path for path in paths if path not in self._written])
        for path in self._written.keys() & set(paths):
            digests[path] = hashlib.sha256(self._written[path]).hexdigest()
        return digests
