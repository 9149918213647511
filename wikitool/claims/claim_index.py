"""Find claims anywhere in a wiki, by their id or by a figure, without reading every page."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator
from typing import TYPE_CHECKING

from wikitool.claims.claim import claims_in
from wikitool.claims.figures.figure import DATE, YEAR, Figure, date_parts
from wikitool.lazy import regex
from wikitool.wiki.catalog.records import Measure
from wikitool.wiki.snapshot import Snapshot

if TYPE_CHECKING:
    from wikitool.page.model import Page

_DIGITS = regex(r"\d++(?:[.,'’\s]\d++)*+")


def pages_by_claim(
    snapshot: Snapshot, among: list[str] | None = None
) -> Callable[[str], list[str]]:
    """A function from a claim's id to the pages that have such a claim."""
    ids = snapshot.measures(_IDS, among)
    return lambda claim_id: _pages_with(ids, [claim_id])


def pages_stating(snapshot: Snapshot, figures: Collection[Figure]) -> list[str]:
    """The pages with a claim that may state one of these figures.

    Reading figures is slow, so it is done only for the pages that have the right digits.
    """
    digits = [_digits_of(figure) for figure in figures]
    likely = _pages_with(snapshot.measures(_PAGE_DIGITS), digits) if all(digits) else None
    return _pages_with(snapshot.measures(_FIGURE_KEYS, likely), [figure.key for figure in figures])


def states(figure: Figure, wanted: Figure) -> bool:
    """Whether `figure` has the wanted value, in that unit or in none. A date states its year."""
    if wanted.key not in _keys(figure):
        return False
    units = {figure.unit, wanted.unit}
    return len(units - {"", YEAR}) < 2 and (YEAR not in units or units <= {"", YEAR, DATE})


def _keys(figure: Figure) -> Iterator[str]:
    yield figure.key
    if figure.unit == DATE:
        yield str(date_parts(figure.readings[0].value)[0])


def _digits_of(figure: Figure) -> str:
    """The digits that every spelling of a figure has, if any: `12` for 1,200 and 1.2k."""
    if figure.unit == DATE:
        year, _, day = date_parts(figure.readings[0].value)
        return "" if year else str(day).strip("0")
    value = figure.readings[0].value
    if (whole := f"={abs(value):.0f}") in _digit_keys(figure.text) and value in range(1000):
        return whole  # 40 is far rarer than a 4 with any number of zeros.
    digits = f"{abs(value):.11e}".partition("e")[0].replace(".", "").strip("0")
    return digits if digits in _digit_keys(figure.text) else ""


def _digit_keys(text: str) -> set[str]:
    """Index keys for a text's numbers: the digits of each, whole and in parts, less outer zeros.

    A part of up to three digits also gets a key with its zeros, such as `=40`.
    """
    found: set[str] = set()
    wholes: set[str] = set()
    for number in set(_DIGITS.findall(text)):
        parts = re.findall(r"\d+", number)
        wholes.update(f"={int(part)}" for part in parts if len(part) <= 3)
        spaced = ("".join(re.findall(r"\d+", word)) for word in number.split())
        found.update(parts, spaced, ["".join(parts)])
    return wholes | {"".join(str(int(digit)) for digit in digits).strip("0") for digits in found}


def _pages_with(words_by_page: dict[str, bytes], wanted: Iterable[str]) -> list[str]:
    needles = {_packed([word]) for word in wanted}
    return [path for path, words in words_by_page.items() if any(n in words for n in needles)]


def _packed(words: Iterable[str]) -> bytes:
    return f" {' '.join(sorted(set(words)))} ".encode()


def _figure_keys(page: "Page") -> bytes:
    return _packed(key for claim in claims_in(page) for f in claim.figures for key in _keys(f))


_IDS = Measure("claim ids", lambda page: _packed(claim.id for claim in claims_in(page)))
_FIGURE_KEYS = Measure("claim figures", _figure_keys)
_PAGE_DIGITS = Measure("digits", lambda page: _packed(_digit_keys(page.body)))
