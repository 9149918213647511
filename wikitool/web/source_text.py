"""A source's text, cut into parts that load quickly, and where a passage lies in it."""

import re
from bisect import bisect_left, bisect_right
from typing import NamedTuple

from wikitool.claims.occurrences import occurrences
from wikitool.claims.places import Places
from wikitool.lazy import lazy, regex
from wikitool.page.blocks import blocks
from wikitool.sources.texts import read_source
from wikitool.web import addresses
from wikitool.wiki.snapshot import Snapshot

_PART_CHARACTERS = 40_000
_LONGEST_PASSAGE = 30_000
_NO_SPACE = regex(r"\S")


class Span(NamedTuple):
    start: int
    end: int

    def touches(self, other: "Span") -> bool:
        return self.start < other.end and other.start < self.end


class ShownSource:
    """Get one from `Site.source_text`, which keeps the last few."""

    def __init__(self, snapshot: Snapshot, raw: str) -> None:
        self.raw = raw
        self.extracted, self.problem = read_source(snapshot, raw)
        self.text = self.extracted.text if self.extracted else ""
        starts = (self._start_of_row(block.start) for block in blocks(self.text, []))
        self.paragraph_starts = sorted({0, *starts})
        self._part_starts = [0]
        for start in self.paragraph_starts:
            if start - self._part_starts[-1] >= _PART_CHARACTERS:
                self._part_starts.append(start)

    @property
    def part_count(self) -> int:
        return len(self._part_starts)

    def part(self, number: int) -> Span:
        return Span(*[*self._part_starts, len(self.text)][number - 1 : number + 1])

    def starts_in(self, part: Span) -> list[int]:
        starts = self.paragraph_starts
        return starts[bisect_left(starts, part.start) : bisect_left(starts, part.end)]

    @lazy
    def heading_starts(self) -> set[int]:
        return {heading.offset for heading in self.extracted.outline} if self.extracted else set()

    def span_named(self, anchor: str) -> Span | None:
        """The place that a citation names, such as `page 30`, `lines 3-9` or a heading."""
        found = self._places.named(anchor) if anchor and self.extracted else None
        return Span(*found) if found else None

    @lazy
    def _places(self) -> Places:
        assert self.extracted
        return Places(self.extracted)

    def span_cited(self, anchor: str, quotation: str, passage: str, position: int) -> Span | None:
        """The span of a checked quotation, preferably at the place that its citation names."""
        first, named = self.span_of(passage, position), self.span_named(anchor)
        if not named or (first and first.touches(named)):
            return first
        found = self._places.find(named, quotation)
        return (self.span_of(*found) if found else None) or first

    def name_of_place(self, offset: int) -> str:
        """An offset as `page 3` or `line 12`, as the quotation checker words it."""
        number = self.page_at(offset)
        line = self.text.count("\n", 0, offset) + 1
        name = f"page {number}" if "\f" in self.text else f"line {line}"
        return f"{name}, OCR" if self.is_scanned(number) else name

    def is_scanned(self, page_number: int) -> bool:
        source = self.extracted
        return bool(source and source.is_ocr and page_number in source.scanned_pages)

    def start_of_line(self, line: int) -> int:
        return len(self.text) - len(self.text.split("\n", line - 1)[-1])

    def _start_of_row(self, offset: int) -> int:
        """Move an offset in a table back to the start of its row, so that no row is split."""
        start = self.text.rfind("\n", max(0, offset - _LONGEST_PASSAGE), offset) + 1
        is_table = self.text.startswith("|", start) or (
            self.extracted and self.extracted.kind == "csv"
        )
        return start if is_table and offset - start < _LONGEST_PASSAGE else offset

    def place_of(self, offset: int) -> tuple[str, str]:
        """The address of the part that holds an offset, and the id of its paragraph."""
        offset = word.start() if (word := _NO_SPACE.search(self.text, offset)) else offset
        start = self.paragraph_starts[bisect_right(self.paragraph_starts, offset) - 1]
        part = bisect_right(self._part_starts, start)
        return addresses.source(self.raw, part), paragraph_id(start)

    def page_at(self, offset: int) -> int:
        return self.text.count("\f", 0, offset) + 1

    def span_of(self, passage: str, position: int) -> Span | None:
        """The span of a checked passage from `position` on, or None if it is worded otherwise."""
        found = next(occurrences(self.text[position : position + _LONGEST_PASSAGE], passage), None)
        return found and Span(position + found[0], position + found[1])


def unwrapped(text: str) -> str:
    """Unwrap hard-wrapped lines, and leave one line break between paragraphs."""
    unbroken = re.sub(r"(?<=\w-)\n(?=\w)", "", text)
    return re.sub(r"\s+", lambda gap: "\n" if gap[0].count("\n") > 1 else " ", unbroken)


def paragraph_id(start: int) -> str:
    return f"at-{start}"
