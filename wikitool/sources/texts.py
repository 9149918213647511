"""The text of a source, derived from its bytes and cached by their hash."""

import hashlib
import posixpath
from typing import TYPE_CHECKING, NamedTuple

import msgspec

from wikitool.page.outline import Source
from wikitool.wiki.blobs import TooLarge
from wikitool.wiki.snapshot import Snapshot

if TYPE_CHECKING:
    from wikitool.sources.formats import Extracted

ONLY_A_POINTER = "git holds only an LFS pointer to it"
_TOO_LARGE = "it is larger than [limits] source_bytes"
# These are quicker to decode again than to cache.
_UNCACHED_KINDS = ("text", "csv", "xml", "markdown")


class RawText(NamedTuple):
    text: str
    problem: str = ""  # Why there is no text.


class Extraction(NamedTuple):
    """What was extracted from a raw file, or else the reason why nothing was."""

    extracted: "Extracted | None"
    problem: str = ""

    def only_text(self) -> RawText:
        return RawText(self.extracted.text if self.extracted else "", self.problem)


class Record(NamedTuple):
    """What a raw file's text depends on, besides its bytes."""

    encoding: str | None = None  # None without a source page. A page that names none means UTF-8.
    ocr: str = ""  # The path of its OCR text.
    ocr_sha256: str = ""
    speakers: tuple[str, ...] = ()


def text_key(snapshot: Snapshot, raw: str, sha256: str) -> str:
    """A cache key that changes with anything that a source's text depends on."""
    return _key(raw, sha256, _record(snapshot, raw))


def raw_text(snapshot: Snapshot, raw: str) -> RawText:
    return read_source(snapshot, raw).only_text()


def text_of(snapshot: Snapshot, name: str, data: bytes) -> RawText:
    """The text of `data`, read with the encoding and OCR text recorded for the raw file `name`."""
    return _read_bytes(snapshot, name, data).only_text()


def read_source(snapshot: Snapshot, raw: str, sha256: str = "") -> Extraction:
    """A raw file's text. With `sha256`, a file that no longer has that hash gives none."""
    if raw not in snapshot.files or raw in snapshot.symlinks:
        return Extraction(None, "the file is missing")
    if not snapshot.is_raw(raw):
        return Extraction(None, "the file is not in a source root")
    try:
        data = snapshot.read_within(raw, snapshot.settings.limits.source_bytes)
    except TooLarge:
        return Extraction(None, _TOO_LARGE)
    except OSError as error:
        snapshot.note_unread(raw)
        return Extraction(None, f"the file cannot be read: {error.strerror}")
    reading = _read_bytes(snapshot, raw, data)
    if sha256 and reading.extracted and hashlib.sha256(data).hexdigest() != sha256:
        snapshot.note_unread(raw)
        return Extraction(None, "it changed while it was read")
    return reading


def _read_bytes(snapshot: Snapshot, name: str, data: bytes) -> Extraction:
    if len(data) > snapshot.settings.limits.source_bytes:
        return Extraction(None, _TOO_LARGE)
    if data.startswith(b"version https://git-lfs"):
        snapshot.note_unread(name)
        return Extraction(None, ONLY_A_POINTER)
    return _read(snapshot, name, data, _record(snapshot, name))


def remember_text(
    snapshot: Snapshot, name: str, data: bytes, record: Record, extracted: "Extracted"
) -> None:
    if extracted.kind not in _UNCACHED_KINDS:
        key = _key(name, hashlib.sha256(data).hexdigest(), record)
        snapshot.catalog.save_memos("text", {key: msgspec.json.encode(extracted).decode()})


def _sources_by_raw(snapshot: Snapshot) -> dict[str, Source]:
    return {source.raw: source for source in snapshot.sources.values()}


def _record(snapshot: Snapshot, raw: str) -> Record:
    source = snapshot.view(_sources_by_raw).get(raw)
    if source is None:
        return Record()
    ocr = source.ocr
    if ocr not in snapshot.files or ocr in snapshot.symlinks or not snapshot.is_raw(ocr):
        return Record(source.encoding, speakers=source.speakers)
    return Record(source.encoding, ocr, snapshot.raw_hashes[ocr], source.speakers)


def _ocr_text(snapshot: Snapshot, record: Record) -> str:
    try:
        data = snapshot.read_within(record.ocr, snapshot.settings.limits.source_bytes)
    except (TooLarge, OSError):
        return ""  # The rule `raw-modified` reports it.
    return data.decode(errors="replace")


def _read(snapshot: Snapshot, name: str, data: bytes, record: Record) -> Extraction:
    from wikitool.sources.formats import Extracted, Unreadable, extract

    catalog, key = snapshot.catalog, _key(name, hashlib.sha256(data).hexdigest(), record)
    if (known := catalog.memo("text", key)) is not None:
        return Extraction(msgspec.json.decode(known, type=Extracted))
    if (problem := catalog.memo("no-text", key)) is not None:
        return Extraction(None, problem)
    # Without a source page to record the encoding, every call would have to start chardet.
    encoding = catalog.memo("encoding", key) if record.encoding is None else record.encoding
    try:
        extracted = extract(
            data,
            name,
            encoding=encoding or None,
            may_guess=encoding is None,
            ocr=_ocr_text(snapshot, record) if record.ocr else "",
            speakers=record.speakers,
            max_unpacked=snapshot.settings.limits.archive_bytes,
        )
    except Unreadable as error:
        if record.encoding is not None and error.code == "unknown-encoding":
            # A source page that records the wrong encoding must not stop the checks.
            return _read(snapshot, name, data, record._replace(encoding=None))
        # Exceeding a limit is not cached: it depends on the settings or the machine.
        if error.code != "too-large":
            catalog.save_memos("no-text", {key: error.message})
        return Extraction(None, error.message)
    if encoding is None and extracted.kind in _UNCACHED_KINDS:
        catalog.save_memos("encoding", {key: extracted.encoding or ""})
    remember_text(snapshot, name, data, record, extracted)
    return Extraction(extracted)


def _key(name: str, sha256: str, record: Record) -> str:
    suffix = posixpath.splitext(name)[1].lower()
    return ":".join([sha256 + suffix, str(record.encoding), record.ocr_sha256, *record.speakers])
