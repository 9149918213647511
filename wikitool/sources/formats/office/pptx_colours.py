"""Strike out the text of a PowerPoint slide that has the colour of what lies behind it.

Only a run's own colour is judged, not one that it inherits.
"""

from collections.abc import Iterator
from functools import cache
from itertools import chain

from wikitool.sources.formats.colours import (
    CLEAR,
    UNKNOWN,
    Colour,
    Layer,
    Shape,
    blends_in,
    from_hex,
    layers_under,
)
from wikitool.sources.formats.office.ooxml import theme_colours
from wikitool.sources.formats.package import Element, Package, attribute, name_of

_FILLS = [f"{{*}}{kind}Fill" for kind in ("no", "solid", "grad", "blip", "patt", "grp")]
_SHAPES = ("{*}sp", "{*}pic", "{*}graphicFrame", "{*}cxnSp", "{*}contentPart")
# A link has the theme's colour, and an outline or a shadow shows letters of any colour.
_SHOWING_ANYWAY = ("{*}hlinkClick", "{*}ln/{*}solidFill", "{*}ln/{*}gradFill", "{*}effectLst/*")
_PRESETS = {"white": "FFFFFF", "black": "000000"}
# The placeholder of the master from which a layout's takes its look. Any other takes the body's.
_MASTER_ROLES = {"ctrTitle": "title"} | {each: each for each in ("title", "dt", "ftr", "sldNum")}


class DeckColours:
    def __init__(self, package: Package) -> None:
        self._links, self._xml = cache(package.links), cache(package.xml)

    def strike_unseen(self, part: str, slide: Element) -> None:
        parts = [slide]
        for kind in ("slideLayout", "slideMaster", "theme"):
            links = {link.kind: link.part for link in self._links(part)}
            if "themeOverride" in links or not (part := links.get(kind, "")):
                return
            try:
                parts.append(self._xml(part))
            except SyntaxError:  # The slide can be read without it.
                return
        # An animation may move a shape or change its colour.
        if slide.find("{*}timing//{*}spTgt") is None:
            _Slide(parts[:-1], parts[-1]).strike_unseen()


