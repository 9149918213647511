"""The characters of a PDF page, in lines, with what only their places can tell.

The text layer has "102" where the page shows 10², and plain text where a line strikes it out.
"""

import ctypes
import math
import re
import unicodedata
from bisect import bisect
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby

import pypdfium2 as pdfium
import pypdfium2.raw as pdfium_c

from wikitool.formats.inline import UNREADABLE, Style
from wikitool.formats.pdf.annotations import annotations

# What pdfium puts in place of a hyphen and the line end after it.
_WRAPPED_HYPHENS = "\ufffe\x02"
# Distances and sizes below are shares of the size of the text on the line.
_SCRIPT_SIZES = (0.45, 0.92)
_RAISED_BY = (0.15, 0.7)
_LOWERED_BY = (0.08, 0.5)
_STRUCK_AT = (0.15, 0.5)
_WORD_GAP = 0.2
_MOST_STROKES_A_LINE = 50
# The slash is drawn over the sign that follows it: /= is ≠.
_TEX_SYMBOLS = dict(zip(b"0467hik", "′△/|⟨⟩‖", strict=True)) | {0x0E: "∘", 0x0F: "•"}


@dataclass(slots=True)
class Glyph:
    """A character. Its place is measured along its own line, however the page is turned."""

    text: str
    left: float
    right: float
    baseline: float
    size: float
    style: Style = Style.PLAIN
    copied: str = ""  # What a viewer copies in its place, if that is something else.

    def beside(self, text: str) -> "Glyph":
        return Glyph(text, self.right, self.right, self.baseline, self.size, self.style)


def lines_of(page: pdfium.PdfPage) -> list[list[Glyph]]:
    """In the order in which the file draws them, which is nearly always the reading order."""
    lines: list[list[Glyph]] = []
    for line in _drawn_lines(page.get_textpage()):
        if lines and _continues(lines[-1][-1], line[0]):
            last = lines[-1][-1]
            if line[0].left - last.right > _WORD_GAP * max(last.size, line[0].size):
                lines[-1].append(last.beside(" "))
            lines[-1] += line
        else:
            lines.append(line)
    for line in lines:
        _mend_ligatures(line)
        _mark_scripts(line)
    _mark_struck(lines, list(_strokes(page)))
    return lines


def as_copied(lines: list[list[Glyph]]) -> list[list[Glyph]] | None:
    """The lines as a viewer copies them, if that differs from what the page shows."""
    if not any(glyph.copied for line in lines for glyph in line):
        return None
    return [[replace(glyph, text=glyph.copied or glyph.text) for glyph in line] for line in lines]


def main_glyph(line: list[Glyph]) -> Glyph:
    """The first glyph in the size and on the baseline that most of the line has."""
    sizes = Counter[float]()
    for glyph in line:
        sizes[glyph.size] += 1
    # An index can be longer than the letter that it belongs to.
    size = max(sizes, key=lambda each: sizes[each] * each**4 if sizes[each] > 1 else each**3)
    return next(glyph for glyph in line if glyph.size == size)


def _drawn_lines(page: pdfium.PdfTextPage) -> Iterator[list[Glyph]]:
    handle = page.raw
    x, y, box = ctypes.c_double(), ctypes.c_double(), pdfium_c.FS_RECTF()
    line: list[Glyph] = []
    size, cos, sin = 0.0, 1.0, 0.0
    for index in range(page.count_chars()):
        text, copied = _character(handle, index), ""
        if pdfium_c.FPDFText_HasUnicodeMapError(handle, index) == 1 and text:
            copied, text = text, _unnamed(ord(text[0]), _font_name(handle, index))
        if not text.strip():
            if text == "\n" and line:
                yield _trimmed(line)
                line = []
            elif line and text not in "\r":
                line.append(line[-1].beside(" "))
            continue
        pdfium_c.FPDFText_GetCharOrigin(handle, index, x, y)
        pdfium_c.FPDFText_GetLooseCharBox(handle, index, box)
        # Asking for every glyph's size would double the time, and it matters only off the line.
        if not line or abs(y.value * cos - x.value * sin - line[-1].baseline) > 0.01:
            size, cos, sin = _size_and_direction(handle, index)
        left = x.value * cos + y.value * sin
        width = abs((box.right - box.left) * cos) + abs((box.top - box.bottom) * sin)
        is_wrapped = text in _WRAPPED_HYPHENS
        baseline = y.value * cos - x.value * sin
        line.append(Glyph("-" if is_wrapped else text, left, left + width, baseline, size))
        if copied and copied != text:
            line[-1].copied = copied
        if is_wrapped:
            yield line
            line = []
    if line:
        yield _trimmed(line)


def _character(page: object, index: int) -> str:
    code = pdfium_c.FPDFText_GetUnicode(page, index)
    if 0xD800 <= code < 0xDC00:
        pair = chr(code) + chr(pdfium_c.FPDFText_GetUnicode(page, index + 1) & 0xFFFF)
        return pair.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    if not code or 0xDC00 <= code < 0xE000:
        return ""
    return chr(code) if code <= 0x10FFFF else UNREADABLE


