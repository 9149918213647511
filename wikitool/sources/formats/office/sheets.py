"""Excel workbooks, with each number as its cell shows it.

anydoc would drop hidden rows and raised text, and needs two kilobytes a cell. So openpyxl and xlrd
read the cells.
"""

import io
import re
import warnings
from collections.abc import Iterable, Iterator
from datetime import datetime, time, timedelta
from functools import cache
from itertools import pairwise, repeat
from typing import Any, NamedTuple

import openpyxl
import xlrd
from openpyxl.cell.rich_text import CellRichText

from wikitool.sources.formats.blocks import Block, aside, assemble, table_row, uncalculated
from wikitool.sources.formats.extracted import Extracted, Original, encrypted, unpacks_too_far
from wikitool.sources.formats.inline import Run, Style, render_runs, style_of
from wikitool.sources.formats.office import beside_cells
from wikitool.sources.formats.office.marks import render_marked
from wikitool.sources.formats.office.number_formats import (
    elapsed,
    formatted,
    labelled,
    without_literals,
)
from wikitool.sources.formats.office.ooxml import POSITIONS, new_text, title_of
from wikitool.sources.formats.office.sheet_colours import XlsxColours, is_unseen_in_xls
from wikitool.sources.formats.package import Element, Package

_XLS_POSITIONS = {1: Style.RAISED, 2: Style.LOWERED}
_CELLS_PER_BATCH = 10_000
_LAST_DATE = 2_957_000  # In days; about the year 9999.
_TIME_ONLY = r"(?i)(?:\[[^\]]*\])?[hms]+:[^dy]*"
# A formula that no value, or an empty one, follows.
_UNCALCULATED = rb"(?:</(?:\w+:)?f>|<(?:\w+:)?f [^<>]*/>)\s*(?!<(?:\w+:)?(?:v[^<>/]*>[^<]|is>))"

_STYLED_INLINE = rb"<(?:\w+:)?(?:vertAlign|strike|rFont val=.(?:Symbol|Wingdings))"
# A sheet is parsed whole for the colours of its runs only up to this many bytes.
_LARGEST_COLOURED = 10_000_000
_SET_ASIDE = "\ufdd0"  # A noncharacter, followed by a number, stands for a text with runs.


class _Cell(NamedTuple):
    value: Any  # Text in several styles is a list of runs.
    number_format: str = "General"
    style: Style = Style.PLAIN
    shown: str = ""  # A duration or a text as its format shows it, if that differs.


class _Sheet(NamedTuple):
    name: str
    is_hidden: bool
    rows: Iterable[list[_Cell]]


def read_xlsx(original: Original) -> Extracted:
    package = Package(original.data, original.max_unpacked)
    worksheets = package.matching(r"xl/worksheets/[^/]+\.xml")
    needs_formulas = any(package.holds(name, _UNCALCULATED) for name in worksheets)
    cells = _XlsxCells(package)
    styled_sheets = (name for name in worksheets if _has_inline_runs(package, name))
    file = package.changed(styled_sheets, lambda _, sheet: cells.set_runs_aside(sheet))
    # openpyxl warns of each feature that it could not write back.
    with warnings.catch_warnings(action="ignore"):
        values = _worksheets(file, data_only=True, rich_text=True)
        formulas = _worksheets(file) if needs_formulas else repeat(None)
        sheets = (
            _Sheet(sheet.title, sheet.sheet_state != "visible", _xlsx_rows(sheet, same, cells))
            for sheet, same in zip(values, formulas, strict=False)
        )
        beside = beside_cells.xlsx_paragraphs(package)
        return _workbook(sheets, beside, original)._replace(title=title_of(package))


def read_xls(original: Original) -> Extracted:
    try:
        book = xlrd.open_workbook(
            file_contents=original.data,
            formatting_info=True,
            ragged_rows=True,
            logfile=io.StringIO(),
        )
    except xlrd.XLRDError as error:
        raise encrypted() if "encrypted" in str(error) else error from None
    beside, restyled = beside_cells.xls_drawings(original.data)
    sheets = (
        _Sheet(each.name, bool(each.visibility), _xls_rows(book, each, each.name in restyled))
        for each in book.sheets()
    )
    for sheet in book.sheets():
        beside.setdefault(sheet.name, []).extend(beside_cells.xls_comments(sheet))
    return _workbook(sheets, beside, original)


