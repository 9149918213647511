"""Word 97 to 2003. The names in brackets are those of Microsoft's specification, [MS-DOC].

The file holds offsets everywhere, so no mark can be inserted. Instead each character that anydoc
would misread is overwritten with a stand-in, one that the file does not use, and replaced later.
"""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator
from functools import partial
from itertools import accumulate, pairwise
from struct import unpack_from
from typing import NamedTuple

from wikitool.sources.formats.blocks import (
    UNREAD_OBJECT,
    UNREADABLE,
    Block,
    comment,
    in_the_margin,
    tidy,
)
from wikitool.sources.formats.extracted import Extracted, Original, Unreadable, encrypted
from wikitool.sources.formats.inline import Run, Style, font_style
from wikitool.sources.formats.office import ole
from wikitool.sources.formats.office.doc_colours import PARAGRAPH_STYLE, Colours, Properties
from wikitool.sources.formats.office.fields import UNANSWERED, Form, shown_by
from wikitool.sources.formats.office.marks import UNREAD_TEXT, marked, render_marked
from wikitool.sources.formats.office.model import document, file_blocks

_STREAM = "WordDocument"
_WORD_97 = 0xC1
_IS_QUICKLY_SAVED, _IS_ENCRYPTED, _USES_TABLE_1 = 0x4, 0x100, 0x200
# Where the header [Fib] says that each table is.
_STYLES, _FORMATS, _PARAGRAPHS, _FONTS, _PIECES = 0xA2, 0xFA, 0x102, 0x112, 0x1A2
_DRAWINGS, _FLOATING_SHAPES = 0x22A, (0x1DA, 0x1E2)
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
_DROP_CAPITAL, _ROW = 0x442C, 0xD608  # Of a paragraph.
_FILL = {0x180, 0x181, 0x186}  # Of a shape: its kind, its colour and its picture.
_DEEPEST_STYLE = 20
_ON = (b"\1", b"\x81")
# A field that holds no other: its instruction, and then an empty result or none.
_BLANK_FIELD = "\x13([^\x13-\x15]*)(\x14?)\x15"
_FORM = "FORM(CHECKBOX|DROPDOWN)"
_POSITIONS = {b"\1": Style.RAISED, b"\2": Style.LOWERED}
# A property's top three bits give the size of its value; 0 is a value that gives its own size.
_VALUE_SIZES = (1, 1, 2, 4, 2, 2, 0, 3)


class _Piece(NamedTuple):
    """A stretch of the text, as offsets into the stream."""

    start: int
    end: int
    width: int  # Of each character: 1 or 2 bytes.


_Place = tuple[int, int]  # A character's offset and width.
_Changes = Iterator[tuple[_Place, Run]]  # What is shown in the place of some characters.


class _Text:
    """The document's characters in order, and where each lies in the stream."""

    def __init__(self, word: bytes, pieces: list[_Piece]) -> None:
        self.pieces = pieces
        decoded = (_decoded(word[start:end], width) for start, end, width in pieces)
        # Word counts a character beyond U+FFFF as two.
        texts = [re.sub("[\U00010000-\U0010ffff]", 2 * UNREADABLE, each) for each in decoded]
        self.characters = "".join(texts)
        self._starts = [0, *accumulate(map(len, texts))]

    def place(self, index: int) -> _Place:
        number = bisect_right(self._starts, index) - 1
        start, _, width = self.pieces[number]
        return start + (index - self._starts[number]) * width, width


def read_doc(original: Original) -> Extracted:
    word = ole.stream(original.data, _STREAM)
    version, flags = unpack_from("<H6xH", word, 2)
    if flags & _IS_ENCRYPTED:
        raise encrypted()
    if version < _WORD_97:
        raise Unreadable("unknown-format", "unknown format: Word 95 or older", "save it as DOCX")
    tables = ole.stream(original.data, "1Table" if flags & _USES_TABLE_1 else "0Table")

    def table(place: int) -> bytes:
        start, size = unpack_from("<II", word, place)
        return tables[start : start + size]

    text = _Text(word, list(_pieces(table(_PIECES), len(word))))
    fonts, styles = list(_fonts(table(_FONTS))), _styles(table(_STYLES))
    runs = list(_formatted_runs(word, table(_FORMATS)))
    data_places = {start: own[_DATA_PLACE] for start, _, own in runs if _DATA_PLACE in own}
    paragraphs = list(_paragraphs(word, table(_PARAGRAPHS)))
    shapes = list(_shapes(table(_DRAWINGS)))  # The page's background is one of them.
    has_backdrop = any(_FILL & ole.shape_properties(each).keys() for each in shapes)
    has_backdrop |= any(map(table, _FLOATING_SHAPES))
    # After a quick save, the stream has neither the order of the text nor all of its properties.
    colours = Colours([] if has_backdrop or flags & _IS_QUICKLY_SAVED else paragraphs, styles)
    changes = dict(_style_changes(word, sorted(text.pieces), runs, fonts, styles, colours))
    changes.update(_fields(text, original.data, data_places))
    changes.update(_drop_capitals(text.pieces, paragraphs))
    content, stand_ins = _with_stand_ins(word, set(text.characters), changes)
    data = ole.with_stream(original.data, _STREAM, content) if changes else original.data
    others = dict.fromkeys([*_other_stories(word, text, changes), *map(ole.word_art, shapes)])
    blocks = [*file_blocks(data, "doc", stand_ins), *map(Block, others)]
    return document(blocks, "doc", ole.title_of(original.data))


