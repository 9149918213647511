"""Whether text in an OpenDocument has the colour of what lies behind it."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import takewhile

from wikitool.sources.formats.colours import (
    CLEAR,
    UNKNOWN,
    Colour,
    Layer,
    Perhaps,
    Shape,
    blends_in,
    from_hex,
    layers_under,
)
from wikitool.sources.formats.office.odf_elements import DRAWING, PRESENTATION, TEXT
from wikitool.sources.formats.package import Element, attribute, lineages, name_of

# Each with the value that switches it off. With any other, letters show whatever their colour.
_EFFECTS = {
    "use-window-font-color": "false",
    "text-outline": "false",
    "text-shadow": "none",
    "font-relief": "none",
}
_MILLIMETRES = {"mm": 1, "cm": 10, "in": 25.4, "pt": 25.4 / 72}
_MOST_COLUMNS = 16_384

# A style's settings, with those that it inherits, by their kind, such as "text-properties".
_Settings = dict[str, dict[str, str]]


class Colours:
    def __init__(
        self, kind: str, content: Element, shared: list[Element], styles: dict[str, list[Element]]
    ) -> None:
        """`styles` has the `style_lineages` of the shared parts and the content together."""
        self._kind, self._content = kind, content
        parts = [*shared, content]
        # The automatic styles of the content may have the same names as those of the masters.
        self._lineages = {True: styles, False: style_lineages(shared)}
        self._named = cache(self._merged)
        self._shape, self._is_restyled = cache(self._measured), cache(_has_other_colours)
        self._behind_shape = cache(self._shapes_and_background)
        self._masters = {attribute(m, "name"): m for p in shared for m in p.iter("{*}master-page")}
        # A number's format may have a colour, or lead to other formats that do.
        paths = ("*/*/{*}text-properties/..", "*/*/{*}map/..")
        formats = (each for part in parts for path in paths for each in part.iterfind(path))
        self._formats = {attribute(each, "name") for each in formats}
        self._answers: dict[object, bool] = {}
        self._cell_styles: dict[Element, str] = {}
        self._paper: list[Layer] = [UNKNOWN]
        if kind == "odt":
            self._paper = [each for part in parts for each in _backdrops(part)]
        elif kind == "ods":
            self._cell_styles = dict(_default_cell_styles(content))

    def is_unseen(self, holder: Element) -> bool:
        """Whether the text that stands directly in this element is invisible."""
        # The answer is the same for all text in the same styles within one table or shape.
        key, element = [], holder
        while element.tag.startswith(TEXT) or name_of(element) in ("table-cell", "table-row"):
            key.append((element.tag, self._style_name(element)))
            element = element.getparent()
        if (place := (element, *key)) not in self._answers:
            self._answers[place] = self._blends_in([holder, *holder.iterancestors()])
        return self._answers[place]

    def _blends_in(self, around: list[Element]) -> bool:
        text: dict[str, str] = {}
        for each in reversed(list(takewhile(self._passes_colour_on, around))):
            text |= self._settings(each).get("text-properties", {})
        if "color" not in text or any(text.get(k, off) != off for k, off in _EFFECTS.items()):
            return False
        return blends_in(from_hex(text["color"]), [_fill(text), *self._layers(around)])

    def _passes_colour_on(self, element: Element) -> bool:
        name = name_of(element)
        is_text = element.tag.startswith(TEXT) and name not in ("a", "note")
        return is_text or (name == "table-cell" and self._kind == "ods")

    def _layers(self, around: list[Element]) -> Iterator[Layer]:
        for each in around:
            name, settings = name_of(each), self._settings(each)
            if name == "note":  # It stands at the foot of the page.
                break
            has_format = settings[""].get("data-style-name") in self._formats
            if has_format or "map" in settings or name == "annotation":
                yield UNKNOWN
            yield from (_fill(v) for kind, v in settings.items() if kind != "text-properties")
            if name == "table" and attribute(each, "template-name"):
                yield UNKNOWN
            elif each.tag.startswith(DRAWING) and name != "text-box":
                yield from self._behind_shape(each)
                return
            elif name == "table" and self._kind == "ods":
                yield UNKNOWN if self._is_restyled(each) else CLEAR
                return
        yield from self._paper

    def _shapes_and_background(self, shape: Element) -> list[Layer]:
        slide = next(shape.iterancestors(f"{DRAWING}page", "{*}notes"), None)
        # An animation may move a shape or change its colour.
        if slide is None or name_of(slide) == "notes" or slide.find("{*}par/*/*") is not None:
            return [UNKNOWN]
        master = self._masters.get(attribute(slide, "master-page-name"))
        pages = [slide] if master is None else [slide, master]
        shared = (each for page in pages[1:] for each in _shapes(page))
        drawn = [self._shape(e).on_a_master() for e in shared if not e.get(f"{PRESENTATION}class")]
        drawn += map(self._shape, takewhile(lambda each: each is not shape, _shapes(slide)))
        own = self._shape(shape)
        grounds = (self._settings(page).get("drawing-page-properties", {}) for page in pages)
        is_table = shape.find("{*}table") is not None
        return [
            CLEAR if is_table else own.fill,
            *layers_under(own.box, drawn),
            *map(_fill, grounds),
        ]

    def _measured(self, element: Element) -> Shape:
        name, graphic = name_of(element), self._settings(element).get("graphic-properties", {})
        # A frame holds text or else a picture. Any other shape has a fill unless it says otherwise.
        is_plain = element.find("{*}text-box") is not None if name == "frame" else "fill" in graphic
        outline = attribute(element.find("{*}enhanced-geometry"), "type")
        is_rectangle = name in ("rect", "frame") or outline in ("rectangle", "ooxml-rect")
        return Shape(_box(element), _fill(graphic) if is_plain else UNKNOWN, is_rectangle)

    def _style_name(self, element: Element) -> str:
        return attribute(element, "style-name") or self._cell_styles.get(element, "")

    def _settings(self, element: Element) -> _Settings:
        is_in_content = element.getroottree().getroot() is self._content
        return self._named(self._style_name(element), is_in_content)

    def _merged(self, name: str, is_in_content: bool) -> _Settings:
        merged: _Settings = {"": {}}
        for style in reversed(self._lineages[is_in_content].get(name, [])):
            merged[""] |= _attributes(style)
            for each in style:
                own = _attributes(each) | _attributes(each.find("{*}background-image"))
                merged[name_of(each)] = merged.get(name_of(each), {}) | own
        return merged


def _has_other_colours(sheet: Element) -> bool:
    """Whether a sheet has conditional formats, or shapes behind its cells."""
    is_behind = (
        attribute(each, "table-background") == "true" for each in sheet.iter(f"{DRAWING}*")
    )
    return sheet.find("{*}conditional-formats") is not None or any(is_behind)


def style_lineages(parts: list[Element]) -> dict[str, list[Element]]:
    defined = {attribute(each, "name"): each for part in parts for each in part.iter("{*}style")}
    return lineages(defined, lambda style: attribute(style, "parent-style-name"))


def _attributes(element: Element | None) -> dict[str, str]:
    pairs = element.items() if element is not None else ()
    return {key.rpartition("}")[2]: value for key, value in pairs}


def _fill(settings: dict[str, str]) -> Colour:
    fill, colour = settings.get("fill", "none"), settings.get("background-color", "transparent")
    is_translucent = settings.get("opacity", "100%") != "100%" or settings.get("opacity-name")
    if "href" in settings or fill not in ("none", "solid") or (fill == "solid" and is_translucent):
        return UNKNOWN
    if fill == "solid":
        return from_hex(settings.get("fill-color", ""))
    return CLEAR if colour == "transparent" else from_hex(colour)


def _backdrops(part: Element) -> Iterator[Layer]:
    """What may lie behind any text of a document: floating shapes, and the pages' colours."""
    if {each.get(f"{TEXT}anchor-type") for each in part.iter(f"{DRAWING}*")} - {None, "as-char"}:
        yield UNKNOWN
    for page in part.iter("{*}page-layout", "{*}drawing-page-properties"):
        yield from (Perhaps(_fill(_attributes(each))) for each in page.iter())


