"""Cut a source's text into sentences, and rank them by how well they match a claim."""

import math
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from heapq import nlargest
from itertools import groupby, pairwise
from typing import NamedTuple

from wikitool.lazy import lazy, regex
from wikitool.page.analyser import Analyser
from wikitool.page.sentences import sentence_spans

_LONGEST_SENTENCE = 500
_BREAK = regex(r"\n[ \t\r\0]*\n|\n(?=[ \t\0]*(?:[-*+•#|]|\d{1,3}[.)] ))")
_ITEM = regex(r"\n(?=[ \t>]*+[-+] )")  # These bullets are markup, and so not in the prose.
_CELLS = regex(r"\||[^\s.)]\t")
_LINE = regex(r"[^\n]+")
_CELL_BORDER, _CSV_BORDER = regex(r"[|\t]"), regex(r"[,;|\t]")
# A header may name years. A first row with any other bare number in a cell is data.
_AMOUNT = regex(r"(?!(?:1[89]|20)\d\d\Z)[-+$€£]?\d[\d.,]* ?[%€]?")
_WIDEST_WRAPPED_LINE = 130
# BM25's usual constants.
_SATURATION, _LENGTH_EFFECT = 1.2, 0.75
# A text says what it is about early on, so its last sentence counts this much less than its first.
_LATENESS = 0.2


class Sentences:
    """A source's sentences, by number. `text` is `written` with its markup replaced by NUL."""

    def __init__(
        self, written: str, text: str, analyser: Analyser, *, is_table: bool = False
    ) -> None:
        self.written = written
        self._is_table = is_table  # Each line is a row, as in a CSV file.
        self._text = text
        self.analyser = analyser

    def __getitem__(self, number: int) -> str:
        return _tidy(self._text[slice(*self._spans[number])])

    def __len__(self) -> int:
        return len(self._spans)

    def number_at(self, position: int) -> int:
        return max(bisect_right(self._spans, position, key=lambda span: span[0]) - 1, 0)

    def touching(self, start: int, end: int) -> range:
        """The numbers of the sentences that a span of the text lies in."""
        return range(self.number_at(start), self.number_at(end - 1) + 1) if self else range(0)

    def passages(self, numbers: Iterable[int]) -> list[str]:
        """These sentences, with each run of consecutive ones joined into one passage."""
        runs = groupby(enumerate(numbers), key=lambda pair: pair[1] - pair[0])
        return [" ".join(self[number] for _, number in run) for _, run in runs]

    def place(self, number: int) -> str:
        unit, mark = ("page", "\f") if "\f" in self._text else ("line", "\n")
        return f"{unit} {self._text.count(mark, 0, self._spans[number][0]) + 1}"

    def around(self, start: int, end: int, wide: bool = True) -> str:
        """The sentences that a span touches. If `wide`, also their neighbours in the paragraph."""
        spans = self._spans
        first, last = self.number_at(start), self.number_at(max(start, end - 1))
        if wide and first and self._are_neighbours(first - 1):
            first -= 1
        if wide and last + 1 < len(spans) and self._are_neighbours(last):
            last += 1
        return _tidy(self._text[spans[first][0] : spans[last][1]]) if spans else ""

    def first_row_of(self, number: int) -> range:
        """If this sentence is in a table's second row or later: the sentences of the first row."""
        start = self._spans[number][0]
        at = bisect_right(self._tables, start, key=lambda table: table.first_row_end) - 1
        if at < 0 or start >= (table := self._tables[at]).end:
            return range(0)
        first = bisect_right(self._spans, table.start, key=lambda span: span[1])
        return range(first, self.number_at(table.first_row_end - 1) + 1)

    def header_of(self, number: int) -> range:
        """`first_row_of`, unless that row is data."""
        row, border = self.first_row_of(number), _CSV_BORDER if self._is_table else _CELL_BORDER
        texts = (self._text[slice(*self._spans[each])] for each in row)
        cells = (cell.strip(' \0\r\n"') for text in texts for cell in border.split(text))
        return range(0) if any(map(_AMOUNT.fullmatch, cells)) else row

    def lead_in_of(self, number: int) -> range:
        """If this item in lower case ends a sentence such as "The fare includes:", that one."""
        at = self._openers[bisect_right(self._openers, number) - 1]
        return range(at, at + 1) if at < number and self[at].endswith(":") else range(0)

    @lazy
    def _openers(self) -> list[int]:
        """The first sentence, and all that do not start in lower case."""
        return [n for n in range(len(self)) if not n or not self[n].lstrip("*• ")[:1].islower()]

    @lazy
    def _tables(self) -> "list[_Table]":
        runs = [(0, len(self._text))] if self._is_table else _runs_of_rows(self._text)
        return [
            _Table(*row.span(), run[1]) for run in runs if (row := _LINE.search(self._text, *run))
        ]

    def _are_neighbours(self, number: int) -> bool:
        both = self._text[self._spans[number][0] : self._spans[number + 1][1]].rstrip()
        return not (self._is_table or _CELLS.search(both) or _BREAK.search(both))

    @lazy
    def index(self) -> "_Index":
        postings: dict[str, list[tuple[int, int]]] = {}
        lengths = []
        for number in range(len(self._spans)):
            terms = self.analyser.terms(self[number])
            lengths.append(len(terms))
            for term, count in Counter(terms).items():
                postings.setdefault(term, []).append((number, count))
        return _Index(postings, lengths, sum(lengths))

    @lazy
    def _spans(self) -> list[tuple[int, int]]:
        text = self._text
        line_ends = (m.end() for m in _LINE.finditer(text)) if self._is_table else _line_ends(text)
        breaks = (*_BREAK.finditer(text), *_ITEM.finditer(self.written))
        cuts = sorted({0, len(text), *(each.end() for each in breaks), *line_ends})
        found: list[tuple[int, int]] = []
        for start, end in pairwise(cuts):
            run = text[start:end].replace("\0", " ")
            is_a_row = self._is_table or " | " in run
            for low, high in [(0, len(run))] if is_a_row else sentence_spans(run):
                if sentence := run[low:high].lstrip():
                    found += _bounded(text, start + high - len(sentence), start + high)
        return found


