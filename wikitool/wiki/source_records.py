"""The records of sources whose pages cannot hold them, because the wiki has a style of its own.

Such a record is a file in `work/sources/` with the fields of a source page. Its `page` names the
summary that stands for the source. Without one, the raw file stands for itself.

Editors rename pages and know nothing of the records. So `page` is valid only while that page exists
and does not name another raw file instead. Otherwise the summary that names the raw file is used.
"""

import posixpath
import zlib
from collections.abc import Callable, Collection, Iterable, Mapping
from typing import TYPE_CHECKING, NamedTuple

import msgspec

from wikitool.layout import SOURCE_RECORDS_PREFIX, lies_in_a_raw_folder
from wikitool.page.names import composed, fold
from wikitool.page.outline import Source
from wikitool.page.spellings import in_a_summary_folder

if TYPE_CHECKING:
    from wikitool.page.model import Page

_LONGEST_NAME = 40

CachedByBlob = Callable[[str, Mapping[str, str], Callable[["Page"], str]], dict[str, str]]


def record_path(raw: str) -> str:
    """The path of a raw file's record. A checksum tells apart namesakes in several folders."""
    path = composed(raw)
    checksum = zlib.crc32(path.encode(errors="replace"))
    return f"{SOURCE_RECORDS_PREFIX}{path.rpartition('/')[2][:_LONGEST_NAME]}-{checksum:08x}.yaml"


def is_source_record(path: str) -> bool:
    return path.startswith(SOURCE_RECORDS_PREFIX) and path.endswith(".yaml")


def read_records(
    blobs: Mapping[str, str],
    revisions: Mapping[str, str],
    raw_files: list[str],
    cached: CachedByBlob,
) -> dict[str, Source]:
    """Each record, by its page, or by its raw file if it has none. `blobs` has their blob ids."""
    records = []
    for path, packed in cached("source records", blobs, _packed).items():
        page, source = msgspec.json.decode(packed, type=tuple[str, Source | None])
        if source and path == record_path(source.raw):
            records.append((page, source))
    if not records:
        return {}
    older = {each.supersedes.name for _, each in records if each.supersedes}
    summaries = _Summaries(revisions, set(raw_files) - older, cached)
    summaries.read(page for page, _ in records)
    found: dict[str, Source] = {}
    unplaced = []
    for page, source in records:
        if page not in found and summaries.may_stand_for(page, source):
            found[page] = source
        else:
            unplaced.append((page, source))
    replacements = summaries.replacements({page for page, _ in unplaced if page}, taken=found)
    for page, source in unplaced:
        found[replacements.get(source.raw, source.raw) if page else source.raw] = source
    # `status: retracted` on a source's page counts, wherever the rest of its record is.
    for page in found.keys() & summaries.keys():
        if reason := summaries[page].retraction:
            found[page] = found[page]._replace(retracted=reason)
    return found


def _packed(record: "Page") -> str:
    return msgspec.json.encode((record.text_of("page"), record.source)).decode()


class _Summary(NamedTuple):
    """What a page says of its source."""

    names: list[str]  # The names in its fields and its lists of sources.
    has_the_type: bool
    retraction: str


def _packed_summary(page: "Page") -> str:
    names = [each.target.name for each in page.citations if each.covers_the_page]
    return msgspec.json.encode(_Summary(names, page.is_summary, page.retraction)).decode()


class _Summaries(dict[str, _Summary]):
    """The summaries read so far, by path. The resolver needs the records, so it cannot be used."""

    def __init__(
        self, revisions: Mapping[str, str], raw_files: Collection[str], cached: CachedByBlob
    ) -> None:
        self._revisions, self._cached = revisions, cached
        self._raws_by_name: dict[str, list[str]] = {}
        for raw in raw_files:
            for name in {posixpath.basename(each) for each in _spellings(raw)}:
                self._raws_by_name.setdefault(name, []).append(raw)

    def read(self, pages: Iterable[str]) -> None:
        blobs = {page: self._revisions[page] for page in pages if page in self._revisions}
        for page, packed in self._cached("summaries", blobs, _packed_summary).items():
            self[page] = msgspec.json.decode(packed, type=_Summary)

    def may_stand_for(self, page: str, source: Source) -> bool:
        """Whether the page exists, and names that source's raw file or none."""
        if page not in self:
            return False
        named = self._raws_of(page)
        return not named or composed(source.raw) in map(composed, named)

    def replacements(self, lost: Collection[str], taken: Collection[str]) -> dict[str, str]:
        """For each raw file, the one summary near the `lost` pages that names it and no other."""
        folders = set(map(posixpath.dirname, lost))
        near = [
            page
            for page in (self._revisions if lost else ())
            if page not in taken
            and (in_a_summary_folder(page) or posixpath.dirname(page) in folders)
        ]
        self.read(near)
        naming: dict[str, list[str]] = {}
        for page in near:
            is_a_summary = self[page].has_the_type or in_a_summary_folder(page)
            if is_a_summary and len(named := self._raws_of(page)) == 1:
                naming.setdefault(named.pop(), []).append(page)
        return {raw: pages[0] for raw, pages in naming.items() if len(pages) == 1}

    def _raws_of(self, page: str) -> set[str]:
        """The raw files that a page names: by the end of a path, or by one from above the wiki."""
        # A bare word may be the name of another summary.
        files = (name for name in self[page].names if "." in name or lies_in_a_raw_folder(name))
        return {
            raw
            for name in (fold(f"/{each}").rpartition("./")[2].lstrip("/") for each in files)
            for raw in self._raws_by_name.get(posixpath.basename(name), ())
            for path in _spellings(raw)
            if f"/{path}".endswith(f"/{name}") or name.endswith(f"/{path}")
        }


def _spellings(raw: str) -> set[str]:
    return {fold(raw), fold(raw).removesuffix(".md")}
