"""Fields are stored as text. Here a text becomes a number, a date or words, to be compared."""

import re
from datetime import date
from typing import Any, Literal, NamedTuple

from wikitool.lazy import regex
from wikitool.page.names import fold

Kind = Literal["number", "date", "text"]

# A longer run of digits is an id, and a float would not hold it exactly.
_NUMBER = regex(r"[-+]?(?:[0-9]{1,15}(?:\.[0-9]*)?|\.[0-9]+)(?:e[-+]?[0-9]{1,2})?")
_PLAIN_NUMBER = regex(r"-?(?:(?:0|[1-9][0-9]*)(?:\.[0-9]+)?|\.[0-9]+)")
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_YEAR, _MONTH, _DAY = "(?P<year>[0-9]{4})", "(?P<month>[0-9]{1,2})", "(?P<day>[0-9]{1,2})"
_MONTH_NAME = rf"(?P<month>{'|'.join(_MONTHS)})[a-z]{{0,6}}\.?"
_TIME = r"(?:(?:t|,? +)(?P<time>[0-9]{1,2}:[0-9]{2}(?::[0-9]{2})?)(?:\.[0-9]+)? ?[-+:0-9zutc]*)?"
# `03/04/2026` is missing, since it is March in one country and April in another.
_DATES = (
    rf"{_YEAR}[-/.年]{_MONTH}(?:[-/.月]{_DAY}日?{_TIME}|月?)",
    rf"{_DAY}\. ?{_MONTH}\. ?{_YEAR}{_TIME}",
    rf"{_MONTH_NAME} (?:{_DAY}(?:st|nd|rd|th)?,? )?{_YEAR}{_TIME}",
    rf"{_DAY}(?:st|nd|rd|th|\.)? {_MONTH_NAME},? {_YEAR}{_TIME}",
)
_LONGEST_DATE = 40
_WIKILINK = regex(r"\[\[([^\[\]|]+)(?:\|[^\[\]]*)?\]\]")


class Comparable(NamedTuple):
    """`order` is a float, a date in ISO form with as many parts as were given, or folded text."""

    kind: Kind
    order: Any


def comparable(text: str) -> Comparable:
    text = fold(" ".join(text.split()))
    if link := _WIKILINK.fullmatch(text):
        text = link[1].strip()
    if _NUMBER.fullmatch(text):
        return Comparable("number", float(text))
    if len(text) <= _LONGEST_DATE and (day := _iso_date(text)):
        return Comparable("date", day)
    return Comparable("text", text)


def is_plain_number(text: str) -> bool:
    """Whether a number looks like an amount. `0042`, `+4930` and `12e3` are more likely ids."""
    return bool(_PLAIN_NUMBER.fullmatch(text))


def compare(value: Comparable, other: Comparable) -> int | None:
    """-1, 0 or 1; None for values of two kinds. A date equals the month and year that hold it."""
    first, second = value.order, other.order
    if "date" in (value.kind, other.kind):
        first, second = _as_date(value), _as_date(other)
        if not first or not second:
            return None
        first, second = first[: len(second)], second[: len(first)]
    elif value.kind != other.kind:
        return None
    return int(first > second) - int(first < second)


def sort_key(value: Comparable, among_dates: bool) -> tuple[int, Any]:
    """Dates, then numbers, then words. Among dates, a number such as 2024 is a year."""
    if among_dates and (day := _as_date(value)):
        return 0, day
    return (1 if value.kind == "number" else 2), value.order


def _as_date(value: Comparable) -> str | None:
    if value.kind == "number" and value.order.is_integer() and 1000 <= value.order <= 9999:
        return str(int(value.order))
    return value.order if value.kind == "date" else None


def _iso_date(text: str) -> str | None:
    if not re.search("[0-9]{4}", text):
        return None
    match = next(filter(None, (re.fullmatch(pattern, text) for pattern in _DATES)), None)
    if match is None:
        return None
    month = int(match["month"]) if match["month"].isdigit() else _MONTHS.index(match["month"]) + 1
    try:
        day = date(int(match["year"]), month, int(match["day"] or 1)).isoformat()
    except ValueError:
        return None
    if not match["day"]:
        return day[: len("2026-03")]
    if not match["time"]:
        return day
    hour, _, rest = match["time"].partition(":")
    return f"{day} {hour:0>2}:{rest}"