def _unnamed(code: int, font: str) -> str:
    """For a glyph that its font does not name, pdfium gives its number: TeX's prime would be 0."""
    if re.search(r"CMB?SY|MathSymbols", font):
        return _TEX_SYMBOLS.get(code, UNREADABLE)
    is_symbol = re.search(r"(?i)CMEX|MS[AB]M|math|symbol|dings", font)
    # A text font nearly always numbers its letters as Latin-1 does.
    return chr(code) if 0x20 <= code < 0x100 and not is_symbol else UNREADABLE


def _font_name(page: object, index: int) -> str:
    name = ctypes.create_string_buffer(200)
    pdfium_c.FPDFText_GetFontInfo(page, index, name, len(name), None)
    return name.value.decode("latin-1")


def _size_and_direction(page: object, index: int) -> tuple[float, float, float]:
    matrix = pdfium_c.FS_MATRIX()
    pdfium_c.FPDFText_GetMatrix(page, index, matrix)
    stretch = math.hypot(matrix.a, matrix.b)
    if not stretch:
        return 0, 1, 0
    height = abs(matrix.a * matrix.d - matrix.b * matrix.c) / stretch
    size = round(abs(pdfium_c.FPDFText_GetFontSize(page, index)) * height, 1)
    return size, matrix.a / stretch, matrix.b / stretch


def _trimmed(line: list[Glyph]) -> list[Glyph]:
    while line[-1].text == " ":
        line.pop()
    return line


def _continues(last: Glyph, first: Glyph) -> bool:
    """pdfium often takes a step up or down to an exponent or index for the end of a line."""
    small, large = sorted((last.size, first.size))
    is_near = -large < first.left - last.right < large
    is_script = small < _SCRIPT_SIZES[1] * large
    return is_near and is_script and abs(first.baseline - last.baseline) < _RAISED_BY[1] * large


def _mend_ligatures(line: list[Glyph]) -> None:
    """pdfium turns right-to-left text round letter by letter, also inside one glyph such as لا."""
    if not any("\u0590" <= glyph.text < "\u0900" for glyph in line):
        return

    def place(glyph: Glyph) -> float | None:
        return glyph.left if unicodedata.bidirectional(glyph.text) in ("R", "AL", "NSM") else None

    for left, group in groupby(line, place):
        glyphs = list(group)
        # Marks are glyphs of their own, which may lie exactly on their letter.
        if left is not None and sum(glyph.text.isalpha() for glyph in glyphs) > 1:
            for glyph, text in zip(glyphs, [glyph.text for glyph in glyphs][::-1], strict=True):
                glyph.text = text


def _mark_scripts(line: list[Glyph]) -> None:
    if all(glyph.baseline == line[0].baseline for glyph in line):
        return
    base = main_glyph(line)
    for glyph in line:
        if glyph.text == " ":
            continue
        if base.size and _SCRIPT_SIZES[0] < glyph.size / base.size < _SCRIPT_SIZES[1]:
            rise = (glyph.baseline - base.baseline) / base.size
            if _RAISED_BY[0] < rise < _RAISED_BY[1]:
                glyph.style = Style.RAISED
            elif _LOWERED_BY[0] < -rise < _LOWERED_BY[1]:
                glyph.style = Style.LOWERED
        if not glyph.style:
            base = glyph
    for before, glyph, after in zip(line, line[1:], line[2:], strict=False):
        if glyph.text == " " and before.style == after.style:
            glyph.style = before.style


def _strokes(page: pdfium.PdfPage) -> Iterator[tuple[float, float, float]]:
    """The height and the two ends of each thin level line."""
    for path in page.get_objects(filter=[pdfium_c.FPDF_PAGEOBJ_PATH], max_depth=1):
        left, bottom, right, top = path.get_bounds()
        if top - bottom < 2.5 < right - left:
            yield (top + bottom) / 2, left, right
    for annotation in annotations(page):
        if pdfium_c.FPDFAnnot_GetSubtype(annotation) == pdfium_c.FPDF_ANNOT_STRIKEOUT:
            for index in range(pdfium_c.FPDFAnnot_CountAttachmentPoints(annotation)):
                quad = pdfium_c.FS_QUADPOINTSF()
                pdfium_c.FPDFAnnot_GetAttachmentPoints(annotation, index, quad)
                yield (quad.y1 + quad.y3) / 2, min(quad.x1, quad.x2), max(quad.x1, quad.x2)


def _mark_struck(lines: list[list[Glyph]], strokes: list[tuple[float, float, float]]) -> None:
    strokes.sort()
    for line in lines if strokes else ():
        base = main_glyph(line)
        low, high = (bisect(strokes, (base.baseline + at * base.size,)) for at in _STRUCK_AT)
        for _, left, right in strokes[low:high][:_MOST_STROKES_A_LINE]:
            under = [glyph for glyph in line if left < (glyph.left + glyph.right) / 2 < right]
            # A drawing's line runs on past a label, and a fraction's bar has nothing on the line.
            is_through = any(abs(glyph.baseline - base.baseline) < 0.1 for glyph in under)
            if is_through and max(abs(under[0].left - left), abs(under[-1].right - right)) < (
                base.size / 2
            ):
                for glyph in under:
                    glyph.style |= Style.STRUCK
