"""Check a claim's figures against its quotations and its sources."""

import re
from itertools import pairwise
from typing import NamedTuple

from wikitool.claims.agreement import Values, are_of_one_kind, position
from wikitool.claims.claim import Claim
from wikitool.claims.excerpt import Excerpt
from wikitool.claims.figures.amounts import RANGE
from wikitool.claims.figures.figure import DATE, PERCENT, YEAR, Figure
from wikitool.claims.figures.qualifiers import Number, Numbers
from wikitool.claims.figures.scanner import may_be_in_a_name, stated_figures
from wikitool.claims.labels import Labels, skips_the_year_away
from wikitool.claims.library import OpenSource, SourceGroup
from wikitool.claims.quotations import QuoteResult
from wikitool.claims.relation import FITTING, Pair, Relation
from wikitool.claims.source_sentences import Match, best_matches
from wikitool.claims.verdict import Backing, Doubt
from wikitool.lazy import lazy, regex
from wikitool.page.paragraphs import Kind

_SENTENCES_TRIED = 12
# Every number of a claim is compared with every quoted one. With more pairs, it is not `quoted`.
_MOST_PAIRS = 10_000
_SURELY_AN_AMOUNT = 1000  # In words. "Twenty" may be a part of a name or of a saying.
_ORDINAL = regex(r"(?:\d(?:st|nd|rd)|th|first|second|third)\Z")
_SCORE = regex(r"(?<!\d)(\d{1,3}) ?[-–:] ?(\d{1,3})(?!\d)")
# No check reports this one. It only keeps the claim from being `quoted`.
_UNCOMPARED = Doubt("", "", "")


class _Quoted(NamedTuple):
    """A number in a quotation, and how each of the claim's numbers stands to it."""

    number: Number
    excerpt: Excerpt
    relations: dict[Number, Relation]


