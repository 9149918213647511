"""`bears_on`: the wiki's claims that a source speaks of, each beside the source's sentence."""

from collections.abc import Collection
from itertools import pairwise
from operator import itemgetter
from typing import NamedTuple

from wikitool.claims.contradiction import contradictions
from wikitool.claims.likeness import (
    STARTS_WITH_A_PRONOUN,
    Differs,
    Overlap,
    Statement,
    overlap,
    size_of,
    weight_of,
)
from wikitool.claims.source_sentences import Sentences
from wikitool.claims.verdict import OwnersWord
from wikitool.lazy import regex
from wikitool.page.secrets import redact
from wikitool.search.near_claims import ClaimFinder, PlacedClaim, Sought, in_turns
from wikitool.sources.quotes.prose import prose
from wikitool.wiki.snapshot import Snapshot

_MOST_OFFERED = 10
# A longer source is read in sections, and `show` does this for each.
_READ_CHARACTERS = 60_000
# Each feature's weight in a match's strength, which must reach 1. They are rounded from a logistic
# fit that tells VitaminC's revisions from chance matches; see tests/search/test_bearing_rates.py.
_WORTH = Overlap(claim_share=0.7, sentence_share=0.85, topic_share=0.25, weight=0.19)
_WORTH_OF_A_NAMED_TOPIC = 0.23
_MOST_WEIGHT, _MOST_TOPIC_WEIGHT = 4, 2
# Naming a page's subject is not yet speaking of each of its claims.
_LEAST_CLAIM_SHARE = 0.1
# Below this overlap, the sentence's figure or negation is usually about something else.
_SHARE_TO_DIFFER = 0.3
_NAMED_SUBJECT = regex(r"The [A-Z][a-z]")
# The least strength of a weak match, which gets no bonus for a named topic.
_LEAST_HINT = 0.3


class Bearing(NamedTuple):
    id: str
    path: str
    line: int
    text: str
    passage: str
    differs: list[Differs]
    disputed: bool
    correction: OwnersWord | None = None  # The source repeats the mistake that it corrected.


class Match(NamedTuple):
    claim: PlacedClaim
    sentence: Statement
    strength: float
    differs: list[Differs]


class SourceSentences:
    """A source's sentences, indexed for matching against the wiki's claims."""

    def __init__(self, finder: ClaimFinder, text: str, title: str) -> None:
        self._weigh = finder.weigh
        opening = text[:_READ_CHARACTERS]
        cut = Sentences(opening, prose(opening), finder.analyser)
        self.all = [Statement(each, finder.analyser) for each in dict.fromkeys(iter(cut))]
        for earlier, sentence in pairwise(self.all):
            sentence.follow(earlier)
        self._by_start: dict[str, list[Statement]] = {}
        for sentence in self.all:
            self._by_start.setdefault(_first_term(sentence), []).append(sentence)
        self.sought = Sought(finder, self.all, title)
        named = [Statement(title, finder.analyser), *self.all]
        self._joined = f" {' '.join(term for each in named for term in each.sequence)} "

    def sure_match(self, placed: PlacedClaim) -> Match | None:
        """The claim's match with the source's closest sentence, if that is strong enough."""
        claim = placed.statement
        is_named = f" {' '.join(claim.topic_sequence)} " in self._joined
        named = claim.topic if is_named else frozenset()
        bonus = _WORTH_OF_A_NAMED_TOPIC * min(weight_of(named, self._weigh), _MOST_TOPIC_WEIGHT)
        matches = []
        for sentence in (self.all[number] for number in self.sought.by_term.likeliest(claim)):
            if sum(map(size_of, claim.terms & sentence.terms | named)) < 2:
                continue
            found = overlap(claim, sentence, self._weigh)
            strength = bonus + _strength(found._replace(weight=min(found.weight, _MOST_WEIGHT)))
            if strength >= 1 and found.claim_share >= _LEAST_CLAIM_SHARE:
                matches.append((strength, sentence, found))
        if not matches:
            return None
        strength, sentence, found = max(matches, key=itemgetter(0))
        is_close = max(found.claim_share, found.sentence_share) >= _SHARE_TO_DIFFER
        are_of_two_things = _names_another(claim, sentence) or _names_another(sentence, claim)
        differs = contradictions(claim, sentence) if is_close and not are_of_two_things else []
        return Match(placed, sentence, strength, differs)

    def weak_match(self, placed: PlacedClaim, on_its_page: Collection[Statement]) -> Match | None:
        """The best among the sentences that match the claim's page or start as the claim does."""
        claim, start = placed.statement, _first_term(placed.statement)
        alike = [] if start in claim.topic else self._by_start.get(start, [])[:_MOST_OFFERED]
        matches = (
            Match(placed, sentence, _strength(overlap(claim, sentence, self._weigh)), [])
            for sentence in dict.fromkeys([*on_its_page, *alike])
        )
        best = max(matches, key=lambda match: match.strength)
        return best if best.strength >= _LEAST_HINT else None


def _strength(found: Overlap) -> float:
    return sum(feature * worth for feature, worth in zip(found, _WORTH, strict=True))


def _first_term(statement: Statement) -> str:
    """A statement's first term that is no stop word, which is usually its subject."""
    return "".join(statement.sequence[:1])


def bears_on(finder: ClaimFinder, snapshot: Snapshot, text: str, title: str) -> list[Bearing]:
    """Up to ten claims: the owner's corrections, then those that differ, and weak matches last."""
    source = SourceSentences(finder, text, title)
    near = source.sought.claims(snapshot)
    sure = {match.claim.place: match for match in filter(None, map(source.sure_match, near))}
    places = in_turns((match.sentence, -match.strength, place) for place, match in sure.items())
    matches = sorted(map(sure.__getitem__, places), key=lambda match: not match.differs)
    matches += _weak_matches(source, matches)
    corrected = []
    if snapshot.correction_records:
        from wikitool.search.corrected import repetitions

        for claim, sentence, differs, word in repetitions(snapshot, source.all, title):
            corrected.append(Bearing(*claim, redact(sentence.text), differs, False, word))
    offered = {(each.path, each.id) for each in corrected}
    others = [
        Bearing(*placed.named, redact(sentence.text), differs, bool(placed.claim.dispute))
        for placed, sentence, _, differs in matches[:_MOST_OFFERED]
        if (placed.path, placed.claim.id) not in offered
    ]
    return [*corrected, *others][:_MOST_OFFERED]


def _weak_matches(source: SourceSentences, sure: list[Match]) -> list[Match]:
    """Fill the places that are left with other claims from the pages of the sure matches.

    So a source on another subject gets no more offers, and the agent no more pages to read.
    """
    room = _MOST_OFFERED - len(sure)
    if room <= 0:
        return []
    by_page: dict[str, list[Statement]] = {}
    for match in sure:
        by_page.setdefault(match.claim.path, []).append(match.sentence)
    more = source.sought.more_on(by_page, {match.claim.place for match in sure}, 2 * room)
    hints = filter(None, (source.weak_match(placed, by_page[placed.path]) for placed in more))
    return sorted(hints, key=lambda hint: -hint.strength)[:room]


def _names_another(one: Statement, other: Statement) -> bool:
    """Whether `one` is about a name, as in "The Curlew carries", and `other` about another."""
    return bool(
        _NAMED_SUBJECT.match(one.text)
        and _first_term(one) not in other.terms | other.topic | one.topic
        and _first_term(other) not in one.terms
        and not STARTS_WITH_A_PRONOUN.match(other.text)
    )
