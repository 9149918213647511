"""Strike out the words that a page holds but does not show.

They may be white on white, drawn without ink, clipped, in a layer that is switched off, or under a
black box. All of these leave the word's place in one flat colour, so the page is drawn to see.
"""

import math
from functools import cache
from itertools import groupby
from typing import Any

import pypdfium2 as pdfium
import pypdfium2.raw as pdfium_c

from wikitool.sources.formats.blocks import UNREADABLE
from wikitool.sources.formats.colours import FAINTEST
from wikitool.sources.formats.inline import Style
from wikitool.sources.formats.pdf.geometry import Box
from wikitool.sources.formats.pdf.lines import Glyph, Line, box_of

NO_INK = pdfium_c.FPDF_TEXTRENDERMODE_INVISIBLE
_MOST_PIXELS = 4_000_000
_LOWEST_WORD = 3  # In points.


def mark_hidden(text: pdfium.PdfTextPage, lines: list[Line], *, is_a_scan: bool) -> None:
    """Strike out unseen words. In a scan, whose text is never seen, only those off the page."""
    page, sheet = text.page, Box(*text.page.get_bbox())
    can_look = not is_a_scan and 1 < sheet.area < _MOST_PIXELS
    # Text without ink may spell out a picture, or glyphs that their font does not name.
    is_legible = not any(glyph.text == UNREADABLE for line in lines for glyph in line.glyphs)

    @cache
    def picture(with_text: bool) -> Any:
        # The bitmap is turned back, so that its rows and columns are the page's own.
        return render_page(page, with_text, rotation=-page.get_rotation() % 360)

    def is_unseen(word: list[Glyph], follows_hidden: bool) -> bool:
        text_object = pdfium_c.FPDFText_GetTextObject(text, word[0].index)
        has_ink = pdfium_c.FPDFTextObj_GetTextRenderMode(text_object) != NO_INK
        letters = [glyph.text for glyph in word if glyph.text.isalnum()]
        # pdfium has only a Latin fallback font, so other letters may be blank though not hidden.
        is_drawable = any(map(str.isascii, letters)) or (letters and _has_own_font(text_object))
        if has_ink and not is_drawable and not follows_hidden:
            return False
        return _is_blank(picture(has_ink or not is_legible), sheet, word)

    for line in lines:
        is_outside = not line.box.meets(sheet.turned(line.glyphs[0].turn), within=line.size)
        is_hidden = is_outside
        for is_space, group in groupby(line.glyphs, lambda glyph: glyph.text == " "):
            word = list(group)
            if can_look and not is_space and not is_outside:
                is_hidden = is_unseen(word, is_hidden)
            for glyph in word if is_hidden else ():
                glyph.style |= Style.STRUCK


def render_page(page: pdfium.PdfPage, with_text: bool, **options: float) -> Any:
    """The page in greys, without its annotations and form fields."""
    erased = () if with_text else page.get_objects(filter=[pdfium_c.FPDF_PAGEOBJ_TEXT])
    modes = [(each, pdfium_c.FPDFTextObj_GetTextRenderMode(each)) for each in erased]
    for each, _ in modes:
        pdfium_c.FPDFTextObj_SetTextRenderMode(each, NO_INK)
    bitmap = page.render(grayscale=True, draw_annots=False, may_draw_forms=False, **options)
    for each, mode in modes:
        pdfium_c.FPDFTextObj_SetTextRenderMode(each, mode)
    return bitmap.to_pil().copy()


def _has_own_font(text_object: object) -> bool:
    return bool(pdfium_c.FPDFFont_GetIsEmbedded(pdfium_c.FPDFTextObj_GetFont(text_object)) == 1)


def _is_blank(picture: Any, sheet: Box, word: list[Glyph]) -> bool:
    box, turn = box_of(word), word[0].turn
    box = box._replace(top=max(box.top, box.bottom + _LOWEST_WORD))
    left, bottom, right, top = box.turned(-turn) if turn else box
    pixels = (
        max(0, round(left - sheet.left)),
        max(0, round(sheet.top - top)),
        min(picture.width, math.ceil(right - sheet.left)),
        min(picture.height, round(sheet.top - bottom)),
    )
    if pixels[0] >= pixels[2] or pixels[1] >= pixels[3]:
        return False
    darkest, lightest = picture.crop(pixels).getextrema()
    return bool(lightest - darkest < FAINTEST)
