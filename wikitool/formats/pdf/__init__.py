"""A PDF's pages as text, with its bookmarks."""

import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import accumulate
from typing import NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as pdfium_c

from wikitool.formats.blocks import aside, assemble, one_line
from wikitool.formats.extracted import Extracted, Heading, Original, encrypted
from wikitool.formats.ocr import needs_ocr, recognised_page, stored_pages
from wikitool.formats.pdf.annotations import comments, entries
from wikitool.formats.pdf.glyphs import as_copied, lines_of
from wikitool.formats.pdf.layout import laid_out, page_text

_STAMP_LENGTH = 60
_PAGE_BREAK = "\n\f"
# pdfium is not thread-safe, even across documents.
_PDFIUM = threading.RLock()


class _Bookmark(NamedTuple):
    title: str
    level: int
    page: int  # From 0.


@contextmanager
def opened(data: bytes) -> Iterator[pdfium.PdfDocument]:
    with _PDFIUM:
        try:
            document = pdfium.PdfDocument(data)
        except pdfium.PdfiumError as error:
            if error.err_code in (pdfium_c.FPDF_ERR_PASSWORD, pdfium_c.FPDF_ERR_SECURITY):
                raise encrypted() from error
            raise
        try:
            document.init_forms()
            yield document
        finally:
            document.close()


def read_pdf(original: Original) -> Extracted:
    pages, copies, scanned = [], [], []
    with opened(original.data) as document:
        for number, page in enumerate(document, 1):
            lines, height = lines_of(page), page.get_height() or 1
            copied = as_copied(lines)
            text = page_text(laid_out(lines, entries(page), height))
            copies.append(page_text(laid_out(copied, (), height)) if copied else "")
            if _is_only_a_picture(page, text):
                scanned.append(number)
            pages.append("\n\n".join([text, *map(aside, comments(page))]))
            page.close()
        title = document.get_metadata_value("Title")
        bookmarks = list(_bookmarks(document))
    has_text = sum(bool(page.strip()) for page in pages) > sum(
        bool(pages[number - 1].strip()) for number in scanned
    )
    if not has_text and not original.ocr:
        raise needs_ocr("the PDF has no text layer; it is probably scanned")
    recognised = dict(enumerate(stored_pages(original.ocr), 1))
    for number in scanned:
        pages[number - 1] = f"{recognised_page(recognised.get(number, ''))}\n\n{pages[number - 1]}"
    result = assemble(pages, "pdf", between=_PAGE_BREAK)
    is_placeholder = re.search(r"(?i)^untitled|^microsoft \w+ - |\.(docx?|dvi|tex|pdf)$", title)
    return result._replace(
        title=None if is_placeholder else title,
        outline=_outline(bookmarks, result.text.split(_PAGE_BREAK)),
        also=_copied_text(copies, pages),
        scanned_pages=tuple(scanned),
        is_ocr=bool(original.ocr),
    )


def _copied_text(copies: list[str], pages: list[str]) -> tuple[str, ...]:
    """Whoever copies a formula from a viewer gets the numbers of its unnamed glyphs."""
    texts = (copy or page for copy, page in zip(copies, pages, strict=True))
    return (assemble(texts, "pdf", between=_PAGE_BREAK).text,) if any(copies) else ()


def _is_only_a_picture(page: pdfium.PdfPage, text: str) -> bool:
    """A scanner may stamp a page number or its own name on the image of a page."""
    if not any(map(str.isalnum, text)):
        return bool(pdfium_c.FPDFPage_CountObjects(page))
    if len(text) > _STAMP_LENGTH:
        return False
    width, height = page.get_size()
    images = page.get_objects(filter=[pdfium_c.FPDF_PAGEOBJ_IMAGE])
    areas = ((r - x) * (t - y) for x, y, r, t in (image.get_bounds() for image in images))
    return any(area > 0.8 * width * height for area in areas)


def _bookmarks(document: pdfium.PdfDocument) -> Iterator[_Bookmark]:
    for mark in document.get_toc():
        destination = mark.get_dest()
        page = destination.get_index() if destination else None
        if page is not None and page < len(document) and (title := one_line(mark.get_title())):
            yield _Bookmark(title, mark.level + 1, page)


def _outline(bookmarks: list[_Bookmark], pages: list[str]) -> tuple[Heading, ...]:
    """A section starts at the line of its page that holds its title, or else with the page."""
    starts = [0, *accumulate(len(page) + len(_PAGE_BREAK) for page in pages)]
    outline = []
    offset = 0
    for title, level, page in sorted(bookmarks, key=lambda mark: mark.page):
        earliest = max(0, offset - starts[page])
        words = r"\W{0,4}".join(map(re.escape, re.findall(r"\w+", title)[:12]))
        # A running head may name the section too, but in capitals or with the page's number.
        heading = rf"(?m)^(?:[\w.]{{1,8}} ){{0,2}}?{words}\W{{0,3}}$"
        found = re.compile(heading).search(pages[page], earliest) or re.compile(
            rf"(?mi)^.{{0,30}}?{words}"
        ).search(pages[page], earliest)
        offset = starts[page] + (found.start() if found else earliest)
        outline.append(Heading(title, level, offset))
    return tuple(outline)