def _with_stand_ins(
    word: bytes, used: set[str], changes: dict[_Place, Run]
) -> tuple[bytes, dict[int, str]]:
    """The stream with its changed characters overwritten, and what each stand-in stands for."""
    # A one-byte stand-in must decode alike in cp1252 and Latin-1, as those from "¡" on do.
    spare = {
        1: [code for code in range(0xA1, 0x100) if chr(code) not in used and code != 0xAD],
        2: [code for code in range(0xE000, 0xF000) if chr(code) not in used],
    }
    meanings = {spare[1].pop(): UNREADABLE} if spare[1] else {}
    fallback = next(iter(meanings), ord("?"))  # For when the spare codes have run out.
    content, codes = bytearray(word), dict[tuple[int, Run], int]()
    # The codes may run out, so text that is seen gets them first.
    for (offset, width), run in sorted(changes.items(), key=lambda c: Style.STRUCK in c[1].style):
        if run.text and run.text < " ":
            continue
        if (width, run) not in codes and spare[width]:
            code = codes[width, run] = spare[width].pop()
            meanings[code] = marked(*run)
        code = codes.get((width, run), fallback)
        content[offset : offset + width] = code.to_bytes(width, "little")
    return bytes(content), meanings


def _fields(text: _Text, file: bytes, data_places: dict[int, bytes]) -> _Changes:
    """Changes that replace each field that stores no result with what Word would show for it."""
    # An embedded object is a field whose result is the one character that stands for a picture.
    for field in re.finditer("EMBED [^\x13-\x15]{1,100}\x14(\1)", text.characters):
        yield text.place(field.start(1)), Run(UNREAD_OBJECT)
    forms = ole.stream(file, "Data") if re.search(_FORM, text.characters) else b""
    for field in re.finditer(_BLANK_FIELD, text.characters):
        own = list(map(text.place, range(*field.span())))
        start = next((data_places[at] for at, _ in own if at in data_places), None)
        is_form = re.search(_FORM, field[1])
        form = _form(forms, int.from_bytes(start, "little")) if start and is_form else None
        if shown := shown_by(field[1].replace("\1", ""), form, has_empty_result=bool(field[2])):
            yield own[0], Run(tidy(shown))
            yield from ((place, Run("")) for place in own[1:])


def _form(data: bytes, start: int) -> Form | None:
    """Parse a form field's [FFData], which follows a header of 68 bytes [NilPICFAndBinData]."""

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


def _paragraphs(word: bytes, table: bytes) -> Iterator[tuple[int, Properties]]:
    """The end and the own properties of each paragraph [PapxFkp]."""
    for page, bounds in _pages(word, table):
        for index, end in enumerate(bounds[1:]):
            place = 2 * page[4 * len(bounds) + 13 * index]
            size = 2 * page[place] - 1 if page[place] else 2 * page[place + 1]
            start = place + (1 if page[place] else 2)
            own = page[start : start + size] if place else b""
            yield end, {PARAGRAPH_STYLE: own[:2]} | _properties(own[2:])


def _drop_capitals(pieces: list[_Piece], paragraphs: list[tuple[int, Properties]]) -> _Changes:
    """Changes that join each drop capital, a paragraph of its own, to its text."""
    for end, properties in paragraphs:
        if int.from_bytes(properties.get(_DROP_CAPITAL, b"")[:1]) & 7:
            widths = [each.width for each in pieces if each.start < end <= each.end]
            yield from (((end - width, width), Run("")) for width in widths[:1])


def _shapes(table: bytes) -> Iterator[ole.Record]:
    """The shapes in [OfficeArtContent], which has one byte between its records."""
    rest = memoryview(table)
    while part := next(ole.Record(0, 0, True, rest).children(), None):
        yield from part.all(ole.SHAPE)
        rest = rest[8 + len(part.data) + 1 :]


def _other_stories(word: bytes, text: _Text, changes: dict[_Place, Run]) -> Iterator[str]:
    """The headers, footers, comments and text boxes, which anydoc skips, unlike the notes."""
    starts = [0, *accumulate(unpack_from("<8I", word, _STORY_LENGTHS))]
    for number, labelled in _SKIPPED_STORIES.items():
        story = map(text.place, range(len(text.characters))[starts[number] : starts[number + 1]])
        runs = [changes.get((at, n)) or Run(_decoded(word[at : at + n], n)) for at, n in story]
        # In a margin, a field without a result is the page's number or the day of printing.
        shown = render_marked(*(run for run in runs if number == 6 or run.text != UNREAD_TEXT))
        # A field holds its instruction, then its result. Cells end in \a.
        shown = re.sub("\x13[^\x13-\x15]*|[\0-\6\b\x14\x15\x1f]", "", shown).replace("\x1e", "-")
        yield from map(labelled, filter(str.strip, re.split("[\r\a]", shown)))


