"""The text of a source, derived from its bytes and cached by their hash."""

import hashlib
import posixpath
from typing import NamedTuple

from wikitool.store.blobs import TooLarge
from wikitool.wiki.snapshot import Snapshot

# These depend on the installation or the settings, not on the bytes, so they are not remembered.
_PASSING_CAUSES = ("needs-extra", "too-large")
_TOO_LARGE = "it is larger than [limits] source_bytes"


class RawText(NamedTuple):
    text: str
    problem: str = ""  # Why there is no text.


def encodings(snapshot: Snapshot) -> dict[str, str]:
    return {source.raw: source.encoding for source in snapshot.sources.values()}


def text_key(snapshot: Snapshot, raw: str, sha256: str) -> str:
    """Everything that a source's text depends on."""
    return _key(raw, sha256, snapshot.view(encodings).get(raw, ""))


def raw_text(snapshot: Snapshot, raw: str) -> RawText:
    if raw not in snapshot.files or raw in snapshot.symlinks:
        return RawText("", "the file is missing")
    try:
        data = snapshot.read_within(raw, snapshot.settings.limits.source_bytes)
    except TooLarge:
        return RawText("", _TOO_LARGE)
    except OSError as error:
        return RawText("", f"the file cannot be read: {error.strerror}")
    return text_of(snapshot, raw, data, snapshot.view(encodings).get(raw, ""))


def text_of(snapshot: Snapshot, name: str, data: bytes, encoding: str = "") -> RawText:
    from wikitool.formats import Unreadable, extract

    limits = snapshot.settings.limits
    if len(data) > limits.source_bytes:
        return RawText("", _TOO_LARGE)
    if data.startswith(b"version https://git-lfs"):
        return RawText("", "git holds only an LFS pointer to it")
    key = _key(name, hashlib.sha256(data).hexdigest(), encoding)
    if (known := snapshot.catalog.memo("text", key)) is not None:
        return RawText(known)
    if (problem := snapshot.catalog.memo("no-text", key)) is not None:
        return RawText("", problem)
    try:
        text = extract(
            data, name, encoding=encoding or None, max_unpacked=limits.archive_bytes
        ).text
    except Unreadable as error:
        if (
            encoding and error.code == "unknown-encoding"
        ):  # A wrong record must not stop the checks.
            return text_of(snapshot, name, data)
        if error.code not in _PASSING_CAUSES:
            snapshot.catalog.save_memos("no-text", {key: error.message})
        return RawText("", error.message)
    remember_text(snapshot, name, data, encoding, text)
    return RawText(text)


def remember_text(snapshot: Snapshot, name: str, data: bytes, encoding: str, text: str) -> None:
    # Plain text is quicker to decode again than to store.
    if not data.startswith(text[:100].encode(errors="replace")) or len(text) < len(data) / 4:
        key = _key(name, hashlib.sha256(data).hexdigest(), encoding)
        snapshot.catalog.save_memos("text", {key: text})


def _key(name: str, sha256: str, encoding: str) -> str:
    return f"{sha256}{posixpath.splitext(name)[1].lower()}:{encoding}"
