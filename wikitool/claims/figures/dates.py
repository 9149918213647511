"""Find dates and times of day."""

import re
from collections.abc import Iterator

from wikitool.claims.figures.figure import (
    CLOCK,
    DATE,
    QUARTER,
    YEAR,
    Figure,
    FigureReading,
    exactly,
)
from wikitool.claims.scripts import one_of
from wikitool.lazy import regex

_MONTHS = (
    r"Jan(?:uary?)?|Jänner|[Яя]нв(?:ар[ьяею])?",
    r"Feb(?:ruary?)?|[Фф]ев(?:рал[ьяею])?",
    r"Mar(?:ch)?|März|Mär|Mrz|[Мм]арт[аеу]?",
    r"Apr(?:il)?|[Аа]пр(?:ел[ьяею])?",
    r"Ma[yi]|[Мм]а[йяею]",
    r"Jun[ei]?|[Ии]юн[ьяею]",
    r"Jul[yi]?|[Ии]юл[ьяею]",
    r"Aug(?:ust)?|[Аа]вг(?:уст[аеу]?)?",
    r"Sep(?:t|tember)?|[Сс]ен(?:т|тябр[ьяею])?",
    r"O[ck]t(?:ober)?|[Оо]кт(?:ябр[ьяею])?",
    r"Nov(?:ember)?|[Нн]оя(?:бр[ьяею])?",
    r"De[cz](?:ember)?|[Дд]ек(?:абр[ьяею])?",
)
_WHICH_MONTH = regex(one_of(_MONTHS), re.IGNORECASE)
# In lower case, "may" and "march" are verbs.
_MONTH_NAME = regex(
    rf"(?<![^\W\d])(?=[JFMASONDЯФМАИСОНДяфмаисонд])(?i:{'|'.join(_MONTHS)})(?![^\W\d])"
)
_DAY = r"(3[01]|[12]\d|0?[1-9])(?!\d)(?:st|nd|rd|th|-?го|-?е)?"
_UNTIL = r"\s?(?:[-–—/&]|to|and|bis(?: zum)?|und|по|и)\s?"
_DAYS_BEFORE = regex(rf"(?<![\w.,:])(?:{_DAY}\.?{_UNTIL})?{_DAY}(?:\.?\s{{0,2}}|-|\sof\s)\Z")
_DAYS_AFTER = regex(
    rf"\.?\s{{0,2}}(?:the )?{_DAY}(?:{_UNTIL}{_DAY})?(?![\w%]|[.,:]\d\d\d\b|[.:]\d)"
)
_YEAR_AFTER = regex(r"(?:\.?\s?,?\s{0,2}|-|\sof\s)([12]\d{3})(?!\d|[.,]\d)")

