"""The words that make a figure rough: "about 100", "more than 100", "100+"."""

import re
from typing import NamedTuple

from wikitool.lazy import regex

_BEFORE = regex(
    r"(?:\b(?:(?P<above>over|above|(?:more|greater) than|at least|exceed\w*|über|mehr als"
    r"|mindestens|(?<!не )более|не менее|свыше|больше)"
    r"|(?P<below>under|below|(?:less|fewer) than|weniger als|unter|менее|не более|меньше)"
    r"|(?P<just_above>gut)|(?P<just_below>nearly|almost|close to|fast|knapp|почти)"
    r"|about|around|approx\w*\.?|roughly|some|estimated|circa|ca?\.|etwa|rund|ungefähr"
    r"|около|примерно|порядка)"
    r"|(?P<above_sign>超过|至少|逾|[>≥])|(?P<below_sign>不到|不足|[<≤])|(?P<just_below_sign>近)"
    r"|约|[~≈])[ \n*]{0,3}\Z",
    re.IGNORECASE,
)
_AFTER = regex(
    r"(?P<above>\+(?! ?\d)| or more\b|[\u3400-\u9fff]?以上)|(?P<just_above>[多余])"
    r"| or so\b|[\u3400-\u9fff]?左右"
)
_LONGEST = 16


class Hedge(NamedTuple):
    side: int  # 1 if the true value is above the figure, -1 if it is below, and 0 if either.
    is_a_bound: bool  # "More than 100" is true of 150, and "nearly 100" is not true of 50.


def hedge_of(text: str, start: int, digits_end: int, end: int) -> Hedge | None:
    """That of the figure from `start` to `end`. It may also stand between digits and unit."""
    words = (
        _BEFORE.search(text, max(0, start - _LONGEST), start)
        or _AFTER.match(text, digits_end)
        or _AFTER.match(text, end)
    )
    if not words:
        return None
    kind = words.lastgroup or ""
    side = 1 if "above" in kind else -1 if "below" in kind else 0
    return Hedge(side, is_a_bound=bool(side) and not kind.startswith("just"))
