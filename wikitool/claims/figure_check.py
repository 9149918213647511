"""Check a claim's figures against its quotations and its sources."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Literal, NamedTuple

from wikitool.claims.agreement import Values, are_of_one_kind, is_within_bound
from wikitool.claims.claim import Claim
from wikitool.claims.figures.figure import Figure
from wikitool.claims.figures.scanner import all_figures, stated_figures
from wikitool.claims.library import Library, OpenSource, SourceGroup
from wikitool.claims.source_sentences import Match, best_matches
from wikitool.claims.surroundings import occurrences
from wikitool.claims.verdict import Backing, Doubt
from wikitool.lazy import regex
from wikitool.page.paragraphs import Kind

_SENTENCES_TRIED = 12
_ORDINAL = regex(r"(?:\d(?:st|nd|rd)|th|first|second|third)\Z")


class Quoted(NamedTuple):
    """A verified quotation."""

    source: OpenSource
    text: str
    passage: str
    place: str


class Comparison(NamedTuple):
    """What became of one of a claim's figures."""

    figure: Figure
    outcome: Literal["agrees", "clashes", "absent", "unreadable"]
    source: str = ""  # The raw file that clashes, lacks it or cannot be read.
    passage: str = ""
    place: str = ""
    rival: str = ""  # The figure that the quotation gives.


def compare_figures(
    claim: Claim, verified: list[Backing], sources: list[SourceGroup], library: Library
) -> Iterator[Comparison]:
    in_a_table = claim.kind is Kind.ROW
    quoted = [
        Quoted(library.source(each.raw), each.quotation, each.check.passage, each.check.place)
        for each in verified
        if each.check
    ]
    in_quotations = Values.of(f for q in quoted for f in all_figures(q.source.apart(q.text)))
    spare = cache(lambda: list(_unused_figures(claim, quoted)) if quoted else [])
    near = cache(_near)
    for figure in claim.figures:
        if quoted and in_quotations.give(figure, in_a_table=in_a_table):
            yield Comparison(figure, "agrees")
            continue
        is_in_a_source = any(group.give(figure, in_a_table=in_a_table) for group in sources)
        rival = next((each for each in spare() if _is_a_rival(each[0], figure)), None)
        is_excused = any(is_within_bound(other, figure) for other, _ in spare()) or (
            rival
            and is_in_a_source
            and (figure.is_date or any(near(q).give(figure, in_a_table=in_a_table) for q in quoted))
        )
        if rival and not is_excused:
            other, (source, _, passage, place) = rival
            sentence = _whole_sentence(source, passage)
            yield Comparison(figure, "clashes", source.path, sentence, place, other.text)
        elif is_in_a_source:
            yield Comparison(figure, "agrees")
        elif unreadable := [each for group in sources for each in group.unreadable[:1]]:
            yield Comparison(figure, "unreadable", unreadable[0].path)
        else:
            first = next(source for group in sources for source in group.sources)
            yield Comparison(figure, "absent", first.path)


def _whole_sentence(source: OpenSource, passage: str) -> str:
    span = next(occurrences(source.written.text, passage), None)
    return source.sentences.around(*span, wide=False) if span else passage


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
