"""Decide whether a text gives a claim's figure: the same value, or one that rounds to it."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from wikitool.claims.figures.figure import (
    CLOCK,
    DATE,
    PERCENT,
    YEAR,
    Figure,
    FigureReading,
    date_parts,
)
from wikitool.claims.figures.implied import implied_dates
from wikitool.claims.figures.parts import parts_in
from wikitool.claims.figures.scanner import all_figures
from wikitool.claims.figures.units import converted, dimension_of, is_money, scale_at
from wikitool.lazy import regex

_SLACK = 1e-12  # For the error of floating point.
_NOTHING_COUNTED = ("", "in", "for", "last", "and", "im", "und", "в", "за", "и")
_USUAL_SCALES = (1e3, 1e6, 1e9)
# A table's heading can give the scale for all of its numbers: "in millions", "(Mio. €)", "($m)".
_SCALE_HEADING = regex(r"(?:\b(?:[Ii]n|[Вв])(?= )|单位[:：]|[(（])(?: ?(?:US)?[$€£¥])?(m(?=\)))?")


class Given(NamedTuple):
    """One value that a text states."""

    unit: str
    value: float
    decimal_mark: str = ""
    is_unlikely: bool = False
    is_a_count: bool = False  # "40 people", which is neither 40% nor $40.
    is_a_year: bool = False  # 2003, which does not round to 2,000.


_SCALE = "scale"  # A pseudo-unit: the text's bare numbers are in thousands, say.


def values_in(text: str) -> list[Given]:
    figures = all_figures(text)
    parts = (reading for part in parts_in(text, figures) for reading in part.readings)
    implied = (
        Given(r.unit, r.value, is_a_year=r.unit == YEAR)
        for r in (*implied_dates(text, figures), *parts)
    )
    return sorted({*_values(figures), *implied, *(Given(_SCALE, s) for s in scales_in(text))})


def scales_in(text: str) -> set[float]:
    """The factors by which a text says that its bare numbers are multiplied: "in millions"."""
    headings = _SCALE_HEADING.finditer(text)
    return {1e6 if each[1] else scale_at(text, each.end())[0] for each in headings} - {1}


def _values(figures: Iterable[Figure]) -> Iterator[Given]:
    for figure in figures:
        for unit, value, low, high, decimal_mark, is_unlikely, _ in figure.readings:
            is_a_year = low == high and any(each.unit == YEAR for each in figure.readings)
            yield Given(unit, value, decimal_mark, is_unlikely, _is_a_count(figure), is_a_year)


def _is_a_count(figure: Figure) -> bool:
    return figure.is_bare and bool(figure.next_word) and not figure.readings[0].decimal_mark


def are_of_one_kind(one: Figure, other: Figure) -> bool:
    if {one.unit, other.unit} == {YEAR, ""}:  # "2000 otters" is no year beside "200 otters".
        return bool(one.next_word) and one.next_word == other.next_word
    if one.is_date or other.is_date:
        return one.is_date and other.is_date
    if _may_be_money(one) and _may_be_money(other) and not (one.unit and other.unit):
        return True
    return dimension_of(one.unit) == dimension_of(other.unit)


def _may_be_money(figure: Figure) -> bool:
    """The figure in "revenue of 12 million" may be money; in "12 million visitors" it is not."""
    if figure.unit:
        return is_money(figure.unit)
    return figure.readings[0].scale > 1 and figure.next_word in _NOTHING_COUNTED


def position(given: Figure, figure: Figure) -> int | None:
    """1 if `given` is above or after `figure`, -1 if below, 0 if equal. None if unknown."""
    one, other = given.readings[0], figure.readings[0]
    if figure.is_date and given.is_date:
        (first, last), (start, end) = _days(one), _days(other)
        if (0 <= last < 10_000) != (0 <= end < 10_000):  # Only one of them has a year.
            return None
        return 1 if first > end else -1 if last < start else 0
    is_convertible = one.unit and other.unit and not figure.is_date
    value = converted(one.value, one.unit, other.unit) if is_convertible else one.value
    limit = other.value
    if given.sign == figure.sign == "-" and value > 0:
        value, limit = -value, -limit
    return 0 if math.isclose(value, limit) else 1 if value > limit else -1


def _days(reading: FigureReading) -> tuple[float, float]:
    """The first and last day that a date or a year spans, as YYYYMMDD."""
    if reading.unit == YEAR:
        return reading.low * 10_000, reading.high * 10_000 + 1231
    return reading.value, reading.value + (0 if date_parts(reading.value)[2] else 31)


class Values:
    """A text's values, indexed by unit and sorted, so that a figure is found without a scan."""

    def __init__(self, values: Iterable[Given]) -> None:
        self.all = sorted(values)
        self._by_unit: dict[str, list[Given]] = {}
        for given in self.all:
            self._by_unit.setdefault(given.unit, []).append(given)
        self.scales = self._by_unit.pop(_SCALE, [])
        self._dates = {date_parts(given.value) for given in self._by_unit.pop(DATE, [])}
        self._dates |= {(year, month, 0) for year, month, _ in self._dates if year}
        self._days = {(month, day) for _, month, day in self._dates}
        self._months_of_no_year = {month for year, month, _ in self._dates if not year}
        spans = self._by_unit.pop(YEAR, [])
        self._decades = {given.value for given in spans if not given.is_a_year}
        self._years = {given.value for given in spans if given.is_a_year}
        self._years |= {year for year, _, _ in self._dates}

    @classmethod
    def of(cls, figures: Iterable[Figure]) -> "Values":
        return cls(_values(figures))

    def give(self, figure: Figure, *, in_a_table: bool = False) -> bool:
        """Whether the text has the figure. A number `in_a_table` may be scaled by its header."""
        readings = list(figure.readings)
        if in_a_table and figure.readings[0].scale == 1 and not figure.is_date:
            readings += [r.times(scale) for r in figure.readings for scale in _USUAL_SCALES]
        return any(self._give(reading, _is_a_count(figure)) for reading in readings)

    def _give(self, reading: FigureReading, is_a_count: bool) -> bool:
        if reading.unit == DATE:
            return self._give_date(*date_parts(reading.value))
        if reading.unit == YEAR:
            is_decade = reading.high > reading.low and reading.value in self._decades
            years = range(int(reading.low), int(reading.high) + 1)
            return is_decade or not self._years.isdisjoint(years)
        for unit in self._by_unit:
            if dimension_of(unit) == dimension_of(reading.unit):
                is_given = any(self._within(unit, reading, reading.unit))
            elif not reading.unit:
                is_given = unit != CLOCK and not (is_a_count and _is_always_written(unit))
                is_given = is_given and any(self._within(unit, reading, unit))
            else:
                is_given = not unit and reading.unit != CLOCK and self._give_bare(reading)
            if is_given:
                return True
        return any(any(self._within("", reading.times(1 / s.value), "")) for s in self.scales)

    def _give_bare(self, reading: FigureReading) -> bool:
        """Whether a bare number gives a measure, whose unit may stand in a table's heading."""
        needs_its_unit = _is_always_written(reading.unit)
        if any(not (g.is_a_count and needs_its_unit) for g in self._within("", reading, "")):
            return True
        shares = self._within("", reading.times(0.01), "") if reading.unit == PERCENT else ()
        return any(given.decimal_mark for given in shares)

    def _within(self, unit: str, reading: FigureReading, own_unit: str) -> Iterator[Given]:
        """The values in `unit` that round to a reading, which is taken to be in `own_unit`."""
        values = self._by_unit.get(unit, [])
        low, high = (converted(end, own_unit, unit) for end in (reading.low, reading.high))
        first = bisect_left(values, low - abs(low) * _SLACK, key=lambda given: given.value)
        last = bisect_right(values, high + abs(high) * _SLACK, key=lambda given: given.value)
        for given in values[first:last]:
            is_far_fetched = given.is_unlikely or reading.is_unlikely
            if is_far_fetched and given.decimal_mark != reading.decimal_mark:
                continue
            if not given.is_a_year or given.value == reading.value:
                yield given

    def _give_date(self, year: int, month: int, day: int) -> bool:
        """Whether the text has the date. It need not repeat the year with each of its dates."""
        if not year:
            return (month, day) in self._days
        is_undated = (0, month, day) in self._dates if day else month in self._months_of_no_year
        return (year, month, day) in self._dates or (is_undated and year in self._years)


def _is_always_written(unit: str) -> bool:
    return unit == PERCENT or is_money(unit)
