"""A source's text, cut into parts that load quickly, and where a passage lies in it."""

import re
from bisect import bisect_right
from functools import lru_cache
from typing import NamedTuple

from wikitool.claims.surroundings import occurrences
from wikitool.page.blocks import blocks
from wikitool.sources.texts import read_source
from wikitool.web import addresses
from wikitool.wiki.snapshot import Snapshot

_PART_CHARACTERS = 40_000
_LONGEST_PASSAGE = 30_000
_MOST_OPEN = 8


class Span(NamedTuple):
    start: int
    end: int


class SourceText:
    """Get one from `SourceTexts`."""

    def __init__(self, snapshot: Snapshot, raw: str) -> None:
        self.raw = raw
        self.extracted, self.problem = read_source(snapshot, raw)
        self.text = self.extracted.text if self.extracted else ""
        self.paragraph_starts = sorted({0, *(block.start for block in blocks(self.text, []))})
        self._part_starts = [0]
        for start in self.paragraph_starts:
            if start - self._part_starts[-1] >= _PART_CHARACTERS:
                self._part_starts.append(start)

    @property
    def part_count(self) -> int:
        return len(self._part_starts)

    def part(self, number: int) -> Span:
        return Span(*[*self._part_starts, len(self.text)][number - 1 : number + 1])

    def place_of(self, offset: int) -> tuple[str, str]:
        """The address of the part that holds an offset, and the id of its paragraph."""
        start = self.paragraph_starts[bisect_right(self.paragraph_starts, offset) - 1]
        part = bisect_right(self._part_starts, start)
        return addresses.source(self.raw, part), paragraph_id(start)

    def page_at(self, offset: int) -> int:
        return self.text.count("\f", 0, offset) + 1

    def span_of(self, passage: str, position: int) -> Span | None:
        """Where a checked quotation's passage stands. None if it is in another wording."""
        found = next(occurrences(self.text[position : position + _LONGEST_PASSAGE], passage), None)
        return found and Span(position + found[0], position + found[1])


def flowing(text: str) -> str:
    """Paragraphs stay apart, and the source's own line width is forgotten."""
    unbroken = re.sub(r"(?<=\w-)\n(?=\w)", "", text)
    return re.sub(r"\s+", lambda gap: "\n" if gap[0].count("\n") > 1 else " ", unbroken)


def paragraph_id(start: int) -> str:
    return f"at-{start}"


class SourceTexts:
    """Ask for it with `snapshot.view(SourceTexts)`."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.of = lru_cache(_MOST_OPEN)(lambda raw: SourceText(snapshot, raw))
