"""What one state of a wiki holds: its files, pages, sources and names. No link is followed."""

import json
from abc import ABC, abstractmethod
from bisect import bisect_left
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import islice
from typing import TYPE_CHECKING, Any, Self, TypeVar

from wikitool import layout
from wikitool.lazy import forget_lazy, lazy, regex
from wikitool.page.names import composed
from wikitool.page.outline import Outline, Source
from wikitool.wiki import daily_logs
from wikitool.wiki.blobs import TOO_LARGE, TooLarge, blob_id, unread_id
from wikitool.wiki.catalog import records
from wikitool.wiki.catalog.catalog import Catalog
from wikitool.wiki.parallel import map_parts
from wikitool.wiki.roles import Roles, assign_roles, page_paths
from wikitool.wiki.settings import FEWEST_PAGES_OF_A_STYLE, Settings
from wikitool.wiki.source_records import is_source_record, read_records, record_path

if TYPE_CHECKING:
    from wikitool.page.model import Page

T = TypeVar("T")

# The prefixes of the strings in `versions`. A page's version is its blob id, with no prefix.
NO_PAGE = "-"
RAW = f"{NO_PAGE}raw "
SOURCE_RECORD = f"{NO_PAGE}record "
_UNREAD_RAW = f"{RAW}unread"  # Of a raw file whose bytes cannot be had.

_INDEX_NAMES = (*layout.FRONT_PAGES, "catalog.md")
_LINE_OF_TEXT = regex(r"(?m)^(?!#)[^\w\n]*\w")
# An item or a row that opens with a link to a page.
_INDEX_LINE = regex(r"(?m)^[ \t]*(?:[-*+→|]|\d+\.)[^\w\[\n]*\[(?:\[|[^\]\n]*\]\((?!http))")

_OUTLINES_AT_ONCE = 200
# One query for a name costs as much as indexing this many files by name in memory.
_FILES_WORTH_A_QUERY = 50


