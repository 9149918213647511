"""Make a page's lines into text: paragraphs, table rows, form values, footnotes, running heads."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import groupby, pairwise

from wikitool.formats.blocks import aside, table_row
from wikitool.formats.inline import Run, Style, written
from wikitool.formats.pdf.annotations import Entry
from wikitool.formats.pdf.glyphs import Glyph, main_glyph

# As shares of the text's size.
_CELL_GAP = 0.95
_FOOTNOTE_SIZE = 0.93
_MARGIN_GAP = 1.9
_MARGIN = 0.13  # Of the page's height.
_RAISED_NUMBER = "[⁰¹²³⁴⁵⁶⁷⁸⁹]+"
_SENTENCE_ENDS = (".", "!", "?", "。", '."', ".”")


@dataclass
class Line:
    glyphs: list[Glyph]
    baseline: float = field(init=False)
    size: float = field(init=False)
    text: str = ""
    is_aside: bool = False

    def __post_init__(self) -> None:
        main = main_glyph(self.glyphs)
        self.baseline, self.size = main.baseline, main.size


def laid_out(drawn: list[list[Glyph]], entries: Iterable[Entry], page_height: float) -> list[Line]:
    lines = list(map(Line, drawn))
    for entry in entries:
        _fill_in(lines, entry)
    for line in lines:
        line.text = _text(line.glyphs)
    _mark_running_heads(lines, page_height)
    for is_spaced, group in groupby(
        lines, lambda line: len(_cells(line)) > 1 and not line.is_aside
    ):
        rows = list(group)
        for line, text in zip(rows, _as_table(rows) if is_spaced else (), strict=False):
            line.text = text
    _mark_footnotes([line for line in lines if not line.is_aside])
    return lines


def page_text(lines: list[Line]) -> str:
    """A paragraph starts after extra space, or at an indent that follows a sentence's end."""
    steps = sorted(
        step for a, b in pairwise(lines) if (step := a.baseline - b.baseline) > 0.8 * b.size
    )
    usual_step = steps[len(steps) // 4] if steps else 0
    parts = []
    for above, line in zip([None, *lines], lines, strict=False):
        if above:
            step = above.baseline - line.baseline
            ends_sentence = above.text.endswith(_SENTENCE_ENDS)
            is_indented = line.glyphs[0].left - above.glyphs[0].left > 0.8 * line.size and step > 0
            is_spaced = step > 1.3 * usual_step or (ends_sentence and step > 2.6 * line.size)
            parts.append("\n\n" if is_spaced or (ends_sentence and is_indented) else "\n")
        parts.append(aside(line.text) if line.is_aside else line.text)
    return "".join(parts)


def _text(glyphs: list[Glyph]) -> str:
    if not any(glyph.style for glyph in glyphs):
        return "".join([glyph.text for glyph in glyphs]).strip()
    return written(Run(glyph.text, glyph.style) for glyph in glyphs).strip()


def _fill_in(lines: list[Line], entry: Entry) -> None:
    """Put a form's value beside its label, or else on a line of its own."""
    level = (line for line in lines if entry.bottom <= line.baseline + line.size / 3 <= entry.top)
    line = max(level, key=lambda line: line.baseline, default=None)
    if line is None:
        above = [n for n, line in enumerate(lines) if line.baseline > entry.top]
        place = min(above, key=lambda n: lines[n].baseline, default=-1) + 1
        glyph = Glyph(aside(entry.text), entry.left, entry.left, entry.bottom, 10)
        lines.insert(place, Line([glyph]))
        return
    place = sum(glyph.left < entry.left for glyph in line.glyphs)
    left = line.glyphs[place - 1].right if place else entry.left
    right = line.glyphs[place].left if place < len(line.glyphs) else left
    before = " " if place and line.glyphs[place - 1].text != " " else ""
    text = f"{before}{aside(entry.text)} "
    line.glyphs.insert(place, Glyph(text, left, right, line.baseline, line.size))


def _cells(line: Line) -> list[list[Glyph]]:
    cells = [[line.glyphs[0]]]
    widest = _CELL_GAP * line.size
    for before, glyph in pairwise(line.glyphs):
        if glyph.left - before.right > widest and before.text == " ":
            cells.append([])
        cells[-1].append(glyph)
    return cells


def _as_table(lines: list[Line]) -> list[str]:
    """The lines as rows, if their wide gaps leave the same columns free."""
    rows = list(map(_cells, lines))
    width = max(map(len, rows))
    full = [row for row in rows if len(row) == width]
    columns = [
        (min(cell[0].left for cell in column), max(cell[-1].right for cell in column))
        for column in zip(*full, strict=True)
    ]
    if len(rows) * width < 6 or len(rows) < 2 or any(a[1] > b[0] for a, b in pairwise(columns)):
        return []
    texts = []
    for row in rows:
        cells, free = [""] * width, 0
        for number, cell in enumerate(row):
            # The column that it overlaps most, of those that leave room for the cells after it.
            column = max(
                range(free, width - len(row) + number + 1),
                key=lambda n: min(columns[n][1], cell[-1].right) - max(columns[n][0], cell[0].left),
            )
            cells[column], free = _text(cell), column + 1
        texts.append(table_row(cells))
    return texts


def _mark_running_heads(lines: list[Line], page_height: float) -> None:
    """A line with a page number, alone in the top or bottom margin. It need not repeat."""
    downwards = sorted(lines, key=lambda line: -line.baseline)
    for edge, *others in (downwards, downwards[::-1]) if len(lines) > 2 else ():
        level = [edge, *(line for line in others if abs(line.baseline - edge.baseline) < 1)]
        inner = others[len(level) - 1 :]
        is_in_margin = not _MARGIN < edge.baseline / page_height < 1 - _MARGIN
        is_apart = inner and abs(inner[0].baseline - edge.baseline) > _MARGIN_GAP * edge.size
        has_number = any(re.search(r"^\d{1,4}(?!\S)|(?<!\S)\d{1,4}$", line.text) for line in level)
        if is_in_margin and is_apart and has_number:
            for line in level:
                line.is_aside = True


def _mark_footnotes(lines: list[Line]) -> None:
    """Small print that starts with a note's mark, and has no ordinary text below it."""
    sizes = Counter[float]()
    for line in lines:
        sizes[line.size] += len(line.glyphs)
    # The notes of a page can be longer than its text.
    usual = max((size for size, count in sizes.items() if count > sizes.total() / 5), default=0)
    ordinary = [line for line in lines if line.size >= _FOOTNOTE_SIZE * usual]
    marks = set()
    is_in_note = False
    for line in lines:
        left, right = line.glyphs[0].left, line.glyphs[-1].right
        is_last = line.size < _FOOTNOTE_SIZE * usual and not any(
            other.baseline < line.baseline
            and other.glyphs[0].left < right
            and other.glyphs[-1].right > left
            for other in ordinary
        )
        mark = re.match(rf"{_RAISED_NUMBER}|\d{{1,3}}\b|[*∗†‡§]", line.text)
        line.is_aside = is_in_note = is_last and (is_in_note or mark is not None)
        if mark and is_in_note:
            marks.add(written([Run(mark[0], Style.RAISED)]) if mark[0].isdecimal() else mark[0])
    # After a figure or a short unit, the same raised figure is more likely a power.
    reference = rf"(?:(?<=[^\W\d]{{3}})|(?<=[.,;:!?”\"’)])){_RAISED_NUMBER}"
    for line in ordinary if marks else ():
        line.text = re.sub(reference, lambda m: aside(m[0]) if m[0] in marks else m[0], line.text)
    _part_marks_from_numbers([line for line in lines if not line.is_aside], marks)


def _part_marks_from_numbers(lines: list[Line], marks: set[str]) -> None:
    """Every note is referred to. So if its mark stands only once on the page, that is no power."""
    uses = Counter(mark for line in lines for mark in re.findall(_RAISED_NUMBER, line.text))
    for mark in [mark for mark in sorted(marks) if uses[mark] == 1]:
        # The space keeps it from reading as one. 10² is a power, even beside a stray note.
        after_a_number = rf"(?<=\d{{3}}){mark}(?!{_RAISED_NUMBER})"
        for line in lines:
            line.text = re.sub(after_a_number, aside(f" {mark}"), line.text)
