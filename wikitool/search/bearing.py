"""`bears_on`: the wiki's claims that a source speaks of, each beside the source's sentence."""

from itertools import pairwise
from typing import NamedTuple

from wikitool.claims.likeness import (
    Differs,
    Overlap,
    Statement,
    differences,
    overlap,
    size_of,
    weight_of,
)
from wikitool.claims.source_sentences import Sentences
from wikitool.claims.verdict import OwnersWord
from wikitool.layout import prefix_of
from wikitool.page.secrets import redact
from wikitool.search.near_claims import ClaimFinder, PlacedClaim, Sought, in_turns
from wikitool.sources.quotes.prose import prose
from wikitool.wiki.snapshot import Snapshot

_MOST_OFFERED = 10
# A longer source is read in sections, and `show` does this for each.
_READ_CHARACTERS = 60_000
# What each sign adds to a match's strength, of which 1 is enough. They are rounded from a logistic
# fit that tells VitaminC's revisions from chance matches; see tests/search/test_bearing_rates.py.
_WORTH = Overlap(claim_share=0.7, sentence_share=0.85, topic_share=0.25, weight=0.19)
_WORTH_OF_A_NAMED_TOPIC = 0.23
_MOST_WEIGHT, _MOST_TOPIC_WEIGHT = 4, 2
# Naming a page's subject is not yet speaking of each of its claims.
_LEAST_CLAIM_SHARE = 0.1
# Below this, the sentence's figure or denial is mostly of something else.
_SHARE_TO_DIFFER = 0.3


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
    sentence: Statement
    strength: float
    share: float  # Of the claim or of the sentence, whichever is more.


class SourceSentences:
    """A source's text, ready to be asked whether it speaks of any statement."""

    def __init__(self, finder: ClaimFinder, text: str, title: str) -> None:
        self._weigh = finder.weigh
        cut = Sentences(prose(text[:_READ_CHARACTERS]), finder.analyser)
        self.all = [Statement(each, finder.analyser) for each in dict.fromkeys(iter(cut))]
        for earlier, sentence in pairwise(self.all):
            sentence.follow(earlier)
        self.sought = Sought(finder, self.all, title)
        named = [Statement(title, finder.analyser), *self.all]
        self._joined = f" {' '.join(term for each in named for term in each.sequence)} "

    def speaking_of(self, claim: Statement) -> Match | None:
        """The sentence that does so most surely, unless even that match is weak."""
        is_named = f" {' '.join(claim.topic_sequence)} " in self._joined
        named = claim.topic if is_named else frozenset()
        bonus = _WORTH_OF_A_NAMED_TOPIC * min(weight_of(named, self._weigh), _MOST_TOPIC_WEIGHT)
        matches = []
        for sentence in (self.all[number] for number in self.sought.by_term.likeliest(claim)):
            if sum(map(size_of, claim.terms & sentence.terms | named)) < 2:
                continue
            found = overlap(claim, sentence, self._weigh)
            found = found._replace(weight=min(found.weight, _MOST_WEIGHT))
            strength = bonus + sum(sign * worth for sign, worth in zip(found, _WORTH, strict=True))
            if strength >= 1 and found.claim_share >= _LEAST_CLAIM_SHARE:
                share = max(found.claim_share, found.sentence_share)
                matches.append(Match(sentence, strength, share))
        return max(matches, key=lambda match: match.strength, default=None)


def bears_on(finder: ClaimFinder, snapshot: Snapshot, text: str, title: str) -> list[Bearing]:
    """The owner's corrections come first, then the claims that differ.

    A source page only reports its source and an index only lists pages, so both are left out.
    """
    source = SourceSentences(finder, text, title)
    matched = {}
    by_sentence: dict[Statement, list[tuple[float, tuple[str, int]]]] = {}
    # Deeper down, a site's `index.md` is often an ordinary page.
    tops = {f"{prefix_of(root)}index.md".lower() for root in snapshot.settings.pages}
    indexes = [path for path in snapshot.files_named("index.md") if path.lower() in tops]
    for placed in source.sought.claims(snapshot, [*snapshot.sources, *indexes]):
        if match := source.speaking_of(placed.statement):
            matched[placed.place] = placed, match, _differs(placed, match)
            by_sentence.setdefault(match.sentence, []).append((-match.strength, placed.place))
    compared = [matched[place] for place in in_turns(by_sentence.values())]
    compared.sort(key=lambda each: not each[2])
    corrected = _corrected(snapshot, source.all, title) if snapshot.correction_records else []
    offered = {(each.path, each.id) for each in corrected}
    others = [
        Bearing(*placed.named, redact(match.sentence.text), differs, bool(placed.claim.dispute))
        for placed, match, differs in compared[:_MOST_OFFERED]
        if (placed.path, placed.claim.id) not in offered
    ]
    return [*corrected, *others][:_MOST_OFFERED]


def _corrected(snapshot: Snapshot, sentences: list[Statement], title: str) -> list[Bearing]:
    from wikitool.search.corrected import repetitions

    found = repetitions(snapshot, sentences, title)
    return [
        Bearing(*each.claim, each.passage, each.differs, False, each.correction) for each in found
    ]


def _differs(placed: PlacedClaim, match: Match) -> list[Differs]:
    is_close = match.share >= _SHARE_TO_DIFFER
    return differences(placed.statement, match.sentence) if is_close else []
