"""Estimate a text's tokens without a tokenizer. docs/performance.md says how far off it is."""

import math
import re
from collections.abc import Callable
from functools import cache

from wikitool.errors import WikiError
from wikitool.result import Result

# Gives each form in which a front end may print a result.
Forms = Callable[[Result], list[str]]

# For the budget's notice, and the keys that wrap a result in JSON.
_ENVELOPE = 60
_LEAST_ROOM = 100


def usable(limit: int) -> int:
    """What a result may take of `limit`; the rest is left against tokenizer drift."""
    room = limit - max(256, math.ceil(limit / 20)) - _ENVELOPE
    if room < _LEAST_ROOM:
        least = 256 + _ENVELOPE + _LEAST_ROOM
        message = f"--tokens {limit} leaves no room, since 256 tokens are kept in reserve"
        raise WikiError("too-few-tokens", message, f"give --tokens {least} or more")
    return room


def estimate(text: str) -> int:
    return math.ceil(sum(cost * len(pattern.findall(text)) for pattern, cost in _costs()))


def size_of(result: Result, wording: Forms) -> int:
    """A result holds the same facts as text and as JSON, so it must fit as either."""
    return max(estimate(form) for form in wording(result))


@cache
def _costs() -> list[tuple[re.Pattern[str], float]]:
    costs = {
        r"[A-Za-z]+": 0.6,
        r"[A-Za-z]": 0.13,
        r"[A-Z]": 0.25,
        r"[0-9]+": 0.7,
        r"[0-9]": 0.3,
        r"[!-/:-@\[-`{-~]": 1.0,
        r"\n|\s{2,}": 0.5,
        r"[\x80-\u03ff\u1e00-\u1fff]": 0.7,
        r"[\u0400-\u052f]": 0.36,
        r"[\u0530-\u1dff]": 0.7,
        r"[^\0-\u1fff]": 1.05,
        r"[^\0-\uffff]": 1.5,
    }
    return [(re.compile(pattern), cost) for pattern, cost in costs.items()]
