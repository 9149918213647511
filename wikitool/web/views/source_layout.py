"""Lay out a source that is not Markdown as headings, tables and paragraphs. Its text stays text."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Literal

from wikitool.lazy import regex
from wikitool.web.source_text import ShownSource, Span, paragraph_id, unwrapped

Pieces = list[tuple[str, bool]]  # Some text, and whether each piece of it is quoted.

_HEADING = regex(r"(#{1,6}) ")
# As `sources.formats.blocks.table_row` writes them.
_ROW = regex(r"\|.*\|(?=\r?(?:\n|\Z))")
_CELL = regex(r" ?((?:\\\||[^|])*?) ?\|")
_LINE = regex(r"[^\n]+")
_CSV_ROW = regex(r'(?:"[^"]{0,5000}"|[^\r\n])+')
_CSV_SEPARATORS = ",;\t|"
_AS_WRITTEN = ("text", "xml", "json")


@dataclass
class Block:
    kind: Literal["paragraph", "heading", "table"]
    id: str
    page_number: int | None  # If a page starts with it.
    pieces: Pieces = field(default_factory=list)
    level: int = 0
    rows: list[tuple[str, list[Pieces]]] = field(default_factory=list)  # Each with its id.


class Layout:
    def __init__(self, source: ShownSource, marked: list[Span]) -> None:
        """`marked` is in order, and none of its spans overlaps another."""
        self._source = source
        self._text = source.text
        self._marked = marked
        self._kind = source.extracted.kind if source.extracted else "text"
        self._separator = max(_CSV_SEPARATORS, key=self._text[:2000].partition("\n")[0].count)

    def blocks(self, part: Span) -> list[Block]:
        found: list[Block] = []
        page_number, is_new_page = self._source.page_at(part.start), "\f" in self._text
        for start, end in pairwise([*self._source.starts_in(part), part.end]):
            span = Span(start, start + len(self._text[start:end].rstrip()))
            block = self._block(span, page_number if is_new_page else None)
            if found and found[-1].kind == block.kind == "table" and not is_new_page:
                found[-1].rows += block.rows
            else:
                found.append(block)
            turns = self._text.count("\f", start, end)
            page_number, is_new_page = page_number + turns, bool(turns)
        return found

    def _block(self, span: Span, page_number: int | None) -> Block:
        name, words = paragraph_id(span.start), self._text[span.start : span.end]
        if rows := list(self._rows(span)):
            ids = [name, *[""] * (len(rows) - 1)]
            return Block("table", name, page_number, rows=list(zip(ids, rows, strict=True)))
        if span.start in self._source.heading_starts and (signs := _HEADING.match(words)):
            pieces = self._pieces(span.start + signs.end(), span.end)
            return Block("heading", name, page_number, pieces, level=len(signs[1]))
        pieces = self._pieces(*span)
        if self._kind == "pdf" and " | " not in words:  # A table's rows stay lines.
            pieces = [(unwrapped(text), is_quoted) for text, is_quoted in pieces]
        return Block("paragraph", name, page_number, pieces)

    def _rows(self, span: Span) -> Iterator[list[Pieces]]:
        text = self._text
        if self._kind == "csv":
            yield from (list(self._fields(*row.span())) for row in _CSV_ROW.finditer(text, *span))
        elif self._kind not in _AS_WRITTEN:
            lines = [line.span() for line in _LINE.finditer(text, *span)]
            for start, end in lines if all(_ROW.match(text, *line) for line in lines) else ():
                cells = _CELL.finditer(text, start + 1, end)
                yield [self._pieces(*cell.span(1), escaped="\\|") for cell in cells]

    def _fields(self, start: int, end: int) -> Iterator[Pieces]:
        sign = re.escape(self._separator)
        pattern = re.compile(rf'(?:"((?:[^"]|"")*+)"|([^{sign}]*))(?:{sign}|\Z)')
        while start < end and (match := pattern.match(self._text, start, end)):
            yield self._pieces(*match.span(match.lastindex or 0), escaped='""')
            start = match.end()

    def _pieces(self, start: int, end: int, escaped: str = "") -> Pieces:
        """Split a range where quoted spans start and end, and unescape `escaped` in a cell."""
        first = bisect_right(self._marked, start, key=lambda span: span.end)
        last = bisect_left(self._marked, end, key=lambda span: span.start)
        inner = (min(max(at, start), end) for span in self._marked[first:last] for at in span)
        texts = (self._text[low:high] for low, high in pairwise([start, *inner, end]))
        return [(text.replace(escaped, escaped[1:]), bool(n % 2)) for n, text in enumerate(texts)]
