"""Estimate a text's tokens without a tokenizer. docs/performance.md says how far off it is."""

import math

from wikitool.lazy import regex

MOST_TOKENS_A_CHARACTER = 3
_COSTS = {
    regex(r"[A-Za-z]+"): 0.6,
    regex(r"[A-Za-z]"): 0.13,
    regex(r"[A-Z]"): 0.25,
    regex(r"[0-9]+"): 0.7,
    regex(r"[0-9]"): 0.3,
    regex(r"[!-/:-@\[-`{-~]"): 1.0,
    regex(r"\n|\s{2,}"): 0.5,
    regex(r"[\x80-\u03ff\u1e00-\u1fff]"): 0.7,
    regex(r"[\u0400-\u052f]"): 0.36,
    regex(r"[\u0530-\u1dff]"): 0.7,
    regex(r"[^\0-\u1fff]"): 1.05,
    regex(r"[\U00010000-\U0010ffff]"): 1.5,
}


def estimate(text: str) -> int:
    return math.ceil(sum(cost * len(pattern.findall(text)) for pattern, cost in _COSTS.items()))
