"""Where in its source a quotation stands, and among which words."""

import hashlib
import re
from collections.abc import Iterator

from wikitool.claims.library import Library
from wikitool.lazy import regex
from wikitool.wiki.snapshot import Snapshot

_MOST_OCCURRENCES = 50
_LONGEST_PASSAGE = 20_000
_WORDS_AROUND = 4
_REACH = 400
_WORD = regex(r"[\u3040-\u9fff]|[^\W\d_]\w*")
_SENTENCE_END = regex(r"[.!?](?=\s)|[。！？]|\n\s*\n")


def occurrences(text: str, passage: str) -> Iterator[tuple[int, int]]:
    """Where the passage that a quotation was found in stands, each time."""
    head, _, tail = passage.partition(" … ")  # A long passage is shortened in the middle.
    opening, closing = (r"\s+".join(map(re.escape, part.split())) for part in (head, tail))
    for number, match in enumerate(re.finditer(opening, text) if opening else ()):
        if number == _MOST_OCCURRENCES:
            return
        start, end = match.span()
        if not (
            text[start - 1 : start + 1].isdecimal() or text[end - 1 : end + 1].rjust(2).isdecimal()
        ):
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


def stands_among_the_same_words(
    snapshot: Snapshot, old: tuple[str, str], new: tuple[str, str]
) -> bool:
    """Each is a raw file and a passage in it. "66%" may be in both, and be said of two things."""
    sides = [(snapshot.view(Library).source(raw), passage) for raw, passage in (old, new)]
    described = repr([(source.key, passage) for source, passage in sides])
    key = hashlib.sha256(described.encode()).hexdigest()
    if (known := snapshot.catalog.memo("surroundings", key)) is not None:
        return bool(known)
    before, after = (_words_around(source.written.text, passage) for source, passage in sides)
    is_same = not before.isdisjoint(after) or not (before or after)
    if not any(source.written.problem for source, _ in sides):
        snapshot.catalog.save_memos("surroundings", {key: "same" if is_same else ""})
    return is_same


def _words_around(text: str, passage: str) -> set[str]:
    """For each occurrence, the nearest words of its sentence or its table row."""
    found = set()
    for start, end in occurrences(text, passage):
        left = _SENTENCE_END.split(text[max(0, start - _REACH) : start])[-1]
        right = _SENTENCE_END.split(text[end : end + _REACH] + " ")[0]
        in_line = left.rpartition("\n")[2], right.partition("\n")[0]
        if re.search(r"[|\t]", passage.join(in_line)):
            left, right = in_line
        words = [*_WORD.findall(left)[-_WORDS_AROUND:], "", *_WORD.findall(right)[:_WORDS_AROUND]]
        found.add(" ".join(words).casefold())
    return found
