"""Decide whether text has the colour of what lies behind it, so that nobody sees it.

Each format only says what its colours are. To strike out visible text is the worse mistake, so a
colour that a reader cannot work out is `UNKNOWN`, and text on it or in it counts as shown.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

Colour = tuple[int, ...] | None  # Red, green and blue, from 0 to 255.
UNKNOWN: Colour = None  # A picture, a gradient and an automatic colour too.
CLEAR: Colour = ()
BLACK, WHITE = (0, 0, 0), (255, 255, 255)
FAINTEST = 4  # The least difference that counts as visible.
_MOST_SHAPES = 1000  # On one slide. Each is compared with all the others.


@dataclass(frozen=True)
class Perhaps:
    """A colour that may lie behind the text, or behind a part of it."""

    colour: Colour


Layer = Colour | Perhaps


def blends_in(ink: Colour, layers: Iterable[Layer]) -> bool:
    """Whether text in `ink` is invisible. `layers` lie behind it, nearest first, on white paper."""
    if ink is None:
        return False
    for layer in layers:
        colour = layer.colour if isinstance(layer, Perhaps) else layer
        if colour is None or _differ(ink, colour):
            return False
        if colour and not isinstance(layer, Perhaps):
            return True
    return not _differ(ink, WHITE)


def _differ(one: Sequence[int], other: Sequence[int]) -> bool:
    """`CLEAR` differs from no colour."""
    return any(abs(a - b) >= FAINTEST for a, b in zip(one, other, strict=False))


def from_hex(digits: str) -> Colour:
    is_valid = re.fullmatch(r"#?[0-9A-Fa-f]{6}", digits)
    return tuple(bytes.fromhex(digits[-6:])) if is_valid else UNKNOWN


class Shape(NamedTuple):
    """Something on a slide."""

    box: Sequence[float] | None  # Left, top, right and bottom. None if that is not known.
    fill: Colour
    fills_its_box: bool = False

    def on_a_master(self) -> "Shape":
        """A slide may switch its master's shapes off, so they cover nothing for sure."""
        return self._replace(fills_its_box=False)


def layers_under(box: Sequence[float] | None, shapes: Sequence[Shape]) -> Iterator[Layer]:
    """What shows behind `box`, of the shapes that were drawn before it, in this order."""
    if len(shapes) > _MOST_SHAPES:
        yield UNKNOWN
    for other, fill, fills_its_box in reversed(shapes):
        if box is None or other is None:
            yield Perhaps(fill)
        elif all(other[n] <= box[n + 2] and box[n] <= other[n + 2] for n in (0, 1)):
            is_within = all(other[n] <= box[n] and box[n + 2] <= other[n + 2] for n in (0, 1))
            yield fill if is_within and fills_its_box else Perhaps(fill)
