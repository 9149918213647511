"""PowerPoint 97 to 2003. The names in brackets are those of its specification, [MS-PPT]."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from struct import unpack_from
from typing import NamedTuple

from wikitool.sources.formats.blocks import (
    UNREAD_OBJECT,
    Block,
    aside,
    assemble,
    comment,
    image,
    in_the_margin,
    table_row,
)
from wikitool.sources.formats.extracted import Extracted, Original, encrypted, too_complex
from wikitool.sources.formats.inline import Run, Style, font_style, render_runs
from wikitool.sources.formats.office import ole
from wikitool.sources.formats.office.marks import UNREAD_TEXT
from wikitool.sources.formats.office.ole import SHAPE, Record, utf16
from wikitool.sources.formats.office.ppt_colours import SlideColours

_DOCUMENT, _SLIDE, _NOTES_ATOM, _PAGE_LIST, _PAGE = 0x3E8, 0x3EE, 0x3F1, 0xFF0, 0x3F3
_TEXT_START, _TEXT_STYLES, _FONT_NAME, _DIRECTORY = 0xF9F, 0xFA1, 0xFB7, 0x1772
# The size and the token with which [CurrentUserAtom] starts in an encrypted file.
_ENCRYPTED_USER = b"\x14\0\0\0\xdf\xc4\xd1\xf3"
_WIDTHS = {0xFA0: 2, 0xFA8: 1}  # [TextCharsAtom], [TextBytesAtom]
_OF_SLIDES, _OF_MASTERS, _OF_NOTES = 0, 1, 2
_TITLES = (0, 6)  # [TextTypeEnum]
# Each says where the text has a "*" for the slide's number, a date, the header or the footer.
_FIELDS = (0xFD8, 0xFF7, 0xFF8, 0xFF9, 0xFFA, 0x1015)
_OUTLINE_TEXT, _LINK = 0xF9E, 0xFDF
_MARGINS, _COMMENT, _STRING, _OBJECT = 0xFD9, 0x2EE0, 0xFBA, 0xBC1
# Records and properties of shapes, by [MS-ODRAW].
_GROUP, _SHAPE_KIND, _PLACE = 0xF003, 0xF00A, 0xF00F
_PICTURE_FRAME, _IS_TABLE = 75, 0x39F
_MOST_CELLS = 100_000
# A mask says which fields follow it. These are their bits and sizes, in the order of the file.
_TAB_STOPS = 1 << 20
_PARAGRAPH_FIELDS = (  # [TextPFException]
    *((0xF, 2), (0x80, 2), (0x10, 2), (0x40, 2), (0x20, 4), (0x800, 2), (0x1000, 2), (0x2000, 2)),
    *((0x4000, 2), (0x100, 2), (0x400, 2), (0x8000, 2), (_TAB_STOPS, 2), (0x10000, 2)),
    *((0xE0000, 2), (0x200000, 2)),
)
_LOOKS, _FONT, _SYMBOL_FONT, _COLOUR, _POSITION = 0xFFFF, 1 << 16, 1 << 23, 1 << 18, 1 << 19
_SHADOW_OR_RELIEF = 0x210  # With these, letters show whatever their colour.
_CHARACTER_FIELDS = (  # [TextCFException]
    *((_LOOKS, 2), (_FONT, 2), (1 << 21, 2), (1 << 22, 2), (_SYMBOL_FONT, 2), (1 << 17, 2)),
    *((_COLOUR, 4), (_POSITION, 2)),
)


class _Text(NamedTuple):
    lines: list[str]
    is_title: bool = False


_Slide = tuple[Record, list[_Text], list[_Text]]  # Its record, its texts and those of its notes.


def read_ppt(original: Original) -> Extracted:
    if "EncryptedSummary".encode("utf-16-le") in original.data or _ENCRYPTED_USER in original.data:
        raise encrypted()
    root = Record(0, 0, True, memoryview(ole.stream(original.data, "PowerPoint Document")))
    objects = _current_objects(root)
    document = next((each for each in objects.values() if each.kind == _DOCUMENT), root)
    blocks, footers = [], {""}
    common = [each for each in document.children() if each.kind == _MARGINS and each.instance == 3]
    for number, (page, texts, notes) in enumerate(_slides(document, objects), 1):
        lines = [line for each in notes for line in each.lines]
        lines[:1] = [aside("[Notes] ") + line for line in lines[:1]]
        own = dict.fromkeys(_footers(list(page.all(_MARGINS)) or common))
        lines += [*(each for each in own if each not in footers), *_comments(page)]
        footers.update(own)
        blocks += _slide(number, texts, lines)
    return assemble(blocks, "ppt")._replace(title=ole.title_of(original.data))


def _current_objects(root: Record) -> dict[int, Record]:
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
    records = {number: ole.record_at(root.data, place) for place, number in numbers.items()}
    return {number: record for number, record in records.items() if record}


def _slides(document: Record, objects: dict[int, Record]) -> list[_Slide]:
    names = (utf16(each.data[:64]).partition("\0")[0] for each in document.all(_FONT_NAME))
    fonts = dict(enumerate(map(font_style, names)))
    lists = (each for each in document.all(_PAGE_LIST) if each.instance == _OF_MASTERS)
    entries = (entry for each in lists for entry in each.all(_PAGE))
    masters = {entry.number(12): objects.get(entry.number(0), entry) for entry in entries}
    reader = _ShapeReader(fonts)
    slides = []
    notes: defaultdict[int, list[_Text]] = defaultdict(list)
    for pages in document.all(_PAGE_LIST):
        # The text of a page's placeholders may follow its entry here, and not lie in the page.
        for entry, *outline in _groups_starting_with(_PAGE, pages.children()):
            page = objects.pop(entry.number(0), entry)
            if pages.instance == _OF_SLIDES:
                texts = list(_ShapeReader(fonts, SlideColours(page, masters)).page(outline, page))
                slides.append((page, texts, notes[entry.number(12)]))
            for atom in page.all(_NOTES_ATOM) if pages.instance == _OF_NOTES else ():
                notes[atom.number(0)] += reader.page(outline, page)
    # A file that has lost its directory is read in the order of its bytes.
    for page in document.all(_SLIDE):
        slides.append((page, list(reader.texts(page.children())), []))
    return slides


def _slide(number: int, texts: list[_Text], after: list[str]) -> list[Block]:
    first = next((each for each in texts if each.is_title and each.lines), None)
    title = " ".join(" ".join(first.lines).split()) if first else ""
    lines = [*(line for each in texts if each is not first for line in each.lines), *after]
    text = aside(f"# Slide {number}\n\n") + f"## {title}" if title else aside(f"# Slide {number}")
    start = Block(text, 2, title or f"Slide {number}")
    return [start, *map(Block, lines)] if title or lines else []


class _ShapeReader:
    """Reads the shapes of a slide or of its notes."""

    def __init__(self, fonts: dict[int, Style], colours: SlideColours | None = None) -> None:
        self._fonts = fonts
        self._colours = colours

    def page(self, outline: list[Record], page: Record) -> Iterator[_Text]:
        shapes = {ref.number(0): s for s in page.all(SHAPE) for ref in s.all(_OUTLINE_TEXT)}
        for number, records in enumerate(_groups_starting_with(_TEXT_START, outline)):
            yield self._text(records, shapes.get(number))
        yield from self.texts(page.children())

    def texts(self, records: Iterable[Record], shape: Record | None = None) -> Iterator[_Text]:
        records = list(records)
        yield from (self._text(each, shape) for each in _groups_starting_with(_TEXT_START, records))
        for each in records:
            if each.kind == _GROUP and _is_table(each):
                yield _Text(list(filter(None, self._rows(each))))
            elif each.kind == SHAPE:
                yield from self._shape(each)
            elif each.is_container:
                yield from self.texts(each.children(), shape)

    def _shape(self, shape: Record) -> Iterator[_Text]:
        if any(shape.all(_OBJECT)):
            yield _Text([aside(UNREAD_OBJECT)])
        elif any(each.instance == _PICTURE_FRAME for each in shape.all(_SHAPE_KIND)):
            yield _Text([image("")])
        if art := ole.word_art(shape):
            yield _Text([art])
        yield from self.texts(shape.children(), shape)

    def _rows(self, table: Record) -> Iterator[str]:
        """The rows of a table, which is a group of boxes. Boxes with the same top form a row."""
        cells: dict[int, dict[int, str]] = {}
        for shape in table.all(SHAPE):
            place = next(shape.all(_PLACE), None)
            left, top, right, bottom = unpack_from("<4i", place.data) if place else (0, 0, 0, 0)
            text = " ".join(line for each in self._shape(shape) for line in each.lines)
            if text or (left < right and top < bottom):
                row = cells.setdefault(top, {})
                row[left] = f"{row.get(left, '')} {text}"
        columns = sorted({left for row in cells.values() for left in row})
        if len(cells) * len(columns) > _MOST_CELLS:
            raise too_complex(f"a table in it has over {_MOST_CELLS:,} cells")
        for _, row in sorted(cells.items()):
            yield table_row(row.get(left, "") for left in columns)

    def _text(self, records: list[Record], shape: Record | None) -> _Text:
        units: list[str] = []
        styles = b""
        for each in records:
            if each.kind in _WIDTHS:
                width = _WIDTHS[each.kind]
                units = [chr(each.number(at, width)) for at in range(0, len(each.data), width)]
            elif each.kind == _TEXT_STYLES:
                styles = bytes(each.data)
            elif each.kind in _FIELDS and each.number(0) < len(units):
                # A field alone in its box is only a slide number, date or footer.
                units[each.number(0)] = UNREAD_TEXT if len(units) > 1 else ""

        def is_unseen(ink: int) -> bool:
            if any(each.kind == _LINK for each in records):  # A link has a colour of its own.
                return False
            return bool(self._colours and shape and self._colours.is_unseen(ink, shape))

        looks = dict(_styles(styles, units, self._fonts, is_unseen))
        text = render_runs(Run(unit, looks.get(n, Style.PLAIN)) for n, unit in enumerate(units))
        text = utf16(text.encode("utf-16-le", "surrogatepass")).replace("\v", "\n")
        lines = [line.strip() for line in text.split("\r") if line.strip()]
        return _Text(lines, is_title=records[0].number(0) in _TITLES)


def _groups_starting_with(kind: int, records: Iterable[Record]) -> list[list[Record]]:
    """Each record of this kind, with those that follow it."""
    groups: list[list[Record]] = []
    for each in records:
        if each.kind == kind:
            groups.append([])
        if groups:
            groups[-1].append(each)
    return groups


def _is_table(group: Record) -> bool:
    """Whether a group is a table, which its first shape says: that one describes the group."""
    first = next(group.children(), group)
    return any(ole.shape_properties(first).get(_IS_TABLE, b""))


def _footers(settings: list[Record]) -> Iterator[str]:
    """The typed date and the footer of each [HeadersFootersContainer], if its flags show them."""
    for each in settings:
        flags = next(each.children(), each).number(2, 2)
        for text in each.all(_STRING):
            if flags & {0: 0x04, 2: 0x20}.get(text.instance, 0):
                yield aside(in_the_margin(utf16(text.data), "footer"))


def _comments(page: Record) -> Iterator[str]:
    for remark in page.all(_COMMENT):
        parts = {each.instance: utf16(each.data) for each in remark.all(_STRING)}
        yield comment(parts.get(1, ""), parts.get(0, ""))


def _styles(
    record: bytes, text: list[str], fonts: dict[int, Style], is_unseen: Callable[[int], bool]
) -> Iterator[tuple[int, Style]]:
    """Each styled character's index and style. [StyleTextPropAtom] lists paragraphs first."""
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
        is_plain = not values.get(_LOOKS, 0) & _SHADOW_OR_RELIEF
        if is_plain and _COLOUR in values and is_unseen(values[_COLOUR]):
            looks |= Style.STRUCK
        for index, char in enumerate(text[covered : covered + count], covered):
            font = values.get(_SYMBOL_FONT if "\uf000" <= char <= "\uf0ff" else _FONT, -1)
            if style := looks | fonts.get(font, Style.PLAIN):
                yield index, style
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