class FigureCheck:
    """Compares one claim's figures. `words` and `frame` are plain text, as a reader sees it.

    Without `quotations`, it only looks for the claim's amounts and dates in the sources.
    """

    def __init__(
        self,
        claim: Claim,
        words: str,
        frame: str,
        quotations: list[tuple[Backing, QuoteResult]],
        sources: SourceGroup,
    ) -> None:
        self._claim = claim
        self._is_a_row = claim.kind is Kind.ROW
        self._sources = sources
        source, language = sources.library.source, sources.library.language
        self._numbers = Numbers(words, language, frame, is_claim=True)
        self._excerpts = [Excerpt(source(b.raw), b.quotation, q, language) for b, q in quotations]

    @property
    def bears_it_out(self) -> bool:
        return not self.doubts and any(each.bears_on(self._numbers) for each in self._excerpts)

    @lazy
    def doubts(self) -> list[Doubt]:
        """A doubt for each figure that does not agree, named for the check that reports it."""
        if not self._excerpts or self._is_too_large:
            return [*map(self._from_sources, self._claim.figures), _UNCOMPARED]
        numbers = self._numbers.all
        # `words` and `claim.words` treat markup differently, so check the figures of both.
        missed = [
            figure
            for figure in self._claim.figures
            if not any(figure.key == n.figure.key or figure.text in n.shown for n in numbers)
        ]
        found = [*filter(None, map(self._doubt_of, numbers)), *map(self._from_sources, missed)]
        if found:
            return found
        is_unsure = (
            not all(map(self._has_word_nearby, self._numbers.unread))
            or self._has_a_reversed_score()
            or (numbers and any(map(Labels(self._numbers, self._excerpts).is_ambiguous, numbers)))
        )
        return [_UNCOMPARED] if is_unsure else []

    def _has_a_reversed_score(self) -> bool:
        """Whether the claim has 1-3 for a quoted 3-1. That may be true, for the other side."""
        given = {pair for each in self._excerpts for pair in _SCORE.findall(each.close.text)}
        own = _SCORE.findall(self._numbers.text)
        return any(pair not in given and pair[::-1] in given for pair in own)

    def _has_word_nearby(self, word: str) -> bool:
        return any(each.close.has_word(word) for each in self._excerpts) or any(
            passage.has_word(word) for each in self._excerpts for passage in each.near
        )

    def _doubt_of(self, own: Number) -> Doubt | None:
        """None if the number agrees. It tries the quotations, their surroundings, the sources."""
        if own.may_be_an_article:  # "Ein Toter" is a count only beside "drei Tote".
            counts = [q.relations[own] for q in self._quoted if _count_the_same(own, q.number)]
            return _UNCOMPARED if counts and Relation.AGREES not in counts else None
        candidates = self._candidates(own)
        quoted = {each.relations[own] for each in candidates} - {Relation.UNRELATED}
        has_its_year = self._has_its_year(own)
        # Of several numbers, one is likely to meet a bound by chance.
        if Relation.AGREES in quoted and has_its_year and (len(quoted) == 1 or not own.bound):
            return None
        rivals = [each for each in candidates if self._is_a_rival(each, own)]
        near = self._relations_nearby(own)
        if Relation.AGREES in near and has_its_year and not (quoted if own.bound else rivals):
            return None
        if has_its_year and not (quoted | near).isdisjoint(FITTING):
            return _UNCOMPARED
        is_consistent = Relation.OTHER_LIMIT in quoted or self._encloses_a_number(own)
        for other, excerpt, relations in () if is_consistent else rivals:
            if relations[own] is Relation.CONFLICTS or not self._may_be_another_matter(own, other):
                place = excerpt.source.path, excerpt.sentence, excerpt.found.place
                return Doubt("figure-mismatch", own.shown, *place, other.shown)
        if stated := self._stated.get(own.figure.key):
            return self._from_sources(stated)
        if own.is_a_name and own.word_before in (n.word_before for n in self._comparable(own)):
            return self._from_sources(own.figure)  # "Apollo 11", where "Apollo 13" is quoted.
        return _UNCOMPARED

    def _relations_nearby(self, own: Number) -> set[Relation]:
        return {
            Pair(self._numbers, passage).relation(own, other)
            for each in self._excerpts
            for passage in each.near
            for other in passage.all
            if not own.bound or _is_surely_about(own, other)
        }

    def _from_sources(self, figure: Figure) -> Doubt:
        """The doubt for a figure that no quotation gives. It is silent if a source has it."""
        if self._is_in_a_source(figure):
            return _UNCOMPARED
        if unreadable := self._sources.unreadable:
            return Doubt("figure-unchecked", figure.text, unreadable[0].path)
        return Doubt("figure-not-found", figure.text, self._sources.sources[0].path)

    def _is_in_a_source(self, figure: Figure) -> bool:
        return self._sources.give(figure, in_a_table=self._is_a_row)

    def _has_its_year(self, own: Number) -> bool:
        """A quotation's "5 March" gives "5 March 2019" only in a source that has that year."""
        if own.figure.unit != DATE or own.bound:
            return True
        in_quotations = Values.of(each.number.figure for each in self._quoted)
        return in_quotations.give(own.figure) or self._is_in_a_source(own.figure)

    def _candidates(self, own: Number) -> list[_Quoted]:
        """The quoted numbers that may be the one that `own` speaks of."""
        if not own.bound:
            return self._quoted
        if surely := [each for each in self._quoted if _is_surely_about(own, each.number)]:
            return surely
        return [
            each
            for each in self._quoted
            if not (each.number.is_a_name or self._is_taken(each, own))
            and (own.figure.is_small_count or _is_an_amount(each.number.figure))
        ]

    def _is_taken(self, quoted: _Quoted, own: Number) -> bool:
        """Whether the quoted number fits another of the claim's numbers than `own`."""
        return any(
            relation in FITTING
            and number != own
            and (not number.bound or number.figure.key == quoted.number.figure.key)
            for number, relation in quoted.relations.items()
        )

    def _is_a_rival(self, quoted: _Quoted, own: Number) -> bool:
        """Whether the quotation gives this number where the claim gives `own`."""
        other, relation = quoted.number, quoted.relations[own]
        if relation not in (Relation.DIFFERS, Relation.CONFLICTS) or self._is_taken(quoted, own):
            return False
        if relation is Relation.CONFLICTS:
            return True
        if not own.bound and own.per == other.per and Values.of([own.figure]).give(other.figure):
            return False  # The claim is only more exact than its quotation.
        if own.is_a_name or other.is_a_name:
            # "Llama 3" may well be said to follow "Llama 2". A score or a count is another matter.
            is_a_value = _count_the_same(own, other) or own.figure.readings[0].decimal_mark
            return own.word_before == other.word_before and bool(is_a_value)
        are_alike = _is_an_amount(other.figure) and _is_ordinal(own) == _is_ordinal(other)
        if are_alike and self._can_clash_alone(own):
            return True
        # "3 deaths" is a rival only to so many deaths, and "one study" is seldom a count at all.
        is_one = other.may_be_an_article or "one" in (own.shown.lower(), other.shown.lower())
        return _count_the_same(own, other) and not is_one

    def _can_clash_alone(self, own: Number) -> bool:
        """Whether the number can be a mismatch without counting the same thing as its rival.

        A bare number in a link or in code may be anything, and "a third" is a rough word.
        """
        if stated := self._stated.get(own.figure.key):
            return not may_be_in_a_name(stated, self._claim.words)
        figure = own.figure
        if figure.is_date or figure.unit == PERCENT or re.match(r"(?i)one\b|ein|一", figure.text):
            return False
        is_in_words = not any(map(str.isdecimal, figure.text))
        return bool(figure.unit) or (is_in_words and figure.readings[0].value >= _SURELY_AN_AMOUNT)

    def _may_be_another_matter(self, own: Number, other: Number) -> bool:
        """Whether the source has the number, and the quotation may be about something else."""
        figure = own.figure
        if figure.unit == YEAR and self._moves_to_a_year_away(figure):
            return False
        counts_another_thing = (
            own.counted and other.counted and not figure.unit and not _count_the_same(own, other)
        )
        if not own.bound and any(
            each.values_near.give(figure, in_a_table=self._is_a_row) for each in self._excerpts
        ):
            return True
        is_open = figure.is_date or own.is_a_name or other.bound or counts_another_thing
        return bool(is_open) and self._is_in_a_source(figure)

    def _moves_to_a_year_away(self, year: Figure) -> bool:
        """Whether only "the previous year" or such gives the year, and for something else."""
        is_skipped = any(skips_the_year_away(self._numbers, each.close) for each in self._excerpts)
        return is_skipped and not any(year.text in s.written.text for s in self._sources.sources)

    def _encloses_a_number(self, own: Number) -> bool:
        """The range "5 to 10 km" encloses a quotation's "7 km", but not its "5 to 8 km"."""
        if len(comparable := self._comparable(own)) != 1:
            return False
        given = comparable[0].figure
        return any(
            position(given, low.figure) == 1 and position(given, high.figure) == -1
            for low, high in pairwise(self._numbers.all)
            if own in (low, high)
            and RANGE.fullmatch(self._numbers.text[low.figure.end : high.figure.start])
        )

    def _comparable(self, own: Number) -> list[Number]:
        return [
            each.number for each in self._quoted if each.relations[own] is not Relation.UNRELATED
        ]

    @lazy
    def _stated(self) -> dict[str, Figure]:
        """The amounts and dates of the claim's prose. Only these can be reported as not found."""
        return {figure.key: figure for figure in self._claim.figures}

    @lazy
    def _is_too_large(self) -> bool:
        count = len(self._numbers.all)
        quoted = sum(len(each.numbers) for each in self._excerpts) if count else 0
        return count * max(count, quoted) > _MOST_PAIRS

    @lazy
    def _quoted(self) -> list[_Quoted]:
        pairs = ((each, Pair(self._numbers, each.close)) for each in self._excerpts)
        return [
            _Quoted(other, excerpt, {own: pair.relation(own, other) for own in self._numbers.all})
            for excerpt, pair in pairs
            for other in excerpt.numbers
        ]


