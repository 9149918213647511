"""The records of sources whose pages cannot hold them, because the wiki has a style of its own.

Such a record is a file in `work/sources/` with the fields of a source page. Its `page` names the
summary that stands for the source. Without one, the raw file stands for itself.
"""

import zlib
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING

import msgspec

from wikitool.layout import SOURCE_RECORDS_PREFIX
from wikitool.page.names import composed
from wikitool.page.outline import Source

if TYPE_CHECKING:
    from wikitool.page.model import Page

_LONGEST_NAME = 40


def record_path(raw: str) -> str:
    """The checksum tells apart the files of one name in several folders."""
    path = composed(raw)
    checksum = zlib.crc32(path.encode(errors="replace"))
    return f"{SOURCE_RECORDS_PREFIX}{path.rpartition('/')[2][:_LONGEST_NAME]}-{checksum:08x}.yaml"


def is_source_record(path: str) -> bool:
    return path.startswith(SOURCE_RECORDS_PREFIX) and path.endswith(".yaml")


def read_records(
    blobs: Mapping[str, str],
    revisions: Mapping[str, str],
    remembered: Callable[[str, Mapping[str, str], Callable[["Page"], str]], dict[str, str]],
) -> dict[str, Source]:
    """By the page or raw file that stands for each source. `blobs` has the records' blob ids."""
    found: dict[str, Source] = {}
    for path, packed in remembered("source records", blobs, _packed).items():
        page, source = msgspec.json.decode(packed, type=tuple[str, Source | None])
        if source and path == record_path(source.raw):
            found[page if page in revisions and page not in found else source.raw] = source
    # `status: retracted` on a source's page counts, wherever the rest of its record is.
    pages = {page: revisions[page] for page in found if page in revisions}
    for page, reason in remembered("retractions", pages, lambda p: p.retraction).items():
        if reason:
            found[page] = found[page]._replace(retracted=reason)
    return found


def _packed(record: "Page") -> str:
    return msgspec.json.encode((record.text_of("page"), record.source)).decode()
