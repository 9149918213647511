"""Read and check a file to ingest. This can be slow, so it happens before the lock is taken."""

import hashlib
import os
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from wikitool.page.outline import Source
from wikitool.page.secrets import Secret
from wikitool.result import some
from wikitool.sources.formats import Extracted, Unreadable, extract, ocr, suffix_for, tesseract
from wikitool.sources.formats.sniff import sniff
from wikitool.sources.inputs import Content
from wikitool.sources.leaks import secrets_in_file, without_tokens
from wikitool.sources.texts import read_source
from wikitool.sources.wrong_pages import doubt_of_page
from wikitool.wiki.snapshot import Snapshot

NO_TEXT = Extracted("", "unreadable")


class Options(NamedTuple):
    """What the user said about the sources of one `ingest`."""

    title: str = ""
    supersedes: str = ""  # The older source's page or raw file.
    encoding: str = ""
    keep_unreadable: bool = False
    ocr_language: str = ""  # As Tesseract names it: "deu", or "deu+eng".
    published: str = ""  # The document's own date.


class Read(NamedTuple):
    """A file to ingest, with its text and what is wrong with it."""

    content: Content
    sha256: str
    name: str  # A file name, also for content that came without one.
    extracted: Extracted = NO_TEXT
    ocr_text: str = ""
    secrets: tuple[Secret, ...] = ()
    warnings: tuple[str, ...] = ()
    was_stored: bool = False  # If so, it was not read again.
    blanked: bytes = b""  # A web page's bytes with the tokens in its markup masked, if it has any.
    ocr_language: str = ""  # The one that `ocr_text` was read in, if any was named.

    def without_tokens(self) -> "Read":
        warning = "its markup held tokens that may be a session's; they are stored as ***"
        return self._replace(
            content=self.content._replace(data=self.blanked),
            sha256=hashlib.sha256(self.blanked).hexdigest(),
            warnings=(*self.warnings, warning),
        )


class Reader:
    """Reads the inputs of one `ingest`. `on_page` is called as OCR starts on each page."""

    def __init__(
        self, snapshot: Snapshot, options: Options, on_page: Callable[[int, int], None]
    ) -> None:
        self.options = options
        self._snapshot = snapshot
        self._on_page = on_page

    def read(self, content: Content, anew: bool = False, ocr_language: str = "") -> Read:
        """Extract and scan `content`. Bytes that the wiki already stores are skipped unless `anew`.

        `ocr_language` applies unless the options name one.
        """
        language = self.options.ocr_language or ocr_language
        name = content.name or f"source{suffix_for(content.data)}"
        sha256 = hashlib.sha256(content.data).hexdigest()
        stored = None if anew else self._stored(sha256)
        if stored and (stored.ocr or not self._lacks_ocr(stored.raw, content.data)):
            return Read(content, sha256, name, was_stored=True)
        try:
            extracted, ocr_text = self._extract(content, name, language)
        except Unreadable as error:
            if stored and error.code == "scanned":
                return Read(content, sha256, name, was_stored=True)
            extracted, ocr_text = _without_text(error, self.options), ""
        warnings = (*extracted.warnings, *_ocr_warnings(extracted))
        warnings += tuple(_origin_warnings(content, extracted))
        data, allowed = content.data, self._snapshot.settings.allowed_secrets
        if extracted.kind == "html":
            data = without_tokens(data, extracted.text, allowed)
        secrets = tuple(secrets_in_file(data, extracted.text))
        blanked = data if data != content.data else b""
        read = Read(content, sha256, name, extracted, ocr_text, secrets, warnings, blanked=blanked)
        return read._replace(ocr_language=language) if ocr_text else read

    def _stored(self, sha256: str) -> Source | None:
        # Check the raw files first, since listing the source pages reads every page of the wiki.
        is_in_raw = sha256 in self._snapshot.view(_raw_hashes)
        return self._snapshot.view(_sources_by_hash).get(sha256) if is_in_raw else None

    def _lacks_ocr(self, raw: str, data: bytes) -> bool:
        """Whether Tesseract could add text to a source, which may have been stored without it."""
        if not tesseract.is_installed() or not tesseract.can_be_scanned(sniff(data, raw)):
            return False
        known = read_source(self._snapshot, raw).extracted
        return known is None or bool(_pages_for_ocr(known))

    def _extract(self, content: Content, name: str, language: str) -> tuple[Extracted, str]:
        """The text, and what OCR contributed to it."""
        read = partial(
            extract,
            content.data,
            name,
            encoding=self.options.encoding or None,
            declared=content.declared_encoding,
            speakers=content.speakers,
            max_unpacked=self._snapshot.settings.limits.archive_bytes,
        )
        own: Extracted | None = None
        try:
            own = read()
            if not _pages_for_ocr(own) or not tesseract.is_installed():
                return own, ""
        except Unreadable as error:
            if error.code != "scanned" or not tesseract.is_installed():
                raise
        kind, pages = sniff(content.data, name), _pages_for_ocr(own) if own else ()
        text = tesseract.recognise(content.data, kind, pages, language, self._on_page)
        if text:
            return read(ocr=text), text
        if own:
            return own, ""
        hint = (
            "check that it shows text, and name a language other than English with --ocr-language"
        )
        raise Unreadable("scanned", "it is scanned or a picture, and OCR found no text in it", hint)


