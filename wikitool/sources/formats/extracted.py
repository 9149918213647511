"""What a reader is given, and what it gives back or raises."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from wikitool.errors import WikiError


class Original(NamedTuple):
    """A source's bytes, and what is known about them from elsewhere."""

    data: bytes
    kind: str
    max_unpacked: int
    encoding: str | None = None  # Named by the user, or recorded; it is binding.
    declared: str | None = None  # What a web server claimed; servers are often wrong.
    may_guess: bool = True  # If not, text in no named encoding is UTF-8.
    ocr: str = ""  # The stored OCR text, with a form feed between pages.
    speakers: Sequence[str] = ()  # For a chat, each as "ID NAME".


class Heading(NamedTuple):
    """An entry of a document's own outline: a bookmark, heading, slide or sheet."""

    title: str
    level: int  # From 1.
    offset: int  # Where its section starts in the text.


class Extracted(NamedTuple):
    """A source as a person reads it.

    In `text`, blank lines separate paragraphs. Form feeds separate pages, and nothing else.
    """

    text: str
    kind: str
    title: str | None = None
    encoding: str | None = None
    outline: tuple[Heading, ...] = ()
    # A web page's article comes first and ends here. The rest of the visible text follows it.
    article_end: int | None = None
    # Spans that a quotation may skip, such as a list's numbers or a page's footnotes.
    asides: tuple[tuple[int, int], ...] = ()
    # Other forms of the text, which are quotable but not shown: a JSON file as written, say.
    also: "tuple[str | Extracted, ...]" = ()
    # Pages, from 1, that are only a picture, or from whose pictures OCR has read text.
    scanned_pages: tuple[int, ...] = ()
    pictured_pages: tuple[int, ...] = ()  # Pages with text, and pictures that OCR has not read.
    is_ocr: bool = False
    resource: str | None = None  # The URL that a clipping says it came from.
    images: tuple[str, ...] = ()  # The files beside it that a Markdown source shows.
    warnings: tuple[str, ...] = ()

    @property
    def article(self) -> str:
        return self.text[: self.article_end]

    def warning(self, *messages: str) -> "Extracted":
        return self._replace(warnings=(*self.warnings, *messages))


class Unreadable(WikiError):
    """A source gives no text; `code` says why."""


def damaged(cause: str) -> Unreadable:
    return Unreadable("damaged", f"damaged file: {cause}", "download or export it again")


def encrypted() -> Unreadable:
    hint = "save a copy without a password, and ingest that"
    return Unreadable("encrypted", "the file is encrypted", hint)


def unpacks_too_far(max_unpacked: int) -> Unreadable:
    cause = f"it unpacks to more than [limits] archive_bytes ({max_unpacked:,})"
    hint = "raise [limits] archive_bytes in wikitool.toml if you trust the file"
    return Unreadable("too-large", cause, hint)


def too_complex(cause: str) -> Unreadable:
    hint = "split it, or export it as PDF, CSV or text"
    return Unreadable("too-large", f"it is too large to read: {cause}", hint)


@contextmanager
def parsing(what: str) -> Iterator[None]:
    """Report any exception as a damaged file, since parsers raise all kinds on bad bytes."""
    try:
        yield
    except (Unreadable, ImportError):
        raise
    except MemoryError as error:
        raise too_complex("it does not fit in memory") from error
    except Exception as error:
        detail = " ".join(str(error).split())[:120] or type(error).__name__
        raise damaged(f"not a readable {what} ({detail})") from error
