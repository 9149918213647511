"""Where a passage has several figures of one kind, the claim's words must fit the one it took.

"Oslo had 30 births" has the number and the words of "Oslo had 12 births and 30 deaths", and those
of `Oslo | 12 | 30` under `City | Births | Deaths`. A figure's label is its clause, or in a table
its column's name and its row's first cell.
"""

import csv
import re
from bisect import bisect
from collections.abc import Iterator
from itertools import chain, pairwise
from typing import NamedTuple

from wikitool.claims.agreement import are_of_one_kind
from wikitool.claims.excerpt import Excerpt
from wikitool.claims.figures.amounts import RANGE
from wikitool.claims.figures.implied import names_a_year_away
from wikitool.claims.figures.qualifiers import Number, Numbers
from wikitool.claims.likeness import CLAUSE_END
from wikitool.claims.relation import FITTING, Pair
from wikitool.claims.vocabulary import content_of
from wikitool.lazy import lazy, regex

_CELL_BORDER = regex(r"(?<!\\)\||\t")
_STOP = regex(r"[;|；。]|(?<!\b\w)\. (?=[A-ZА-Я])")
# Two figures' clauses meet at the first of these that stands between them.
_JOINTS = (
    regex(r" (?:and|but|while|against|versus|vs\.?|compared|und|aber|während|и|а|но) |和"),
    regex(r", |[，、(（]"),
    regex(r" (?:to|from|auf|до) "),
)
_NO_WORD = regex(r"\d+|[%$€£¥]")  # A column may be named "2020" or "%".
_MOST_CHARACTERS = 30_000  # Of the rows. Past this, no figure is taken to be from the right cell.
# A clause is reworded more freely than a column's name, so its rival must fit clearly better.
_CLEAR_LEAD = 0.2


class _Labelled(NamedTuple):
    number: Number
    passage: Numbers
    label: set[str]


class Labels:
    """A claim, and the passages and table rows that its quotations touch."""

    def __init__(self, claim: Numbers, excerpts: list[Excerpt]) -> None:
        self._claim = claim
        self._rows = [(each.source.is_table, *row) for each in excerpts for row in each.rows]
        self._prose = [each.close for each in excerpts if not each.rows]

    def is_ambiguous(self, own: Number) -> bool:
        """Whether the claim may be speaking of another figure than the one that has its value."""
        if sum(len(row) for *_, row in self._rows) > _MOST_CHARACTERS:
            return True
        names = self._claim.header.split("|")[::-1]  # From the right: the first may have none.
        column = self._claim.text.count("|", own.figure.end)
        name = names[column] if column < len(names) > 1 else ""
        clause = next(each for each in self._clauses(self._claim, own) if each.number == own)
        said = [self._words(name) | clause.label, self._words(self._claim.text)]
        giving: list[_Labelled] = []
        others: list[_Labelled] = []
        for each in chain(self._cells, *(self._clauses(text, own) for text in self._prose)):
            fits = Pair(self._claim, each.passage).relation(own, each.number) in FITTING
            (giving if fits else others).append(each)

        def beats(rival: _Labelled, given: _Labelled) -> bool:
            leads = [_lead(rival.label, given.label, words) for words in said]
            if given.passage in self._prose:
                return leads[0] > _CLEAR_LEAD and not rival.number.is_a_name
            return leads >= [0, 0] and are_of_one_kind(rival.number.figure, given.number.figure)

        return bool(giving) and all(any(beats(each, given) for each in others) for given in giving)

    @lazy
    def _cells(self) -> list[_Labelled]:
        return [cell for row in self._rows for cell in self._cells_of(*row)]

    def _cells_of(self, is_csv: bool, header: str, row: str) -> Iterator[_Labelled]:
        language = self._claim.language
        names, cells = (_split(line, header if is_csv else "") for line in (header, row))
        for at, text in enumerate(cells):
            cell = Numbers(text, language, header)
            label = self._words(" ".join([cells[0], *names[at : at + 1]]))
            yield from (_Labelled(n, cell, label | content_of(text, language)) for n in cell.all)

    def _clauses(self, passage: Numbers, own: Number) -> list[_Labelled]:
        """The numbers of `own`'s kind, each with its clause, which lasts until the next one's."""
        alike = [each for each in passage.all if are_of_one_kind(each.figure, own.figure)]
        text = passage.without((each.figure.start, each.figure.end) for each in alike)
        cuts = [0, len(text), *(each.end() for each in _STOP.finditer(text))]
        for one, other in pairwise(each.figure for each in alike):
            if not RANGE.fullmatch(text, one.end, other.start):
                joints = (each.search(text, one.end, other.start) for each in _JOINTS)
                cuts += [joint.start() for joint in joints if joint][:1]
        cuts.sort()
        labels = [self._words(text[start:end]) for start, end in pairwise(cuts)]
        return [_Labelled(n, passage, labels[bisect(cuts, n.figure.start) - 1]) for n in alike]

    def _words(self, text: str) -> set[str]:
        return _words(text, self._claim.language)


def skips_the_year_away(claim: Numbers, passage: Numbers) -> bool:
    """Whether the passage has a clause on "the previous year" or such, and the claim none of it.

    "It was 5 in 2024, up from 4 the previous year" gives 2023 for the 4, and not for the 5.
    """
    away: set[str] = set()
    rest: set[str] = set()
    for clause in CLAUSE_END.split(passage.text):
        (away if names_a_year_away(clause) else rest).update(_words(clause, claim.language))
    return bool(away) and (away - rest).isdisjoint(_words(claim.text, claim.language))


def _words(text: str, language: str) -> set[str]:
    return content_of(text, language).union(_NO_WORD.findall(text))


def _lead(rival: set[str], label: set[str], said: set[str]) -> float:
    """How much better a claim fits `rival` than `label`, by the words that tell the two apart."""
    theirs, ours = rival - label, label - rival
    return len(theirs & said) / (len(theirs) or 1) - len(ours & said) / (len(ours) or 1)


def _split(line: str, csv_header: str) -> list[str]:
    if border := re.search(r"[;\t|]", csv_header) or re.search(",", csv_header):
        return next(csv.reader([line.replace("\r", "").replace("\0", "")], delimiter=border[0]))
    return _CELL_BORDER.split(line)
