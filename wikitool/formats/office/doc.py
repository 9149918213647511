"""Word 97 to 2003. The names in brackets are those of Microsoft's specification, [MS-DOC]."""

import re
from bisect import bisect_right
from collections import deque
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from struct import unpack_from
from typing import NamedTuple

from wikitool.formats.blocks import UNREAD_OBJECT, Block, comment, in_the_margin
from wikitool.formats.extracted import Extracted, Original, Unreadable, encrypted
from wikitool.formats.inline import UNREADABLE, Run, Style, font_style, written
from wikitool.formats.office.ole import Styled, read_with_styles, stream

_STREAM = "WordDocument"
_WORD_97 = 0xC1
_IS_ENCRYPTED, _USES_TABLE_1 = 0x100, 0x200
# Where the header [Fib] says that each table is.
_STYLES, _FORMATS, _FONTS, _PIECES = 0xA2, 0xFA, 0x112, 0x1A2
_STORY_LENGTHS = 0x4C  # [FibRgLw97]
_SKIPPED_STORIES: dict[int, Callable[[str], str]] = {
    2: partial(in_the_margin, name="header or footer"),
    4: partial(comment, author=""),
    6: str,  # Text boxes.
}
_PAGE_BYTES = 512
# Character properties [Sprm].
_POSITION, _FONT, _SYMBOL, _STYLE = 0x2A48, 0x4A4F, 0x6A09, 0x4A30
_HIDDEN, _STRUCK_TWICE = 0x083C, 0x2A53
_POSITIONS = {b"\1": Style.RAISED, b"\2": Style.LOWERED}
# A property's top three bits give the size of its value; 0 is a value that gives its own size.
_VALUE_SIZES = (1, 1, 2, 4, 2, 2, 0, 3)


class _Piece(NamedTuple):
    """A stretch of the text, as offsets into the stream."""

    start: int
    end: int
    width: int


def read_doc(original: Original) -> Extracted:
    word = stream(original.data, _STREAM)
    version, flags = unpack_from("<H6xH", word, 2)
    if flags & _IS_ENCRYPTED:
        raise encrypted()
    if version < _WORD_97:
        raise Unreadable("unknown-format", "unknown format: Word 95 or older", "save it as DOCX")
    tables = stream(original.data, "1Table" if flags & _USES_TABLE_1 else "0Table")

    def table(place: int) -> bytes:
        start, size = unpack_from("<II", word, place)
        return tables[start : start + size]

    pieces = list(_pieces(table(_PIECES), len(word)))
    text = "".join(_decoded(word[start:end], width) for start, end, width in pieces)
    fonts = list(_fonts(table(_FONTS)))
    styles = dict(_character_styles(table(_STYLES)))
    runs = _formatted_runs(word, table(_FORMATS))
    styled = list(_styled(word, sorted(pieces), runs, fonts, styles))
    styled += _objects(word, pieces)
    appended = dict.fromkeys(_other_stories(word, pieces, styled))
    return read_with_styles(original, _STREAM, text, styled, list(map(Block, appended)))


def _objects(word: bytes, pieces: list[_Piece]) -> Iterator[Styled]:
    """An embedded object is a field whose result is the one character that stands for a picture."""
    for start, end, width in pieces:
        pattern = rb"EMBED [^\x13-\x15]{1,100}\x14(\x01)"
        low_bytes = word[start:end:width]
        for field in re.finditer(pattern, low_bytes):
            yield Styled(start + field.start(1) * width, width, UNREAD_OBJECT, Style.PLAIN)


def _other_stories(word: bytes, pieces: list[_Piece], styled: list[Styled]) -> Iterator[str]:
    """After the main text come its notes, which anydoc reads, and other parts, which it skips."""
    lengths = unpack_from("<8I", word, _STORY_LENGTHS)
    by_offset = {each.offset: Run(each.text, each.style) for each in styled}
    places = ((at, width) for start, end, width in pieces for at in range(start, end, width))
    for number, length in enumerate(lengths):
        story = islice(places, length)
        if number not in _SKIPPED_STORIES:
            deque(story, maxlen=0)
            continue
        text = written(by_offset.get(at) or Run(_decoded(word[at : at + n], n)) for at, n in story)
        # A field holds its instruction, then its result. Cells end in \a.
        text = re.sub("\x13[^\x13-\x15]*|[\0-\6\b\x14\x15]", "", text).replace("\x1e", "-")
        yield from map(_SKIPPED_STORIES[number], filter(str.strip, re.split("[\r\a]", text)))


