"""Whether a cell of an Excel workbook has text in the colour of its fill."""

from contextlib import suppress
from functools import cache
from typing import Any

from openpyxl.styles.colors import COLOR_INDEX

from wikitool.lazy import regex
from wikitool.sources.formats.colours import CLEAR, UNKNOWN, Colour, blends_in, from_hex
from wikitool.sources.formats.office.beside_cells import sheet_parts
from wikitool.sources.formats.office.ooxml import theme_colours
from wikitool.sources.formats.package import Package

# Conditional formats, a picture behind the cells, and tables, whose styles colour cells too.
_RESTYLING = rb"[<:](?:conditionalFormatting|picture|tablePart)[\s>/]"
# A number's format can override its font's colour.
_COLOURED_FORMAT = regex(r"(?i)\[(?:black|blue|cyan|green|magenta|red|white|yellow|color)")
# A workbook counts the theme's colours in this order.
_THEME = ("lt1", "dk1", "lt2", "dk2", *(f"accent{number}" for number in range(1, 7)))
_XLS_NO_FILL, _XLS_SOLID = 0, 1


class XlsxColours:
    def __init__(self, package: Package) -> None:
        self._package = package
        self._theme: dict[int, Colour] = {}
        with suppress(SyntaxError):  # The cells can be read without a theme.
            for theme in map(theme_colours, package.parts(r"xl/theme/theme1\.xml")):
                self._theme = dict(enumerate(map(theme.get, _THEME)))
        own = (each for s in package.parts(r"xl/styles\.xml") for each in s.iter("{*}rgbColor"))
        self._palette = dict(enumerate([each.get("rgb", "") for each in own] or COLOR_INDEX[:64]))
        self._parts = sheet_parts(package)
        self._is_restyled = cache(self._has_other_colours)

    def is_unseen(self, font: Any, cell: Any) -> bool:
        """Whether text in this font is invisible in the cell."""
        try:
            pattern = getattr(cell.fill, "patternType", "gradient")
        except IndexError:  # Some programs write no list of fills.
            pattern = None
        fill = self._colour(cell.fill.fgColor) if pattern == "solid" else UNKNOWN
        return (
            blends_in(self._colour(font.color), [fill if pattern else CLEAR])
            and not _COLOURED_FORMAT.search(cell.number_format)
            and not self._is_restyled(cell.parent.title)
        )

    def _has_other_colours(self, sheet: str) -> bool:
        if not (part := self._parts.get(sheet)):
            return True
        has_pivot = any(link.kind == "pivotTable" for link in self._package.links(part))
        return has_pivot or self._package.holds(part, _RESTYLING)

    def _colour(self, colour: Any) -> Colour:
        if colour is None or colour.tint or colour.type == "auto":
            return UNKNOWN
        if colour.type == "theme":
            return self._theme.get(colour.theme)
        digits = colour.rgb if colour.type == "rgb" else self._palette.get(colour.indexed, "")
        return from_hex(digits[-6:])  # Excel ignores the two digits for opacity.


def is_unseen_in_xls(book: Any, font: Any, cell_format: Any, code: str) -> bool:
    """Whether text in this font is invisible in a cell with this format and number format."""
    background = cell_format.background
    solid = book.colour_map.get(background.pattern_colour_index)
    fill = {_XLS_NO_FILL: CLEAR, _XLS_SOLID: solid}.get(background.fill_pattern, UNKNOWN)
    ink = book.colour_map.get(font.colour_index)
    return blends_in(ink, [fill]) and not _COLOURED_FORMAT.search(code)
