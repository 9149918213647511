"""A figure, and the values that its spelling can mean."""

from typing import NamedTuple

# Units that are not measures. A date's value is YYYYMMDD, with zeros for the parts that it lacks.
DATE = "date"
YEAR = "year"
CLOCK = "clock"
QUARTER = "quarter"
PERCENT = "%"


class FigureReading(NamedTuple):
    """One meaning of a figure. It is a fair rounding of any value from `low` to `high`."""

    unit: str  # Empty for a bare number.
    value: float
    low: float
    high: float
    decimal_mark: str = ""
    # 1.200 is more likely 1200 than 1.2, unless it is compared with a number such as 1.2.
    is_unlikely: bool = False
    scale: float = 1  # What a word such as "million" has multiplied it by.

    def times(self, factor: float) -> "FigureReading":
        return self._replace(
            value=self.value * factor, low=self.low * factor, high=self.high * factor
        )


class Figure(NamedTuple):
    text: str
    start: int
    readings: tuple[FigureReading, ...]  # The likeliest first.
    next_word: str = ""
    sign: str = ""  # "+" or "-", where one is written. Only a temperature's is in its value too.

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def unit(self) -> str:
        return self.readings[0].unit

    @property
    def is_date(self) -> bool:
        return self.unit in (DATE, YEAR)

    @property
    def is_bare(self) -> bool:
        """Whether it is a number and nothing more."""
        return not self.unit and self.readings[0].scale == 1

    @property
    def is_small_count(self) -> bool:
        value = self.readings[0].value
        return self.is_bare and value <= 12 and not self.readings[0].decimal_mark

    @property
    def key(self) -> str:
        """The value as a string: the same for all its spellings, whatever the unit."""
        return f"{'d' if self.unit == DATE else ''}{self.readings[0].value:.12g}"

    @property
    def key_with_unit(self) -> str:
        """`key` with sign and unit. A year has no unit here, so 2000 and 2,000 are equal."""
        sign = "minus" if self.sign == "-" else ""
        return self.key if self.unit == YEAR else f"{sign}{self.key}{self.unit}"


def exactly(unit: str, value: float) -> FigureReading:
    return FigureReading(unit, value, value, value)


def date_parts(value: float) -> tuple[int, int, int]:
    """Year, month and day."""
    return int(value) // 10_000, int(value) // 100 % 100, int(value) % 100


def in_order(figures: list[Figure]) -> list[Figure]:
    return sorted(figures, key=lambda figure: figure.start)
