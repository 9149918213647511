"""The one rule for figures: how a claim's number stands to a number in its source.

They agree only if the value and every qualifier was compared and is the same. They conflict only if
both cannot be true. All else is unclear.
"""

import math
import re
from enum import Enum, auto

from wikitool.claims.agreement import Values, are_of_one_kind, position, scales_in
from wikitool.claims.figures.figure import (
    CLOCK,
    DATE,
    PERCENT,
    Figure,
    date_parts,
)
from wikitool.claims.figures.qualifiers import Number, Numbers, units_named_in
from wikitool.claims.figures.units import (
    TEMPERATURE,
    UNITS,
    dimension_of,
    is_money,
    unit_at,
)
from wikitool.claims.meaning import is_negated
from wikitool.claims.vocabulary import content_of, stems_in

# "$" and "¥" alone may stand for these.
_IMPLIED_VARIANTS = ("USD", "JPY", "CNY")
# "By 5%" is not "to 5%", and "within 30 days" is not "after 30 days".
_TURNING = frozenset({"by", "to", "from", "within", "after", "before"})
_WITH_A_DECIMAL_POINT = ("en", "zh", "ja", "ko")


class Relation(Enum):
    AGREES = auto()
    UNCLEAR = auto()  # The value fits, but a qualifier could not be compared.
    OTHER_LIMIT = auto()  # "Up to 500" over "up to 300": it follows, but is not what was said.
    CONFLICTS = auto()  # The same number, with the opposite qualifier.
    DIFFERS = auto()  # Another value of the same kind.
    UNRELATED = auto()


FITTING = (Relation.AGREES, Relation.UNCLEAR)  # The value fits.


class Pair:
    """A claim and a passage of its source."""

    def __init__(self, claim: Numbers, passage: Numbers) -> None:
        self.claim = claim
        self.passage = passage

    def relation(self, own: Number, other: Number) -> Relation:
        figure, given = self._as_meant(own, self.claim), self._as_meant(other, self.passage)
        is_rescaled = own.per != other.per and _per_what(own) == _per_what(other)
        if is_rescaled:  # $20 a month is $240 a year.
            factor = math.prod(p.size for p in other.per) / math.prod(p.size for p in own.per)
            figure = figure._replace(readings=tuple(r.times(factor) for r in figure.readings))
        if own.bound and are_of_one_kind(figure, given):
            found = self._compare_bound(own, other, position(given, figure))
        elif _is_equal(given, figure, is_exact=own.is_a_name):
            found = self._compare_equals(own, other)
        elif own.figure.key == other.figure.key and (is_rescaled or _differ_in_money(own, other)):
            found = Relation.CONFLICTS
        elif not is_rescaled and _is_equal(other.figure, own.figure, is_exact=own.is_a_name):
            found = Relation.UNCLEAR  # As 1,250 and 1.250 in two texts of one language.
        elif _may_differ_truly(own, other):
            found = Relation.UNRELATED
        else:
            found = Relation.DIFFERS if are_of_one_kind(figure, given) else Relation.UNRELATED
        if found is Relation.AGREES and not (
            _have_same_qualifiers(own, other)
            and self._have_same_unit(figure, given)
            and self._count_the_same(own, other)
        ):
            return Relation.UNCLEAR
        return found

    @staticmethod
    def _compare_equals(own: Number, other: Number) -> Relation:
        """Compare equal values. A missing sign is no conflict: "it fell 4%" may be "-4%"."""
        if {own.figure.sign, other.figure.sign} == {"+", "-"}:
            return Relation.CONFLICTS
        if own.variant and other.variant and own.variant != other.variant:
            return Relation.CONFLICTS
        leans_the_other_way = own.hedge and other.hedge and own.hedge.side * other.hedge.side < 0
        is_turned = own.word_before != other.word_before and _TURNING.issuperset(
            (own.word_before, other.word_before)
        )
        is_unclear = own.bound or other.bound or leans_the_other_way or is_turned
        return Relation.UNCLEAR if is_unclear else Relation.AGREES

    def _compare_bound(self, own: Number, other: Number, side: int | None) -> Relation:
        """Compare a bound with a value, which lies above it (`side` 1), below (-1) or on it (0)."""
        if side is None:
            return Relation.UNCLEAR
        inside = side * own.bound
        if other.bound == -own.bound:
            is_a_threshold = not inside and own.is_inclusive != other.is_inclusive
            if inside > 0 or not self._say_the_same(own, is_a_threshold):
                return Relation.UNCLEAR
            return Relation.DIFFERS if inside else Relation.CONFLICTS
        if inside < 0:
            return Relation.DIFFERS
        if other.bound and inside:
            return Relation.OTHER_LIMIT if own.is_inclusive else Relation.UNCLEAR
        if other.bound:
            is_borne_out = own.is_inclusive == other.is_inclusive
        else:  # "Up to 500" names a limit, which 300 does not contradict and does not bear out.
            is_borne_out = bool(inside) != own.is_inclusive
        return Relation.AGREES if is_borne_out else Relation.UNCLEAR

    def _say_the_same(self, own: Number, is_a_threshold: bool) -> bool:
        """Whether the sentences agree apart from the bound, so that opposite bounds conflict.

        Otherwise both may hold: "not over 500", or "under 12 is free, over 12 pays".
        """
        if is_negated(self.claim.text) != is_negated(self.passage.text):
            return False
        rest, language = self.claim.text.replace(own.shown, " "), self.claim.language
        if is_a_threshold:  # Its two sides are told in the same words, but for one: "exempt".
            new = stems_in(rest) - self.passage.stems - stems_in(own.shown)
            if content_of(" ".join(new), language):
                return False
        claimed = content_of(rest, language)
        shared = claimed & content_of(self.passage.text, self.passage.language)
        return 2 * len(shared) >= len(claimed)

    @staticmethod
    def _as_meant(number: Number, text: Numbers) -> Figure:
        """The figure with its language's decimal mark, and the scale of its table's header."""
        figure = number.figure
        readings = figure.readings
        if marks := re.fullmatch(r"\D*[1-9]\d{0,2}([.,])\d{3}\D*", figure.text):
            is_decimal = (marks[1] == ".") == (text.language in _WITH_A_DECIMAL_POINT)
            meant = (each for each in readings if bool(each.decimal_mark) == is_decimal)
            readings = tuple(each._replace(is_unlikely=False) for each in meant) or readings
        if text.header and readings[0].scale == 1 and not figure.is_date:
            readings += tuple(r.times(scale) for scale in scales_in(text.header) for r in readings)
        return figure._replace(readings=readings)

    def _have_same_unit(self, figure: Figure, given: Figure) -> bool:
        """Whether the units agree. If only one has a unit, the other's table header decides."""
        if figure.is_date or (figure.unit and given.unit):
            return True
        if not figure.unit:
            named = set(units_named_in(self.claim.header))
            meant = {given.unit} if given.unit else set(units_named_in(self.passage.header))
            kinds = set(map(dimension_of, named))
            return all(unit in named or dimension_of(unit) not in kinds for unit in meant)
        is_small = given.readings[0].value < min(1, figure.readings[0].value / 50)  # 0.25 for 25%.
        is_a_fraction = figure.unit == PERCENT and is_small
        return is_a_fraction or figure.unit in units_named_in(self.passage.header)

    def _count_the_same(self, own: Number, other: Number) -> bool:
        """Whether the words after the numbers agree. Any of them may be an unknown unit."""
        if own.is_a_name:
            if own.word_before == other.word_before:
                return True
            if not self.passage.has_word(own.word_before):
                return False
        if own.figure.unit and other.figure.unit:
            if own.counted and other.counted and not self._share_a_word(own, other):
                return False  # "900 euros net" is not "900 euros gross".
            # If only one has a next word, that matters only as a code, as in "9 pm UTC".
            pairs = ((own, self.passage), (other, self.claim))
            return all(
                text.has_word(n.counted[0])
                for n, text in pairs
                if n.counted and n.counted[0].isupper()
            )
        if not own.counted or own.figure.unit:
            return True
        if other.counted and not other.figure.unit:
            is_one_unit = _later_unit(own, self.claim) == _later_unit(other, self.passage)
            return is_one_unit and (
                own.counted[0] in other.counted or other.counted[0] in own.counted
            )
        return own.counted[0] in self.passage.stems

    def _share_a_word(self, own: Number, other: Number) -> bool:
        return own.counted[0] in self.passage.stems or other.counted[0] in self.claim.stems


