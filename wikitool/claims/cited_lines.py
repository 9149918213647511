"""Where the lines that `^[otters.md:12-20]` cites lie in a source's text."""

import re
from functools import lru_cache

from wikitool.page.source_names import line_ranges


def cited_spans(text: str, anchor: str) -> list[tuple[int, int]]:
    """Empty if the anchor names no lines that the text has."""
    ranges = line_ranges(anchor)
    bounds = _line_bounds(text) if ranges else []
    return [
        (bounds[max(first - 1, 0)], bounds[min(last, len(bounds) - 1)])
        for first, last in ranges
        if last and first < len(bounds)
    ]


@lru_cache(maxsize=4)  # The claims of a page ask for the same few texts.
def _line_bounds(text: str) -> list[int]:
    return [0, *(line.end() for line in re.finditer(r"[^\n]*\n|[^\n]+", text))]
