"""Find numbers that are written in digits, and read their separators."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from wikitool.lazy import regex

_NUMERAL = regex(
    r"(?=[\d.])(?:"
    r"(?:[1-9]\d{0,2}(?P<group>[,.'’ \n])\d{3}(?:(?P=group)\d{3}){0,6}"
    r"|[1-9]\d?(?:,\d\d){1,4},\d{3})"
    r"(?:(?!(?P=group))[.,]\d{1,20})?(?!\d|[.,]\d)"
    r"|\d++(?:[.,]\d++)?(?![.,]\d)"
    r"|(?<![\w.)\]%])\.\d++(?![.,]\d)"
    r"|(?P<run>\d++(?:[.,]\d++)++))"
)
_RAISED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺−", "0123456789-+-", "^{}()\0\xad")
_EXPONENT = r"[⁻⁺]?[⁰¹²³⁴-⁹]{1,3}|\^[{(\0]?[-−+]?\d{1,3}[})\xad]?"
_POWER = regex(rf" ?[×x·*] ?10({_EXPONENT})|[eE]([-−+]?\d\d?)(?!\w)|({_EXPONENT})")
_FRACTIONS = {"½": 0.5, "¼": 0.25, "¾": 0.75}
_MOST_DIGITS = 30
_LARGEST_EXPONENT = 270  # So that a float holds every value.


class Value(NamedTuple):
    number: float
    step: float  # What its last digit is worth.
    decimal_mark: str = ""


class Numeral(NamedTuple):
    start: int
    end: int
    value: Value
    as_decimal: Value | None = None  # The other meaning of 1.200 and of 1,200.
    is_fragment: bool = False  # A part of 3.11.4, or of what is more likely one number: 120 340.


def numerals_in(text: str) -> Iterator[Numeral]:
    position = 0
    for match in _NUMERAL.finditer(text):
        if match.start() < position or len(match[0]) > _MOST_DIGITS:
            continue
        if not match["run"]:
            numeral = _with_power(text, _read(match))
            position = numeral.end
            yield numeral
        if match["run"] or match["group"] in (" ", "\n"):
            for part in re.finditer(r"\d+" if match["run"] else r"\S+", match[0]):
                start, end = match.start() + part.start(), match.start() + part.end()
                yield Numeral(start, end, _decimal(part[0]), is_fragment=True)


def _read(match: re.Match[str]) -> Numeral:
    written = match[0]
    group = match["group"] or ("," if written.count(",") > 1 else "")
    if not group:
        return Numeral(*match.span(), _decimal(written))
    digits = written.replace(group, "")
    is_ambiguous = group in ".," and len(written) - len(digits) == 1 and digits.isdigit()
    return Numeral(*match.span(), _decimal(digits), _decimal(written) if is_ambiguous else None)


@lru_cache(maxsize=1024)  # Most numbers of a text are the same few.
def _decimal(written: str) -> Value:
    whole, mark, fraction = written.partition("," if "," in written else ".")
    return Value(float(f"{whole}.{fraction}"), 10.0 ** -len(fraction), mark)


def _with_power(text: str, numeral: Numeral) -> Numeral:
    """Read 1.5 × 10⁹, 1e-5, 10⁹ and 2½ whole. A superscript on other numbers is a footnote mark."""
    start, end, value, as_decimal, _ = numeral
    if fraction := _FRACTIONS.get(text[end : end + 1]):
        return Numeral(start, end + 1, Value(value.number + fraction, 0, "."))
    power = _POWER.match(text, end)
    exponent = int(power[power.lastindex or 0].translate(_RAISED)) if power else 0
    if not power or abs(exponent) > _LARGEST_EXPONENT:
        return numeral
    if not power[3]:
        number, step, _ = as_decimal or value
        factor = 10.0**exponent
        return Numeral(start, power.end(), Value(number * factor, step * factor, "."))
    if value.number in (2, 10):
        return Numeral(start, power.end(), Value(value.number**exponent, 0, "."))
    return numeral