def _may_differ_truly(own: Number, other: Number) -> bool:
    """Whether both can be true: a change and a level, two time zones, or a step in °C and °F."""
    units = own.figure.unit, other.figure.unit
    if units == (CLOCK, CLOCK):
        zones = {n.counted[0] for n in (own, other) if n.counted and n.counted[0].isupper()}
        return len(zones) == 2
    if all(units) and set(map(dimension_of, units)) == {TEMPERATURE} and units[0] != units[1]:
        step = other.figure.readings[0].value * UNITS[units[1]].factor / UNITS[units[0]].factor
        return own.figure.readings[0].low <= step <= own.figure.readings[0].high
    return own.word_before == "by" and other.word_before in ("from", "to")


def _per_what(number: Number) -> list[str]:
    return [per.what for per in number.per]


def _differ_in_money(own: Number, other: Number) -> bool:
    units = {own.figure.unit, other.figure.unit}
    return len(units) == 2 and all(map(is_money, units))


def _later_unit(number: Number, text: Numbers) -> str:
    """A unit that follows another word, as in "40 cubic feet" and "5 business days"."""
    figure = number.figure
    if figure.unit or not figure.next_word or not number.counted:
        return ""
    word_end = text.text.find(figure.next_word, figure.end) + len(figure.next_word)
    return unit_at(text.text, word_end)[0]


def _have_same_qualifiers(own: Number, other: Number) -> bool:
    variants = {own.variant, other.variant}
    return (
        (own.figure.sign == "-") == (other.figure.sign == "-")
        and _per_what(own) == _per_what(other)
        and (own.zero == other.zero or not (own.zero and other.zero))
        and (own.trend == other.trend or not (own.trend and other.trend))
        and (len(variants) == 1 or ("" in variants and not variants.isdisjoint(_IMPLIED_VARIANTS)))
    )


def _is_equal(given: Figure, figure: Figure, is_exact: bool) -> bool:
    if is_exact and given.text != figure.text and not given.text.isalpha():
        return False
    if given.unit == figure.unit == DATE and not date_parts(given.readings[0].value)[0]:
        # A text need not repeat the year with each of its dates.
        return given.readings[0].value == figure.readings[0].value % 10_000
    return Values.of([given]).give(figure)
