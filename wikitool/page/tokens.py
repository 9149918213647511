"""Estimate a text's tokens without a tokenizer. docs/performance.md says how far off it is."""

import math
import re
from functools import cache

MOST_TOKENS_A_CHARACTER = 3


def estimate(text: str) -> int:
    return math.ceil(sum(cost * len(pattern.findall(text)) for pattern, cost in _costs()))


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
        r"[\U00010000-\U0010ffff]": 1.5,
    }
    return [(re.compile(pattern), cost) for pattern, cost in costs.items()]