def _workbook(
    sheets: Iterable[_Sheet], beside: dict[str, list[str]], original: Original
) -> Extracted:
    """Assemble the sheets. `beside` has what follows each one's rows, and names chart sheets."""
    in_order = {name: _Sheet(name, False, ()) for name in beside} | {s.name: s for s in sheets}
    wordings: tuple[list[Block | str], ...] = ([], [], [])
    length = 0
    for name, is_hidden, rows in in_order.values():
        heading = [Block(f"# {name}" + (aside(" [hidden]") if is_hidden else ""), 1, name)]
        for batch in _batches(rows):
            numbers = formatted({cell[:2] for row in batch for cell in row if _has_format(cell)})
            for row in batch:
                texts = [_text(cell) for cell in row]
                # Cells share strings, so a small file can expand to a huge text.
                length += sum(map(len, texts)) + len(texts)
                if length > original.max_unpacked:
                    raise unpacks_too_far(original.max_unpacked)
                if stored := table_row(texts):
                    lines = _wordings(row, stored, numbers)
                    for wording, line in zip(wordings, lines, strict=True):
                        wording += [*heading, line]
                    heading = []
        if others := list(filter(None, beside.get(name, ()))):
            for wording in wordings:
                wording += [*heading, *map(render_marked, others)]
    result = assemble(wordings[0], original.kind)
    also = (assemble(each, "").text for before, each in pairwise(wordings) if each != before)
    return result._replace(also=tuple(also))


def _wordings(row: list[_Cell], stored: str, numbers: dict[tuple[Any, str], str]) -> list[str]:
    """A row's quotable forms: as shown, with only its numbers formatted, and as stored."""
    mixed = shown = stored
    if any(map(_has_format, row)):
        mixed = shown = table_row(_text(cell, numbers) for cell in row)
    if any(cell.shown for cell in row):
        cells = (cell._replace(value=cell.shown or cell.value) for cell in row)
        shown = table_row(_text(cell, numbers) for cell in cells)
    return [shown, mixed, stored]


def _cell(value: Any, code: str, style: Style, days: float | None) -> _Cell:
    shown = ""
    if days is not None:
        shown = elapsed(days, code)
    elif isinstance(value, str) and value and code != "@" and "@" in code:
        shown = labelled(value, code)
    if not shown and isinstance(value, datetime) and re.fullmatch(_TIME_ONLY, code):
        # A time of day past the first midnight is stored as a day in January 1900.
        shown = str(value.time()) if value.year == 1900 else ""
    return _Cell(value, code, style, "" if shown == value else shown)


def _batches(rows: Iterable[list[_Cell]]) -> Iterator[list[list[_Cell]]]:
    batch, cells = [], 0
    for row in rows:
        batch.append(row)
        cells += len(row) + 1
        if cells > _CELLS_PER_BATCH:
            yield batch
            batch, cells = [], 0
    yield batch


def _has_format(cell: _Cell) -> bool:
    return type(cell.value) in (int, float) and cell.number_format not in ("General", "@", "")


def _text(cell: _Cell, numbers: dict[tuple[Any, str], str] | None = None) -> str:
    """A cell's text: as shown if the formatted `numbers` are given, or else as stored."""
    value = cell.value
    if isinstance(value, list):
        return render_runs(value)
    if value is None:
        return ""
    if numbers and _has_format(cell):
        value = numbers[cell[:2]]
    elif isinstance(value, datetime) and value.time() == time():
        value = value.date()
    elif _has_format(cell) and "%" in without_literals(cell.number_format):
        value = f"{value * 100:.15g}%"
    elif isinstance(value, float):
        value = f"{value:.15g}"
    text = str(value)
    return render_marked(Run(text, cell.style)) if cell.style or not text.isascii() else text


def _worksheets(file: bytes, **options: bool) -> list[Any]:
    book = openpyxl.load_workbook(io.BytesIO(file), read_only=True, **options)
    sheets: list[Any] = book.worksheets
    for sheet in sheets:
        # The recorded size of a sheet is often wrong, and would cut its rows short.
        sheet.reset_dimensions()
    return sheets


