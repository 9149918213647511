"""Find tables, as lines whose gaps line up, and write them as rows."""

import re
from itertools import groupby, pairwise

from wikitool.sources.formats.blocks import aside, table_row
from wikitool.sources.formats.pdf.geometry import Box
from wikitool.sources.formats.pdf.lines import Glyph, Line, box_of, has_word, is_figure, text_of

_LINE_STEP = 1.6
_TALLEST_CELL = 10
_MOST_LINES_OF_A_ROW = 60
_MOST_RULES = 2000
_NARROWEST_GUTTER = 0.45


class _Row:
    """A table row: its cells, and the lines that they were drawn in."""

    def __init__(self, line: Line) -> None:
        self.lines = [line]
        self.cells = [line.glyphs] if line.is_aside else line.cells()

    def continues_in(self, line: Line) -> bool:
        """Whether the line starts with more of the last cell, and of no other."""
        last, start = self.cells[-1], box_of(line.cells()[0])
        return (
            0 < last[-1].baseline - line.glyphs[0].baseline < _LINE_STEP * line.size
            and start.shared_width(box_of(last)) > 0
            and has_word(last)
            and (len(self.cells) == 1 or start.left > box_of(self.cells[-2]).right)
        )

    def goes_on_beside(self, line: Line) -> bool:
        """Whether the line starts the row's next cell, where either cell has several lines."""
        last, first = box_of(self.cells[-1]), line.glyphs[0]
        rise = (first.baseline - last.bottom) / (line.size or 1)
        return (
            first.left > last.right + line.size / 2
            and -_LINE_STEP / 2 < rise < _TALLEST_CELL
            and all(has_word(each) or is_figure(each) for each in (self.cells[-1], line.cells()[0]))
        )

    def extend(self, other: "_Row", *, wraps: bool) -> None:
        self.lines += other.lines
        if wraps:
            last = self.cells.pop()
            space = [] if last[-1].text == "-" else [last[-1].beside(" ")]
            self.cells.append([*last, *space, *other.cells[0]])
        self.cells += other.cells[wraps:]


def with_tables(lines: list[Line], upright_rules: list[Box]) -> list[Line]:
    """The lines, with each table row as one line: its first, holding the whole row's text."""
    result = []
    for is_spaced, group in groupby(_rows(lines), lambda row: len(row.cells) > 1):
        rows = list(group)
        if is_spaced and (texts := _as_table(rows, upright_rules)):
            for row, text in zip(rows, texts, strict=True):
                row.lines[0].text = text
                result.append(row.lines[0])
        else:
            result += (_with_figures_apart(line) for row in rows for line in row.lines)
    return result


def _with_figures_apart(line: Line) -> Line:
    """Even outside a table, 120 and 340 in two columns must not read as 120 340."""
    if line.is_aside or not re.search(r"\d \d{3}", line.text):
        return line
    cells = list(map(text_of, line.cells()))
    if any(a[-1:].isdecimal() and re.match(r"\d{3}", b) for a, b in pairwise(cells)):
        line.text = table_row(cells)
    return line


def _rows(lines: list[Line]) -> list[_Row]:
    """Group lines into rows. A file draws a table cell by cell, so a cell's lines are adjacent."""
    rows: list[_Row] = []
    for line in lines:
        row = _Row(line)
        drawn = rows[-1].lines if rows else []
        if not 0 < len(drawn) < _MOST_LINES_OF_A_ROW or line.is_aside or drawn[0].is_aside:
            rows.append(row)
        elif (
            len(rows[-1].cells) > 1
            and rows[-1].continues_in(line)
            and not _is_figure_under_figure(row, rows[-1])
        ):
            rows[-1].extend(row, wraps=True)
        elif rows[-1].goes_on_beside(line):
            _gather_first_cell(rows, line.glyphs[0].baseline + _LINE_STEP / 2 * line.size)
            rows[-1].extend(row, wraps=False)
        else:
            rows.append(row)
    return rows


