"""Read a would-be source and vet it. This can be slow, so it happens before the lock is taken."""

import hashlib
import os
from typing import NamedTuple

from wikitool.evidence.leaks import secrets_in_file
from wikitool.formats import Extracted, Unreadable, extract, suffix_for
from wikitool.page.secrets import Secret
from wikitool.result import some
from wikitool.sources.inputs import Content
from wikitool.sources.wrong_pages import doubt
from wikitool.wiki.snapshot import Snapshot

NO_TEXT = Extracted("", "unreadable")


class Options(NamedTuple):
    """What the user said about the sources of one `ingest`."""

    title: str = ""
    supersedes: str = ""  # The older source's page or raw file.
    encoding: str = ""
    keep_unreadable: bool = False


class Read(NamedTuple):
    """A would-be source, with its text and what is wrong with it."""

    content: Content
    sha256: str
    name: str  # A file name, also for content that came without one.
    extracted: Extracted
    secrets: list[Secret]
    warnings: list[str]
    was_stored: bool = False  # If so, it was not read.


class Reader:
    def __init__(self, snapshot: Snapshot, options: Options) -> None:
        self.options = options
        self._snapshot = snapshot

    def read(self, content: Content) -> Read:
        """Bytes that are a source already are not read again."""
        name = content.name or f"source{suffix_for(content.data)}"
        sha256 = hashlib.sha256(content.data).hexdigest()
        if self._is_stored(sha256):
            return Read(content, sha256, name, NO_TEXT, [], [], was_stored=True)
        try:
            extracted = self._extract(content, name)
        except Unreadable as error:
            extracted = _without_text(error, name, self.options)
        secrets = secrets_in_file(content.data, extracted.text)
        warnings = [*extracted.warnings, *_missing_images(content, extracted)]
        return Read(
            content, sha256, name, extracted, secrets, warnings + _doubts(content, extracted)
        )

    def _is_stored(self, sha256: str) -> bool:
        # The raw files first: asking for the source pages looks at every page of the wiki.
        is_in_raw = sha256 in self._snapshot.view(_raw_hashes)
        return is_in_raw and sha256 in self._snapshot.view(_recorded_hashes)

    def _extract(self, content: Content, name: str) -> Extracted:
        return extract(
            content.data,
            name,
            encoding=self.options.encoding or None,
            declared=content.declared_encoding,
            max_unpacked=self._snapshot.settings.limits.archive_bytes,
        )


def _raw_hashes(snapshot: Snapshot) -> set[str]:
    return set(snapshot.raw_hashes.values())


def _recorded_hashes(snapshot: Snapshot) -> set[str]:
    return {source.sha256 for source in snapshot.sources.values()}


def _doubts(content: Content, page: Extracted) -> list[str]:
    cause = content.final_url and doubt(content.resource, content.final_url, page, content.data)
    advice = "if so, run `wikitool undo`, save the document in a browser and ingest the file"
    return [f"this may not be the document that you asked for: {cause}; {advice}"] if cause else []


def _without_text(error: Unreadable, name: str, options: Options) -> Extracted:
    """An unreadable file is refused, unless it is to be kept or only lacks its encoding."""
    cause = error.message.removeprefix(f"{name}: ")
    if error.code == "unknown-encoding" and not options.encoding:
        advice = "`wikitool undo`, then ingest it with --encoding NAME"
    elif options.keep_unreadable and error.code not in ("empty", "too-large"):
        advice = "its quotations cannot be checked"
    else:
        hint = error.hint
        if error.code in ("scanned", "unknown-format", "encrypted"):
            hint += "; or store it without text, with --keep-unreadable"
        raise Unreadable(error.code, cause, hint) from None
    return NO_TEXT.warning(f"stored but unsearchable ({cause}); {advice}")


def _missing_images(content: Content, extracted: Extracted) -> list[str]:
    """A file that is registered where it lies keeps the images that lie beside it."""
    folder = content.file.parent if content.file and content.in_place else None
    missing = [each for each in extracted.images if not (folder and os.path.exists(folder / each))]
    if not missing:
        return []
    return [f"it shows images that are not stored with it: {some(missing)}; ingest any that matter"]
