"""Make a page's lines into text: paragraphs, table rows, form values, footnotes, running heads."""

import re
from collections import Counter
from collections.abc import Iterable
from copy import copy
from itertools import pairwise

from wikitool.sources.formats.blocks import aside
from wikitool.sources.formats.inline import Run, Style, render_runs
from wikitool.sources.formats.pdf.annotations import Entry
from wikitool.sources.formats.pdf.drawing import Drawing
from wikitool.sources.formats.pdf.geometry import Box
from wikitool.sources.formats.pdf.lines import Glyph, Line, text_of
from wikitool.sources.formats.pdf.tables import with_tables

_FOOTNOTE_SIZE = 0.93
_MARGIN_GAP = 1.9
_MARGIN = 0.13  # Of the page's height.
_RAISED_NUMBER = "[⁰¹²³⁴⁵⁶⁷⁸⁹]+"
_SENTENCE_ENDS = (".", "!", "?", "。", '."', ".”")


def page_text(drawn: list[Line], entries: Iterable[Entry], drawing: Drawing) -> str:
    lines = list(map(copy, drawn))
    for entry in entries:
        _fill_in(lines, entry)
    for line in lines:
        line.text = text_of(line.glyphs)
    _mark_running_heads([line for line in lines if not line.is_aside], drawing.sheet)
    lines = with_tables(lines, drawing.upright_rules)
    _mark_footnotes([line for line in lines if not line.is_aside])
    return _paragraphs(lines)


def _paragraphs(lines: list[Line]) -> str:
    """Join lines. A paragraph starts after extra space, or at an indent after a sentence's end."""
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


def _fill_in(lines: list[Line], entry: Entry) -> None:
    """Put a form's value beside its label, or else on a line of its own."""
    box = entry.box
    level = (line for line in lines if box.bottom <= line.baseline + line.size / 3 <= box.top)

    def fit(label: Line) -> tuple[float, ...]:
        """Rank the labels on one level: the nearest one on the value's left is best."""
        return round(label.baseline), label.box.left < box.left, -abs(label.box.left - box.left)

    if not (line := max(level, key=fit, default=None)):
        above = [n for n, line in enumerate(lines) if line.baseline > box.top]
        place = min(above, key=lambda n: lines[n].baseline, default=-1) + 1
        glyph = Glyph(aside(entry.text), box.left, box.left, box.bottom, 10)
        lines.insert(place, Line([glyph]))
        return
    place = sum(glyph.left < box.left for glyph in line.glyphs)
    left = line.glyphs[place - 1].right if place else box.left
    right = line.glyphs[place].left if place < len(line.glyphs) else left
    before = " " if place and line.glyphs[place - 1].text != " " else ""
    text = f"{before}{aside(entry.text)} "
    glyph = Glyph(text, left, right, line.baseline, line.size)
    line.glyphs = [*line.glyphs[:place], glyph, *line.glyphs[place:]]


def _mark_running_heads(lines: list[Line], sheet: Box) -> None:
    """Make asides of lines with a page number that stand alone in the top or bottom margin."""
    downwards = sorted(lines, key=lambda line: -line.baseline)
    for edge, *others in (downwards, downwards[::-1]) if len(lines) > 2 else ():
        level = [edge, *(line for line in others if abs(line.baseline - edge.baseline) < 1)]
        inner = others[len(level) - 1 :]
        height = (edge.baseline - sheet.bottom) / (sheet.height or 1)
        is_in_margin = not _MARGIN < height < 1 - _MARGIN
        is_apart = inner and abs(inner[0].baseline - edge.baseline) > _MARGIN_GAP * edge.size
        has_number = any(re.search(r"^\d{1,4}(?!\S)|(?<!\S)\d{1,4}$", line.text) for line in level)
        if is_in_margin and is_apart and has_number:
            for line in level:
                line.is_aside = True


def _mark_footnotes(lines: list[Line]) -> None:
    """Make asides of small print that starts with a note's mark and has no body text below it."""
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
            marks.add(render_runs([Run(mark[0], Style.RAISED)]) if mark[0].isdecimal() else mark[0])
    # After a figure or a short unit, the same raised figure is more likely a power.
    reference = rf"(?:(?<=[^\W\d]{{3}})|(?<=[.,;:!?”\"’)])){_RAISED_NUMBER}"
    for line in ordinary if marks else ():
        line.text = re.sub(reference, lambda m: aside(m[0]) if m[0] in marks else m[0], line.text)
    _detach_note_marks([line for line in lines if not line.is_aside], marks)


def _detach_note_marks(lines: list[Line], marks: set[str]) -> None:
    """Part a note's mark from a number. A mark that occurs once is the reference, not a power."""
    uses = Counter(mark for line in lines for mark in re.findall(_RAISED_NUMBER, line.text))
    for mark in [mark for mark in sorted(marks) if uses[mark] == 1]:
        # The space keeps it from reading as a power. 10² is one, even beside a stray note.
        after_a_number = rf"(?<=\d{{3}}){mark}(?!{_RAISED_NUMBER})"
        for line in lines:
            line.text = re.sub(after_a_number, aside(f" {mark}"), line.text)
