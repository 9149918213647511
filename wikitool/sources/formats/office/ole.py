"""The container of the binary Office formats, and the records of their drawings [MS-ODRAW]."""

import io
from collections.abc import Iterator
from struct import unpack_from
from typing import NamedTuple, NoReturn

import olefile

from wikitool.sources.formats.extracted import Original, Unreadable, damaged, encrypted

SHAPE = 0xF004
_PROPERTIES, _WORD_ART, _TAGS = (0xF00B, 0xF122), 0xC0, 0x138B
_HEADER_BYTES = 8


def refuse_container(original: Original) -> NoReturn:
    if "EncryptedPackage".encode("utf-16-le") in original.data:
        raise encrypted()
    if not olefile.OleFileIO(io.BytesIO(original.data)).listdir():
        raise damaged("it is an empty Office container")
    cause = "unknown format: an Office file that is no document, workbook or presentation"
    raise Unreadable("unknown-format", cause, "save it as PDF, text or, if it is mail, .eml")


def stream(data: bytes, name: str) -> bytes:
    return bytes(olefile.OleFileIO(io.BytesIO(data)).openstream(name).read())


def with_stream(data: bytes, name: str, content: bytes) -> bytes:
    """A copy of the file, with one stream overwritten by `content` of the same length."""
    copy = io.BytesIO(data)
    olefile.OleFileIO(copy, write_mode=True).write_stream(name, content)
    return copy.getvalue()


def title_of(data: bytes) -> str | None:
    title = olefile.OleFileIO(io.BytesIO(data)).get_metadata().title
    return title.decode() if isinstance(title, bytes) and title.isascii() else None


def utf16(data: bytes | memoryview) -> str:
    return bytes(data).decode("utf-16-le", "replace")


class Record(NamedTuple):
    kind: int
    instance: int
    is_container: bool
    data: memoryview

    def number(self, at: int, size: int = 4) -> int:
        return int.from_bytes(self.data[at : at + size], "little")

    def children(self) -> Iterator["Record"]:
        start = 0
        while self.is_container and (child := record_at(self.data, start)):
            yield child
            start += _HEADER_BYTES + len(child.data)

    def all(self, kind: int) -> Iterator["Record"]:
        """The records of one kind that this one holds, at any depth."""
        for child in self.children():
            yield from (child,) if child.kind == kind else child.all(kind)


def shape_properties(shape: Record) -> dict[int, bytes]:
    """A shape's properties [OfficeArtRGFOPTE]: six bytes each, followed by the longer values."""
    found = {}
    for table in (each for each in shape.children() if each.kind in _PROPERTIES):
        end = 6 * table.instance
        for at in range(0, end, 6):
            name, start = table.number(at, 2), end
            end += table.number(at + 2) if name & 0x8000 else 0
            found[name & 0x3FFF] = bytes(table.data[start:end] or table.data[at + 2 : at + 6])
    return found


def word_art(shape: Record) -> str:
    return utf16(shape_properties(shape).get(_WORD_ART, b"")).strip("\0")


def record_at(data: memoryview, start: int) -> Record | None:
    if start + _HEADER_BYTES > len(data):
        return None
    version, kind, size = unpack_from("<HHI", data, start)
    start += _HEADER_BYTES
    # A slide's tags hold its comments as records, though their header says that they hold data.
    is_container = version & 0xF == 0xF or kind == _TAGS
    return Record(kind, version >> 4, is_container, data[start : start + size])
