"""A PDF's pages as text, with its bookmarks."""

import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import accumulate
from typing import NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as pdfium_c

from wikitool.sources.formats.blocks import assemble, one_line
from wikitool.sources.formats.extracted import Extracted, Heading, Original, encrypted
from wikitool.sources.formats.ocr import needs_ocr, recognised_page, stored_pages
from wikitool.sources.formats.pdf.annotations import annotations_of
from wikitool.sources.formats.pdf.drawing import drawing_of
from wikitool.sources.formats.pdf.glyphs import as_copied, lines_of, mark_struck
from wikitool.sources.formats.pdf.layout import page_text
from wikitool.sources.formats.pdf.lines import main_turn
from wikitool.sources.formats.pdf.order import in_reading_order
from wikitool.sources.formats.pdf.pictures import Need, is_searchable_scan, mark_of, need_for_ocr
from wikitool.sources.formats.pdf.spelling import respelled
from wikitool.sources.formats.pdf.visibility import mark_hidden

_MOST_PICTURE_MARKS = 100
_PAGE_BREAK = "\n\f"
# pdfium is not thread-safe, even across documents.
_PDFIUM = threading.RLock()


class _Page(NamedTuple):
    """A page's text. People quote what they see, or what they copy from a viewer."""

    # Three forms: as it is shown; in the file's own order and spelling; and as a viewer copies it,
    # with the codes of glyphs that have no Unicode mapping.
    texts: tuple[str, ...]
    need: Need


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
    with opened(original.data) as document:
        pages = list(map(_read_page, document))
        title = document.get_metadata_value("Title")
        bookmarks = list(_bookmarks(document))
    has_text = any(page.texts[0].strip() and page.need is not Need.WHOLE for page in pages)
    if not has_text and not original.ocr:
        raise needs_ocr("the PDF has no text layer; it is probably scanned")
    stored = dict(enumerate(stored_pages(original.ocr), 1))
    scanned, pictured = [], []
    for number, page in enumerate(pages, 1):
        text = stored.get(number, "").strip()
        if page.need is Need.WHOLE:
            scanned.append(number)
            texts = (f"{recognised_page(text)}\n\n{own}" for own in page.texts)
        elif text:
            scanned.append(number)
            texts = (f"{own}\n\n{recognised_page(text)}" for own in page.texts)
        else:
            pictured += [number] if page.need is Need.PART else []
            continue
        pages[number - 1] = page._replace(texts=tuple(texts))
    result, *others = (
        assemble(texts, "pdf", between=_PAGE_BREAK)
        for texts in zip(*(page.texts for page in pages), strict=True)
    )
    is_placeholder = re.search(r"(?i)^untitled|^microsoft \w+ - |\.(docx?|dvi|tex|pdf)$", title)
    return result._replace(
        title=None if is_placeholder else title,
        outline=_outline(bookmarks, result.text.split(_PAGE_BREAK)),
        also=tuple(each for each in dict.fromkeys(others) if each != result),
        scanned_pages=tuple(scanned),
        pictured_pages=tuple(pictured),
        is_ocr=bool(original.ocr),
    )


def _read_page(page: pdfium.PdfPage) -> _Page:
    text = page.get_textpage()
    lines = lines_of(text)
    turn = main_turn(lines)
    drawing = drawing_of(page, turn)
    typed, stamps, strike_outs, comments = annotations_of(page, turn)
    along = [line for line in lines if line.runs_at(turn)]
    is_a_scan = is_searchable_scan(page, drawing, along)
    # These styles are set before the three forms diverge, so that all of them have them.
    mark_struck(along, [*drawing.level_rules, *strike_outs])
    mark_hidden(text, lines, is_a_scan=is_a_scan)
    drawn = page_text(lines, typed, drawing)
    copied = page_text(copies, (), drawing) if (copies := as_copied(lines)) else drawn

    lines = in_reading_order(respelled(lines, drawing.level_rules), turn)
    shown = page_text(lines, typed, drawing)
    unread = [] if is_a_scan else drawing.pictures
    need = need_for_ocr(page, shown, drawing, unread)
    marks = [*map(mark_of, unread[:_MOST_PICTURE_MARKS]), *stamps]
    if marks and need is not Need.WHOLE:
        shown = page_text(lines, [*typed, *marks], drawing)
    page.close()
    return _Page(tuple("\n\n".join([each, *comments]) for each in (shown, drawn, copied)), need)


def _bookmarks(document: pdfium.PdfDocument) -> Iterator[_Bookmark]:
    for mark in document.get_toc():
        destination = mark.get_dest()
        page = destination.get_index() if destination else None
        if page is not None and page < len(document) and (title := one_line(mark.get_title())):
            yield _Bookmark(title, mark.level + 1, page)


def _outline(bookmarks: list[_Bookmark], pages: list[str]) -> tuple[Heading, ...]:
    """The bookmarks as headings, each at the line that holds its title, or else atop its page."""
    starts = [0, *accumulate(len(page) + len(_PAGE_BREAK) for page in pages)]
    outline = []
    offset = 0
    for title, level, page in sorted(bookmarks, key=lambda mark: mark.page):
        earliest = max(0, offset - starts[page])
        words = r"\W{0,4}".join(map(re.escape, re.findall(r"\w+", title)[:12]))
        # A running head may name the section too, but in capitals or with the page's number.
        heading = rf"(?m)^(?:[\w.]{{1,8}} ){{0,2}}?{words}\W{{0,3}}$"
        patterns = map(re.compile, (heading, rf"(?mi)^.{{0,30}}?{words}"))
        found = (pattern.search(pages[page], earliest) for pattern in patterns)
        offset = starts[page] + next((each.start() for each in found if each), earliest)
        outline.append(Heading(title, level, offset))
    return tuple(outline)
