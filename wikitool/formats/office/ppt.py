"""PowerPoint 97 to 2003. The names in brackets are those of its specification, [MS-PPT]."""

from collections.abc import Iterator
from struct import unpack_from

from wikitool.formats.blocks import UNREAD_OBJECT, Block, comment, heading, image
from wikitool.formats.extracted import Extracted, Original, encrypted
from wikitool.formats.inline import Style, font_style
from wikitool.formats.office.ole import Styled, read_with_styles, stream

_STREAM = "PowerPoint Document"
_TEXT_WIDTHS = {0x0FA0: 2, 0x0FA8: 1}  # [TextCharsAtom], [TextBytesAtom]
_TEXT_STYLES, _FONT_NAME, _OBJECT = 0x0FA1, 0x0FB7, 0x0FC3
_SLIDE, _SHAPE, _TAGS, _COMMENT, _STRING = 0x03EE, 0xF00A, 0x138B, 0x2EE0, 0x0FBA
_PICTURE_FRAME = 75
_HEADER_BYTES = 8
# A mask says which fields follow it. These are their bits and sizes, in the order of the file.
_TAB_STOPS = 1 << 20
_PARAGRAPH_FIELDS = (  # [TextPFException]
    *((0xF, 2), (0x80, 2), (0x10, 2), (0x40, 2), (0x20, 4), (0x800, 2), (0x1000, 2), (0x2000, 2)),
    *((0x4000, 2), (0x100, 2), (0x400, 2), (0x8000, 2), (_TAB_STOPS, 2), (0x10000, 2)),
    *((0xE0000, 2), (0x200000, 2)),
)
_FONT, _SYMBOL_FONT, _POSITION = 1 << 16, 1 << 23, 1 << 19
_CHARACTER_FIELDS = (  # [TextCFException]
    *((0xFFFF, 2), (_FONT, 2), (1 << 21, 2), (1 << 22, 2), (_SYMBOL_FONT, 2), (1 << 17, 2)),
    *((1 << 18, 4), (_POSITION, 2)),
)


def read_ppt(original: Original) -> Extracted:
    if "EncryptedSummary".encode("utf-16-le") in original.data:
        raise encrypted()
    data = stream(original.data, _STREAM)
    fonts, texts = [], []
    styled: list[Styled] = []
    text_start = width = 0
    for kind, _, start, end in _records(data):
        if kind == _FONT_NAME:
            name = data[start : start + 64].decode("utf-16-le", "replace").partition("\0")[0]
            fonts.append(font_style(name))
        elif kind in _TEXT_WIDTHS:
            text_start, width = start, _TEXT_WIDTHS[kind]
            units = range(start, end, width)
            texts.append("".join(chr(int.from_bytes(data[n : n + width], "little")) for n in units))
        elif kind == _TEXT_STYLES and width:
            styled += _styled(data[start:end], texts[-1], text_start, width, dict(enumerate(fonts)))
            width = 0
    unread = list(map(Block, _passed_over(data)))
    if unread:
        # Under the last slide's title, they would seem to be that slide's.
        unread.insert(0, heading("Comments, pictures and objects of all slides", 2))
    return read_with_styles(original, _STREAM, "".join(texts), styled, unread)


def _passed_over(data: bytes) -> Iterator[str]:
    """What anydoc leaves out. A master's pictures are only decoration."""
    slide_end = comment_end = 0
    author = ""
    for kind, instance, start, end in _records(data):
        if kind == _OBJECT:
            yield UNREAD_OBJECT
        elif kind == _SLIDE:
            slide_end = end
        elif kind == _SHAPE and instance == _PICTURE_FRAME and start < slide_end:
            yield image("")
        elif kind == _COMMENT:
            comment_end, author = end, ""
        elif kind == _STRING and start < comment_end:
            text = data[start:end].decode("utf-16-le", "replace")
            if instance == 0:
                author = text
            elif instance == 1:
                yield comment(text, author)


def _records(data: bytes) -> Iterator[tuple[int, int, int, int]]:
    """The type, the instance and the bounds of each record, and then of those that it holds."""
    start = 0
    while start + _HEADER_BYTES <= len(data):
        version, kind, size = unpack_from("<HHI", data, start)
        start += _HEADER_BYTES
        yield kind, version >> 4, start, min(start + size, len(data))
        # A slide's tags hold its comments as records, though their header says that they hold data.
        if version & 0xF != 0xF and kind != _TAGS:
            start += size


def _styled(
    record: bytes, text: str, text_start: int, width: int, fonts: dict[int, Style]
) -> Iterator[Styled]:
    """[StyleTextPropAtom]: runs of paragraphs and then of characters, each over the whole text."""
    start = covered = 0
    while covered <= len(text) and start + 10 <= len(record):
        count, mask = unpack_from("<I2xI", record, start)
        _, start = _fields(record, start + 10, mask, _PARAGRAPH_FIELDS)
        covered += count
    covered = 0
    while covered < len(text) and start + 8 <= len(record):
        count, mask = unpack_from("<II", record, start)
        values, start = _fields(record, start + 8, mask, _CHARACTER_FIELDS)
        looks = Style.PLAIN
        if position := values.get(_POSITION):
            looks = Style.RAISED if position > 0 else Style.LOWERED
        for index, char in enumerate(text[covered : covered + count], covered):
            font = values.get(_SYMBOL_FONT if "\uf000" <= char <= "\uf0ff" else _FONT, -1)
            if style := looks | fonts.get(font, Style.PLAIN):
                yield Styled(text_start + index * width, width, char, style)
        covered += count


def _fields(
    record: bytes, start: int, mask: int, layout: tuple[tuple[int, int], ...]
) -> tuple[dict[int, int], int]:
    """The values that `mask` announces, by their bits, and where they end."""
    values = {}
    for bits, size in layout:
        if mask & bits:
            values[bits] = int.from_bytes(record[start : start + size], "little", signed=True)
            start += size + (4 * max(0, values[bits]) if bits == _TAB_STOPS else 0)
    return values, start
