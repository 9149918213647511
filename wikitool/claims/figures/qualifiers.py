"""Read every number of a text together with all that qualifies it."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from wikitool.claims.figures.dates import quarters_in
from wikitool.claims.figures.figure import CLOCK, Figure, in_order
from wikitool.claims.figures.hedges import Hedge, hedge_of, hedge_of_date
from wikitool.claims.figures.other_languages import words_to_find
from wikitool.claims.figures.parts import parts_in
from wikitool.claims.figures.scanner import all_figures, evened, is_in_a_name, outside
from wikitool.claims.figures.units import UNITS, scale_at, unit_at
from wikitool.claims.meaning import TRENDS
from wikitool.claims.scripts import WidePattern, named_groups, one_of
from wikitool.claims.vocabulary import SPACED_WORD, is_function_word, language_of, stem, stems_in
from wikitool.lazy import lazy, regex

_LETTERS = SPACED_WORD.pattern
_WORDS_AFTER = WidePattern(
    rf"[*_+]{{0,3}}[ -]?(?:[多余]?(?P<han>[\u3400-\u9fff]{{1,2}})"
    rf"|{_LETTERS}(?:[ -]{_LETTERS}){{0,2}})"
)
_WORD_BEFORE = WidePattern(rf"({_LETTERS}|[§第至]|(?<!达)到)\.?[ *–-]{{0,3}}\Z")
_TREND = regex(rf"(?:{named_groups(TRENDS)})(?: [^\W\d]+){{0,3}}[了至到为 *]*\Z", re.IGNORECASE)
# What is raised or gained is an amount of its own, and no step from one level to another.
_TAKES_AN_AMOUNT = ("rais", "gain")
_IN_ENGLISH = {
    "um": "by",
    "на": "by",
    "auf": "to",
    "bis": "to",
    "до": "to",
    "至": "to",
    "到": "to",
    "von": "from",
}
# Units that can be converted, and still are not the same.
_VARIANT = regex(
    r"(?P<points>p(?:oint|unkt|t|p)|bp|пункт|п\.|点)|(?P<USD>\bU\.?S|美元)|(?P<AUD>\bA[U$]|Austral|澳)"
    r"|(?P<CAD>\bC[A$]|Canad|加元)|(?P<NZD>NZ|Zealand)|(?P<HKD>HK|Hong|港)|(?P<SGD>\bS[G$]|Singap)"
    r"|(?P<JPY>JPY|[Yy]en|иен|日元)|(?P<CNY>CNY|RMB|[Yy]uan|юан|人民币|元)"
)
_HAS_VARIANTS = ("%", "bp", "$", "¥")
# Any other sign that touches a number is a part of it, as in ₩5000, MX$40, ±5 and 40° N.
_SIGN_BEFORE = regex(r"(?:[A-Z]{0,3}[$¢-¥\u20a0-\u20cf฿]|±|\+/-) ?\Z")
_SIGN_AFTER = regex(r"° ?[NSEW]\b|[\u20a0-\u20cf]")

_PER = WidePattern(
    rf"(?:(?: {_LETTERS}){{0,2}}?(?: ?/ ?| (?:per|pro|je|for (?:each|every)) "
    r"|(?P<needs_time> (?:an?|each|every|im|am|в) ))"
    r"|[\u3400-\u9fff]?[/每])(?P<count>[1-9]\d{0,2}(?:[,.]?\d{3}){0,3})?"
)
_PERIODS = {
    "h": r"hourly|stündlich\w*|每小时",
    "day": r"daily|täglich\w*|每[天日]|日均",
    "week": r"weekly|wöchentlich\w*|每周",
    "month": r"monthly|monatlich\w*|每个?月|月均",
    "yr": r"yearly|annual(?:ly)?|p\. ?a\.|jährlich\w*|每年|年均",
}
_PERIOD = f"(?<![a-z]){one_of(_PERIODS.values())}"
_PERIOD_AFTER = WidePattern(rf"(?: of \w+| {_LETTERS}(?: times)?)? {_PERIOD}", re.IGNORECASE)
_PERIOD_BEFORE = WidePattern(
    rf"{_PERIOD}(?:(?: {_LETTERS}){{0,3}}:? |[\u3400-\u9fff]{{0,5}})\Z", re.IGNORECASE
)
_TIMES = regex(r"(?i)\b(?:twice|дважды|(\w+)(?: times|-?mal| раза?|(?<=\d) ?x))\b")
_TIMES_BEFORE = regex(rf"{_TIMES.pattern}[ -]\Z")
_PER_WHAT = WidePattern(rf" ?({_LETTERS}|[\u3400-\u9fff])")
_FROM_A_ZERO = regex(r"(?: degrees?)? (above|below|before|after|über|unter|выше|ниже)\b")
_REACH = 50
_LIST_NUMBER = regex(r"(?<![^\s*])\(\d{1,2}[a-z]?\)(?=[ *])|\A\W*\d{1,2}[a-z]?[.)] ")

# These are articles and parts of words far more often than they are counts.
_ARTICLE = regex(r"[Ee]in(?:e[mnrs]?)?|(?<!第)一|零|[Оо]дн\w+")
# Whatever else speaks of a number: a name with a digit, a Roman numeral, a multiple, a rough count.
_UNREAD = WidePattern(
    r"(?<![^\W\u3040-\u9fff])(?:(?=[\w.:/-]{0,40}\d)[^\W\u3040-\u9fff]+(?:[-./:][^\W\u3040-\u9fff]+)*"
    r"|(?:[IVX]{1,5}|BCE?|AD|CE|(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)days?"
    r"|(?i:(?:early|mid|late|spring|summer|autumn|fall|winter|fiscal|calendar|top|bottom|anfang|mitte"
    r"|ende)(?=[ -](?:of |year )?\d)|(?:once|twice)(?: an? \w+)?|(?<=\ba )(?:day|week|month|year)"
    r"|thrice|doubl\w+|tripl\w+|quadrupl\w+|halve[sd]|half|\w+fold|dozens"
    r"|hundreds|thousands|[mb]illions|decades?|centur(?:y|ies)|\w*doppelt\w*|halb(?:iert)?\w{0,2}"
    r"|(?:zwei|drei|vier|fünf|zehn)(?:mal|fach\w*)|(?:ers|zwei|drit|vier|fünf)te[mnrs]?))\b)"
    r"|翻[倍番]|数[十百千万]|[½¼¾⅓⅔]"
)


class Per(NamedTuple):
    """What a rate is "per": 86,400 of time, or 1,000,000 of token."""

    what: str
    size: float


class Number(NamedTuple):
    """A figure, and the words that qualify it."""

    figure: Figure
    end: int  # Of the figure and its "per".
    hedge: Hedge | None = None
    per: tuple[Per, ...] = ()
    variant: str = ""  # Which dollar it is, or that a share is in percentage points.
    counted: tuple[str, ...] = ()  # Stems of the next few words; none after a function word.
    word_before: str = ""  # "By", "to" and "from" are given in English.
    trend: str = ""  # Whether it is that of a rise or of a fall.
    is_a_name: bool = False  # As in "Python 3.11" and "Table 3", which cannot be rounded.
    may_be_an_article: bool = False
    zero: str = ""  # Its direction from a zero point, as in "200 m below sea level".
    shown: str = ""  # For a message: the figure with its bound and its "per".

    @property
    def bound(self) -> int:
        return self.hedge.side if self.hedge and self.hedge.is_a_bound else 0

    @property
    def is_inclusive(self) -> bool:
        return bool(self.hedge and self.hedge.is_inclusive)


class Numbers:
    """The numbers of one short text. `header` is the first row of its table, if it is a row."""

    def __init__(
        self, text: str, language: str, header: str = "", *, is_claim: bool = False
    ) -> None:
        self.text = evened(_LIST_NUMBER.sub("", text) if is_claim else text)
        self.header = header
        self._usual_language = language
        self._is_claim = is_claim

    @lazy
    def language(self) -> str:
        return language_of(self.text, self._usual_language)

    @lazy
    def stems(self) -> set[str]:
        return stems_in(f"{self.header} {self.text}")

    @lazy
    def all(self) -> list[Number]:
        found: list[Number] = []
        for figure in self._figures():
            # The 100,000 of "5 per 100,000" is a part of the figure before it.
            if not found or not found[-1].figure.end <= figure.start < found[-1].end:
                found.append(self._qualified(figure))
        return found

    @lazy
    def unread(self) -> list[str]:
        """The words about a number that were not parsed as a figure, such as "H100"."""
        foreign = list(words_to_find(self.text, self.language, (n.figure for n in self.all)))
        if not (words := list(_UNREAD.finditer(self.text))):
            return foreign
        rest = self.without((each.figure.start, each.end) for each in self.all)
        return foreign + [
            word[0]
            for word in words
            if rest[slice(*word.span())] == word[0] or _UNREAD.search(rest, *word.span())
        ]

    def without(self, spans: Iterable[tuple[int, int]]) -> str:
        """The text with spaces in place of these spans."""
        letters = list(self.text)
        for start, end in spans:
            letters[start:end] = " " * (end - start)
        return "".join(letters)

    def has_word(self, word: str) -> bool:
        return stem(word) in self.stems or _spelling(word) in self._spellings

    @lazy
    def _spellings(self) -> set[str]:
        return set(map(_spelling, _UNREAD.findall(f"{self.header} {self.text}")))

    def _figures(self) -> list[Figure]:
        """The figures. In a source, "3 of 4" also gives a 3 and a 4; in a claim, only the share."""
        text = self.text
        figures = all_figures(text, with_hedges=self._is_claim, only_whole=True)
        wholes = in_order([*parts_in(text, figures), *quarters_in(text)])
        return in_order([*(outside(figures, wholes) if self._is_claim else figures), *wholes])

    def _qualified(self, figure: Figure) -> Number:
        text, start = self.text, figure.start
        before = _WORD_BEFORE.search(text, max(0, start - _REACH), start)
        word_before = before[1].casefold() if before else ""
        if figure.is_date:
            hedge = hedge_of_date(text, start, figure.end)
            shown = _shown(hedge, text, start, figure.end)
            return Number(figure, figure.end, hedge, word_before=word_before, shown=shown)
        digits_end = start + len(re.sub(r"(?<=\d)\D+\Z", "", figure.text))
        hedge = hedge_of(text, start, digits_end, figure.end)
        per, end = ([], figure.end) if figure.unit == CLOCK else _per(text, start, figure.end)
        trend = _TREND.search(text, max(0, start - _REACH), start)
        follows_it = trend and not text[trend.end(trend.lastgroup or 0) : start].strip("了 *")
        if follows_it and not word_before.startswith(_TAKES_AN_AMOUNT):
            word_before = "by"  # "It rose 5%"
        return Number(
            figure,
            end,
            hedge,
            tuple(sorted(per)),
            _variant(text, figure),
            self._counted(figure.end),
            _IN_ENGLISH.get(word_before, word_before),
            (trend and trend.lastgroup) or "",
            is_in_a_name(figure, text),
            bool(_ARTICLE.fullmatch(text, start, figure.end)),
            zero[1] if (zero := _FROM_A_ZERO.match(text, end)) else "",
            _shown(hedge, text, start, end),
        )

    def _counted(self, position: int) -> tuple[str, ...]:
        after = _WORDS_AFTER.match(self.text, position)
        if after and after["han"]:
            return tuple(after["han"])
        words = SPACED_WORD.findall(after[0]) if after else []
        if not words or (words[0] != "A" and is_function_word(words[0], self.language)):
            return ()
        return tuple(stem(w) for w in words if w == "A" or not is_function_word(w, self.language))


def _variant(text: str, figure: Figure) -> str:
    if figure.unit in _HAS_VARIANTS and (variant := _VARIANT.search(figure.text)):
        return variant.lastgroup or ""
    sign = _SIGN_BEFORE.search(text, max(0, figure.start - 5), figure.start)
    sign = sign or _SIGN_AFTER.match(text, figure.end)
    return sign[0].replace(" ", "").replace("+/-", "±") if sign else ""


def _per(text: str, start: int, end: int) -> tuple[list[Per], int]:
    """All that the figure from `start` to `end` is "per", and where those words end."""
    found, reach = [], max(0, start - _REACH)
    while joint := _PER.match(text, end):
        scale, position = scale_at(text, joint.end())
        size = scale * int(re.sub(r"\D", "", joint["count"] or "1"))
        unit, unit_end = unit_at(text, position)
        if not unit and text.startswith(("月", "日"), position):  # Elsewhere, those are a date.
            unit, unit_end = "month" if text[position] == "月" else "day", position + 1
        word = _PER_WHAT.match(text, position)
        if joint["needs_time"] and (size != 1 or not unit or UNITS[unit].dimension != "time"):
            break
        if unit and UNITS[unit].factor:
            found.append(Per(UNITS[unit].dimension, size * UNITS[unit].factor))
            end = unit_end
        elif word and (size != 1 or not joint["count"]):
            found.append(Per(stem(word[1]), size))
            end = word.end()
        elif size > 1 and "/" not in joint[0]:
            found.append(Per("", size))
            end = position
        else:
            break
    if all(per.what != "time" for per in found):
        after = _PERIOD_AFTER.match(text, end)
        if period := after or _PERIOD_BEFORE.search(text, reach, start):
            found.append(Per("time", UNITS[list(_PERIODS)[(period.lastindex or 0) - 1]].factor))
            if after:
                end = after.end()
            else:
                start = (_TIMES_BEFORE.search(text, reach, period.start()) or period).start()
    if found and (times := _TIMES.search(text, start, end)):  # 5 mg twice a day is 10 mg a day.
        count = next((each.readings[0].value for each in all_figures(times[1] or "2")), 1)
        found[-1] = found[-1]._replace(size=found[-1].size / (count or 1))
    return found, end


def units_named_in(header: str) -> Iterator[str]:
    """The units in a table's header, such as "Latency (ms)"."""
    yield from re.findall("[%$€£¥]", header)
    for gap in re.finditer(r"[(（\[_|,;/]|\bin(?= )", header):
        if unit := unit_at(header, gap.end())[0]:
            yield unit


def _shown(hedge: Hedge | None, text: str, start: int, end: int) -> str:
    written = text[start:end]
    if not hedge or not hedge.side or hedge.words in written:
        return written
    follows = text[end : end + _REACH].lstrip().startswith(hedge.words)
    return f"{written} {hedge.words}" if follows else f"{hedge.words} {written}"


def _spelling(word: str) -> str:
    """A name's form for comparison: the same for "GPT-4" and "gpt4", or "v2.4.1" and "2.4.1"."""
    return word.casefold().replace("-", "").removeprefix("v")
