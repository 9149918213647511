"""One state of a wiki: the work tree, a planned edit, or a git tree. Every check runs on any."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any, TypeVar

from wikitool import layout
from wikitool.lazy import forget_lazy, lazy
from wikitool.page.names import composed, fold_all, squash_all, stems
from wikitool.page.outline import Face, Outline, Source
from wikitool.store.blobs import TooLarge, blob_id
from wikitool.store.catalog import Catalog
from wikitool.wiki import reach
from wikitool.wiki.path_index import PathIndex
from wikitool.wiki.resolver import Resolver
from wikitool.wiki.roles import Roles, assign_roles, page_paths
from wikitool.wiki.settings import Settings

if TYPE_CHECKING:
    from wikitool.page.model import Page
    from wikitool.store.contents import Measure
    from wikitool.store.page_table import PageTable
    from wikitool.store.rows import Rows
    from wikitool.store.twins import Twin

T = TypeVar("T")
Row = TypeVar("Row", bound=tuple[Any, ...])

# In place of a blob id, for a file whose bytes were not read.
TOO_LARGE = "unread:too-large"


def unread_id(error: OSError) -> str:
    return f"unread:{error.errno}"


class Snapshot(ABC):
    """A kind of snapshot says how its files are listed and read; all else is derived here."""

    def __init__(self, settings: Settings, catalog: Catalog) -> None:
        self.settings = settings
        self.catalog = catalog
        self._raw_prefixes = settings.raw_prefixes
        self._views: dict[object, Any] = {}
        self._unread_sources: set[str] = set()

    # Files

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
    def read_within(self, path: str, limit: int) -> bytes:
        """Raises `TooLarge` rather than read a file of more than `limit` bytes."""

    @abstractmethod
    def blob_ids(self, paths: list[str]) -> dict[str, str]: ...

    @abstractmethod
    def sha256s(self, paths: list[str]) -> dict[str, str]: ...

    @property
    def unfetched(self) -> Collection[str]:
        """The sources of which only a pointer to git LFS is here."""
        return ()

    def has_bytes(self, path: str) -> bool:
        return path in self.files and path not in self.symlinks and path not in self.unfetched

    def read_page(self, path: str) -> bytes:
        return self.read_within(path, self.settings.limits.page_bytes)

    def is_marked(self, path: str) -> bool:
        with suppress(OSError):
            return path not in self.symlinks and layout.has_marker(self.read(path))
        return False

    def is_raw(self, path: str) -> bool:
        return path.startswith(self._raw_prefixes)

    def is_page_path(self, path: str) -> bool:
        """Whether a page could lie here; `is_page` says whether one does."""
        return bool(page_paths([path], self.settings))

    def is_page(self, path: str) -> bool:
        return path in self._page_set

    @lazy
    def _page_set(self) -> Collection[str]:
        return set(self.roles.pages)

    @lazy
    def roles(self) -> Roles:
        return assign_roles(self.files, self.symlinks, self.settings, self.is_marked)

    @lazy
    def raw_files(self) -> list[str]:
        return list(filter(self.is_raw, self.roles.others))

    @lazy
    def raw_hashes(self) -> dict[str, str]:
        """The SHA-256 of each file in a source root."""
        return self.sha256s(self.raw_files)

    @property
    def has_generated_files(self) -> bool:
        """Whether wikitool keeps this wiki's indexes."""
        return self.settings.configured or bool(self.roles.generated)

    # Pages

    @lazy
    def revisions(self) -> dict[str, str]:
        """Each page's blob id."""
        return self.blob_ids(self.roles.pages)

    @property
    def too_large_pages(self) -> Sequence[str]:
        """The pages on disk or in a plan that were not read, so their outlines show no links."""
        return self.by_blob.get(TOO_LARGE)

    def page(self, path: str) -> "Page":
        """Read and parse a page, or any other Markdown file."""
        return self.read_revision(path)[1]

    def read_revision(self, path: str) -> "tuple[str, Page]":
        from wikitool.page import model

        try:
            data = self.read(path) if path in self.symlinks else self.read_page(path)
        except TooLarge:
            return TOO_LARGE, model.too_large(self.settings.limits)
        except OSError as error:
            return unread_id(error), model.unread(f"cannot be read: {error.strerror}")
        return blob_id(data), model.parse(data, self.settings.limits)

    def origin(self) -> "tuple[Snapshot | None, Collection[str]]":
        return None, self.revisions

    def adopt_revision(self, path: str, blob: str) -> None:
        self.revisions[path] = blob
        for derived in ("by_blob", "versions"):
            vars(self).pop(derived, None)

    def outline(self, path: str) -> Outline:
        """What the catalog holds of a page, which is quicker to get than the page."""
        return self.catalog.contents.outline(self, path)

    def outlines(self, paths: Iterable[str]) -> Iterator[tuple[str, Outline]]:
        return self.catalog.contents.outlines(self, paths)

    def measures(
        self, measure: "Measure", paths: Collection[str] | None = None
    ) -> dict[str, bytes]:
        """A measure of each page, or of some. Its values are remembered."""
        chosen = self.roles.pages if paths is None else paths
        return self.catalog.contents.measures(self, chosen, measure)

    def expect(self, measures: "Iterable[Measure]") -> None:
        """Say ahead which measures will be asked for, so that a new page is read only once."""
        self.catalog.contents.expected.update(measures)

    @lazy
    def sources(self) -> dict[str, Source]:
        """Each source page's record of its source, in the order of their paths."""
        records = self.catalog.contents.sources(self)
        pages = [path for path, blob in self.revisions.items() if blob in records]
        return {path: self._located(records[self.revisions[path]]) for path in sorted(pages)}

    @lazy
    def stand_ins(self) -> set[str]:
        """The pages of type `source` that record no raw file. Their own text is cited."""
        blobs = set(self.catalog.contents.stand_ins(self))
        return {path for path, blob in self.revisions.items() if blob in blobs} if blobs else set()

    def _located(self, source: Source) -> Source:
        """On macOS, a name's accents can be stored in one way on the disk and in another in git."""
        if all(file in self.files for file in source.files):
            return source
        present = self.view(_raw_files_by_composed_name)
        raw, ocr = (present.get(composed(file), file) for file in (source.raw, source.ocr))
        return source._replace(raw=raw, ocr=ocr)

    # Names

    @lazy
    def resolver(self) -> Resolver:
        return Resolver(self)

    @lazy
    def by_name(self) -> PathIndex:
        """All files, by their folded names."""
        return PathIndex(folded_names(self.files), self.files)

    @lazy
    def by_loose_name(self) -> PathIndex:
        """The pages, by their squashed names."""
        return PathIndex(squashed_names(self.roles.pages), self.roles.pages)

    @lazy
    def by_blob(self) -> PathIndex:
        return PathIndex(self.revisions.values(), self.revisions)

    def pages_titled(self, squashed: str) -> list[str]:
        return self._pages_with(self.catalog.contents.titled(self, squashed))

    def pages_mentioning(self, squashed: Collection[str]) -> list[str]:
        """The pages with a link that holds one of these names, wherever it leads."""
        return self._pages_with(self.catalog.contents.mentioning(self, squashed))

    def _pages_with(self, blobs: Iterable[str]) -> list[str]:
        return sorted(path for blob in blobs for path in self.by_blob.get(blob))

    # Tables

    def rows(self, table: "PageTable[Row]") -> list[Row]:
        """All of a table, read once for this state."""
        if table not in self._views:
            self._views[table] = self.table(table).all()
        rows: list[Row] = self._views[table]
        return rows

    def table(self, table: "PageTable[Row]") -> "Rows[Row]":
        """A table's rows as they are in this state."""
        from wikitool.store.rows import Rows

        return Rows(self.catalog.freshness, self, table)

    def spread(
        self, derive: "Callable[[Snapshot, list[str]], Iterable[Row]]", paths: list[str]
    ) -> Iterable[Row]:
        """Derive slow rows on all cores. `derive` must ask for no table and no measure."""
        from wikitool.store.parallel import map_parts, processes_for

        def with_unread(some: list[str]) -> list[tuple[list[Row], set[str]]]:
            return [(list(derive(self, some)), self._unread_sources)]

        if processes_for(len(paths)) == 1:
            return derive(self, paths)
        parts = self.catalog.share(lambda: list(map_parts(with_unread, paths)))
        for raw in {raw for _, unread in parts for raw in unread}:
            self.note_unread(raw)
        return [row for rows, _ in parts for row in rows]

    def twins(self, most: int, least_overlap: float) -> "list[Twin]":
        """The pages that are near copies of an earlier one, as `find_twins` chooses them."""
        from wikitool.store.twins import Twins, find_twins

        return self.catalog.freshness.ask(
            self, Twins(), lambda db: find_twins(db, most, least_overlap)
        )

    @lazy
    def versions(self) -> dict[str, str]:
        sources = self.sources  # First, since parsing may find that a page has just changed.
        recorded = {file for source in sources.values() for file in source.files}
        # A record may name a file outside the source roots. That is an error, but it is still read.
        strays = [file for file in recorded if file in self.files and not self.is_raw(file)]
        hashes = self.raw_hashes | self.sha256s(strays)
        hashes |= dict.fromkeys({*self._unread_sources, *self.unfetched} & hashes.keys(), "unread")
        return reach.file_versions(self.roles, self.revisions, sources, hashes)

    def note_unread(self, raw: str) -> None:
        """This state lacks the text of a raw file, though another with the same hash may have it.

        The file gets a version of its own, so that rows derived without its text are not kept.
        """
        if raw not in self._unread_sources:
            self._unread_sources.add(raw)
            vars(self).pop("versions", None)

    def reached_since(self, old_versions: Mapping[str, str]) -> set[str]:
        """The files whose versions differ from these, and the pages that they can reach."""

        def face_of(blob: str) -> Face | None:
            outline = self.catalog.contents.stored_outline(blob)
            return outline.face if outline else None

        versions = self.versions
        changed = {path for path, version in versions.items() if old_versions.get(path) != version}
        changed.update(path for path in old_versions if path not in versions)
        names: set[str] = set()
        for path in changed:
            touched = reach.touched_names(path, old_versions.get(path), versions.get(path), face_of)
            if touched is None:
                return changed.union(self.revisions)
            names |= touched
        return changed.union(self.pages_mentioning(names) if names else ())

    def view(self, derive: Callable[["Snapshot"], T]) -> T:
        """Derive something from this state once, however many rules ask for it."""
        if derive not in self._views:
            self._views[derive] = derive(self)
        derived: T = self._views[derive]
        return derived

    def forget_derived(self) -> None:
        """Free it now. A state forms cycles with its views, and would wait for the collector."""
        self._views.clear()
        forget_lazy(self)


def _raw_files_by_composed_name(snapshot: Snapshot) -> dict[str, str]:
    return {composed(raw): raw for raw in snapshot.raw_files}


def folded_names(paths: Iterable[str]) -> list[str]:
    return fold_all([path.rpartition("/")[2] for path in paths])


def squashed_names(pages: Iterable[str]) -> list[str]:
    return squash_all(stems(pages))
