"""Read a number together with what surrounds it: its scale, its unit and an "about"."""

import re
from collections.abc import Iterable
from functools import lru_cache

from wikitool.claims.figures.figure import PERCENT, YEAR, Figure, FigureReading, exactly
from wikitool.claims.figures.hedges import Hedge, hedge_of
from wikitool.claims.figures.numerals import Numeral, Value
from wikitool.claims.figures.units import (
    TEMPERATURE,
    converted,
    currency_before,
    dimension_of,
    scale_at,
    unit_at,
)
from wikitool.claims.scripts import WidePattern
from wikitool.lazy import regex

_ORDINAL = regex(r"(?:st|nd|rd|th)\b")
_YEAR_WORD = regex(r" ?(?:年|год|г\.)")
_TIME_WORD = regex(r"\b(?:[Ii]n|[Ss]ince|[Uu]ntil|year|Jahre?|[Ss]eit)\s\Z")
_RECENT_YEAR = 1800  # Without a word that says otherwise, 1200 is an amount and 1900 a year.
_NEXT_WORD = regex(r"[*_+]{0,3}[ -]?([^\W\d_]{1,30})")
_SHORT_YEAR = regex(r"(?<=['’])\d\d(?![\d.,]\d)")
# A dash after a word or a number joins them, as in "top-10" and "5%-10%".
_SIGNS = ("-", "−", "–", "+", "minus ", "negative ", "零下", "负")
_SIGN = WidePattern(
    r"(?:(?<![^\s(\[=:|*~≈<>\u3000-\u9fff，：（])(?<![\d%] )[-−–+]|\b(?:minus|negative) |零下|负)\Z"
)
_MAY_ALSO_BE = {"lb": "£", "bp": "bit/s"}  # "Five pounds" may be a price, and "bps" a speed.
_AND = (" and ", " und ", " и ")
_LONGEST_JOINT = len(" and ")
RANGE = regex(r" ?(?:[-–—~至到]|to|and|or|bis|und|до|и) ?")
# "Over 100" may stand for 120, but 190 is no rounding of it.
_WIDEST_HEDGE = 0.25


def amounts(text: str, numerals: Iterable[Numeral], *, with_hedges: bool = False) -> list[Figure]:
    """The figures for these numerals. `with_hedges` is for a claim: "about" widens its rounding."""
    found: list[Figure] = []
    whole = None
    for numeral in numerals:
        figure = _amount(text, numeral, with_hedges)
        if not found or figure.start - found[-1].end > _LONGEST_JOINT:
            whole = None
        elif whole := _in_two_parts(text, whole or found[-1], figure, with_hedges):
            if with_hedges or found[-1].end == figure.start:
                found.pop()
                figure = whole
            else:  # In a source they may also be two cells of a table.
                figure = figure._replace(readings=(*figure.readings, *whole.readings))
        elif RANGE.fullmatch(text, found[-1].end, max(figure.start, found[-1].end)):
            found[-1], figure = _range(found[-1], figure)
        found.append(figure)
    return found


def _amount(text: str, numeral: Numeral, with_hedges: bool) -> Figure:
    currency, start = currency_before(text, numeral.start)
    scale, end = scale_at(text, numeral.end)
    unit, unit_end = unit_at(text, end)
    is_short_million = scale == 1 and text[end:unit_end].strip() == "m"
    if currency:
        if is_short_million or re.match(r"b\b", text[end : end + 2]):
            scale, end = (1e6, unit_end) if is_short_million else (1e9, end + 1)
        unit = currency
    elif text.endswith("百分之", 0, start):
        unit, start = PERCENT, start - len("百分之")
    elif scale == 1 and _is_year(text, numeral, unit):
        readings = (exactly(YEAR, numeral.value.number), exactly("", numeral.value.number))
        is_timed = _TIME_WORD.search(text, max(0, start - 12), start) or _YEAR_WORD.match(text, end)
        if numeral.value.number < _RECENT_YEAR and not is_timed:
            readings = readings[::-1]
        return Figure(text[start:end], start, readings, _next_word(text, end))
    elif not unit and scale == 1 and _is_short_year(text, start):
        years = tuple(exactly(YEAR, century + numeral.value.number) for century in (1900, 2000))
        return Figure(text[start:end], start, years, _next_word(text, end))
    elif ordinal := _ORDINAL.match(text, end):
        end = ordinal.end()
        rank = exactly("", numeral.value.number)
        return Figure(text[start:end], start, (rank,), _next_word(text, end))
    else:
        end = unit_end
    hedge = hedge_of(text, start, numeral.end, end) if with_hedges else None
    found = _readings(numeral, unit, scale, hedge)
    if also := _MAY_ALSO_BE.get(unit):
        found += [reading._replace(unit=also) for reading in found]
    if is_short_million and not currency:
        found += _readings(numeral, "", 1e6, hedge)
    sign = ""
    may_be_signed = text.endswith(_SIGNS, 0, start)  # Far quicker than the pattern.
    if may_be_signed and (written := _SIGN.search(text, max(0, start - len("negative ")), start)):
        sign, start = "+" if written[0] == "+" else "-", written.start()
    if sign == "-" and dimension_of(unit) == TEMPERATURE:
        found = [r._replace(value=-r.value, low=-r.high, high=-r.low) for r in found]
    return Figure(text[start:end], start, tuple(found), _next_word(text, end), sign)