class _Table(NamedTuple):
    start: int
    first_row_end: int
    end: int


def _runs_of_rows(text: str) -> list[tuple[int, int]]:
    runs: list[tuple[int, int]] = []
    for line in _LINE.finditer(text):
        follows_a_row = bool(runs) and runs[-1][1] + 1 == line.start()
        is_a_rule = "\0" in line[0] and not line[0].strip(" \0\r")  # As below a Markdown header.
        if _CELLS.search(line[0]) or (follows_a_row and is_a_rule):
            runs.append((runs.pop()[0] if follows_a_row else line.start(), line.end()))
    return runs


class _Index(NamedTuple):
    postings: dict[str, list[tuple[int, int]]]  # For each term: a sentence, and how often.
    lengths: list[int]
    total_length: int


Place = tuple[str, int]  # A raw file, and the number of one of its sentences.


class Match(NamedTuple):
    source: str
    number: int
    share: float  # Its score, against the most that a sentence could get.


def best_matches(texts: Mapping[str, Sentences], words: str, most: int) -> list[Match]:
    """Rank sentences by BM25, with those of all these sources as one collection."""
    indexes = {source: text.index for source, text in texts.items()}
    count = sum(len(index.lengths) for index in indexes.values())
    if not count:
        return []
    usual = sum(index.total_length for index in indexes.values()) / count
    scores: defaultdict[tuple[str, int], float] = defaultdict(float)
    whole = 0.0
    for term in dict.fromkeys(next(iter(texts.values())).analyser.terms(words)):
        holders = sum(len(index.postings.get(term, ())) for index in indexes.values())
        rarity = math.log(1 + (count - max(holders, 1) + 0.5) / (max(holders, 1) + 0.5))
        whole += rarity
        for source, (postings, lengths, _) in indexes.items():
            for number, times in postings.get(term, ()):
                damping = 1 - _LENGTH_EFFECT + _LENGTH_EFFECT * lengths[number] / usual
                scores[source, number] += rarity * times / (times + _SATURATION * damping)
    for source, number in scores:
        scores[source, number] *= 1 - _LATENESS * number / len(indexes[source].lengths)
    best = nlargest(most, scores, key=scores.__getitem__)
    return [Match(*sentence, scores[sentence] / whole) for sentence in best]


def _line_ends(text: str) -> Iterator[int]:
    """The offsets of the line breaks that the author meant, as opposed to those from wrapping."""
    lines = list(_LINE.finditer(text))
    lengths = sorted(len(line[0]) for line in lines)
    width = lengths[len(lengths) * 19 // 20] if lines else 0
    for line in lines:
        following = text[line.end() : line.end() + 8].lstrip()[:1]
        is_cut = width <= _WIDEST_WRAPPED_LINE and len(line[0]) > width * 0.6
        if _CELLS.search(line[0]) or not (is_cut or following.islower()):
            yield line.end()


def _bounded(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    while end - start > _LONGEST_SENTENCE:
        low, high = start + _LONGEST_SENTENCE // 3, start + _LONGEST_SENTENCE
        joints = (text.rfind(joint, low, high) for joint in ("; ", "；", ", ", "，", " "))
        cut = next((at + 1 for at in joints if at >= 0), high)
        yield start, cut
        start = cut
    if text[start:end].strip():
        yield start, end


def _tidy(text: str) -> str:
    return " ".join(text.replace("\0", "").split())
