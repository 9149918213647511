"""The records of a PPT file and of a DOC file's drawings, by [MS-PPT] and [MS-ODRAW]."""

from collections.abc import Iterator
from struct import unpack_from
from typing import NamedTuple

from wikitool.sources.formats.extracted import encrypted
from wikitool.sources.formats.office.ole import stream

SHAPE = 0xF004
_PROPERTIES, _WORD_ART = (0xF00B, 0xF122), 0xC0
_HEADER_BYTES = 8
_DIRECTORY, _TAGS = 0x1772, 0x138B
# The size and the token with which [CurrentUserAtom] starts in an encrypted file.
_ENCRYPTED_USER = b"\x14\0\0\0\xdf\xc4\xd1\xf3"


class Record(NamedTuple):
    kind: int
    instance: int
    is_container: bool
    data: memoryview

    def number(self, at: int, size: int = 4) -> int:
        return int.from_bytes(self.data[at : at + size], "little")

    def children(self) -> Iterator["Record"]:
        start = 0
        while self.is_container and (child := _record_at(self.data, start)):
            yield child
            start += _HEADER_BYTES + len(child.data)

    def all(self, kind: int) -> Iterator["Record"]:
        """Those of one kind that it holds, at any depth."""
        for child in self.children():
            yield from (child,) if child.kind == kind else child.all(kind)


def whole_stream(file: bytes) -> Record:
    if "EncryptedSummary".encode("utf-16-le") in file or _ENCRYPTED_USER in file:
        raise encrypted()
    return Record(0, 0, True, memoryview(stream(file, "PowerPoint Document")))


def current_objects(root: Record) -> dict[int, Record]:
    """The document, slides and notes by their numbers [PersistDirectoryAtom].

    A quick save appends what changed and leaves the old versions in the file, so later ones win.
    """
    places: dict[int, int] = {}
    for directory in root.children():
        at = 0
        while directory.kind == _DIRECTORY and at < len(directory.data):
            count, first = divmod(directory.number(at), 1 << 20)
            offsets = unpack_from(f"<{count}I", directory.data, at + 4)
            places.update(enumerate(offsets, first))
            at += 4 + 4 * count
    numbers = {place: number for number, place in sorted(places.items(), reverse=True)}
    records = {number: _record_at(root.data, place) for place, number in numbers.items()}
    return {number: record for number, record in records.items() if record}


def shape_properties(shape: Record) -> dict[int, bytes]:
    """[OfficeArtRGFOPTE]: six bytes for each, and then the values that are too long for that."""
    found = {}
    for table in (each for each in shape.children() if each.kind in _PROPERTIES):
        end = 6 * table.instance
        for at in range(0, end, 6):
            name, start = table.number(at, 2), end
            end += table.number(at + 2) if name & 0x8000 else 0
            found[name & 0x3FFF] = bytes(table.data[start:end] or table.data[at + 2 : at + 6])
    return found


def word_art(shape: Record) -> str:
    return shape_properties(shape).get(_WORD_ART, b"").decode("utf-16-le", "replace").strip("\0")


def _record_at(data: memoryview, start: int) -> Record | None:
    if start + _HEADER_BYTES > len(data):
        return None
    version, kind, size = unpack_from("<HHI", data, start)
    start += _HEADER_BYTES
    # A slide's tags hold its comments as records, though their header says that they hold data.
    is_container = version & 0xF == 0xF or kind == _TAGS
    return Record(kind, version >> 4, is_container, data[start : start + size])
