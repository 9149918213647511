"""The dates that a source gives without spelling them out: by its dateline, or by its path."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, timedelta

from wikitool.claims.figures.figure import DATE, YEAR, Figure, FigureReading, date_parts, exactly
from wikitool.lazy import regex

_YEARS_AWAY = {
    -1: r"(?:last|previous|prior) year|a year (?:ago|earlier|before)|year[ -](?:on|over)[ -]year"
    r"|(?:letzte|vergangene)[ns] Jahr|Vorjahr|(?:прошл|предыдущ)\w+ год|годом ранее|去年|上年|同比",
    1: r"next year|(?:nächste|kommende)[ns] Jahr|(?:следующем|будущем) году|明年",
}
_YESTERDAY = r"\byesterday|\bgestern|\bвчера|昨[天日]"
_WEEKDAYS = (
    r"Monday|Montag|понедельник|(?:周|星期)一",
    r"Tuesday|Dienstag|вторник|(?:周|星期)二",
    r"Wednesday|Mittwoch|в среду|(?:周|星期)三",
    r"Thursday|Donnerstag|четверг|(?:周|星期)四",
    r"Friday|Freitag|пятниц|(?:周|星期)五",
    r"Saturday|Samstag|суббот|(?:周|星期)六",
    r"Sunday|Sonntag|воскресенье|(?:周|星期)日",
)
# A dateline stands at the head of a text. In a longer one, "last year" may be said at any time.
_HEAD, _LONGEST_REPORT = 3000, 50_000
_REACH = 120  # From "the previous year" to the year that it is counted from.
_MOST_DATELINES = 2  # A saved web page also shows the day on which it was saved.
_DAY = regex(r"(?<!\d)((?:19|20)\d\d)(?:[-_./ ](\d\d?)[-_./ ](\d\d?)|(\d\d)(\d\d))(?!\d)")
_MONTH = regex(r"(?<!\d)((?:19|20)\d\d)[-_/](0[1-9]|1[0-2])(?!\d)")
_YEAR = regex(r"(?<![\d.])(?:19|20)\d\d(?!\d|\.\d)")


def implied_dates(text: str, figures: list[Figure]) -> Iterator[FigureReading]:
    """Under "20 December 2018", "in June" can be June 2019, and "last year" is 2017."""
    if len(text) > _LONGEST_REPORT:
        return
    dates = [(f.start, date_parts(f.readings[0].value)) for f in figures if f.unit == DATE]
    in_head = dict.fromkeys(parts for start, parts in dates if all(parts) and start < _HEAD)
    yearless = {(month, day) for _, (year, month, day) in dates if not year}
    datelines = list(in_head)[:_MOST_DATELINES]
    for distance, words in _YEARS_AWAY.items():
        for match in re.finditer(words, text, re.IGNORECASE):
            named = _YEAR.findall(text, max(0, match.start() - _REACH), match.end() + _REACH)
            for year in (*map(int, named), *(year for year, _, _ in datelines)):
                yield exactly(YEAR, year + distance)
    for parts in datelines:
        with suppress(ValueError):  # Such as 31 April.
            yield from _seen_from(date(*parts), text, yearless)


def names_a_year_away(text: str) -> bool:
    return any(re.search(words, text, re.IGNORECASE) for words in _YEARS_AWAY.values())


def _seen_from(today: date, text: str, yearless: set[tuple[int, int]]) -> Iterator[FigureReading]:
    for month, day in yearless:
        nearest = today.year + (today.month - month + 6) // 12
        yield exactly(DATE, nearest * 10_000 + month * 100 + day)
    days_ago = [1] if re.search(_YESTERDAY, text, re.IGNORECASE) else []
    days_ago += [
        (today.weekday() - n) % 7 for n, day in enumerate(_WEEKDAYS) if re.search(day, text)
    ]
    for days in days_ago:
        yield exactly(DATE, int(f"{today - timedelta(days):%Y%m%d}"))


def date_in_path(path: str) -> str:
    """The date in a path: `raw/2025/3.14.md` gives `2025-03-14`. Empty if there is none."""
    if day := _DAY.search(path):
        with suppress(ValueError):  # Not a date after all, but its year may be one.
            return date(*(int(part) for part in day.groups() if part)).isoformat()
    if month := _MONTH.search(path):
        return f"{month[1]}-{month[2]}"
    return year[0] if (year := _YEAR.search(path)) else ""