def _has_inline_runs(package: Package, sheet: str) -> bool:
    is_small = package.size_of(re.escape(sheet)) <= _LARGEST_COLOURED
    return package.holds(sheet, rb"rPr>" if is_small else _STYLED_INLINE)


def _xlsx_rows(sheet: Any, with_formulas: Any, reader: "_XlsxCells") -> Iterator[list[_Cell]]:
    formulas = with_formulas.iter_rows(values_only=True) if with_formulas else repeat(())
    for cells, written_as in zip(sheet.iter_rows(), formulas, strict=False):
        row = list(map(reader.read, cells))
        for column, formula in enumerate(written_as):
            # Only the type "n" lacks a result: an empty text is a calculated one.
            if formula and row[column].value is None and cells[column].data_type == "n":
                row[column] = _Cell(uncalculated(getattr(formula, "text", formula)))
        yield row


class _XlsxCells:
    def __init__(self, package: Package) -> None:
        self._colours = XlsxColours(package)
        self._set_aside: dict[str, CellRichText] = {}
        self._styles: dict[object, Style] = {}  # By the sheet and the cell's format.

    def set_runs_aside(self, sheet: Element) -> None:
        """When it streams, openpyxl keeps the runs of shared strings, but not of a cell's own."""
        for string in sheet.findall(".//{*}is[{*}r]"):
            key = f"{_SET_ASIDE}{len(self._set_aside)}"
            self._set_aside[key] = CellRichText.from_tree(string)
            string[:] = [new_text(string, key)]

    def read(self, cell: Any) -> _Cell:
        if (value := cell.value) is None:
            return _Cell(None)
        key = cell.parent, cell.style_array
        if (style := self._styles.get(key)) is None:
            style = self._styles[key] = self._style(cell.font, cell.font.name, cell)
        if isinstance(value, str):
            value = self._set_aside.get(value, value)
        if not isinstance(value, list):
            days = value / timedelta(days=1) if isinstance(value, timedelta) else None
            return _cell(value, cell.number_format, style, days)
        return _Cell([Run(p, style) if isinstance(p, str) else self._run(p, cell) for p in value])

    def _run(self, part: Any, cell: Any) -> Run:
        return Run(part.text, self._style(part.font, part.font.rFont, cell))

    def _style(self, font: Any, name: str | None, cell: Any) -> Style:
        is_struck = font.strike or self._colours.is_unseen(font, cell)
        return style_of(name, POSITIONS.get(font.vertAlign), is_struck)


def _xls_rows(book: Any, sheet: Any, is_restyled: bool) -> Iterator[list[_Cell]]:
    def code_of(cell_format: Any) -> str:
        return getattr(book.format_map.get(cell_format.format_key), "format_str", "") or "General"

    @cache
    def style(font_index: int, format_index: int) -> Style:
        font, cell_format = book.font_list[font_index], book.xf_list[format_index]
        is_unseen = is_unseen_in_xls(book, font, cell_format, code_of(cell_format))
        is_struck = font.struck_out or (is_unseen and not is_restyled)
        return style_of(font.name, _XLS_POSITIONS.get(font.escapement), is_struck)

    for number, cells in enumerate(sheet.get_rows()):
        row = []
        for column, cell in enumerate(cells):
            cell_format, value = book.xf_list[cell.xf_index], _xls_value(book, cell)
            if changes := sheet.rich_text_runlist_map.get((number, column)):
                bounds = pairwise([(0, cell_format.font_index), *changes, (len(value), 0)])
                value = [
                    Run(value[a:b], style(font, cell.xf_index)) for (a, font), (b, _) in bounds
                ]
            days = cell.value if isinstance(cell.value, float) else None
            own = style(cell_format.font_index, cell.xf_index)
            row.append(_cell(value, code_of(cell_format), own, days))
        yield row


def _xls_value(book: Any, cell: Any) -> Any:
    if cell.ctype == xlrd.XL_CELL_DATE and 0 <= cell.value < _LAST_DATE:
        moment = xlrd.xldate_as_datetime(cell.value, book.datemode)
        return moment.time() if cell.value < 1 else moment
    if cell.ctype == xlrd.XL_CELL_ERROR:
        return xlrd.error_text_from_code.get(cell.value, "#ERROR")
    return bool(cell.value) if cell.ctype == xlrd.XL_CELL_BOOLEAN else cell.value