def _is_an_amount(figure: Figure) -> bool:
    """False for a small count, and for a month's name alone, which is just a word."""
    return not figure.is_small_count and not (figure.is_date and figure.text.isalpha())


def _is_ordinal(number: Number) -> bool:
    return bool(_ORDINAL.search(number.figure.text))


def _is_surely_about(bound: Number, other: Number) -> bool:
    return other.figure.key == bound.figure.key or _count_the_same(bound, other)


def _count_the_same(own: Number, other: Number) -> bool:
    """Whether both count the same thing. Chinese needs two characters, as one is a classifier."""
    length = 2 if own.counted and not own.counted[0].isascii() and len(own.counted[0]) == 1 else 1
    return bool(own.counted) and own.counted[:length] == other.counted[:length]


def with_nearest_sentence(doubt: Doubt, claim: Claim, sources: list[OpenSource]) -> Doubt:
    """Add to the doubt of a missing figure the sentence that most likely has the right one."""
    figures = [each for each in claim.figures if each.text == doubt.subject]
    texts = {source.path: source.sentences for source in sources}

    def promise(match: Match) -> float:
        given = stated_figures(texts[match.source][match.number])
        has_one_like_it = any(are_of_one_kind(one, other) for one in figures for other in given)
        return match.share * (2 if has_one_like_it else 1)

    matches = best_matches(texts, claim.searched_words, _SENTENCES_TRIED)
    if not matches:
        return doubt
    path, number, _ = max(matches, key=promise)
    return doubt._replace(source=path, passage=texts[path][number], place=texts[path].place(number))