def _default_cell_styles(content: Element) -> Iterator[tuple[Element, str]]:
    """Each cell with text that names no style, and the style of its row or column."""
    for sheet in content.iterfind("{*}body/{*}spreadsheet/{*}table"):
        columns: list[str] = []
        for each in sheet.iter("{*}table-column"):
            count = min(_columns_of(each), _MOST_COLUMNS - len(columns))
            columns += [attribute(each, "default-cell-style-name")] * count
        for row in sheet.iter("{*}table-row"):
            at, of_the_row = 0, attribute(row, "default-cell-style-name")
            for cell in row:
                if len(cell) and not attribute(cell, "style-name"):
                    yield cell, of_the_row or "".join(columns[at : at + 1]) or "Default"
                at += _columns_of(cell)


def _columns_of(element: Element) -> int:
    return int(attribute(element, "number-columns-repeated") or 1)


def _shapes(page: Element) -> Iterator[Element]:
    """The shapes that have an area, in the order in which they are drawn."""
    for each in page.iterchildren(f"{DRAWING}*", "{*}scene"):
        if name_of(each) in ("g", "a"):
            yield from _shapes(each)
        elif name_of(each) not in ("line", "connector", "layer-set"):
            yield each


def _box(shape: Element) -> list[float] | None:
    lengths = []
    for name in ("x", "y", "width", "height"):
        length = re.fullmatch(r"(-?\d*\.?\d+)(mm|cm|in|pt)", attribute(shape, name))
        if not length or attribute(shape, "transform"):
            return None
        lengths.append(float(length[1]) * _MILLIMETRES[length[2]])
    left, top, width, height = lengths
    return [left, top, left + width, top + height]