class _Slide:
    def __init__(self, pages: list[Element], theme: Element) -> None:
        self._pages = pages  # The slide, its layout and its master.
        self._theme = theme
        paths = ("{*}clrMapOvr/{*}overrideClrMapping", "{*}clrMap")
        maps = [each.items() for page in pages for path in paths for each in page.iterfind(path)]
        colours = theme_colours(theme)
        self._scheme = colours | {role: colours.get(name) for role, name in next(iter(maps), ())}

    def strike_unseen(self) -> None:
        slide, *templates = self._pages
        shared = (each for page in reversed(templates) for each in page.iter(*_SHAPES))
        drawn = [self._shape(each).on_a_master() for each in shared if _placeholder(each) is None]
        background = self._background()
        for element in slide.iter(*_SHAPES):
            shape = self._shape(element)
            own = CLEAR if name_of(element) == "graphicFrame" else shape.fill
            for run in () if self._has_effects(element) else element.findall(".//{*}rPr"):
                under = layers_under(shape.box, drawn)
                layers = chain(self._near(run), [own], under, [background])
                if not _has(run, *_SHOWING_ANYWAY) and blends_in(self._fill(run), layers):
                    run.set("strike", "sngStrike")
            drawn.append(shape)

    def _has_effects(self, shape: Element) -> bool:
        """Whether the shape's text may get a shadow or a glow from the shape or from its styles."""
        holders = self._lineage(shape)
        if _placeholder(shape) is not None:
            holders += self._pages[-1].iterfind("{*}txStyles")
        paths = ("{*}spPr/{*}effectLst/*", ".//{*}defRPr/{*}effectLst/*")
        return any(_has(each, *paths) for each in holders)

    def _near(self, run: Element) -> Iterator[Layer]:
        """A run's highlight and its cell's fill."""
        yield from map(self._colour, run.iterfind("{*}highlight/*"))
        for cell in run.iterancestors("{*}tc"):
            yield self._fill(cell.find("{*}tcPr"), CLEAR)
            table = next(cell.iterancestors("{*}tbl"), cell)
            yield UNKNOWN if _has(table, "{*}tblPr/*") else CLEAR  # Its style.

    def _lineage(self, shape: Element) -> list[Element]:
        """A shape, followed by the placeholders of the layout and master that it is based on."""
        lineage = [shape]
        for page, key in zip(self._pages[1:], (_index, _role), strict=True):
            if (own := _placeholder(lineage[-1])) is not None:
                same = (each for each in page.iter("{*}ph") if key(each) == key(own))
                lineage += [next(each.iterancestors(*_SHAPES)) for each in same][:1]
        return lineage

    def _shape(self, element: Element) -> Shape:
        lineage = self._lineage(element)
        fill = CLEAR
        for each in reversed(lineage):
            has_style = attribute(each.find("{*}style/{*}fillRef"), "idx") not in ("", "0")
            fill = self._fill(each.find("{*}spPr"), UNKNOWN if has_style else fill)
        if name_of(element) != "sp" or element.get("useBgFill"):
            fill = UNKNOWN
        # A group has coordinates of its own, so the outermost one gives the place.
        groups = list(element.iterancestors("{*}grpSp"))
        holders = groups[-1:] or lineage
        places = (x for each in holders for p in ("*/{*}xfrm", "{*}xfrm") for x in each.iterfind(p))
        is_rectangle = attribute(element.find("{*}spPr/{*}prstGeom"), "prst") == "rect"
        is_shown = not attribute(element.find("*/{*}cNvPr"), "hidden")
        return Shape(_box(next(places, None)), fill, is_rectangle and is_shown and not groups)

    def _background(self) -> Colour:
        own = next((e for page in self._pages for e in page.iterfind("{*}cSld/{*}bg/*")), None)
        if own is None or name_of(own) == "bgPr":
            return self._fill(own, CLEAR)
        # Otherwise it is one of the theme's fills, counted from 1001, in a colour of its own.
        first = self._theme.find(".//{*}bgFillStyleLst/*")
        is_flat = first is not None and name_of(first) == "solidFill" and not _has(first, "*/*")
        is_flat = is_flat and attribute(first.find("*"), "val") == "phClr"
        return self._colour(own.find("*")) if is_flat and own.get("idx") == "1001" else UNKNOWN

    def _fill(self, properties: Element | None, default: Colour = UNKNOWN) -> Colour:
        for fill in properties.iterchildren(*_FILLS) if properties is not None else ():
            if name_of(fill) == "solidFill":
                return self._colour(fill.find("*"))
            return CLEAR if name_of(fill) == "noFill" else UNKNOWN
        return default

    def _colour(self, colour: Element | None) -> Colour:
        if colour is None or len(colour):  # Its children make it lighter, darker or translucent.
            return UNKNOWN
        value = colour.get("lastClr") or colour.get("val", "")
        return self._scheme.get(value) or from_hex(_PRESETS.get(value, value))


def _has(element: Element, *paths: str) -> bool:
    return any(element.find(path) is not None for path in paths)


def _placeholder(shape: Element) -> Element | None:
    return shape.find("*/{*}nvPr/{*}ph")


def _index(placeholder: Element) -> str:
    return attribute(placeholder, "idx") or "0"


def _role(placeholder: Element) -> str:
    return _MASTER_ROLES.get(attribute(placeholder, "type"), "body")


def _box(place: Element) -> list[int] | None:
    try:
        left, top = (int(attribute(place.find("{*}off"), each)) for each in ("x", "y"))
        width, height = (int(attribute(place.find("{*}ext"), each)) for each in ("cx", "cy"))
    except (AttributeError, ValueError):
        return None
    return [left, top, left + width, top + height] if place.get("rot", "0") == "0" else None
