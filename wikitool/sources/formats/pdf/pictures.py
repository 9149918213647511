"""Decide which pages of a PDF need OCR, and draw them for it."""

from enum import Enum, auto
from typing import Any

import pypdfium2 as pdfium
import pypdfium2.raw as pdfium_c

from wikitool.sources.formats.blocks import UNREADABLE, image
from wikitool.sources.formats.pdf.annotations import Entry
from wikitool.sources.formats.pdf.drawing import Drawing
from wikitool.sources.formats.pdf.geometry import Box
from wikitool.sources.formats.pdf.glyphs import lines_of
from wikitool.sources.formats.pdf.lines import Line, text_of
from wikitool.sources.formats.pdf.spelling import respelled
from wikitool.sources.formats.pdf.visibility import NO_INK, render_page

# In characters.
_SCANNERS_STAMP = 60
_LONGEST_STAMP = 400
# As shares of the page.
_WHOLE_PAGE = 0.8
_WORTH_READING = 0.02
_TALLEST_SIGN = 24  # In points.
_SEGMENTS_OF_A_SENTENCE = 500


class Need(Enum):
    NONE = auto()
    PART = auto()  # The page has text of its own, and may show more.
    WHOLE = auto()


def need_for_ocr(page: pdfium.PdfPage, text: str, drawing: Drawing, unread: list[Box]) -> Need:
    """How much of a page needs OCR. A scan may have a little text: a page number or a stamp."""
    if not any(map(str.isalnum, text)):
        return Need.WHOLE if pdfium_c.FPDFPage_CountObjects(page) else Need.NONE
    largest = max((picture.area for picture in unread), default=0) / (drawing.sheet.area or 1)
    if unread and drawing.largest_image > _WHOLE_PAGE and len(text) <= _SCANNERS_STAMP:
        return Need.WHOLE
    # Some printer drivers draw each letter as a shape.
    may_be_outlines = len(text) <= _LONGEST_STAMP and drawing.curves > _SEGMENTS_OF_A_SENTENCE
    is_needed = largest > _WORTH_READING or may_be_outlines or _is_illegible(text)
    return Need.PART if is_needed else Need.NONE


def mark_of(picture: Box) -> Entry:
    """A picture's placeholder. A small one may stand within a line; a larger one gets its own."""
    is_small = picture.height < _TALLEST_SIGN
    return Entry(image(""), picture if is_small else picture._replace(bottom=picture.top))


def is_searchable_scan(page: pdfium.PdfPage, drawing: Drawing, lines: list[Line]) -> bool:
    """Whether the page is a picture with its own text, drawn without ink or under the picture."""
    scan = max(drawing.pictures, key=lambda picture: picture.area, default=None)
    if not scan or scan.area < drawing.sheet.area / 4:
        return False
    # A download stamp or a header keeps to the edges.
    middle = scan._replace(bottom=scan.bottom + scan.height / 8, top=scan.top - scan.height / 8)
    if sum(len(line.glyphs) for line in lines if line.box.meets(middle)) <= _SCANNERS_STAMP:
        return False
    kinds = [pdfium_c.FPDF_PAGEOBJ_TEXT, pdfium_c.FPDF_PAGEOBJ_IMAGE]
    is_covered = drawing.largest_image > _WHOLE_PAGE
    unseen = []
    for each in page.get_objects(filter=kinds):
        if each.type == pdfium_c.FPDF_PAGEOBJ_TEXT:
            unseen.append(is_covered or pdfium_c.FPDFTextObj_GetTextRenderMode(each) == NO_INK)
        else:
            is_covered = False
    return sum(unseen) > len(unseen) / 2


def picture_for_ocr(page: pdfium.PdfPage, scale: float) -> Any:
    """The page without the text that can be read from the file, which OCR would only repeat."""
    text = "".join(text_of(line.glyphs) for line in respelled(lines_of(page.get_textpage()), []))
    if any(map(str.isalnum, text)) and not _is_illegible(text):
        return render_page(page, with_text=False, scale=scale)
    return page.render(scale=scale, grayscale=True).to_pil().copy()


def _is_illegible(text: str) -> bool:
    """Whether most glyphs are unreadable, because their fonts have no Unicode mapping."""
    return text.count(UNREADABLE) > sum(map(str.isalnum, text))
