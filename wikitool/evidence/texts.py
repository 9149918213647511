"""The text of a source, derived from its bytes and cached by their hash."""

import hashlib
import json
import posixpath
from typing import TYPE_CHECKING, NamedTuple

from wikitool.store.blobs import TooLarge
from wikitool.wiki.snapshot import Snapshot

if TYPE_CHECKING:
    from wikitool.formats import Extracted

# These depend on the settings or the machine, not on the bytes, so they are not remembered.
_PASSING_CAUSES = ("too-large",)
_TOO_LARGE = "it is larger than [limits] source_bytes"
# Their text is their bytes, which are quicker to decode again than to store.
_UNCACHED_KINDS = ("text", "csv", "xml", "markdown")


class RawText(NamedTuple):
    text: str
    problem: str = ""  # Why there is no text.


class Reading(NamedTuple):
    """All that was read from a raw file: its text, outline and article. Or else why nothing was."""

    extracted: "Extracted | None"
    problem: str = ""

    def only_text(self) -> RawText:
        return RawText(self.extracted.text if self.extracted else "", self.problem)


def encodings(snapshot: Snapshot) -> dict[str, str]:
    return {source.raw: source.encoding for source in snapshot.sources.values()}


def text_key(snapshot: Snapshot, raw: str, sha256: str) -> str:
    """Everything that a source's text depends on."""
    return _key(raw, sha256, snapshot.view(encodings).get(raw))


def raw_text(snapshot: Snapshot, raw: str) -> RawText:
    return read_source(snapshot, raw).only_text()


def text_of(snapshot: Snapshot, name: str, data: bytes) -> RawText:
    """The text of some bytes, read as the source page of the raw file `name` records."""
    return _read_bytes(snapshot, name, data).only_text()


def read_source(snapshot: Snapshot, raw: str) -> Reading:
    if raw not in snapshot.files or raw in snapshot.symlinks:
        return Reading(None, "the file is missing")
    try:
        data = snapshot.read_within(raw, snapshot.settings.limits.source_bytes)
    except TooLarge:
        return Reading(None, _TOO_LARGE)
    except OSError as error:
        return Reading(None, f"the file cannot be read: {error.strerror}")
    return _read_bytes(snapshot, raw, data)


def _read_bytes(snapshot: Snapshot, name: str, data: bytes) -> Reading:
    if len(data) > snapshot.settings.limits.source_bytes:
        return Reading(None, _TOO_LARGE)
    if data.startswith(b"version https://git-lfs"):
        return Reading(None, "git holds only an LFS pointer to it")
    return _read(snapshot, name, data, snapshot.view(encodings).get(name))


def remember_text(
    snapshot: Snapshot, name: str, data: bytes, encoding: str | None, extracted: "Extracted"
) -> None:
    if extracted.kind not in _UNCACHED_KINDS:
        key = _key(name, hashlib.sha256(data).hexdigest(), encoding)
        snapshot.catalog.save_memos("text", {key: json.dumps(extracted, ensure_ascii=False)})


def _read(snapshot: Snapshot, name: str, data: bytes, encoding: str | None) -> Reading:
    """`encoding` is None for a file without a source page. A page that names none means UTF-8."""
    from wikitool.formats import Unreadable, extract

    key = _key(name, hashlib.sha256(data).hexdigest(), encoding)
    if (known := snapshot.catalog.memo("text", key)) is not None:
        return Reading(_from_json(known))
    if (problem := snapshot.catalog.memo("no-text", key)) is not None:
        return Reading(None, problem)
    try:
        extracted = extract(
            data,
            name,
            encoding=encoding or None,
            may_guess=encoding is None,
            max_unpacked=snapshot.settings.limits.archive_bytes,
        )
    except Unreadable as error:
        if encoding is not None and error.code == "unknown-encoding":
            return _read(snapshot, name, data, None)  # A wrong record must not stop the checks.
        if error.code not in _PASSING_CAUSES:
            snapshot.catalog.save_memos("no-text", {key: error.message})
        return Reading(None, error.message)
    remember_text(snapshot, name, data, encoding, extracted)
    return Reading(extracted)


def _from_json(stored: str) -> "Extracted":
    from wikitool.formats import Extracted, Heading

    lists = Extracted(*json.loads(stored))
    return lists._replace(
        outline=tuple(Heading(*each) for each in lists.outline),
        asides=tuple((start, end) for start, end in lists.asides),
        also=tuple(lists.also),
        scanned_pages=tuple(lists.scanned_pages),
        images=tuple(lists.images),
        warnings=tuple(lists.warnings),
    )


def _key(name: str, sha256: str, encoding: str | None) -> str:
    return f"{sha256}{posixpath.splitext(name)[1].lower()}:{encoding}"
