"""The text of scans and images, as it is stored and shown.

Recognition runs once, at ingest, and its text is stored beside the source. Readers only ever use
that stored text, since another Tesseract may see other words, and a server may have none.
"""

from wikitool.sources.formats.blocks import aside, assemble
from wikitool.sources.formats.extracted import Extracted, Original, Unreadable

OCR_LABEL = "[OCR: read by machine from a picture, so words and figures may be wrong]"
PICTURE_LABEL = "[a picture, with no text that could be read]"
HOW_TO_INSTALL = (
    "install Tesseract (`apt install tesseract-ocr` or `brew install tesseract`), "
    "and ingest it again"
)


def read_image(original: Original) -> Extracted:
    if not original.ocr:
        raise needs_ocr(f"a {original.kind} image has no text of its own")
    pages = stored_pages(original.ocr)
    result = assemble(map(recognised_page, pages), original.kind, between="\n\f")
    return result._replace(scanned_pages=tuple(range(1, len(pages) + 1)), is_ocr=True)


def stored_pages(stored: str) -> list[str]:
    return stored.removeprefix(OCR_LABEL).split("\f")


def recognised_page(text: str) -> str:
    return f"{aside(OCR_LABEL)}\n{text.strip()}" if text.strip() else aside(PICTURE_LABEL)


def needs_ocr(cause: str) -> Unreadable:
    return Unreadable("scanned", cause, HOW_TO_INSTALL)
