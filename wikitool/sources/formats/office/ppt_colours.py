"""The colours of a slide of PowerPoint 97 to 2003, by [MS-PPT] and [MS-ODRAW]."""

from collections.abc import Iterator, Mapping
from struct import unpack_from

from wikitool.sources.formats.colours import (
    CLEAR,
    UNKNOWN,
    Colour,
    Layer,
    Shape,
    blends_in,
    layers_under,
)
from wikitool.sources.formats.office.ole import SHAPE, Record, shape_properties

_SLIDE_ATOM, _SCHEME, _PLACEHOLDER, _ANIMATION = 0x3EF, 0x7F0, 0xBC3, 0xF12A
_MASTERS_SCHEME, _MASTERS_BACKGROUND = 2, 4  # Flags of a slide that follows its master.
_SHAPE_KIND, _ANCHOR = 0xF00A, 0xF010
_IS_GROUP, _IS_BACKGROUND = 1, 0x400
_RECTANGLES, _LINES, _PICTURE_FRAME = (1, 202), (20, *range(32, 41)), 75
# A shape's properties.
_ROTATION, _FILL_KIND, _FILL_COLOUR, _OPACITY, _FILL_FLAGS = 4, 0x180, 0x181, 0x182, 0x1BF
_SHADOW_FLAGS, _MASTER_SHAPE = 0x23F, 0x301
_SETS_FILLED, _IS_FILLED, _HAS_SHADOW, _OPAQUE = 0x100000, 0x10, 2, 0x10000
_OF_THE_SCHEME, _IS_RGB = 0x08, 0xFE


class SlideColours:
    def __init__(self, slide: Record, masters: Mapping[int, Record]) -> None:
        self._pages = [slide]
        for _ in ("a title's master", "the main master"):
            if master := masters.get(_setting(self._pages[-1], 12)):
                self._pages.append(master)
        schemes = self._page_with_own(_MASTERS_SCHEME).children()
        scheme = next((s.data for s in schemes if (s.kind, s.instance) == (_SCHEME, 1)), b"")
        self._scheme = {n: tuple(scheme[4 * n : 4 * n + 3]) for n in range(len(scheme) // 4)}
        shared = [each for page in reversed(self._pages[1:]) for each in page.all(SHAPE)]
        self._shared = {_kind(each).number(0): each for each in shared}
        pictured = (e for e in shared if not any(e.all(_PLACEHOLDER)) and not _is_background(e))
        self._drawn = [self._shape(each).on_a_master() for each in pictured]
        self._places: dict[int, int] = {}  # Where each of the slide's own shapes is among them.
        # An animation may move a shape or change its colour.
        for each in () if any(slide.all(_ANIMATION)) else slide.all(SHAPE):
            if not _is_background(each):
                self._places[_kind(each).number(0)] = len(self._drawn)
                self._drawn.append(self._shape(each))

    def is_unseen(self, ink: int, shape: Record) -> bool:
        """Whether text in the shape is invisible. `ink` is a [ColorIndexStruct]."""
        *rgb, index = (ink & 0xFFFFFFFF).to_bytes(4, "little")
        colour = tuple(rgb) if index == _IS_RGB else self._scheme.get(index)
        return blends_in(colour, self._layers(shape))

    def _layers(self, shape: Record) -> Iterator[Layer]:
        place = self._places.get(_kind(shape).number(0))
        if place is None or self._properties(shape).get(_SHADOW_FLAGS, 0) & _HAS_SHADOW:
            yield UNKNOWN
            return
        yield self._drawn[place].fill
        yield from layers_under(self._drawn[place].box, self._drawn[:place])
        grounds = filter(_is_background, self._page_with_own(_MASTERS_BACKGROUND).all(SHAPE))
        yield next((self._shape(each).fill for each in grounds), UNKNOWN)

    def _page_with_own(self, flag: int) -> Record:
        return next((p for p in self._pages if not _setting(p, 20) & flag), self._pages[-1])

    def _properties(self, shape: Record) -> dict[int, int]:
        def numbers(of: Record) -> dict[int, int]:
            return {k: int.from_bytes(v[:4], "little") for k, v in shape_properties(of).items()}

        own = numbers(shape)
        master = self._shared.get(own.get(_MASTER_SHAPE, -1))
        return (numbers(master) if master else {}) | own

    def _shape(self, shape: Record) -> Shape:
        kind, properties = _kind(shape), self._properties(shape)
        box = None
        for anchor in () if properties.get(_ROTATION) else shape.all(_ANCHOR):
            if len(anchor.data) == 8:
                top, left, right, bottom = unpack_from("<4h", anchor.data)
                box = left, top, right, bottom
        has_no_area = kind.number(4) & _IS_GROUP or kind.instance in _LINES
        fill = UNKNOWN if kind.instance == _PICTURE_FRAME else self._fill(properties)
        return Shape(box, CLEAR if has_no_area else fill, kind.instance in _RECTANGLES)

    def _fill(self, properties: dict[int, int]) -> Colour:
        if properties.get(_FILL_FLAGS, 0) & (_SETS_FILLED | _IS_FILLED) == _SETS_FILLED:
            return CLEAR
        if properties.get(_FILL_KIND) or properties.get(_OPACITY, _OPAQUE) != _OPAQUE:
            return UNKNOWN
        if _FILL_COLOUR not in properties:
            return UNKNOWN
        *rgb, source = properties[_FILL_COLOUR].to_bytes(4, "little")
        if source == _OF_THE_SCHEME:
            return self._scheme.get(rgb[0])
        return tuple(rgb) if source < _OF_THE_SCHEME else UNKNOWN


def _setting(page: Record, at: int) -> int:
    """A number in a page's [SlideAtom]."""
    return next((each.number(at) for each in page.children() if each.kind == _SLIDE_ATOM), 0)


def _kind(shape: Record) -> Record:
    """A shape's [OfficeArtFSP], which holds its number and then its flags."""
    return next(shape.all(_SHAPE_KIND), shape)


def _is_background(shape: Record) -> bool:
    return bool(_kind(shape).number(4) & _IS_BACKGROUND)
