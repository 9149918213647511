"""Find, in one pass over a long text, the few stretches in which each of many quotations can lie.

The text is cut into pieces of eight characters, and each quotation into all its runs of eight:

    text       |ottersho|ldhandsw|hentheys|leep
    quotation  sholdhandswhenthey -> sholdhan, holdhand, oldhands, ldhandsw, ...

Wherever a quotation of 15 characters or more lies, one of its runs is a piece of the text. A piece
fits a 64-bit number, so one set operation compares a whole stretch with all the quotations.
"""

import sys
from collections import Counter, defaultdict
from collections.abc import Iterable

_PIECE = 8
_STRETCH = 512 * _PIECE
# Searching all of a shorter text is quicker than indexing it.
_SHORTEST_INDEXED = 200_000
_MOST_RESEMBLING = 8
_RAREST_PIECES = 24


class Shortlist:
    """An index of a text for the given `needles`. For any other needle it gives the whole text."""

    def __init__(self, text: str, needles: Iterable[str]) -> None:
        self._length = len(text)
        self._pieces = {n: _runs(n) for n in needles} if len(text) >= _SHORTEST_INDEXED else {}
        self._stretches: defaultdict[int, list[int]] = defaultdict(list)
        wanted = {piece for pieces in self._pieces.values() for piece in pieces}
        for start in range(0, len(text), _STRETCH) if wanted else ():
            stretch = _low_bytes(text[start : start + _STRETCH]).ljust(_STRETCH, b"\0")
            for piece in wanted.intersection(memoryview(stretch).cast("Q")):
                self._stretches[piece].append(start)

    def holding(self, needle: str) -> list[tuple[int, int]]:
        """Ranges of the text, in order, that hold every occurrence of `needle` whole."""
        pieces = self._pieces.get(needle, [])
        if len(pieces) < _PIECE:
            return [(0, self._length)]
        starts: set[int] = set()
        for shift in range(_PIECE):
            rarest = min(pieces[shift::_PIECE], key=lambda piece: len(self._stretches[piece]))
            starts.update(self._stretches[rarest])
        return _around(starts, len(needle))

    def resembling(self, needle: str) -> list[tuple[int, int]]:
        """The ranges that share most of the needle's rarest pieces."""
        found = (self._stretches[piece] for piece in self._pieces.get(needle, ()))
        votes: Counter[int] = Counter()
        for starts in sorted(filter(None, found), key=len)[:_RAREST_PIECES]:
            votes.update(dict.fromkeys(starts[:1000], 1 + 1000 // len(starts)))
        if not votes:
            is_known = len(self._pieces.get(needle, ())) >= _PIECE
            return [(0, _SHORTEST_INDEXED if is_known else self._length)]
        best = (start for start, _ in votes.most_common(_MOST_RESEMBLING))
        return [each for start in best for each in _around([start], len(needle))]


def _low_bytes(text: str) -> bytes:
    """The low byte of each character. Collisions only lengthen the shortlist."""
    return text.encode("utf-32-le", "surrogatepass")[::4]


def _runs(needle: str) -> list[int]:
    narrow = _low_bytes(needle)
    starts = range(len(narrow) - _PIECE + 1)
    return [int.from_bytes(narrow[start : start + _PIECE], sys.byteorder) for start in starts]


def _around(starts: Iterable[int], margin: int) -> list[tuple[int, int]]:
    ranges: list[tuple[int, int]] = []
    for start in sorted(starts):
        low, high = max(0, start - margin), start + _STRETCH + margin
        if ranges and low <= ranges[-1][1]:
            low = ranges.pop()[0]
        ranges.append((low, high))
    return ranges
