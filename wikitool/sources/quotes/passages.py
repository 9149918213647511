"""Find a passage in a long text, whatever its typography, or the one most like it."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import accumulate, islice
from typing import NamedTuple

from wikitool.sources.quotes import typography
from wikitool.sources.quotes.shortlist import Shortlist
from wikitool.sources.quotes.typography import skeleton

_BLOCK = 128
_CONTEXT = 200
_PROBES = 12
_HITS_PER_PROBE = 40
_CANDIDATES = 8
# A fragment such as "e" occurs in countless words; a real quotation never has so many hits.
_MOST_HITS = 10_000
_Ranges = list[tuple[int, int]]


class Span(NamedTuple):
    start: int
    end: int


class Passages:
    """Searches the text's skeleton, and traces each hit back to the text to check it there."""

    def __init__(
        self,
        text: str,
        prose: str,
        expected: Iterable[str] = (),
        indivisible: Sequence[tuple[int, int]] = (),
    ) -> None:
        """`expected` wordings are indexed. No hit starts or ends inside an `indivisible` span."""
        self.text = text
        self._prose = prose
        blocks = [skeleton(text[start : start + _BLOCK]) for start in range(0, len(text), _BLOCK)]
        self._skeleton = "".join(blocks)
        self._block_starts = [0, *accumulate(map(len, blocks))]
        self._shortlist = Shortlist(self._skeleton, map(skeleton, expected))
        self._indivisible = indivisible

    def find(
        self, wording: str, within: Span | None = None, *, backwards: bool = False
    ) -> Iterator[Span]:
        """Each whole-word hit that starts inside `within` or, if `backwards`, ends inside it."""
        needle = skeleton(wording)
        start, end = within or (0, len(self.text))
        low, high = self._skeleton_index(start), self._skeleton_index(end)
        if backwards:
            low = max(0, low - len(needle) + 1)
        else:
            high += len(needle) - 1
        ranges = [(low, high)] if within or backwards else self._shortlist.holding(needle)
        with_minus = typography.starts_with_minus(wording)
        for hit in islice(self._hits(needle, ranges, backwards), _MOST_HITS if needle else 0):
            span = self._span(hit, hit + len(needle))
            passage = self.text[span.start : span.end]
            if (
                # A hit can cover half of a ligature, or a letter without its accent.
                skeleton(passage) == needle
                and not any(map(self._is_in_indivisible, span))
                and self._is_whole_words(span, with_minus)
                and typography.same_wording(passage, wording)
            ):
                yield span

    def paragraph(self, span: Span) -> Span:
        """From the start of the paragraph in which `span` starts to the end of its last one."""
        breaks = self._paragraph_breaks
        start = breaks[bisect_right(breaks, span.start) - 1]
        return Span(start, breaks[bisect_left(breaks, span.end)])

    def closest(self, wording: str) -> Span:
        from rapidfuzz.fuzz import partial_ratio_alignment

        needle = skeleton(wording)[:1000]
        if not needle or not self._skeleton:
            return Span(0, 0)
        best_score, best = -1.0, (0, 1)
        for guess in self._likely_starts(needle):
            low = max(0, guess - len(needle) // 2)
            window = self._skeleton[low : guess + len(needle) * 3 // 2 + 1]
            match = partial_ratio_alignment(needle, window)
            if match and match.score > best_score and match.dest_end > match.dest_start:
                best_score, best = match.score, (low + match.dest_start, low + match.dest_end)
        return self._span(*best)

    def _likely_starts(self, needle: str) -> list[int]:
        """Let pieces of the needle vote on where it lies; aligning it with megabytes is slow."""
        votes: Counter[int] = Counter()
        bucket = max(1, len(needle) // 4)
        ranges = self._shortlist.resembling(needle)
        for size in (24, 10, 4, 2, 1):
            last = len(needle) - size
            for offset in range(0, last + 1, max(1, last // _PROBES)):
                hits = islice(self._hits(needle[offset : offset + size], ranges), _HITS_PER_PROBE)
                votes.update({max(0, hit - offset) // bucket for hit in hits})
            if votes and max(votes.values()) > 2:
                break
        return [place * bucket for place, _ in votes.most_common(_CANDIDATES)] or [0]

    def _hits(self, needle: str, ranges: _Ranges, backwards: bool = False) -> Iterator[int]:
        search = self._skeleton.rfind if backwards else self._skeleton.find
        for low, high in ranges:
            while (hit := search(needle, low, high)) >= 0:
                yield hit
                low, high = (low, hit + len(needle) - 1) if backwards else (hit + 1, high)

    @cached_property
    def _paragraph_breaks(self) -> list[int]:
        breaks = re.finditer(r"\n[ \t\r>\0]*+\n", self.text)
        return [0, *(match.start() for match in breaks), len(self.text)]

    def _is_in_indivisible(self, offset: int) -> bool:
        before = bisect_left(self._indivisible, (offset,))
        return before > 0 and offset < self._indivisible[before - 1][1]

    def _is_whole_words(self, span: Span, with_minus: bool) -> bool:
        start, end = span
        # Neighbours are judged as a reader sees them: a page number does not end a broken word.
        left = self._prose if self._prose[start] == self.text[start] else self.text
        right = self._prose if self._prose[end - 1] == self.text[end - 1] else self.text
        before = left[max(0, start - _CONTEXT) : start].replace("\0", "")[-24:]
        after = right[end : end + _CONTEXT].replace("\0", "")[:24]
        starts_well = typography.can_start(before, left[start : start + 12], with_minus=with_minus)
        return starts_well and typography.can_end(right[max(0, end - 12) : end], after)

    def _skeleton_index(self, offset: int) -> int:
        """How much of the skeleton lies before `offset` of the text."""
        block = offset // _BLOCK
        return self._block_starts[block] + len(skeleton(self.text[block * _BLOCK : offset]))

    def _text_offset(self, index: int) -> int:
        """The offset in the text of the character at `index` of the skeleton."""
        block = bisect_right(self._block_starts, index) - 1
        chars = self.text[block * _BLOCK : (block + 1) * _BLOCK]
        return block * _BLOCK + bisect_right(
            range(1, len(chars)),
            index - self._block_starts[block],
            key=lambda length: len(skeleton(chars[:length])),
        )

    def _span(self, low: int, high: int) -> Span:
        return Span(self._text_offset(low), self._text_offset(high - 1) + 1)
