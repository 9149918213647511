"""Word 97 to 2003. The names in brackets are those of Microsoft's specification, [MS-DOC]."""

import re
from bisect import bisect_right
from collections import deque
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice, pairwise
from struct import unpack_from
from typing import NamedTuple

from wikitool.sources.formats.blocks import UNREAD_OBJECT, Block, comment, in_the_margin, tidy
from wikitool.sources.formats.extracted import Extracted, Original, Unreadable, encrypted
from wikitool.sources.formats.inline import UNREADABLE, Run, Style, font_style, written
from wikitool.sources.formats.office.fields import UNANSWERED, Form, shown_by
from wikitool.sources.formats.office.marks import UNREAD_TEXT
from wikitool.sources.formats.office.marks import styled as with_marks_applied
from wikitool.sources.formats.office.ole import Styled, read_with_styles, stream
from wikitool.sources.formats.office.records import SHAPE, Record, word_art

_STREAM = "WordDocument"
_WORD_97 = 0xC1
_IS_ENCRYPTED, _USES_TABLE_1 = 0x100, 0x200
# Where the header [Fib] says that each table is.
_STYLES, _FORMATS, _PARAGRAPHS, _FONTS, _PIECES = 0xA2, 0xFA, 0x102, 0x112, 0x1A2
_DRAWINGS = 0x22A
_STORY_LENGTHS = 0x4C  # [FibRgLw97]
_SKIPPED_STORIES: dict[int, Callable[[str], str]] = {
    2: partial(in_the_margin, name="header or footer"),
    4: partial(comment, author=""),
    6: str,  # Text boxes.
    7: partial(in_the_margin, name="header or footer"),  # Those in the margins.
}
_PAGE_BYTES = 512
# Character properties [Sprm].
_POSITION, _FONT, _SYMBOL, _STYLE = 0x2A48, 0x4A4F, 0x6A09, 0x4A30
_HIDDEN, _STRUCK_TWICE, _DELETED, _DATA_PLACE = 0x083C, 0x2A53, 0x0800, 0x6A03
_DROP_CAPITAL = 0x442C  # Of a paragraph.
_ON = (b"\1", b"\x81")
# A field that holds no other: its instruction, and then an empty result or none.
_BLANK_FIELD = "\x13([^\x13-\x15]*)(\x14?)\x15"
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
    runs = list(_formatted_runs(word, table(_FORMATS)))
    styled = list(_styled(word, sorted(pieces), runs, fonts, styles))
    styled += _objects(word, pieces)
    data_places = {start: own[_DATA_PLACE] for start, _, own in runs if _DATA_PLACE in own}
    forms = stream(original.data, "Data") if re.search("FORM(CHECKBOX|DROPDOWN)", text) else b""
    styled += _blank_fields(word, pieces, forms, data_places)
    styled += _drop_capitals(word, pieces, table(_PARAGRAPHS))
    appended = dict.fromkeys([*_other_stories(word, pieces, styled), *_word_art(table(_DRAWINGS))])
    return read_with_styles(original, _STREAM, text, styled, list(map(Block, appended)))


def _objects(word: bytes, pieces: list[_Piece]) -> Iterator[Styled]:
    """An embedded object is a field whose result is the one character that stands for a picture."""
    for start, end, width in pieces:
        pattern = rb"EMBED [^\x13-\x15]{1,100}\x14(\x01)"
        low_bytes = word[start:end:width]
        for field in re.finditer(pattern, low_bytes):
            yield Styled(start + field.start(1) * width, width, UNREAD_OBJECT, Style.PLAIN)


def _blank_fields(
    word: bytes, pieces: list[_Piece], forms: bytes, data_places: dict[int, bytes]
) -> Iterator[Styled]:
    """What such a field shows replaces its first character. The others are taken away."""
    text = "".join(_units(word[start:end], width) for start, end, width in pieces)
    places, done = _places(pieces), 0
    for field in re.finditer(_BLANK_FIELD, text):
        own = list(islice(places, field.start() - done, field.end() - done))
        done = field.end()
        place = next((data_places[at] for at, _ in own if at in data_places), None)
        is_form = place and re.search("FORM(CHECKBOX|DROPDOWN)", field[1])
        form = _form(forms, int.from_bytes(place, "little")) if place and is_form else None
        if shown := shown_by(field[1].replace("\1", ""), form, has_empty_result=bool(field[2])):
            for index, (offset, width) in enumerate(own):
                yield Styled(offset, width, "" if index else tidy(shown), Style.PLAIN)