_NUMERIC = regex(
    r"(?=\d)(?<![\d.,])(?:"
    r"(?P<year>[12]\d{3})(?P<joint>[-/.])(?P<month>\d\d?)(?P=joint)(?P<day>\d\d?)"
    r"|(?P<first>\d\d?)(?P<mark>[-/.])(?P<second>\d\d?)(?P=mark)(?P<last>[12]\d{3}|\d\d)"
    r"|(?:(?<=\b[Aa]m )|(?<=\b(?:[Zz]um|[Vv]om|de[mn]) ))(?P<its_day>\d\d?)\.(?P<of_day>\d\d?)\."
    r"|(?P<of_year>\d\d?)/(?P<its_year>(?:19|20)\d\d)"
    r"|(?P<hours>[01]?\d|2[0-4])(?::(?P<minutes>[0-5]\d)(?::(?P<seconds>[0-5]\d(?:\.\d+)?))?"
    r"|(?:\.(?P<dotted>[0-5]\d))?(?= ?(?:[ap]\.?m\b|[AP]M\b|Uhr\b)))"
    r")(?!\d|[.,]\d)"
)
_HAN_DIGITS = "〇一二三四五六七八九"
_HAN_PART = r"\d\d?|[二三]?十[一二三四五六七八九]?|[一二三四五六七八九]"
_CHINESE = regex(
    rf"(?:([12]\d{{3}}|[一二][{_HAN_DIGITS}零]{{3}}) ?年 ?)?"
    rf"(?<!\d)({_HAN_PART}) ?月(?: ?({_HAN_PART}) ?[日号])?"
)
_HAN_YEAR = regex(rf"[一二][{_HAN_DIGITS}零]{{3}}(?=年)")
_YEARS = regex(
    r"(?=[12])(?<![\d.,$€£])(?P<year>1\d{3}|20\d\d)"
    r"(?:(?<=0)(?P<decade>['’]?s\b|er\b|-[ех]\b|年代)|[-–/](?P<short>\d\d)(?![\d%]|[-/.,]\d))"
)
_ERA = regex(
    r"(?=[\dA公])(?<![\w.,](?!公))(?:(?P<year>\d{1,2},\d{3}|\d{1,5}) ?"
    r"(?:(?P<before>BCE?\b|B\.C\.|v\. ?Chr\.)"
    r"|AD\b|CE\b|A\.D\.|n\. ?Chr\.)|(?:AD |公元(?P<han_before>前)?)(?P<after_era>\d{1,4})(?!\d))"
)
_QUARTERS = (
    "first|erste[ns]?|一",
    "second|zweite[ns]?|二",
    "third|dritte[ns]?|三",
    "fourth|vierte[ns]?|四",
)
_QUARTER = regex(
    "|".join(
        rf"((?<![a-z\d])Q{n}(?![a-z\d])"
        rf"|(?<![a-z\d])第?(?:{words}|{n}(?:st|nd|rd|th|\.)?)[ -]?(?:quarter|quartal|季度))"
        for n, words in enumerate(_QUARTERS, 1)
    ),
    re.IGNORECASE,
)
_HALF_OF_DAY = regex(r" ?(?:(?P<am>a)|p)\.?m\b|(?P<whole_day> Uhr\b)", re.IGNORECASE)
_NOON = 12 * 3600


def dates_in(text: str) -> list[Figure]:
    """The dates in order, without overlaps. A year alone is left to be read as a number."""
    found = [*_with_month_names(text), *_numeric(text), *_decades_and_seasons(text)]
    if any(word in text for word in ("BC", "CE", "AD", "B.C.", "A.D.", "Chr.", "公元")):
        found += _years_of_an_era(text)
    if "月" in text or "年" in text:
        found += _chinese(text)
    kept: list[Figure] = []
    for figure in sorted(found, key=lambda each: (each.start, -len(each.text))):
        # The two ends of "5–7 March" share their text.
        if not kept or figure.start >= kept[-1].end or figure[:2] == kept[-1][:2]:
            kept.append(figure)
    return kept


def quarters_in(text: str) -> Iterator[Figure]:
    for match in _QUARTER.finditer(text) if "Q" in text or "uarter" in text or "季" in text else ():
        yield Figure(match[0], match.start(), (exactly(QUARTER, match.lastindex or 0),))


def _years_of_an_era(text: str) -> Iterator[Figure]:
    for match in _ERA.finditer(text):
        year = int((match["year"] or match["after_era"]).replace(",", ""))
        is_before = match["before"] or match["han_before"]
        yield Figure(match[0], match.start(), (exactly(YEAR, -year if is_before else year),))


def _dates(year: int, month: int, day: int) -> tuple[FigureReading, ...]:
    """The reading of a date, or none if there is no such date."""
    is_date = 1 <= month <= 12 and day <= 31
    return (exactly(DATE, year * 10_000 + month * 100 + day),) if is_date else ()


