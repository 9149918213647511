"""A PDF's glyphs and lines, and the cells that wide gaps make of a line."""

import re
from collections import Counter
from dataclasses import dataclass, field
from itertools import groupby, pairwise

from wikitool.sources.formats.inline import Run, Style, render_runs
from wikitool.sources.formats.pdf.geometry import Box

# Distances and sizes in this package are multiples of the font size, unless they say otherwise.
WORD_GAP = 0.2
_CELL_GAP = 0.95
_GAP_BETWEEN_FIGURES = 0.65  # A typewriter's space is 0.6.
_MOST_SKEW = 10  # In degrees. The text that is laid over a crooked scan is as crooked.


@dataclass(slots=True)
class Glyph:
    """A character. Its position is measured along its own line, however the page is rotated."""

    text: str
    left: float
    right: float
    baseline: float
    size: float
    style: Style = Style.PLAIN
    turn: int = 0  # The angle of its line in degrees, anticlockwise.
    index: int = -1  # Its number in pdfium's text of the page.
    copied: str = ""  # What a viewer copies in its place, if that is something else.
    meant: str = ""  # For a private-use code, the character that its symbol font draws.

    def beside(self, text: str) -> "Glyph":
        return Glyph(text, self.right, self.right, self.baseline, self.size, self.style, self.turn)


@dataclass(eq=False)
class Line:
    glyphs: list[Glyph]
    is_aside: bool = False
    text: str = ""
    baseline: float = field(init=False)
    size: float = field(init=False)
    box: Box = field(init=False)

    def __post_init__(self) -> None:
        main = main_glyph(self.glyphs)
        self.baseline, self.size, self.box = main.baseline, main.size, box_of(self.glyphs)

    def runs_at(self, turn: int) -> bool:
        return abs((self.glyphs[0].turn - turn + 180) % 360 - 180) < _MOST_SKEW

    def cells(self) -> list[list[Glyph]]:
        cells = [[self.glyphs[0]]]
        for before, glyph in pairwise(self.glyphs):
            if before.text == " " and (gap := glyph.left - before.right) > 0:
                parts_figures = glyph.text.isdecimal() and cells[-1][-2:][0].text.isdecimal()
                if gap > (_GAP_BETWEEN_FIGURES if parts_figures else _CELL_GAP) * self.size:
                    cells.append([])
            cells[-1].append(glyph)
        return cells


def main_glyph(line: list[Glyph]) -> Glyph:
    """The first glyph in the line's dominant size."""
    sizes = Counter([glyph.size for glyph in line])
    # Large sizes weigh more, since a subscript can be longer than the letter that it belongs to.
    size = max(sizes, key=lambda each: sizes[each] * each**4 if sizes[each] > 1 else each**3)
    return next(glyph for glyph in line if glyph.size == size)


def main_turn(lines: list[Line]) -> int:
    """The angle, a multiple of 90 degrees, at which most of a page's text runs."""
    turns = Counter({0: 0})
    for line in lines:
        turns[round(line.glyphs[0].turn / 90) * 90 % 360] += len(line.glyphs)
    return turns.most_common(1)[0][0]


def box_of(glyphs: list[Glyph]) -> Box:
    """The box around glyphs, from the baseline to about the height of a small letter."""
    baselines = [glyph.baseline for glyph in glyphs]
    return Box(
        min([glyph.left for glyph in glyphs]),
        min(baselines),
        max([glyph.right for glyph in glyphs]),
        max(baselines) + 0.6 * glyphs[0].size,
    )


def joined(parts: list[list[Glyph]]) -> list[Glyph]:
    """The parts as one line, with a space wherever there is room for one."""
    glyphs = list(parts[0])
    for part in parts[1:]:
        last = glyphs[-1]
        if last.text != " " and part[0].left - last.right > WORD_GAP * max(last.size, part[0].size):
            glyphs.append(last.beside(" "))
        glyphs += part
    return glyphs


def text_of(glyphs: list[Glyph]) -> str:
    if not any(glyph.style for glyph in glyphs):
        return "".join([glyph.text for glyph in glyphs]).strip()
    runs = groupby(glyphs, lambda glyph: glyph.style)
    return render_runs(Run("".join([g.text for g in run]), style) for style, run in runs).strip()


def is_figure(glyphs: list[Glyph]) -> bool:
    """Whether it is a number, perhaps with a currency or a short unit."""
    return bool(re.fullmatch(r"(?:[A-Z]{3})?\W*\d[\d\W]*\w{0,3}\W?", text_of(glyphs)[:40]))


def has_word(glyphs: list[Glyph]) -> bool:
    """Whether the glyphs hold a word, unlike the pieces of a formula or the labels of a graph."""
    plain = "".join([" " if glyph.style else glyph.text for glyph in glyphs])
    return bool(re.search(r"[^\W\d_]{3}|[\u3040-\u9fff]", plain))


def is_prose(glyphs: list[Glyph]) -> bool:
    """Whether the glyphs have too many letters for a label or a value."""
    return sum(glyph.text.isalpha() for glyph in glyphs) >= 22
