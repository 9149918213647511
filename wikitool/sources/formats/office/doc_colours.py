"""The colours of text in Word 97 to 2003. The names in brackets are those of [MS-DOC]."""

from bisect import bisect_right
from collections.abc import Iterator, Mapping

from wikitool.sources.formats.colours import (
    BLACK,
    CLEAR,
    UNKNOWN,
    WHITE,
    Colour,
    Layer,
    Perhaps,
    blends_in,
)

Properties = dict[int, bytes]  # Values by their codes [Sprm].

PARAGRAPH_STYLE = 0x4600
_COLOUR, _OLD_COLOUR, _HIGHLIGHT = 0x6870, 0x2A42, 0x2A0C
_IN_A_TABLE, _FRAME, _STORED_ELSEWHERE = 0x2416, 0x261B, (0x6646, 0x646B)
# The shading of characters or of a paragraph, each in its present form and in that of Word 97.
_SHADINGS = {0xCA71: 0x4866, 0xC64D: 0x442D}
_CELL_SHADINGS = (0xD612, 0xD616, 0xD60C, 0xD670, 0xD671, 0xD672, 0xD660)
_OLD_CELL_SHADING = 0xD609
_EFFECTS = (0x0838, 0x0839, 0x0854, 0x0858)  # With these, letters show whatever their colour.
_OLD_COLOURS = {0: CLEAR, 1: BLACK, 7: (255, 255, 0), 8: WHITE}  # [Ico]


class Colours:
    def __init__(
        self, paragraphs: list[tuple[int, Properties]], styles: Mapping[int, Properties]
    ) -> None:
        """`paragraphs` has each one's end in the stream. Without any, no text is judged."""
        self._ends = [end for end, _ in paragraphs]
        self._layers: list[list[Layer]] = []
        of_the_table: set[Layer] = set()
        # A row's shadings are stored at its end, so the paragraphs are read backwards.
        for _, own in reversed(paragraphs):
            if own.get(_IN_A_TABLE) != b"\1" and own.keys().isdisjoint(_STORED_ELSEWHERE):
                of_the_table = set()
            of_the_table.update(map(Perhaps, _cell_fills(own)))
            style = styles.get(int.from_bytes(own[PARAGRAPH_STYLE], "little"), {})
            layers = [*_fills(own), *map(Perhaps, _fills(style)), *of_the_table]
            # A frame may lie over any other paragraph.
            self._layers.append([*layers, UNKNOWN] if _FRAME in style | own else layers)
        self._layers.reverse()

    def may_be_unseen(self, run: Properties, start: int, end: int) -> bool:
        """Whether a run is invisible in any of the paragraphs that it reaches into."""
        first, last = (bisect_right(self._ends, each) for each in (start, end - 1))
        return any(self.is_unseen(run, each) for each in (start, *self._ends[first:last]))

    def is_unseen(self, run: Properties, offset: int) -> bool:
        """Whether the character at this offset, which has these properties, is invisible."""
        old = _OLD_COLOURS.get(int.from_bytes(run.get(_OLD_COLOUR, b"")))
        ink = _colour(run[_COLOUR]) if _COLOUR in run else old
        number = bisect_right(self._ends, offset)
        if not ink or number == len(self._ends) or any(any(run.get(e, b"")) for e in _EFFECTS):
            return False
        return blends_in(ink, [*_fills(run), *self._layers[number]])


def _fills(properties: Properties) -> Iterator[Colour]:
    yield _OLD_COLOURS.get(int.from_bytes(properties.get(_HIGHLIGHT, b"")), UNKNOWN)
    for present, old in _SHADINGS.items():
        if present in properties:
            yield _shading(properties[present][1:])
        elif old in properties:
            yield _old_shading(properties[old])


def _cell_fills(row: Properties) -> Iterator[Colour]:
    if any(each in row for each in _STORED_ELSEWHERE):
        yield UNKNOWN
    # Each list starts with its length.
    for cells in (row[each] for each in _CELL_SHADINGS if each in row):
        yield from (_shading(cells[at : at + 10]) for at in range(1, len(cells), 10))
    cells = row.get(_OLD_CELL_SHADING, b"")
    yield from (_old_shading(cells[at : at + 2]) for at in range(1, len(cells), 2))


def _shading(shading: bytes) -> Colour:
    """A [Shd] holds a pattern's colour, the fill, and the pattern."""
    if shading[8:] == b"\xff\xff":
        return CLEAR
    return _colour(shading[4:8]) if shading[8:] == b"\0\0" else UNKNOWN


def _old_shading(shading: bytes) -> Colour:
    """A [Shd80] holds the same in five, five and six bits."""
    bits = int.from_bytes(shading, "little")
    return CLEAR if bits == 0xFFFF else _OLD_COLOURS.get(bits >> 5, UNKNOWN)


def _colour(reference: bytes) -> Colour:
    """A [COLORREF], whose last byte says that it is automatic."""
    return CLEAR if reference[3:] == b"\xff" else tuple(reference[:3])