def _with_month_names(text: str) -> Iterator[Figure]:
    for name in _MONTH_NAME.finditer(text):
        which = _WHICH_MONTH.fullmatch(name[0])
        month = (which and which.lastindex) or 0
        start, end = name.span()
        before = _DAYS_BEFORE.search(text, max(0, start - 24), start)
        after = _DAYS_AFTER.match(text, end)
        # In "aged 21 March 5, 2019" the day is the number that the year follows.
        days = after if after and (not before or _YEAR_AFTER.match(text, after.end())) else before
        if days:
            start, end = min(start, days.start()), max(end, days.end())
        year = _YEAR_AFTER.match(text, end)
        end = year.end() if year else end
        for day in filter(None, days.groups()) if days else ["0"]:
            yield Figure(
                text[start:end], start, _dates(int(year[1]) if year else 0, month, int(day))
            )


def _numeric(text: str) -> Iterator[Figure]:
    for match in _NUMERIC.finditer(text):
        if match["year"]:
            readings = _dates(int(match["year"]), int(match["month"]), int(match["day"]))
        elif match["first"]:
            readings = _in_either_order(match)
        elif match["of_day"]:
            readings = _dates(0, int(match["of_day"]), int(match["its_day"]))
        elif match["of_year"]:
            readings = _dates(int(match["its_year"]), int(match["of_year"]), 0)
        else:
            yield _time_of_day(match)
            continue
        if readings:
            yield Figure(match[0], match.start(), readings)


def _time_of_day(match: re.Match[str]) -> Figure:
    """A time, in seconds since midnight. A bare 9:30 may be in either half of the day."""
    hours, minutes = int(match["hours"]), int(match["minutes"] or match["dotted"] or 0)
    seconds = hours * 3600 + minutes * 60 + float(match["seconds"] or 0)
    half = _HALF_OF_DAY.match(match.string, match.end())
    if half and not half["whole_day"]:
        times = [seconds % _NOON + (0 if half["am"] else _NOON)]
    else:
        times = [seconds] if half or hours > 12 else [seconds, (seconds + _NOON) % (2 * _NOON)]
    written = match[0] + (half[0] if half else "")
    return Figure(written, match.start(), tuple(exactly(CLOCK, time) for time in times))


def _in_either_order(match: re.Match[str]) -> tuple[FigureReading, ...]:
    """The readings of 1.2.2020, where the day is first, or of 1/2/2020, where it may not be."""
    first, second, year = int(match["first"]), int(match["second"]), int(match["last"])
    if year < 100:
        if match["mark"] != "/" and len(match[0]) < len("01.02.03"):  # A version, such as 3.1.12.
            return ()
        year += 2000 if year < 50 else 1900
    day_first = _dates(year, second, first)
    return day_first if match["mark"] == "." else _dates(year, first, second) + day_first


def _decades_and_seasons(text: str) -> Iterator[Figure]:
    for match in _YEARS.finditer(text):
        year = int(match["year"])
        if match["decade"]:
            last = year + (99 if year % 100 == 0 and year < 2000 else 9)
            yield Figure(match[0], match.start(), (FigureReading(YEAR, year, year, last),))
            continue
        short = int(match["short"])
        until = year + (short - year) % 100
        as_month = _dates(year, short, 0) if "–" not in match[0] else ()
        if as_month and until != year + 1:  # 2019-03, but not 2010-11.
            years = (exactly(YEAR, until),) if until - year < 12 else ()
            yield Figure(match[0], match.start(), as_month + years)
        elif until - year < 50:
            yield Figure(match["year"], match.start(), (exactly(YEAR, year),))
            yield Figure(match["short"], match.start("short"), (exactly(YEAR, until), *as_month))


def _chinese(text: str) -> Iterator[Figure]:
    for match in _CHINESE.finditer(text):
        year, month, day = map(_han_number, match.groups("0"))
        if readings := _dates(year, month, day):
            yield Figure(match[0], match.start(), readings)
    for match in _HAN_YEAR.finditer(text):
        yield Figure(match[0], match.start(), (exactly(YEAR, _han_number(match[0])),))


def _han_number(written: str) -> int:
    digits = written.translate(str.maketrans(_HAN_DIGITS + "零", "01234567890"))
    tens, has_ten, ones = digits.partition("十")
    return int(tens or 1) * 10 + int(ones or 0) if has_ten else int(digits)