def _decoded(data: bytes, width: int) -> str:
    return data.decode("cp1252" if width == 1 else "utf-16-le", "replace")


def _pieces(table: bytes, stream_size: int) -> Iterator[_Piece]:
    """The stretches of the stream that make up the text, in order [Clx]."""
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
    """Each font, as the style that it gives to text [SttbfFfn]."""
    start = 4
    while start < len(table):
        end = start + 1 + table[start]
        yield font_style(ole.utf16(table[start + 40 : end]).partition("\0")[0])
        start = end


def _styles(table: bytes) -> dict[int, Properties]:
    """Each style's properties, by its number [STSH]. A paragraph's include inherited ones."""
    header_size, count, base_size = unpack_from("<HHH", table)
    start, found, bases = 2 + header_size, dict[int, Properties](), {}
    for number in range(count):
        (size,) = unpack_from("<H", table, start)
        style = table[start + 2 : start + 2 + size]
        start += 2 + size + size % 2
        if size and (kind := style[2] & 0xF) in (1, 2):
            rest = style[base_size + 4 + 2 * unpack_from("<H", style, base_size)[0] :]
            if kind == 2:
                found[number] = _properties(rest[2:])
            else:
                # It has two lists, each after its length. The first starts with the style's number.
                length = int.from_bytes(rest[:2], "little")
                of_characters = _properties(rest[4 + length + length % 2 :])
                found[number] = _properties(rest[4 : 2 + length]) | of_characters
                bases[number] = unpack_from("<H", style, 2)[0] >> 4
    for _ in range(_DEEPEST_STYLE):
        found |= {number: found.get(base, {}) | found[number] for number, base in bases.items()}
    return found


def _pages(word: bytes, table: bytes) -> Iterator[tuple[bytes, tuple[int, ...]]]:
    """The pages that [PlcBteChpx] or [PlcBtePapx] lists, with their runs' or paragraphs' bounds."""
    count = max(0, len(table) - 4) // 8
    for number in dict.fromkeys(unpack_from(f"<{count}I", table, 4 * (count + 1)) if count else ()):
        first = (number & 0x3FFFFF) * _PAGE_BYTES
        page = word[first : first + _PAGE_BYTES]
        yield page, unpack_from(f"<{page[-1] + 1}I", page)


def _formatted_runs(word: bytes, table: bytes) -> Iterator[tuple[int, int, Properties]]:
    """The offsets and the own properties of each run that has any [ChpxFkp]."""
    for page, bounds in _pages(word, table):
        for index, (start, end) in enumerate(pairwise(bounds)):
            if place := 2 * page[4 * len(bounds) + index]:
                yield start, end, _properties(page[place + 1 : place + 1 + page[place]])


def _properties(data: bytes) -> Properties:
    found, start = {}, 0
    while start + 2 < len(data):
        (name,) = unpack_from("<H", data, start)
        size = _VALUE_SIZES[name >> 13] or 1 + data[start + 2]
        if name == _ROW:  # Only this one gives its size in two bytes.
            size = 1 + int.from_bytes(data[start + 2 : start + 4], "little")
        found[name] = data[start + 2 : start + 2 + size]
        start += 2 + size
    return found


def _style_changes(
    word: bytes,
    pieces: list[_Piece],
    runs: list[tuple[int, int, Properties]],
    fonts: list[Style],
    styles: dict[int, Properties],
    colours: Colours,
) -> _Changes:
    def font(value: bytes) -> Style:
        number = int.from_bytes(value[:2], "little")
        return fonts[number] if value and number < len(fonts) else Style.PLAIN

    done = 0
    for start, end, own in runs:
        properties = own
        if named := int.from_bytes(own.get(_STYLE, b""), "little"):
            properties = styles.get(named, {}) | own
        symbol = properties.get(_SYMBOL, b"")
        style = font(symbol or properties.get(_FONT, b""))
        style |= _POSITIONS.get(properties.get(_POSITION, b""), Style.PLAIN)
        if {properties.get(_HIDDEN), properties.get(_STRUCK_TWICE)} & set(_ON):
            style |= Style.STRUCK
        is_deleted = properties.get(_DELETED) in _ON
        is_changed = style or symbol or is_deleted
        if not is_changed and not colours.may_be_unseen(properties, start, end):
            continue
        start, done = max(start, done), max(end, done)
        for piece in pieces[max(0, bisect_right(pieces, (start + 1,)) - 1) :]:
            if piece.start >= end:
                break
            for offset in range(max(start, piece.start), min(end, piece.end), piece.width):
                # A run may go on into a paragraph or a cell with another shading.
                looks = style | Style.STRUCK if colours.is_unseen(properties, offset) else style
                if not is_changed and not looks:
                    continue
                char = _decoded(word[offset : offset + piece.width], piece.width)
                if symbol:
                    # The text has "(" in its place.
                    char = _decoded(symbol[2:], 2) if font(symbol) else UNREADABLE
                yield (offset, piece.width), Run("" if is_deleted and char >= " " else char, looks)
