"""Cut a text into whole passages: paragraphs, or runs of lines where a paragraph is long."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from wikitool.lazy import regex
from wikitool.page.sections import Section

LONGEST_BLOCK = 1500

_PARAGRAPH = regex(r"(?<![^\S\n\f])[^\S\n\f]*+\S[^\n\f]*(?:\n[^\S\n\f]*\S[^\n\f]*)*")
_FENCE = regex(r"^ {0,3}(```|~~~)", re.MULTILINE)
_SENTENCE_END = regex(
    r"(?<=[.!?])(?<![ .][A-Za-z]\.)[\"”’)*]*(?:\[\^[^\]\s]+\])*\s+(?![a-z\d])"
    r"|[。！？।]+[”」]?|\n(?=\s*(?:[-*+|>\[#¹²³⁴⁵⁶⁷⁸⁹]|\d+[.)]))"
)


class Block(NamedTuple):
    line: int
    heading: str
    text: str
    start: int


def blocks(text: str, headings: list[Section], start: int = 0) -> list[Block]:
    """The passages of `text[start:]`, each with the heading that it stands under."""
    ends = [heading.start for heading in headings] + [len(text)]
    parts = [("", start, ends[0])]
    parts += [(h.title, h.text_start, end) for h, end in zip(headings, ends[1:], strict=True)]
    found, line, position = [], 1, 0
    for heading, part_start, part_end in parts:
        for block_start, block_end in _spans(text, part_start, part_end):
            line += text.count("\n", position, block_start)
            position = block_start
            passage = text[block_start:block_end].replace("\r", "").rstrip()
            found.append(Block(line, heading, passage, block_start))
    return found


def sentences(text: str) -> Iterator[tuple[int, int]]:
    start = 0
    for match in _SENTENCE_END.finditer(text):
        yield start, match.end()
        start = match.end()
    if start < len(text):
        yield start, len(text)


def _spans(body: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    fence_start = None
    for match in _PARAGRAPH.finditer(body, start, end):
        # A blank line inside a code block ends no passage.
        toggles = len(_FENCE.findall(match[0])) % 2 == 1
        if fence_start is None and toggles:
            fence_start = match.start()
        elif fence_start is None or toggles:
            first = match.start() if fence_start is None else fence_start
            yield from _split_if_long(body, first, match.end())
            fence_start = None
    if fence_start is not None:
        yield from _split_if_long(body, fence_start, end)


def _split_if_long(body: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    while end - start > LONGEST_BLOCK:
        window = body[start : start + LONGEST_BLOCK]
        ends = [stop for _, stop in sentences(window)][:-1]
        cut = ends[-1] if ends else max(window.rfind("\n"), window.rfind(" ")) + 1 or LONGEST_BLOCK
        yield start, start + cut
        start += cut
    yield start, end