class Contents(ABC):
    """A subclass says how files are listed and read; all else is derived here."""

    def __init__(self, settings: Settings, catalog: Catalog) -> None:
        self.settings = settings
        self.catalog = catalog
        self._raw_prefixes = settings.raw_prefixes
        self._views: dict[object, Any] = {}
        self._files_by_name: dict[str, list[str]] = {}
        self._mostly_lists: dict[str, bool] = {}  # For the pages that `is_an_index` has read.
        # For files that changed between being hashed and being read, or could not be read.
        self._corrected_versions: dict[str, str] = {}

    # Files

    @property
    @abstractmethod
    def files(self) -> Collection[str]:
        """Every path, except hidden files and folders."""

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
        """The sources that are only git LFS pointers, whose content has not been fetched."""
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

    @lazy
    def audit_records(self) -> dict[str, str]:
        """The blob id of each file that keeps a second reader's verdicts."""
        return self._records(layout.is_audit_record)

    @lazy
    def correction_records(self) -> dict[str, str]:
        """The blob id of each file that keeps a correction of the owner's."""
        return self._records(layout.is_correction_record)

    @lazy
    def recorded_apart(self) -> dict[str, Source]:
        """The `sources` whose records are files in `work/sources/`. This builds no page table."""
        blobs = self._records(is_source_record)
        return read_records(blobs, self.revisions, self.raw_files, self._cached_by_blob)

    def _records(self, is_record: Callable[[str], bool]) -> dict[str, str]:
        others = self.roles.others
        rest = others[bisect_left(others, layout.WORK_PREFIX) :]
        return self.blob_ids([path for path in rest if is_record(path) and self.has_bytes(path)])

    @lazy
    def is_set_up(self) -> bool:
        """Whether it was started or adopted. Hand-written settings alone adopt no existing wiki."""
        settings = self.settings
        if not settings.configured or settings.are_from_init:
            return settings.configured
        has_an_index = self.is_page(f"{settings.home}index.md")
        is_just_begun = len(self.roles.pages) < FEWEST_PAGES_OF_A_STYLE and not has_an_index
        return is_just_begun or bool(self.roles.generated)

    @property
    def may_be_foreign(self) -> bool:
        """Whether another tool may have made this wiki: it has no set-up, or a style of its own."""
        return not self.is_set_up or self.settings.house is not None

    @property
    def has_generated_files(self) -> bool:
        """Whether wikitool keeps this wiki's indexes."""
        return self.is_set_up or bool(self.roles.generated)

    # Pages

    @lazy
    def revisions(self) -> dict[str, str]:
        """Each page's blob id."""
        return self.blob_ids(self.roles.pages)

    def page(self, path: str) -> "Page":
        """Read and parse a page, or any other Markdown file."""
        return self.read_revision(path)[1]

    def is_an_index(self, path: str) -> bool:
        """Whether a page only points to others. Below the top, `index.md` may be an article."""
        folder, _, name = path.lower().rpartition("/")
        if name not in _INDEX_NAMES or not self.is_page(path):
            return False
        if name == "index.md" and (folder or ".") in map(str.lower, self.settings.pages):
            return True
        if path not in self._mostly_lists:
            body = self.page(path).body
            entries, lines = len(_INDEX_LINE.findall(body)), len(_LINE_OF_TEXT.findall(body))
            self._mostly_lists[path] = 2 * entries > lines
        return self._mostly_lists[path]

    def read_revision(self, path: str) -> "tuple[str, Page]":
        from wikitool.page import model

        try:
            data = self.read(path) if path in self.symlinks else self.read_page(path)
        except TooLarge:
            return TOO_LARGE, model.too_large(self.settings.limits)
        except OSError as error:
            return unread_id(error), model.unread(f"cannot be read: {error.strerror}")
        return blob_id(data), model.parse(data, self.settings.limits)

    def reread(self, path: str) -> "Page":
        """Like `page`, for callers that cache a result: a changed page gets its new revision."""
        blob, page = self.read_revision(path)
        if blob != self.revisions[path]:
            self.note_version(path, blob)
        return page

    def origin(self) -> "tuple[Contents | None, Mapping[str, str]]":
        return None, self.revisions

    def outline(self, path: str) -> Outline:
        """A page's outline: from the catalog if it is there, which is quicker than parsing."""
        blob = self.revisions[path]
        return self.catalog.outlines([blob]).get(blob) or self._parsed_outline(path)

    def outlines(self, paths: Iterable[str]) -> Iterator[tuple[str, Outline]]:
        """`outline` for many pages, fetched in batches."""
        remaining, revisions = iter(paths), self.revisions
        while some := list(islice(remaining, _OUTLINES_AT_ONCE)):
            held = self.catalog.outlines([revisions[path] for path in some])
            for path in some:
                yield path, held.get(revisions[path]) or self._parsed_outline(path)

    def _parsed_outline(self, path: str) -> Outline:
        from wikitool.page.record import outline_of

        return outline_of(self.page(path))

    def measures(
        self, measure: records.Measure, paths: Collection[str] | None = None
    ) -> dict[str, bytes]:
        """A measure of these pages, or of all. The values are cached."""
        return self.catalog.measures(self, self.roles.pages if paths is None else paths, measure)

    def _cached_by_blob(
        self, kind: str, blobs: Mapping[str, str], take: Callable[["Page"], str]
    ) -> dict[str, str]:
        """`take` of each file, cached by blob id. `blobs` maps the files' paths to their ids."""
        known = self.catalog.memos(kind, blobs.values())
        found, fresh = {}, {}
        for path, blob in blobs.items():
            if blob in known:
                found[path] = known[blob]
            else:
                blob_read, page = self.read_revision(path)
                found[path] = fresh[blob_read] = take(page)
        self.catalog.save_memos(kind, fresh)
        return found

    @lazy
    def sources(self) -> dict[str, Source]:
        """Each source's record, by its page, or by its raw file if it has no page. Sorted."""
        found = self._ask(records.source_pages)
        if self.may_be_foreign:  # There, `raw` without a hash is a summary's field.
            found = {path: source for path, source in found.items() if source.sha256}
        if self.recorded_apart:
            found = dict(sorted((self.recorded_apart | found).items()))
        return {
            path: self._with_log_hash(self._with_real_paths(source))
            for path, source in found.items()
        }

    def _with_log_hash(self, source: Source) -> Source:
        """A daily log that has only gained lines still matches its record, under its new hash."""
        raw = source.raw
        is_a_log = daily_logs.is_a_log(self.settings, raw) and self.has_bytes(raw)
        if is_a_log and self.raw_hashes[raw] != source.sha256:
            with suppress(OSError):
                if daily_logs.has_grown_from(self.read(raw), source.sha256):
                    return source._replace(sha256=self.raw_hashes[raw])
        return source

    @lazy
    def summaries(self) -> set[str]:
        """The pages that sum up a source and have no record, as other tools write them."""
        return set(self._ask(records.summary_pages)).difference(self.sources)

    @lazy
    def retracted_summaries(self) -> dict[str, str]:
        """The `summaries` that have `status: retracted`, each with its reason."""
        found = self._ask(records.retractions)
        return {page: reason for page, reason in found.items() if page in self.summaries}

    def _with_real_paths(self, source: Source) -> Source:
        """Match a record's paths to the files. macOS and git may encode accents differently."""
        if all(file in self.files for file in source.files):
            return source
        present = self.view(_raw_files_by_composed_name)
        raw, ocr = (present.get(composed(file), file) for file in (source.raw, source.ocr))
        return source._replace(raw=raw, ocr=ocr)

    # Names

    def files_named(self, folded_name: str) -> Sequence[str]:
        """The files that have this name in any folder, sorted."""
        if len(self._files_by_name) * _FILES_WORTH_A_QUERY > len(self.files):
            return self.view(_all_files_by_name).get(folded_name, ())
        if folded_name not in self._files_by_name:
            found = self.catalog.refresher.ask_names(
                self, lambda db: records.files_named(db, folded_name)
            )
            self._files_by_name[folded_name] = [path for path in found if path in self.files]
        return self._files_by_name[folded_name]

    def namesakes(self) -> list[str]:
        """The files whose names may be shared with another, sorted."""
        found = self.catalog.refresher.ask_names(self, records.namesakes)
        return sorted(path for path in found if path in self.files)

    def pages_named_loosely(self, squashed: str) -> list[str]:
        return self._ask(records.pages_named, squashed)

    def pages_titled(self, squashed: str) -> list[str]:
        return self._ask(records.pages_titled, squashed)

    def pages_mentioning(self, squashed: Collection[str]) -> list[str]:
        """The pages with a link that holds one of these names, wherever it leads."""
        return self._ask(records.pages_mentioning, squashed) if squashed else []

    def _ask(self, question: Callable[..., T], *arguments: object) -> T:
        return self.catalog.refresher.ask_records(self, lambda db: question(db, self, *arguments))

    # Versions

    @lazy
    def versions(self) -> dict[str, str]:
        """Each file's version: a blob id for a page or record, a raw file's hash, else a role."""
        versions = dict(self.revisions)
        for role in ("generated", "histories", "others"):
            versions |= dict.fromkeys(getattr(self.roles, role), NO_PAGE + role)
        for path, blob in (self.audit_records | self.correction_records).items():
            versions[path] = NO_PAGE + blob
        versions |= {path: RAW + sha256 for path, sha256 in self.raw_hashes.items()}
        versions |= dict.fromkeys(self.unfetched, _UNREAD_RAW)
        # A source record's version lists what it affects, which `reach` needs once it is gone.
        for page, source in self.recorded_apart.items():
            older = [source.supersedes.name] if source.supersedes else []
            concerned = [page, source.resource, [*source.files, *older], source]
            versions[record_path(source.raw)] = SOURCE_RECORD + json.dumps(concerned)
        versions |= self._corrected_versions
        return versions

    def note_version(self, path: str, version: str) -> None:
        """Correct a file's version, so that no row is cached under the wrong one."""
        if self._corrected_versions.get(path) != version:
            self._corrected_versions[path] = version
            if path in self.revisions:
                self.revisions[path] = version
            self._mostly_lists.pop(path, None)
            vars(self).pop("versions", None)

    def note_unread(self, raw: str) -> None:
        """Note that a raw file cannot be read here, though another state with its hash may."""
        if raw in self.raw_hashes:
            self.note_version(raw, _UNREAD_RAW)

    # Derived values

    def in_parallel(
        self, work: Callable[[list[str]], Iterable[T]], paths: list[str]
    ) -> Iterator[T]:
        """Share slow work on pages among the cores. It may read files, but not ask the catalog."""

        def with_versions(part: list[str]) -> list[tuple[list[T], dict[str, str]]]:
            return [(list(work(part)), dict(self._corrected_versions))]

        for results, versions in map_parts(with_versions, paths):
            for path, version in versions.items():
                self.note_version(path, version)
            yield from results

    def view(self, derive: Callable[[Self], T]) -> T:
        """Call `derive` with this state once, and cache its result."""
        if derive not in self._views:
            self._views[derive] = derive(self)
        derived: T = self._views[derive]
        return derived

    def forget_derived(self) -> None:
        """Free the cached values now. They form cycles, which only the collector would free."""
        self._views.clear()
        forget_lazy(self)


def _all_files_by_name(snapshot: Contents) -> dict[str, list[str]]:
    return records.by_folded_name(sorted(snapshot.files))


def _raw_files_by_composed_name(snapshot: Contents) -> dict[str, str]:
    return {composed(raw): raw for raw in snapshot.raw_files}
