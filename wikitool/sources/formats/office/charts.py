"""A chart in a document or on a slide, as its title and a table of its points."""

import math
from collections.abc import Iterator
from contextlib import suppress

from wikitool.sources.formats.blocks import UNREAD_OBJECT, assemble, table_row
from wikitool.sources.formats.extracted import Extracted, too_complex
from wikitool.sources.formats.office.number_formats import elapsed, formatted
from wikitool.sources.formats.office.ooxml import shape_text
from wikitool.sources.formats.package import Element, Package, attribute, name_of

_MOST_CELLS = 1_000_000
_Column = tuple[str, dict[int, str]]  # A name, and a value for each point's number.
_Numbers = dict[Element, str]  # How each point that is a number is shown.


class Charts:
    """Reads the charts of one file, and keeps their values as stored, which are quotable too."""

    def __init__(self, package: Package) -> None:
        self._package = package
        self._stored: list[str] = []
        self._cells = 0

    def lines(self, part: str, reference: Element) -> list[str]:
        links = {link.id: link.part for link in self._package.links(part)}
        if not (name := links.get(attribute(reference, "id"))):
            return [UNREAD_OBJECT]
        root = self._package.xml(name)
        labels = _labels(root)
        title = labels.pop(root.find("{*}chart/{*}title"), "")
        axes = (axis.find("{*}title") for axis in root.iter("{*}catAx", "{*}dateAx"))
        corner = labels.pop(next(axes, None), "")
        stored = list(self._rows(root, corner, {}))
        shown = list(self._rows(root, corner, _formatted_numbers(root)))
        if stored != shown:
            self._stored += [title, *stored]
        others = list(labels.values())
        for link in self._package.links(name):
            if link.kind == "chartUserShapes":
                others += map(shape_text, self._package.xml(link.part).iter("{*}txBody"))
        return list(filter(None, [title, *(shown or [UNREAD_OBJECT]), *others]))

    def with_stored_values(self, result: Extracted) -> Extracted:
        return result._replace(also=(assemble(self._stored, "").text,)) if self._stored else result

    def _rows(self, root: Element, corner: str, numbers: _Numbers) -> Iterator[str]:
        """The chart's table rows. Series with the same categories or x values share a table."""
        tables: dict[tuple[tuple[int, str], ...], list[_Column]] = {}
        categories: dict[int, str] = {}
        for series in root.iter("{*}ser"):
            data = {name_of(each): each for each in series}
            name = " ".join(each.text or "" for each in series.iterfind("{*}tx//{*}v"))
            if "yVal" in data:
                categories = _points(data.get("xVal"), numbers)
            else:
                categories = _points(data.get("cat"), numbers) or categories
            columns = tables.setdefault(tuple(categories.items()), [])
            columns.append((name, _points(data.get("val", data.get("yVal")), numbers)))
            if sizes := _points(data.get("bubbleSize"), numbers):
                columns.append((f"{name} (size)", sizes))
        for pairs, columns in tables.items():
            if not any(values for _, values in columns):
                continue
            columns.insert(0, (corner, dict(pairs)))
            rows = sorted({row for _, values in columns for row in values})
            self._cells += len(rows) * len(columns)
            if self._cells > 2 * _MOST_CELLS:  # Each is written as shown and as stored.
                raise too_complex(f"its charts have over {_MOST_CELLS:,} values")
            yield table_row(name for name, _ in columns)
            for row in rows:
                yield table_row(values.get(row, "") for _, values in columns)


def _labels(root: Element) -> dict[Element, str]:
    """The titles of the chart and its axes, and the labels typed at points, by their elements."""
    return {
        text.getparent(): shape_text(text) or " ".join(v.text or "" for v in text.iter("{*}v"))
        for text in root.iter("{*}tx")
        if name_of(text.getparent()) != "ser"
    }


def _points(data: Element | None, numbers: _Numbers) -> dict[int, str]:
    """Each point's text by its index, as empty cells have none. Outer category levels go first."""
    points: dict[int, str] = {}
    for order, point in enumerate(data.iter("{*}pt") if data is not None else ()):
        number = int(point.get("idx", order))
        text = numbers.get(point) or point.findtext("{*}v", "")
        points[number] = f"{text} {points.get(number, '')}".strip()
    return points


def _formatted_numbers(root: Element) -> _Numbers:
    from openpyxl.styles.numbers import is_date_format
    from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH, from_excel

    is_1904 = any(each.get("val", "1") in ("1", "true") for each in root.iterfind("{*}date1904"))
    axis = attribute(root.find(".//{*}dateAx/{*}numFmt"), "formatCode")
    texts, plain = {}, {}
    for cache in root.iter("{*}numCache", "{*}numLit"):
        default_code = cache.findtext("{*}formatCode") or "General"
        if default_code == "General" and next(cache.iterancestors("{*}cat"), None) is not None:
            default_code = axis or default_code
        for point in cache.iterfind("{*}pt"):
            code = point.get("formatCode", default_code)
            # An error such as #N/A, or a date beyond the calendar, stays as it is stored.
            with suppress(ValueError, OverflowError):
                value = float(point.findtext("{*}v", ""))
                if is_date_format(code):
                    moment = from_excel(value, MAC_EPOCH if is_1904 else WINDOWS_EPOCH)
                    texts[point] = elapsed(value, code) or str(moment).removesuffix(" 00:00:00")
                elif code == "General" or not math.isfinite(value):
                    texts[point] = f"{value:.15g}"
                else:
                    plain[point] = (value, code)
    shown = formatted(set(plain.values()))
    return texts | {point: shown[number] for point, number in plain.items()}
