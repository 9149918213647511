"""A figure from a table's row agrees only if the claim's words say which cell it is from.

"Oslo had 30 births" has the number and the word of `Oslo | 12 | 30` under `City | Births | Deaths`.
"""

import csv
import re
from collections.abc import Iterator
from typing import NamedTuple

from wikitool.claims.agreement import are_of_one_kind
from wikitool.claims.excerpt import Excerpt
from wikitool.claims.figures.qualifiers import Number, Numbers
from wikitool.claims.relation import FITTING, Pair
from wikitool.claims.vocabulary import content_of
from wikitool.lazy import lazy, regex

_CELL_BORDER = regex(r"(?<!\\)\||\t")
_CLAUSE_END = regex(r"[;|，；、和]|, | (?:and|but|while|to|against|versus|vs\.?|und|aber|и|а) ")
_NO_WORD = regex(r"\d+|[%$€£¥]")  # A column may be named "2020" or "%".
_MOST_CHARACTERS = 30_000  # Of the rows. Past this, no figure is taken to be from the right cell.


class _Cell(NamedTuple):
    numbers: Numbers
    label: set[str]  # The words of its column's header, its row's first cell and itself.


class Columns:
    """A claim, and the rows of tables that its quotations touch."""

    def __init__(self, claim: Numbers, excerpts: list[Excerpt]) -> None:
        self._claim = claim
        self._rows = [(each.source.is_table, *row) for each in excerpts for row in each.rows]

    def is_ambiguous(self, own: Number) -> bool:
        """Whether a cell with another value fits the claim as well as the cell with this one."""
        if sum(len(row) for *_, row in self._rows) > _MOST_CHARACTERS:
            return True
        giving, others = [], []
        for cell in self._cells:
            pair = Pair(self._claim, cell.numbers)
            if given := [n.figure for n in cell.numbers.all if pair.relation(own, n) in FITTING]:
                giving.append((cell.label, given[0]))
            else:
                others += [(cell.label, each.figure) for each in cell.numbers.all]
        rivals = [label for label, f in others if any(are_of_one_kind(f, g) for _, g in giving)]
        if not rivals:
            return False
        close, whole = self._words(self._clause_of(own)), self._words(self._claim.text)

        def fit(label: set[str]) -> tuple[int, int]:
            return len(label & close), len(label & whole)

        return max(fit(label) for label, _ in giving) <= max(map(fit, rivals))

    def _clause_of(self, own: Number) -> str:
        """The clause around a number. If the claim is a row: the cell and its column's name."""
        text, figure = self._claim.text, own.figure
        before, after = text[: figure.start], text[figure.end :]
        names = self._claim.header.split("|")[::-1]  # From the right: the first may have none.
        name = names[after.count("|")] if after.count("|") < len(names) > 1 else ""
        return " ".join([name, _CLAUSE_END.split(before)[-1], _CLAUSE_END.split(after)[0]])

    def _words(self, text: str) -> set[str]:
        return content_of(text, self._claim.language).union(_NO_WORD.findall(text))

    @lazy
    def _cells(self) -> list[_Cell]:
        return [cell for row in self._rows for cell in self._cells_of(*row)]

    def _cells_of(self, is_csv: bool, header: str, row: str) -> Iterator[_Cell]:
        language = self._claim.language
        names, cells = (_split(line, header if is_csv else "") for line in (header, row))
        for at, cell in enumerate(cells):
            label = self._words(" ".join([cells[0], *names[at : at + 1]]))
            yield _Cell(Numbers(cell, language, header), label | content_of(cell, language))


def _split(line: str, csv_header: str) -> list[str]:
    if border := re.search(r"[;\t|]", csv_header) or re.search(",", csv_header):
        return next(csv.reader([line.replace("\r", "").replace("\0", "")], delimiter=border[0]))
    return _CELL_BORDER.split(line)
