"""Find every place where a quotation stands in its source."""

import re
from collections.abc import Iterator
from itertools import islice

_MOST_OCCURRENCES = 50
_LONGEST_PASSAGE = 20_000


def occurrences(text: str, passage: str) -> Iterator[tuple[int, int]]:
    """The span of each occurrence of `passage`, the source's own words for a quotation."""
    head, _, tail = passage.partition(" … ")  # A long passage is shortened in the middle.
    opening, closing = (r"\s+".join(map(re.escape, part.split())) for part in (head, tail))
    for match in islice(re.finditer(opening, text), _MOST_OCCURRENCES) if opening else ():
        start, end = match.span()
        edges = text[start - 1 : start + 1], text[end - 1 : end + 1].rjust(2)
        if not any(map(str.isdecimal, edges)):  # Otherwise it starts or ends inside a number.
            rest = re.compile(closing).search(text, end, end + _LONGEST_PASSAGE)
            yield start, (rest or match).end()


def places_of(text: str, passage: str, unit: str) -> set[int]:
    """The numbers of the pages or lines that a passage is on, from 1."""
    mark = "\f" if unit == "page" else "\n"
    numbers: set[int] = set()
    for start, end in occurrences(text, passage):
        first = text.count(mark, 0, start) + 1
        numbers.update(range(first, first + text.count(mark, start, end) + 1))
    return numbers
