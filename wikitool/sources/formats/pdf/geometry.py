"""Boxes on a PDF page, measured along its text so that a rotated page reads like any other."""

import math
from collections.abc import Iterable
from typing import NamedTuple


class Box(NamedTuple):
    left: float
    bottom: float
    right: float
    top: float

    @staticmethod
    def around(boxes: Iterable["Box"]) -> "Box":
        lefts, bottoms, rights, tops = zip(*boxes, strict=True)
        return Box(min(lefts), min(bottoms), max(rights), max(tops))

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.top - self.bottom

    @property
    def area(self) -> float:
        return self.width * self.height

    @property
    def x(self) -> float:
        """The x coordinate of the centre."""
        return (self.left + self.right) / 2

    @property
    def y(self) -> float:
        """The y coordinate of the centre."""
        return (self.bottom + self.top) / 2

    def shared_width(self, other: "Box") -> float:
        """The horizontal overlap with `other`. It is negative for a gap between them."""
        return min(self.right, other.right) - max(self.left, other.left)

    def meets(self, other: "Box", within: float = 0) -> bool:
        shared_height = min(self.top, other.top) - max(self.bottom, other.bottom)
        return min(self.shared_width(other), shared_height) > -within

    def turned(self, degrees: int) -> "Box":
        """The box in coordinates whose x axis runs at this angle, anticlockwise."""
        cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
        corners = [(x, y) for x in (self.left, self.right) for y in (self.bottom, self.top)]
        along = [x * cos + y * sin for x, y in corners]
        across = [y * cos - x * sin for x, y in corners]
        return Box(min(along), min(across), max(along), max(across))
