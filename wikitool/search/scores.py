"""Score a document's words for a query: BM25 over three fields, and a bonus for nearness."""

from bisect import bisect_left
from collections import Counter, defaultdict

from wikitool.page.analyser import is_unspaced
from wikitool.search.entries import FIELD_WEIGHTS, NAME_END, Entry, heaviest_window
from wikitool.search.question import Query

SATURATION, LENGTH_EFFECT = 1.2, 0.75  # BM25's k1 and b, at their usual values.
_PAIR_WEIGHT = 0.25  # Once for two terms side by side, and once for the two near each other.
_NEAR = 8
_PASSAGE_TERMS = 150
_COVERING_SHARE, _COVERING_SHARE_OF_TWO = 0.37, 0.55


class Scorer:
    """Scores index entries for one query."""

    def __init__(self, query: Query, rarity: dict[str, float], mean_length: float) -> None:
        self._rarity = rarity
        self._worth = {term: n * rarity[term] for term, n in query.weights.items()}
        # The terms that a hit should cover: not the parts of an identifier that was found whole,
        # nor the bigrams of an unspaced script, many of which span two words and occur nowhere.
        self._asked = {
            term: rarity[term]
            for term, weight in query.weights.items()
            if weight >= 1 and not _is_bigram(term)
        }
        self._pairs = query.pairs
        self._mean_length = mean_length

    def score(self, entry: Entry) -> float:
        names, outline = set(entry.names.split()), entry.outline.split()
        places: defaultdict[str, list[int]] = defaultdict(list)
        for at, term in entry.places(self._worth):
            places[term].append(at)
        in_outline = Counter(filter(self._worth.__contains__, outline))
        damping = 1 - LENGTH_EFFECT + LENGTH_EFFECT * entry.length / self._mean_length
        of_names, of_outline, of_body = FIELD_WEIGHTS
        score = 0.0
        for term, worth in self._worth.items():
            in_text = of_outline * in_outline.get(term, 0) + of_body * len(places.get(term, ()))
            if count := of_names * (term in names) + in_text / damping:
                score += worth * _saturated(count)
        for first, second in self._pairs:
            if first in places and second in places:
                rarity = min(self._rarity[first], self._rarity[second])
                for count in _meetings(places[first], places[second]):
                    score += _PAIR_WEIGHT * rarity * _saturated(count / damping)
        return score

    def share_named(self, entry: Entry, typed: set[str]) -> float:
        """The largest share of the query that is a name of the entry, all of which was typed."""
        names = (set(name.split()) for name in entry.names.split(NAME_END))
        held = (sum(self._asked.get(term, 0) for term in name) for name in names if name <= typed)
        return max(held, default=0) / (sum(self._asked.values()) or 1)

    def covers(self, entry: Entry) -> bool:
        """Whether the entry holds enough of the query to be likely to answer it."""
        # Of a question in two words, one is not enough: "bake" does not answer "bake bread".
        needed = _COVERING_SHARE_OF_TWO if len(self._asked) == 2 else _COVERING_SHARE
        # A term counts by its rarity, if it is in the names, the outline or the best passage.
        rarity = self._asked
        everywhere = rarity.keys() & {*entry.names.split(), *entry.outline.split()}
        places = entry.places(rarity.keys() - everywhere)
        in_passage = heaviest_window(places, rarity, _PASSAGE_TERMS)
        held = in_passage + sum(map(rarity.__getitem__, everywhere))
        return held / (sum(rarity.values()) or 1) >= needed


def _saturated(count: float) -> float:
    return count * (SATURATION + 1) / (count + SATURATION)


def _meetings(firsts: list[int], seconds: list[int]) -> tuple[int, int]:
    """How often the second term follows the first at once, and how often it is near it."""
    adjacent = len({at + 1 for at in firsts}.intersection(seconds))
    near = sum(bisect_left(seconds, at - _NEAR) < bisect_left(seconds, at + _NEAR) for at in firsts)
    return adjacent, near


def _is_bigram(term: str) -> bool:
    return is_unspaced(term) and sum(map(str.isalpha, term)) > 1
