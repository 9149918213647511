"""The figures that a claim states, and all that a source could mean by a number."""

import math
import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from typing import TypeVar

from wikitool.claims.figures.amounts import amounts
from wikitool.claims.figures.dates import dates_in
from wikitool.claims.figures.figure import CLOCK, DATE, YEAR, Figure, date_parts, in_order
from wikitool.claims.figures.numerals import Numeral, numerals_in
from wikitool.claims.figures.words import spelled_in
from wikitool.claims.scripts import WidePattern
from wikitool.claims.vocabulary import LETTER, SPACED_WORD
from wikitool.lazy import regex

# One character for one, so that offsets hold. NFKC would not do: it turns 10⁹ into 109.
_EVENED = str.maketrans(
    "０１２３４５６７８９％．＄￥￡\xa0\u2009\u202f\u2007\r‑", "0123456789%.$¥£     -"
)
_UNEVEN = regex(f"[{''.join(map(chr, _EVENED))}]")  # Far quicker than to `translate` all of a text.
_WIDE_COMMA = regex(r"，(?<=[０-９]，)(?=[０-９]{3}(?![０-９]))")
_NAME_BEFORE = WidePattern(rf"(?:{LETTER}|\w[_/]|{LETTER}\.|[#№@])\Z")
_HYPHENATED_NAME = WidePattern(rf"({LETTER}[\w.]*)[-–]\Z")
# Letters right after a number make it a name, as in 3D and 35a, unless they look like a unit.
_NAME_AFTER = WidePattern(rf"(?![a-z][a-zA-Z]{{1,4}}\b){LETTER}|_\w|/(?!100\b)\d")
# What makes a number the name of a provision, a part or a place in a document.
_LABEL = regex(
    r"(?:§|第|\b(?:no|nr|pp?|(?<!\.)s|art|abs|sec|ch|fig|tab|vol|eq|rn|rz|ст|стр|гл|п|рис)\."
    r"|\b(?:pages?|articles?|sections?|chapters?|tables?|paragraphs?"
    r"|version|v|rule|step|line|arxiv:|doi:|isbn"
    r"|seiten?|artikel[sn]?|abs(?:atz|ätze)\w*|s(?:atz|ätze)\w*"
    r"|nummern?|anlagen?|kapitel|abschnitt\w*|стать\w+|глав\w+|пункт\w*|верси\w+)"
    r"|et al\.?,? ?\(?|(?<![代发仪电水手地试意企])[图表])"
    r"[ \n]?\Z",
    re.IGNORECASE,
)
_ENUMERATION = regex(r"[a-z]?(?:,|\s?[-–]|,? (?:and|or|to|und|oder|bis|sowie|и))\s?", re.IGNORECASE)
_CAPITALISED_BEFORE = regex(r"(\S)?[ \n]*\b(?P<name>[A-ZА-ЯÄÖÜ][\w+]*)[ \n]\Z")
# Capitalised words that start no name. Russian names take a hyphen before a number: Ту-154.
_NO_NAME = regex(
    r"(?:Jan|Febr)uary?|March|März|April|Ma[yi]|Ju(?:n[ei]|l[yi])|August"
    r"|(?:Septem|O[ck]to|Novem|De[cz]em)ber|\w+day|[А-Я][а-яё]*"
    r"|About|Around|Approximately|Roughly|Some|Over|Under|Nearly|Almost|Only|Just|Another|All|The"
    r"|These|Its|Their|In|Of|At|By|For|From|With|After|Between|And|But|Then|Now"
    r"|Etwa|Rund|Über|Fast|Knapp|Nur|Alle|Die|Von|Mit|Nach|Bei|Für"
)
_AUTHOR_BEFORE = regex(r"[(;] ?(?:[A-ZА-Я][\w-]+ (?:and|&|und|и) )?[A-ZА-Я][\w-]+, \Z")
_LIST_NUMBER = regex(r"(?:^|\n)[ \t]*\(?\d{1,3}[.)] |(?<!\S)\(\d{1,2}\) ")
_FRACTION = regex(r"(?<![\d/.,])(\d\d?)[/⁄](\d\d?)(?!\d)")
_CONTEXT = 40
_Span = TypeVar("_Span", Numeral, Figure)


def all_figures(text: str, *, with_hedges: bool = False, only_whole: bool = False) -> list[Figure]:
    """Every value that a text gives, even as a small count, in words or in a name.

    "120 340" also gives 120 and 340, unless `only_whole` numbers are asked for.
    """
    text = evened(text)
    dates = dates_in(text)
    numerals = (each for each in numerals_in(text) if not (only_whole and each.is_fragment))
    in_digits = amounts(text, outside(numerals, dates), with_hedges=with_hedges)
    taken = in_order([*dates, *in_digits])
    in_words = amounts(text, outside(spelled_in(text), taken), with_hedges=with_hedges)
    apart = [each for each in in_digits if not SPACED_WORD.match(text[each.start - 1 : each.start])]
    whole = [each for each in apart if not _is_denominator(each, text)]
    return in_order([*dates, *whole, *in_words])


