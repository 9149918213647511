"""Spreadsheets and slides, which need the `office` extra."""

import warnings
from collections.abc import Iterable, Iterator
from datetime import datetime, time
from typing import Any

from wikitool.formats.extracted import Extracted, Unreadable, paragraphs, table_row
from wikitool.formats.package import Package


def read_xlsx(package: Package) -> Extracted:
    try:
        import openpyxl
    except ImportError as error:
        raise _needs_extra("XLSX") from error
    blocks: list[str] = []
    length = 0
    with warnings.catch_warnings():
        # openpyxl warns of each feature that it could not write back.
        warnings.simplefilter("ignore")
        book = openpyxl.load_workbook(package.checked_file(), read_only=True, data_only=True)
        for sheet in book.worksheets:
            # The recorded size of a sheet is often wrong, and would cut its rows short.
            sheet.reset_dimensions()
            heading = [f"# {sheet.title}"]
            for cells in sheet.iter_rows():
                # Cells share strings, so a small file can spell out a vast text.
                texts = [_cell_text(cell) for cell in cells]
                length += sum(map(len, texts)) + len(texts)
                if length > package.max_unpacked:
                    raise package.too_large()
                if row := table_row(texts):
                    blocks += [*heading, row]
                    heading = []
    return Extracted(paragraphs(blocks), "xlsx", package.title())


def _cell_text(cell: Any) -> str:
    value = cell.value
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    if type(value) in (int, float) and cell.number_format.endswith("%"):
        return f"{value * 100:.15g}%"
    if isinstance(value, float):
        return f"{value:.15g}"
    return "" if value is None else str(value)


def read_pptx(package: Package) -> Extracted:
    try:
        import pptx
    except ImportError as error:
        raise _needs_extra("PPTX") from error
    blocks: list[str] = []
    for number, slide in enumerate(pptx.Presentation(package.checked_file()).slides, 1):
        texts = list(_shape_texts(slide.shapes))
        if slide.has_notes_slide and (notes := slide.notes_slide.notes_text_frame):
            texts.append(notes.text)
        if text := paragraphs(texts):
            blocks += [f"# Slide {number}", text]
    title = package.title()
    return Extracted(
        paragraphs(blocks), "pptx", None if title == "PowerPoint Presentation" else title
    )


def _shape_texts(shapes: Iterable[Any]) -> Iterator[str]:
    for shape in shapes:
        if hasattr(shape, "shapes"):
            yield from _shape_texts(shape.shapes)
        elif shape.has_text_frame:
            yield from (paragraph.text for paragraph in shape.text_frame.paragraphs)
        elif getattr(shape, "has_table", False):
            yield from (table_row(cell.text for cell in row.cells) for row in shape.table.rows)


def _needs_extra(what: str) -> Unreadable:
    message = f"reading {what} needs the `office` extra"
    return Unreadable("needs-extra", message, "run `pip install 'wikitool[office]'`")
