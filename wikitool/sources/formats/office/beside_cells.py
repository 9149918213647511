"""What a sheet holds beside its cells: comments, text boxes, pictures, charts and page headers.

Each function gives the paragraphs that follow a sheet's rows.
"""

import html
import re
from collections.abc import Iterator
from struct import unpack_from
from typing import Any

from openpyxl.utils import get_column_letter

from wikitool.sources.formats.blocks import UNREAD_OBJECT, aside, comment, image, in_the_margin
from wikitool.sources.formats.inline import Run, Style, render_runs
from wikitool.sources.formats.office.ole import stream
from wikitool.sources.formats.office.ooxml import shape_text
from wikitool.sources.formats.package import Element, Package, attribute

# Records of an XLS file, and the kinds of its objects, by their names in [MS-XLS].
_BOUND_SHEET, _BOF, _EOF, _OBJ, _TXO, _CONTINUE = 0x85, 0x809, 0x0A, 0x5D, 0x1B6, 0x3C
_MARGINS = {0x14: "header", 0x15: "footer"}
_CHART, _PICTURE, _NOTE = 0x05, 0x08, 0x19
_CONTROLS = (0x0B, 0x0C, 0x12)  # A check box, an option button and a list.
# Conditional formats, a background picture, a table and a pivot table all colour cells.
_RESTYLING = (0x1B0, 0x879, 0xE9, 0x872, 0x878, 0xB0)

_XLSX_MARGIN = rb"<(?:\w+:)?(?:odd|even|first)(Header|Footer)(?: [^<>]*)?>([^<]+)<"
# A font, a colour, a size, or one letter for a style, a part of the line or a field.
_MARGIN_CODE = r'&(?:"[^"]*"|K[\dA-Fa-f+-]{6}|\d+|.)'
_MARGIN_STYLES = {"&X": Style.RAISED, "&Y": Style.LOWERED, "&S": Style.STRUCK}


def xlsx_paragraphs(package: Package) -> dict[str, list[str]]:
    """The paragraphs of every sheet, by its name. A chart can be a sheet of its own."""
    people = {
        person.get("id"): person.get("displayName", "")
        for part in package.parts(r"xl/persons/[^/]+\.xml")
        for person in part.iter("{*}person")
    }
    parts = sheet_parts(package).items()
    return {name: list(_sheet_paragraphs(package, part, people)) for name, part in parts}


def sheet_parts(package: Package) -> dict[str, str]:
    """The part that holds each sheet, by the sheet's name."""
    found = {}
    for book in package.matching(r"xl/workbook[^/]*\.xml"):
        parts = {link.id: link.part for link in package.links(book)}
        for sheet in package.xml(book).iterfind("{*}sheets/{*}sheet"):
            found[sheet.get("name", "")] = parts.get(attribute(sheet, "id"), "")
    return found


def _sheet_paragraphs(package: Package, part: str, people: dict[str, str]) -> Iterator[str]:
    for link in package.links(part):
        if link.kind == "drawing":
            yield from _shape_texts(package.xml(link.part))
        elif link.kind == "comments":
            yield from _notes(package.xml(link.part))
        elif link.kind == "threadedComment":
            for each in package.xml(link.part).iterfind("{*}threadedComment"):
                author = people.get(each.get("personId"), "")
                yield comment(each.findtext("{*}text", ""), author, each.get("ref", ""))
        elif link.kind in ("oleObject", "package", "control", "ctrlProp"):
            yield UNREAD_OBJECT
    margins = package.search(part, _XLSX_MARGIN) if part else ()
    yield from dict.fromkeys(
        _coded_margin(html.unescape(each[2].decode()), each[1].decode().lower()) for each in margins
    )


def sheet_margin(text: str, name: str) -> str:
    """A sheet's "header" or "footer". The default "Page 1 of 2", less its fields, is dropped."""
    text = " ".join(text.split())
    return "" if text.lower() in ("page", "page of", "page /") else aside(in_the_margin(text, name))