def _form(data: bytes, start: int) -> Form | None:
    """[FFData], which follows a header of 68 bytes [NilPICFAndBinData]."""

    def string(at: int) -> tuple[str, int]:
        end = at + 2 + 2 * int.from_bytes(data[at : at + 2], "little")
        return _decoded(data[at + 2 : end], 2), end

    if data[start + 68 : start + 72] != b"\xff" * 4:
        return None
    (flags,) = unpack_from("<H", data, start + 72)
    at = string(start + 78)[1] + 2  # Its name. Two zero bytes end such a string.
    (default,) = unpack_from("<H", data, at)
    at += 2
    for _ in ("format", "help", "status", "entry macro", "exit macro"):
        at = string(at)[1] + 2
    choices, count = [], int.from_bytes(data[at + 2 : at + 4], "little") if flags & 3 == 2 else 0
    at += 6
    for _ in range(min(count, UNANSWERED)):
        choice, at = string(at)
        choices.append(choice)
    answer = flags >> 2 & 0x1F
    return Form(default if answer == UNANSWERED else answer, choices)


def _drop_capitals(word: bytes, pieces: list[_Piece], table: bytes) -> Iterator[Styled]:
    """Each is a paragraph of its own, whose end is taken away [PapxFkp]."""
    for page, bounds in _pages(word, table):
        for index, end in enumerate(bounds[1:]):
            place = 2 * page[4 * len(bounds) + 13 * index]
            size = 2 * page[place] - 1 if page[place] else 2 * page[place + 1]
            start = place + (1 if page[place] else 2)
            properties = _properties(page[start + 2 : start + size]) if place else {}
            if int.from_bytes(properties.get(_DROP_CAPITAL, b"")[:1]) & 7:
                widths = (each.width for each in pieces if each.start < end <= each.end)
                yield from (Styled(end - n, n, "", Style.PLAIN) for n in islice(widths, 1))


def _word_art(table: bytes) -> Iterator[str]:
    """[OfficeArtContent]: records with one byte between them."""
    rest = memoryview(table)
    while part := next(Record(0, 0, True, rest).children(), None):
        yield from map(word_art, part.all(SHAPE))
        rest = rest[8 + len(part.data) + 1 :]


def _places(pieces: list[_Piece]) -> Iterator[tuple[int, int]]:
    """The offset and the width of each character, in the order of the text."""
    return ((at, width) for start, end, width in pieces for at in range(start, end, width))


def _units(data: bytes, width: int) -> str:
    """The text with one character for each of `_places`, even where two make one sign."""
    return re.sub("[\U00010000-\U0010ffff]", 2 * UNREADABLE, _decoded(data, width))


def _other_stories(word: bytes, pieces: list[_Piece], styled: list[Styled]) -> Iterator[str]:
    """After the main text come its notes, which anydoc reads, and other parts, which it skips."""
    lengths = unpack_from("<8I", word, _STORY_LENGTHS)
    by_offset = {each.offset: Run(each.text, each.style) for each in styled}
    places = _places(pieces)
    for number, length in enumerate(lengths):
        story = islice(places, length)
        if number not in _SKIPPED_STORIES:
            deque(story, maxlen=0)
            continue
        runs = [by_offset.get(at) or Run(_decoded(word[at : at + n], n)) for at, n in story]
        # In a margin, a field without a result is the page's number or the day of printing.
        runs = [run for run in runs if number == 6 or run.text != UNREAD_TEXT]
        text = written(with_marks_applied(runs))
        # A field holds its instruction, then its result. Cells end in \a.
        text = re.sub("\x13[^\x13-\x15]*|[\0-\6\b\x14\x15\x1f]", "", text).replace("\x1e", "-")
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


def _pages(word: bytes, table: bytes) -> Iterator[tuple[bytes, tuple[int, ...]]]:
    """[PlcBteChpx] and [PlcBtePapx] list pages, each with the bounds of some runs or paragraphs."""
    count = max(0, len(table) - 4) // 8
    for number in dict.fromkeys(unpack_from(f"<{count}I", table, 4 * (count + 1)) if count else ()):
        first = (number & 0x3FFFFF) * _PAGE_BYTES
        page = word[first : first + _PAGE_BYTES]
        yield page, unpack_from(f"<{page[-1] + 1}I", page)


def _formatted_runs(word: bytes, table: bytes) -> Iterator[tuple[int, int, dict[int, bytes]]]:
    """[ChpxFkp]"""
    for page, bounds in _pages(word, table):
        for index, (start, end) in enumerate(pairwise(bounds)):
            if place := 2 * page[4 * len(bounds) + index]:
                yield start, end, _properties(page[place + 1 : place + 1 + page[place]])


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
    runs: list[tuple[int, int, dict[int, bytes]]],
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
        if {properties.get(_HIDDEN), properties.get(_STRUCK_TWICE)} & set(_ON):
            style |= Style.STRUCK
        is_deleted = properties.get(_DELETED) in _ON
        if not style and not symbol and not is_deleted:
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
                yield Styled(offset, piece.width, "" if is_deleted and char >= " " else char, style)
