"""What a view adds to rendered text, by offsets into that text."""

from collections.abc import Sequence
from typing import NamedTuple


class Stretch(NamedTuple):
    """Each run of words between the offsets is put between the two tags."""

    start: int
    end: int
    opening: str
    closing: str


class Point(NamedTuple):
    offset: int
    html: str


class Marks(NamedTuple):
    stretches: Sequence[Stretch] = ()  # In order, and none overlaps another.
    points: Sequence[Point] = ()

    def within(self, start: int, end: int) -> "Marks":
        return self._replace(points=[each for each in self.points if start < each.offset <= end])