def _is_figure_under_figure(row: _Row, above: _Row) -> bool:
    """Such a figure is no wrapped line: it belongs to the next row, whose first cells are empty."""
    return is_figure(row.cells[0]) and is_figure(above.cells[-1])


def _gather_first_cell(rows: list[_Row], top: float) -> None:
    """Merge the last lines into one cell, now that a second cell starts level with the first."""
    while (
        len(rows) > 1
        and len(rows[-1].cells) == len(rows[-2].cells) == 1
        and rows[-2].lines[0].baseline < top
        and rows[-2].continues_in(rows[-1].lines[0])
    ):
        last = rows.pop()
        rows[-1].extend(last, wraps=True)


def _as_table(rows: list[_Row], upright_rules: list[Box]) -> list[str]:
    width = max(len(row.cells) for row in rows)
    full = [row.cells for row in rows if len(row.cells) == width]
    columns = [Box.around(map(box_of, column)) for column in zip(*full, strict=True)]
    is_too_small = len(rows) < 2 or len(rows) * width < 6
    if is_too_small or any(a.right > b.left for a, b in pairwise(columns)):
        return []
    table = Box.around(box_of(cell) for row in rows for cell in row.cells)
    rules = [rule for rule in upright_rules if rule.meets(table)][:_MOST_RULES]
    return [table_row(_in_columns(row.cells, columns, rules)) for row in rows]


def _in_columns(cells: list[list[Glyph]], columns: list[Box], rules: list[Box]) -> list[str]:
    if len(cells) < len(columns):
        parted = [part for cell in cells for part in _split_at_gutters(cell, columns)]
        cells = parted if len(parted) <= len(columns) else cells
    places: list[int] = []
    for number, box in enumerate(map(box_of, cells)):
        # The column that it overlaps most, of those that leave room for the cells after it.
        free = range(places[-1] + 1 if places else 0, len(columns) - len(cells) + number + 1)
        places.append(max(free, key=lambda n: columns[n].shared_width(box)))
    texts = [""] * len(columns)
    for cell, place in zip(cells, places, strict=True):
        # A merged cell holds for each of its columns, and a quotation need not repeat it.
        spanned = _spanned(box_of(cell), columns, rules) if len(cells) < len(columns) else []
        first, *others = sorted({place, *(n for n in spanned if n not in places and not texts[n])})
        texts[first] = text_of(cell)
        for other in others:
            texts[other] = aside(texts[first])
    return texts


def _split_at_gutters(cell: list[Glyph], columns: list[Box]) -> list[list[Glyph]]:
    """Split a cell that is really two wide values with unusually little room between them."""
    parts = [[cell[0]]]
    for before, glyph in pairwise(cell):
        if before.text == " " and any(
            a.x < before.right < b.left and a.right < glyph.left < b.x for a, b in pairwise(columns)
        ):
            is_wide = glyph.left - before.right > _NARROWEST_GUTTER * glyph.size
            if is_wide or (is_figure(parts[-1]) and glyph.text.isdecimal()):
                parts.append([])
        parts[-1].append(glyph)
    return parts


def _spanned(cell: Box, columns: list[Box], rules: list[Box]) -> list[int]:
    """The columns between the rules around a cell or, without rules, that it is centred on."""
    table = Box.around(columns)
    if not all(any(a.x < rule.x < b.x for rule in rules) for a, b in pairwise(columns)):
        under = [n for n, column in enumerate(columns) if cell.shared_width(column) > 0]
        if not under:
            return []
        left, right = columns[under[0]].left, columns[under[-1]].right
        is_centred = abs(cell.x - (left + right) / 2) < cell.height
        return under if is_centred and cell.left - left > cell.height / 2 else []
    level = [rule.x for rule in rules if rule.bottom < cell.y < rule.top]
    left = max((x for x in level if x < cell.x), default=table.left)
    right = min((x for x in level if x > cell.x), default=table.right)
    return [n for n, column in enumerate(columns) if level and left < column.x < right]
