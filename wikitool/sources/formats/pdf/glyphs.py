"""The characters of a PDF page, in lines, with the styles that only their positions show.

The text layer has "102" where the page shows 10², and plain text where a line strikes it out.
"""

import ctypes
import math
import re
import unicodedata
from bisect import bisect
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

import pypdfium2 as pdfium
import pypdfium2.raw as pdfium_c

from wikitool.sources.formats.blocks import UNREADABLE
from wikitool.sources.formats.inline import Run, Style, render_runs
from wikitool.sources.formats.pdf.geometry import Box
from wikitool.sources.formats.pdf.lines import Glyph, Line, joined, main_glyph

# What pdfium puts in place of a hyphen and the line end after it.
_WRAPPED_HYPHENS = "\ufffe\x02"
_SCRIPT_SIZES = (0.45, 0.92)
_RAISED_BY = (0.15, 0.7)
_LOWERED_BY = (0.08, 0.5)
_STRUCK_AT = (0.15, 0.5)
_MOST_STROKES_PER_LINE = 50
# The slash is drawn over the sign that follows it: /= is ≠.
_TEX_SYMBOLS = dict(zip(b"0467hik", "′△/|⟨⟩‖", strict=True)) | {0x0E: "∘", 0x0F: "•"}


def lines_of(page: pdfium.PdfTextPage) -> list[Line]:
    """The lines in the order in which the file draws them."""
    lines: list[list[list[Glyph]]] = []
    for part in _drawn_lines(page):
        if not lines or not _continues(lines[-1][-1][-1], part[0]):
            lines.append([])
        lines[-1].append(part)
    whole = list(map(joined, lines))
    for line in whole:
        _mend_ligatures(line)
        mark_scripts(line)
    return list(map(Line, whole))


def as_copied(lines: list[Line]) -> list[Line] | None:
    """The lines as a viewer copies them, if that differs from what the page shows."""
    if not any(glyph.copied for line in lines for glyph in line.glyphs):
        return None
    return [
        Line([replace(g, text=g.copied) if g.copied else g for g in line.glyphs]) for line in lines
    ]


def _drawn_lines(page: pdfium.PdfTextPage) -> Iterator[list[Glyph]]:
    handle = page.raw
    x, y, box = ctypes.c_double(), ctypes.c_double(), pdfium_c.FS_RECTF()
    line: list[Glyph] = []
    size, cos, sin, turn = 0.0, 1.0, 0.0, 0
    for index in range(page.count_chars()):
        text, copied = _character(handle, index), ""
        if pdfium_c.FPDFText_HasUnicodeMapError(handle, index) == 1 and text.strip("\0"):
            copied, text = text, _guess_unmapped(ord(text[0]), _font_name(handle, index))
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
            turn = round(math.degrees(math.atan2(sin, cos)))
        left = x.value * cos + y.value * sin
        width = abs((box.right - box.left) * cos) + abs((box.top - box.bottom) * sin)
        is_wrapped = text in _WRAPPED_HYPHENS
        baseline = y.value * cos - x.value * sin
        line.append(Glyph("-" if is_wrapped else text, left, left + width, baseline, size))
        line[-1].turn, line[-1].index = turn, index
        if "\uf020" <= text <= "\uf0ff":
            line[-1].meant = _symbol(text, _font_name(handle, index))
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
    if 0xDC00 <= code < 0xE000:
        return ""
    return chr(code) if code <= 0x10FFFF else UNREADABLE


def _guess_unmapped(code: int, font: str) -> str:
    """The character for a glyph without Unicode, where pdfium gives its code: 0 for TeX's prime."""
    if re.search(r"CMB?SY|MathSymbols", font):
        return _TEX_SYMBOLS.get(code, UNREADABLE)
    is_symbol = re.search(r"(?i)CMEX|MS[AB]M|math|symbol|dings", font)
    # A text font nearly always numbers its letters as Latin-1 does.
    return chr(code) if 0x20 <= code < 0x100 and not is_symbol else UNREADABLE


def _symbol(code: str, font: str) -> str:
    """The character for a private-use code, as Word writes Symbol and Wingdings. Else ""."""
    if re.search(r"(?i)(?<![a-z])symbol", font):
        return render_runs([Run(code, Style.SYMBOL)])
    is_wingdings = re.search(r"(?i)wingdings(?!.?\d)", font)
    return render_runs([Run(code, Style.DINGBAT)]) if is_wingdings else ""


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
    """Whether `first` continues the line. pdfium often ends one at an exponent or a subscript."""
    small, large = sorted((last.size, first.size))
    is_near = -large < first.left - last.right < large
    is_script = small < _SCRIPT_SIZES[1] * large
    return is_near and is_script and abs(first.baseline - last.baseline) < _RAISED_BY[1] * large


def _mend_ligatures(line: list[Glyph]) -> None:
    """Undo pdfium's reversal of the letters inside one right-to-left glyph, such as لا."""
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


def mark_scripts(line: list[Glyph]) -> None:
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


def mark_struck(lines: list[Line], rules: list[Box]) -> None:
    strokes = sorted((rule.y, rule.left, rule.right) for rule in rules)
    for line in [each.glyphs for each in lines] if strokes else ():
        base = main_glyph(line)
        low, high = (bisect(strokes, (base.baseline + at * base.size,)) for at in _STRUCK_AT)
        for _, left, right in strokes[low:high][:_MOST_STROKES_PER_LINE]:
            under = [glyph for glyph in line if left < (glyph.left + glyph.right) / 2 < right]
            # A drawing's line runs on past a label, and a fraction's bar has nothing on the line.
            is_through = any(abs(glyph.baseline - base.baseline) < 0.1 for glyph in under)
            overhang = max(abs(under[0].left - left), abs(under[-1].right - right)) if under else 0
            for glyph in under if is_through and overhang < base.size / 2 else ():
                glyph.style |= Style.STRUCK