def _decoded(data: bytes, width: int) -> str:
    return data.decode("cp1252" if width == 1 else "utf-16-le", "replace")


def _pieces(table: bytes, stream_size: int) -> Iterator[_Piece]:
    """[Clx]"""
    start = 0
    while table[start] == 1:
        start += 3 + unpack_from("<H", table, start + 1)[0]
    count = (unpack_from("<I", table, start + 1)[0] - 4) // 12
    bounds = unpack_from(f"<{count + 1}I", table, start + 5)
    left = stream_size
    for index in range(count):
        (place,) = unpack_from("<I", table, start + 5 + 4 * (count + 1) + 8 * index + 2)
        offset, width = ((place & ~(1 << 30)) // 2, 1) if place & (1 << 30) else (place, 2)
        size = min(left, max(0, bounds[index + 1] - bounds[index]) * width)
        left -= size
        yield _Piece(offset, min(offset + size, stream_size), width)


def _fonts(table: bytes) -> Iterator[Style]:
    """[SttbfFfn]"""
    start = 4
    while start < len(table):
        end = start + 1 + table[start]
        yield font_style(table[start + 40 : end].decode("utf-16-le", "replace").partition("\0")[0])
        start = end


def _character_styles(table: bytes) -> Iterator[tuple[int, dict[int, bytes]]]:
    """The number and the own properties of each character style [STSH]."""
    header_size, count, base_size = unpack_from("<HHH", table)
    start = 2 + header_size
    for number in range(count):
        (size,) = unpack_from("<H", table, start)
        style = table[start + 2 : start + 2 + size]
        start += 2 + size + size % 2
        if size and style[2] & 0xF == 2:
            after_name = base_size + 4 + 2 * unpack_from("<H", style, base_size)[0]
            yield number, _properties(style[after_name + 2 :])


def _formatted_runs(word: bytes, table: bytes) -> Iterator[tuple[int, int, dict[int, bytes]]]:
    """[PlcBteChpx] lists pages [ChpxFkp], each with the bounds and properties of some runs."""
    count = (len(table) - 4) // 8
    for number in dict.fromkeys(unpack_from(f"<{count}I", table, 4 * (count + 1))):
        first = (number & 0x3FFFFF) * _PAGE_BYTES
        page = word[first : first + _PAGE_BYTES]
        runs = page[-1]
        bounds = unpack_from(f"<{runs + 1}I", page)
        for index in range(runs):
            if place := 2 * page[4 * (runs + 1) + index]:
                properties = _properties(page[place + 1 : place + 1 + page[place]])
                yield bounds[index], bounds[index + 1], properties


def _properties(data: bytes) -> dict[int, bytes]:
    found, start = {}, 0
    while start + 2 < len(data):
        (name,) = unpack_from("<H", data, start)
        size = _VALUE_SIZES[name >> 13] or 1 + data[start + 2]
        found[name] = data[start + 2 : start + 2 + size]
        start += 2 + size
    return found


def _styled(
    word: bytes,
    pieces: list[_Piece],
    runs: Iterator[tuple[int, int, dict[int, bytes]]],
    fonts: list[Style],
    styles: dict[int, dict[int, bytes]],
) -> Iterator[Styled]:
    def font(value: bytes) -> Style:
        number = int.from_bytes(value[:2], "little")
        return fonts[number] if value and number < len(fonts) else Style.PLAIN

    done = 0
    for start, end, own in runs:
        properties = styles.get(int.from_bytes(own.get(_STYLE, b""), "little"), {}) | own
        symbol = properties.get(_SYMBOL, b"")
        style = font(symbol or properties.get(_FONT, b""))
        style |= _POSITIONS.get(properties.get(_POSITION, b""), Style.PLAIN)
        if {properties.get(_HIDDEN), properties.get(_STRUCK_TWICE)} & {b"\1", b"\x81"}:
            style |= Style.STRUCK
        if not style and not symbol:
            continue
        start, done = max(start, done), max(end, done)
        for piece in pieces[max(0, bisect_right(pieces, (start + 1,)) - 1) :]:
            if piece.start >= end:
                break
            for offset in range(max(start, piece.start), min(end, piece.end), piece.width):
                char = _decoded(word[offset : offset + piece.width], piece.width)
                if symbol:
                    # The text has "(" in its place.
                    char = _decoded(symbol[2:], 2) if font(symbol) else UNREADABLE
                yield Styled(offset, piece.width, char, style)