def _is_short_year(text: str, start: int) -> bool:
    """Whether the number is a year of two digits, as that of "in '98" is."""
    return bool(
        _SHORT_YEAR.match(text, start) and _TIME_WORD.search(text, max(0, start - 12), start - 1)
    )


def _is_year(text: str, numeral: Numeral, unit: str) -> bool:
    written = text[numeral.start : numeral.end]
    if len(written) != 4 or not written.isdecimal() or not 1000 <= int(written) < 2100:
        return False
    return not unit or bool(_YEAR_WORD.match(text, numeral.end))


def _readings(
    numeral: Numeral, unit: str, scale: float, hedge: Hedge | None
) -> list[FigureReading]:
    likeliest = _reading(numeral.value, unit, scale, hedge)
    if not numeral.as_decimal:
        return [likeliest]
    decimal = _reading(numeral.as_decimal, unit, scale, hedge)
    if unit == PERCENT or (scale > 1 and decimal.decimal_mark == "."):
        return [decimal, likeliest]
    return [likeliest, decimal._replace(is_unlikely=scale == 1)]


@lru_cache(maxsize=1024)  # Most numbers of a text are the same few.
def _reading(value: Value, unit: str, scale: float, hedge: Hedge | None) -> FigureReading:
    """A value with the range that rounds to it.

    Trailing zeros may be rounding, down to two digits: 1,200 can be 1,234, but 40 is not 43. After
    "about", "over" or "nearly" they all may be.
    """
    number, step, decimal_mark = value
    if step == 1 and number:
        digits = f"{number:.0f}"
        kept = max(len(digits.rstrip("0")), 1 if hedge else 2)
        step = 10.0 ** max(len(digits) - kept, 0)
    below = above = step / 2
    if scale > 1 and number >= 100 and not decimal_mark:  # 262K is also written for 262,759.
        above = max(above, 0.999)
    if hedge:
        widest = number * _WIDEST_HEDGE
        below = min(step if hedge.side < 0 else 0 if hedge.side > 0 else below, widest)
        above = min(step if hedge.side > 0 else 0 if hedge.side < 0 else above, widest)
    low, high = (number - below) * scale, (number + above) * scale
    return FigureReading(unit, number * scale, low, high, decimal_mark, scale=scale)


def _next_word(text: str, position: int) -> str:
    word = _NEXT_WORD.match(text, position)
    return word[1] if word else ""


def _in_two_parts(text: str, first: Figure, second: Figure, is_a_claim: bool) -> Figure | None:
    """The whole of "1 hour 30 minutes", "6 ft 2 in", "1 млн 500 тыс." or 1亿2000万."""
    gap = text[first.end : second.start]
    if gap not in ("", " ", *_AND) and (is_a_claim or gap != ", "):
        return None
    more = first.readings[0]
    rest = next((each for each in second.readings if each.unit != YEAR), second.readings[0])
    if more.unit == "ft" and (rest.unit == "in" or (not rest.unit and gap == " ")):
        rest = rest._replace(unit="in")
        value, step = more.value * 12, 12.0
    elif dimension_of(more.unit) == dimension_of(rest.unit) == "time":
        value, step = (converted(each, more.unit, rest.unit) for each in (more.value, 1))
    elif not more.unit and (not gap or (rest.scale > 1 and gap == " ")):
        value, step = more.value, more.scale
    else:
        return None
    if more.decimal_mark or not 1 <= rest.value < step:
        return None
    whole = rest._replace(value=value + rest.value, low=value + rest.low, high=value + rest.high)
    return Figure(text[first.start : second.end], first.start, (whole,), second.next_word)


def _range(first: Figure, last: Figure) -> tuple[Figure, Figure]:
    """The ends of "5–10%" and of "$5 to 10 million" share what only one of them spells out."""
    low, high = first.readings[0], last.readings[0]
    scale = high.scale
    if not last.text[0].isdecimal() and " " in last.text:  # "Ten thousand" is read as one numeral.
        scale = max(scale_at(last.text, gap.start())[0] for gap in re.finditer(" ", last.text))
    if first.is_date or last.is_date or low.scale > 1 or low.value >= high.value / scale:
        return first, last
    if low.unit and (high.unit or not first.text[-1].isdecimal()):
        return first, last
    unit = low.unit or high.unit
    shared = [each.times(scale)._replace(unit=unit, scale=scale) for each in first.readings]
    return (
        first._replace(readings=(*shared, *first.readings)),
        last._replace(readings=(high._replace(unit=unit), *last.readings)),
    )
