"""Find the passages of the sources that are most likely to bear a claim out."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from wikitool.claims.agreement import Values
from wikitool.claims.citations import all_citations, source_at
from wikitool.claims.claim import Claim
from wikitool.claims.figures.scanner import all_figures
from wikitool.claims.library import Library
from wikitool.claims.listing import Passage
from wikitool.claims.quotations import check_all
from wikitool.claims.source_sentences import Match, best_matches
from wikitool.claims.verdict import Judged
from wikitool.page.stop_words import stop_words
from wikitool.wiki.handle import WikiHandle
from wikitool.wiki.snapshot import Snapshot

_MOST_SUGGESTIONS = 3
_SENTENCES_TRIED = 12
# Up to this many sources are read through. Of more, a search picks the likely ones.
_FEW_SOURCES = 8
_SEARCH_HITS = 5
# The share of a claim's weight that a sentence must match to be a good offer.
_GOOD_SHARE = 0.1
_FAR_BETTER = 3  # How many times better an uncited source must match to displace a cited one.


class _Offer(NamedTuple):
    raw: str
    text: str
    share: float


def suggestions(wiki: WikiHandle, snapshot: Snapshot, claims: list[Judged]) -> list[list[Passage]]:
    """For each claim up to three passages, best first, each verified as a quotation."""
    offers = [_from_own_sources(snapshot, each) for each in claims]
    lacking = [
        number
        for number, own in enumerate(offers)
        if len(own) < _MOST_SUGGESTIONS or own[0].share < _GOOD_SHARE
    ]
    others = _likely_sources(wiki, snapshot, [claims[number].claim for number in lacking])
    for number, raws in zip(lacking, others, strict=True):
        own = offers[number]
        untried = set(raws) - {each.raw for each in own}
        found = _best_sentences(snapshot, claims[number].claim, untried)
        is_full = len(own) >= _MOST_SUGGESTIONS
        least = max(_GOOD_SHARE, own[0].share * _FAR_BETTER if is_full else 0)
        better = [each for each in found if each.share >= least]
        offers[number] = own[: _MOST_SUGGESTIONS - 1] + better + own[_MOST_SUGGESTIONS - 1 :]
    checks = check_all(snapshot, (each[:2] for own in offers for each in own))
    return [
        [
            Passage.of(snapshot, source_at(snapshot, raw)[0], text, checks[raw, text].place)
            for raw, text in dict.fromkeys(each[:2] for each in own)
            if checks[raw, text].status == "verified"
        ][:_MOST_SUGGESTIONS]
        for own in offers
    ]


def _from_own_sources(snapshot: Snapshot, judged: Judged) -> list[_Offer]:
    """The best sentences of the sources that the claim's page cites anywhere."""
    cited = all_citations(snapshot, judged.path, snapshot.outline(judged.path))
    raws = {each.raw for each in cited} | {each.raw for each in judged.backing}
    return _best_sentences(snapshot, judged.claim, filter(snapshot.is_raw, raws))


def _likely_sources(
    wiki: WikiHandle, snapshot: Snapshot, claims: list[Claim]
) -> Iterator[list[str]]:
    if len(snapshot.raw_files) <= _FEW_SOURCES or not claims:
        yield from [snapshot.raw_files] * len(claims)
        return
    from wikitool.search.query.filters import Filter
    from wikitool.search.search import search

    questions = [claim.text.replace('"', " ") for claim in claims]
    found = search(wiki, questions, limit=_SEARCH_HITS, only=Filter("source"), raw=True)
    for answer in found.results:
        yield [raw for hit in answer.hits if (raw := source_at(snapshot, hit.path)[1])]


def _telling_terms(snapshot: Snapshot, claim: Claim) -> set[str]:
    """A claim's terms less the stop words: sharing only "the" and "is" makes no match."""
    words = claim.searched_words.lower().split()
    common = stop_words(words, snapshot.settings.language)
    telling = " ".join(word for word in words if word.strip(".,;:") not in common)
    return set(snapshot.view(Library).analyser.joined(telling).split())


def _best_sentences(snapshot: Snapshot, claim: Claim, raws: Iterable[str]) -> list[_Offer]:
    library = snapshot.view(Library)
    texts = {raw: library.source(raw).sentences for raw in sorted(raws)}

    def offer(match: Match) -> _Offer:
        """A sentence that gives the claim's figures, in whatever spelling, moves up."""
        text = texts[match.source][match.number]
        values = Values.of(all_figures(text) if claim.figures else ())
        given = sum(map(values.give, claim.figures)) / (len(claim.figures) or 1)
        return _Offer(match.source, text, match.share * (1 + given / 2))

    def is_related(text: str) -> bool:
        return not telling.isdisjoint(library.analyser.joined(text).split())

    telling = _telling_terms(snapshot, claim)
    found = map(offer, best_matches(texts, claim.searched_words, _SENTENCES_TRIED))
    ranked = sorted(found, key=lambda each: -each.share)
    # One spare, in case a sentence does not hold as a quotation.
    return [each for each in ranked if is_related(each.text)][: _MOST_SUGGESTIONS + 1]
