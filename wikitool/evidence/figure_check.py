"""Check a claim's figures against its quotations and its sources."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from wikitool.evidence.agreement import Values, are_of_one_kind, is_within_bound
from wikitool.evidence.doubts import Doubt, DoubtKind
from wikitool.evidence.library import OpenSource
from wikitool.evidence.source_sentences import Match, best_matches
from wikitool.evidence.surroundings import occurrences
from wikitool.lazy import regex
from wikitool.page.claims import Claim
from wikitool.page.figures.figure import Figure
from wikitool.page.figures.finding import all_figures, stated_figures
from wikitool.page.paragraphs import Kind

_SENTENCES_TRIED = 12
_ORDINAL = regex(r"(?:\d(?:st|nd|rd)|th|first|second|third)\Z")


class Quoted(NamedTuple):
    """A verified quotation."""

    source: OpenSource
    text: str
    passage: str
    place: str


def figure_doubts(claim: Claim, quoted: list[Quoted], sources: list[OpenSource]) -> Iterator[Doubt]:
    """`quoted` are the claim's own quotations, and `sources` all that cover it."""
    in_a_table = claim.kind is Kind.ROW

    def is_in(values: Values | None, figure: Figure) -> bool:
        return values is not None and values.give(figure, in_a_table=in_a_table)

    in_quotations = Values.of(f for q in quoted for f in all_figures(q.source.apart(q.text)))
    unquoted = [figure for figure in claim.figures if not is_in(in_quotations, figure)]
    spare = list(_unused_figures(claim, quoted)) if unquoted and quoted else []
    near = cache(_near)
    for figure in unquoted:
        is_in_a_source = any(is_in(source.values, figure) for source in sources)
        rival = next((each for each in spare if _is_a_rival(each[0], figure)), None)
        is_excused = any(is_within_bound(other, figure) for other, _ in spare) or (
            rival
            and is_in_a_source
            and (figure.is_date or any(is_in(near(each), figure) for each in quoted))
        )
        if rival and not is_excused:
            other, (source, _, passage, place) = rival
            yield Doubt(
                DoubtKind.FIGURE_MISMATCH, figure.text, source.path, passage, place, other.text
            )
        elif not is_in_a_source:
            unread = [source for source in sources if source.values is None]
            kind = DoubtKind.FIGURE_UNCHECKED if unread else DoubtKind.FIGURE_NOT_FOUND
            yield Doubt(kind, figure.text, (unread or sources)[0].path)


def with_whole_sentence(doubt: Doubt, source: OpenSource) -> Doubt:
    """For a mismatch: the sentence that the quotation was taken from."""
    span = next(occurrences(source.written.text, doubt.passage), None)
    return doubt._replace(passage=source.sentences.around(*span, wide=False)) if span else doubt


def with_nearest_sentence(doubt: Doubt, claim: Claim, sources: list[OpenSource]) -> Doubt:
    """For a figure that was not found: the sentence that most likely gives the right one."""
    figure = next(each for each in claim.figures if each.text == doubt.subject)
    texts = {source.path: source.sentences for source in sources}

    def promise(match: Match) -> float:
        given = stated_figures(texts[match.source][match.number])
        has_one_like_it = any(are_of_one_kind(figure, each) for each in given)
        return match.share * (2 if has_one_like_it else 1)

    matches = best_matches(texts, claim.searched_words, _SENTENCES_TRIED)
    if not matches:
        return doubt
    path, number, _ = max(matches, key=promise)
    return doubt._replace(source=path, passage=texts[path][number], place=texts[path].place(number))


def _unused_figures(claim: Claim, quoted: list[Quoted]) -> Iterator[tuple[Figure, Quoted]]:
    """Those that the quotations give, in digits or in words, and the claim does not use."""
    used = all_figures(claim.words)
    in_claim = Values.of(used)
    for each in quoted:
        text = each.source.apart(each.text)
        counts_and_words = [
            figure
            for figure in all_figures(text)
            if figure.is_small_count or not (figure.is_date or re.search(r"\d", figure.text))
        ]
        for figure in (*stated_figures(text), *counts_and_words):
            # Either may be the rounding of the other.
            if not in_claim.give(figure) and not any(map(Values.of([figure]).give, used)):
                yield figure, each


def _is_a_rival(other: Figure, figure: Figure) -> bool:
    """ "12 otters" is a rival only to so many otters, and "40 mines" is none to "Apollo 13"."""
    is_one_an_ordinal = bool(_ORDINAL.search(figure.text)) != bool(_ORDINAL.search(other.text))
    if other.is_small_count or figure.may_be_a_name or (is_one_an_ordinal and figure.is_bare):
        is_of_the_same = (
            bool(other.next_word) and other.next_word.lower() == figure.next_word.lower()
        )
        return is_of_the_same and are_of_one_kind(figure, other)
    return are_of_one_kind(figure, other)


def _near(quoted: Quoted) -> Values:
    """The figures in the sentences around a quotation, wherever it occurs."""
    source = quoted.source
    spans = occurrences(source.written.text, quoted.passage)
    texts = [source.sentences.around(*span) for span in spans]
    return source.values_of("\n\n".join([quoted.passage, *texts]))
