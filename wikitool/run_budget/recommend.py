"""Recommend a band from the numbers of calls that real sessions took."""

import math
from collections.abc import Iterable

from wikitool.wiki.settings import DEFAULT_CEILING

FEWEST_CALLS = 3
FEWEST_SESSIONS = 3
_STEP = 5


def recommend_band(calls: Iterable[int], ceiling: int = DEFAULT_CEILING) -> tuple[int, int] | None:
    """The nearest-rank 10th and 90th percentiles, widened to multiples of 5; None if too few."""
    sample = sorted(number for number in calls if number >= FEWEST_CALLS)
    if len(sample) < FEWEST_SESSIONS:
        return None
    low, high = (sample[math.ceil(len(sample) * tenths / 10) - 1] for tenths in (1, 9))
    top = min((high // _STEP + 1) * _STEP, ceiling)
    return max(1, min(low // _STEP * _STEP, top)), top