def _pages_for_ocr(extracted: Extracted) -> list[int]:
    return sorted((*extracted.scanned_pages, *extracted.pictured_pages))


def _ocr_warnings(extracted: Extracted) -> Iterator[str]:
    pages = some([str(number) for number in extracted.scanned_pages])
    if extracted.is_ocr:
        part = f" on page {pages}" if extracted.kind == "pdf" else ""
        yield f"its text{part} was read by OCR, so check figures and names against the picture"
    elif pages:
        advice = "OCR found none either" if tesseract.is_installed() else ocr.HOW_TO_INSTALL
        yield f"there is only a picture, and no text, on page {pages}; {advice}"
    if extracted.pictured_pages and not tesseract.is_installed():
        pages = some([str(number) for number in extracted.pictured_pages])
        yield f"any text in the pictures on page {pages} was not read; {ocr.HOW_TO_INSTALL}"


def _origin_warnings(content: Content, extracted: Extracted) -> Iterator[str]:
    # A file that is registered where it lies keeps the images that lie beside it.
    folder = content.file.parent if content.file and content.in_place else None
    missing = [each for each in extracted.images if not (folder and os.path.exists(folder / each))]
    if names := some(missing):
        yield f"it shows images that are not stored with it: {names}; ingest any that matter"
    url = content.final_url
    if url and (cause := doubt_of_page(content.resource, url, extracted, content.data)):
        advice = "if so, run `wikitool undo`, save the document in a browser and ingest the file"
        yield f"this may not be the document that you asked for: {cause}; {advice}"


def _raw_hashes(snapshot: Snapshot) -> set[str]:
    return set(snapshot.raw_hashes.values())


def _sources_by_hash(snapshot: Snapshot) -> dict[str, Source]:
    return {source.sha256: source for source in snapshot.sources.values()}


def _without_text(error: Unreadable, options: Options) -> Extracted:
    """An empty text if the file is to be kept or only its encoding is unknown. Else it raises."""
    if error.code == "unknown-encoding" and not options.encoding:
        advice = "`wikitool undo`, then ingest it with --encoding NAME"
    elif options.keep_unreadable and error.code not in ("empty", "too-large"):
        advice = "its quotations cannot be checked"
    else:
        hint = error.hint
        if error.code in ("scanned", "unknown-format", "encrypted"):
            hint += "; or store it without text, with --keep-unreadable"
        raise Unreadable(error.code, error.message, hint) from None
    return NO_TEXT.warning(f"stored but unsearchable ({error.message}); {advice}")