def _coded_margin(coded: str, name: str) -> str:
    runs, style = [], Style.PLAIN
    for index, piece in enumerate(re.split(f"({_MARGIN_CODE})", coded.replace("_x000a_", " "))):
        if index % 2 == 0 or piece == "&&":
            runs.append(Run("&" if index % 2 else piece, style))
        elif piece[1] in "LCRPNDTAFZG":
            runs.append(Run(" "))
            style = Style.PLAIN if piece[1] in "LCR" else style
        else:
            style ^= _MARGIN_STYLES.get(piece, Style.PLAIN)
    return sheet_margin(render_runs(runs), name)


def _shape_texts(drawing: Element) -> Iterator[str]:
    for shape in drawing.iter("{*}pic", "{*}graphicFrame", "{*}contentPart", "{*}txBody"):
        # Newer kinds of shape come with a stand-in for older programs.
        if next(shape.iterancestors("{*}Fallback"), None) is not None:
            continue
        if shape.tag.endswith("pic"):
            yield image(attribute(shape.find(".//{*}cNvPr"), "descr"))
        else:
            yield shape_text(shape) if shape.tag.endswith("txBody") else UNREAD_OBJECT


def _notes(root: Element) -> Iterator[str]:
    authors = {str(n): each.text or "" for n, each in enumerate(root.iter("{*}author"))}
    for note in root.iter("{*}comment"):
        author = authors.get(note.get("authorId"), "")
        # Excel repeats each threaded comment as a note, for its older versions.
        if not author.startswith("tc="):
            yield comment(shape_text(note), author, note.get("ref", ""))


def xls_comments(sheet: Any) -> Iterator[str]:
    for (row, column), note in sorted(sheet.cell_note_map.items()):
        yield comment(note.text, note.author, f"{get_column_letter(column + 1)}{row + 1}")


def xls_drawings(data: bytes) -> tuple[dict[str, list[str]], set[str]]:
    """What xlrd passes over: each sheet's objects as paragraphs, and which sheets are restyled."""
    book = stream(data, "Workbook")
    found, restyled, read_up_to = {}, set(), 0
    sheets = [record for kind, record, _ in _records(book, 0) if kind == _BOUND_SHEET]
    names = {unpack_from("<I", record)[0]: _decode_string(record[7:]) for record in sheets}
    for start, name in sorted(names.items()):
        records = list(_records(book, start)) if start >= read_up_to else []
        read_up_to = records[-1][2] if records else read_up_to
        is_chart = bool(records) and records[0][1][2:4] == b"\x20\0"
        found[name] = [UNREAD_OBJECT] if is_chart else list(_objects(records))
        if any(kind in _RESTYLING for kind, _, _ in records):
            restyled.add(name)
    return {name: found[name] for name in names.values()}, restyled


def _objects(records: list[tuple[int, bytes, int]]) -> Iterator[str]:
    shape = length = 0
    text, margins = "", []
    for kind, record, _ in records:
        if kind in _MARGINS:
            margins.append(_coded_margin(_decode_string(record[2:]), _MARGINS[kind]))
        elif kind == _OBJ:
            shape = int.from_bytes(record[4:6], "little")
            if shape in (_CHART, _PICTURE, *_CONTROLS):
                yield image("") if shape == _PICTURE else UNREAD_OBJECT
        elif kind == _TXO and shape != _NOTE:
            text, length = "", int.from_bytes(record[10:12], "little")
        elif kind == _CONTINUE and len(text) < length:
            text += _decode_string(record)
            if len(text.encode("utf-16-le")) >= 2 * length:
                yield text
                length = 0
    yield from dict.fromkeys(margins)


def _records(book: bytes, start: int) -> Iterator[tuple[int, bytes, int]]:
    """The kind, data and end of the records that matter here, up to the end of one sheet."""
    depth = 0
    while start + 4 <= len(book):
        kind, size = unpack_from("<HH", book, start)
        start += 4 + size
        if kind in (_BOUND_SHEET, _BOF, _EOF, _OBJ, _TXO, _CONTINUE, *_MARGINS, *_RESTYLING):
            yield kind, book[start - size : start], start
        # A chart's records lie within its sheet's, between a start and an end of their own.
        depth += (kind == _BOF) - (kind == _EOF)
        if depth <= 0:
            return


def _decode_string(string: bytes) -> str:
    """An XLS string, whose first byte says whether each character has two bytes."""
    is_wide = int.from_bytes(string[:1]) & 1
    return string[1:].decode("utf-16-le" if is_wide else "latin-1", "replace")
