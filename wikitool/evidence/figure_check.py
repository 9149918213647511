"""Check a claim's figures against its quotations and its sources."""

from collections.abc import Iterator
from typing import NamedTuple

from wikitool.evidence.agreement import Values, are_of_one_kind
from wikitool.evidence.doubts import Doubt, DoubtKind
from wikitool.evidence.library import OpenSource
from wikitool.evidence.source_sentences import Match, best_matches
from wikitool.evidence.surroundings import occurrences
from wikitool.page.claims import Claim
from wikitool.page.figures.figure import Figure
from wikitool.page.figures.finding import all_figures, stated_figures
from wikitool.page.paragraphs import Kind

_SENTENCES_TRIED = 12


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
    for figure in claim.figures:
        if is_in(in_quotations, figure):
            continue
        is_in_a_source = any(is_in(source.values, figure) for source in sources)
        rival = None if figure.is_date and is_in_a_source else _rival(claim, figure, quoted)
        if rival and not (is_in_a_source and any(is_in(_near(q), figure) for q in quoted)):
            other, (source, _, passage, place) = rival
            yield Doubt(
                DoubtKind.FIGURE_MISMATCH, figure.text, source.path, passage, place, other.text
            )
        elif not is_in_a_source:
            unread = [source for source in sources if source.values is None]
            kind = DoubtKind.FIGURE_UNCHECKED if unread else DoubtKind.FIGURE_NOT_FOUND
            yield Doubt(kind, figure.text, (unread or sources)[0].path)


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


def _rival(claim: Claim, figure: Figure, quoted: list[Quoted]) -> tuple[Figure, Quoted] | None:
    """A figure of the same kind that a quotation gives and the claim does not use."""
    used = all_figures(claim.words) if quoted else []
    for each in quoted:
        for other in _offered(each.source.apart(each.text), figure):
            is_used = any(map(Values.of([other]).give, used)) or Values.of(used).give(other)
            if are_of_one_kind(figure, other) and not is_used:
                return other, each
    return None


def _offered(quotation: str, figure: Figure) -> Iterator[Figure]:
    yield from stated_figures(quotation)
    for other in all_figures(quotation):
        if other.is_small_count:  # "12 otters" is a rival only to so many otters.
            if other.next_word and other.next_word.lower() == figure.next_word.lower():
                yield other
        elif not other.is_date and not any(map(str.isdecimal, other.text)):
            yield other


def _near(quoted: Quoted) -> Values:
    """The figures in the sentences around a quotation, wherever it occurs."""
    source = quoted.source
    spans = occurrences(source.written.text, quoted.passage)
    texts = [source.sentences.around(*span) for span in spans]
    return source.values_of("\n\n".join([quoted.passage, *texts]))
