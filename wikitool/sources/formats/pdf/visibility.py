"""Strike out the words that a page holds but does not show.

They may be white on white, drawn without ink, clipped, in a layer that is switched off, or under a
black box. All of these leave the word's place in one flat colour, so the page is drawn to see.
"""

import math
from itertools import groupby

import pypdfium2 as pdfium

from wikitool.sources.formats.inline import Style
from wikitool.sources.formats.pdf.geometry import Box
from wikitool.sources.formats.pdf.lines import Line, box_of

_MOST_PIXELS = 4_000_000
_FAINTEST = 4  # Of 255 greys.
_LOWEST_WORD = 3  # In points.


def mark_hidden(page: pdfium.PdfPage, lines: list[Line]) -> None:
    sheet = Box(*page.get_bbox())
    if not lines or not 1 < sheet.area < _MOST_PIXELS:
        return
    # The bitmap is turned back, so that its rows and columns are the page's own.
    picture = page.render(
        rotation=-page.get_rotation() % 360, grayscale=True, draw_annots=False, may_draw_forms=False
    ).to_pil()

    def is_blank(box: Box, turn: int) -> bool:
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
        return bool(lightest - darkest < _FAINTEST)

    for line in lines:
        is_outside = not line.box.meets(sheet.turned(line.glyphs[0].turn), within=line.size)
        is_hidden = is_outside
        for is_space, group in groupby(line.glyphs, lambda glyph: glyph.text == " "):
            word = list(group)
            # pdfium brings a Latin font. Other letters may be blank for want of a font.
            is_latin = any(glyph.text.isascii() and glyph.text.isalnum() for glyph in word)
            if not is_space and not is_outside and (is_latin or is_hidden):
                is_hidden = is_blank(box_of(word), word[0].turn)
            for glyph in word if is_hidden else ():
                glyph.style |= Style.STRUCK