def stated_figures(text: str) -> list[Figure]:
    """A claim's figures, without bare counts up to 12, list numbers and digits inside names.

    Claim ids are hashed from these, so a change to what counts as a name changes stored ids.
    """
    text = evened(text)
    dates = dates_in(text)
    numerals = (each for each in outside(numerals_in(text), dates) if not each.is_fragment)
    figures = in_order([*dates, *amounts(text, numerals, with_hedges=True)])
    return [each for each in without_labels(figures, text) if _is_figure(each, text)]


def without_labels(figures: Iterable[Figure], text: str) -> Iterator[Figure]:
    """Leave out the numbers of a list's items and of places, as in "sections 3 and 4"."""
    list_numbers = {m.end() - 2 for m in _LIST_NUMBER.finditer(text)}
    label_end = -1
    for figure in figures:
        before = _before(figure, text)
        goes_on = label_end >= 0 and _ENUMERATION.fullmatch(text, label_end, figure.start)
        can_be_label = figure.is_bare or figure.unit in (YEAR, CLOCK) or before.endswith("§ ")
        if can_be_label and (goes_on or _ends_in_a_label(before)):
            label_end = figure.end
        elif figure.end not in list_numbers:
            yield figure


def _before(figure: Figure, text: str) -> str:
    return text[max(0, figure.start - _CONTEXT) : figure.start]


def is_in_a_name(figure: Figure, text: str) -> bool:
    """Whether a bare number may be no amount, as in "Table 3", "GPT-4" and "Python 3.11"."""
    if not figure.is_bare or not figure.text[:1].isdecimal():
        return False
    before = _before(figure, text)
    return _ends_in_a_label(before) or _follows_a_name(figure, before)


def may_be_in_a_name(figure: Figure, text: str) -> bool:
    """Whether a stated figure may still be in a name: "(Smith, 2019)", an opening "Apollo 13"."""
    before = evened(_before(figure, text))
    if figure.unit == YEAR:
        return bool(_AUTHOR_BEFORE.search(before))
    is_short = not figure.unit and re.fullmatch(r"\d{1,4}(\.\d\d?)?B?", figure.text)
    is_a_count = figure.is_bare and figure.next_word[:1].isupper()
    return bool(is_short and not is_a_count and _name_at_the_end(before))


def _ends_in_a_label(before: str) -> bool:
    """The regex is slow, so it searches only the last word, or enough for "et al."."""
    last_word = before.rfind(" ", 0, -1) + 1
    return bool(_LABEL.search(before, min(last_word, len(before) - len("et al., ( "))))


def _is_denominator(figure: Figure, text: str) -> bool:
    """True for the 8 of "3/8 inch". "8/16 GB" is two sizes: nobody writes a half that way."""
    parts = figure.unit and _FRACTION.search(text, max(0, figure.start - 3), figure.end)
    if not parts:
        return False
    above, below = int(parts[1]), int(parts[2])
    return parts.start(2) == figure.start and above < below and math.gcd(above, below) == 1


def evened(text: str) -> str:
    return _UNEVEN.sub(lambda sign: sign[0].translate(_EVENED), _WIDE_COMMA.sub(",", text))


def _is_figure(figure: Figure, text: str) -> bool:
    before = _before(figure, text)
    has_a_digit = any(map(str.isdecimal, figure.text))
    if figure.unit == DATE:  # A month alone is a word.
        year, _, day = date_parts(figure.readings[0].value)
        return bool(year or day) and has_a_digit
    if not has_a_digit or figure.is_small_count or _NAME_BEFORE.search(before[-2:]):
        return False
    if figure.text[-1].isdecimal() and _NAME_AFTER.match(text, figure.end):
        return figure.unit == YEAR and text[figure.end] == "/"
    if figure.is_bare:
        is_a_code = re.match(r"0\d", figure.text)  # Such as 007.
        return not is_a_code and not _follows_a_name(figure, before)
    name = _hyphenated_name(before)
    return not name or name[1].islower()  # Mid-2019 and sub-5% are figures, and Qwen-72B is none.


def _follows_a_name(figure: Figure, before: str) -> bool:
    """True of "GPT-4", "a Boeing 747" and "TS 28.622", and not of "die Stadt 350 Häuser"."""
    if _hyphenated_name(before):
        return True
    if not (word := _name_at_the_end(before)):
        return False
    name = word["name"]
    shape = r"\d{1,5}(\.\d+)?" if name.isupper() else r"\d{1,4}(\.\d\d?)?"
    if not re.fullmatch(shape, figure.text):
        return False
    if word[1] and word[1] not in ".!?:|":
        return not figure.next_word[:1].isupper()
    return not name[1:].islower() and len(name) > 1


def _hyphenated_name(before: str) -> re.Match[str] | None:
    return _HYPHENATED_NAME.search(before) if before.endswith(("-", "–")) else None


def _name_at_the_end(before: str) -> re.Match[str] | None:
    word = _CAPITALISED_BEFORE.search(before)
    return word if word and not _NO_NAME.fullmatch(word["name"]) else None


def outside(found: Iterable[_Span], figures: list[Figure]) -> Iterator[_Span]:
    """Those that overlap none of the `figures`, which must be in order."""
    starts = [figure.start for figure in figures]
    for each in found:
        last = bisect_right(starts, each.end - 1) - 1
        if last < 0 or figures[last].end <= each.start:
            yield each
