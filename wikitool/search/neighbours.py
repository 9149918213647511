"""Let pages that are alike lend each other their scores.

Pages that answer one question tend to share words that the question lacks. So a page among good
hits of its own kind rises above one that holds the question's words by chance.
"""

import math
from collections import Counter, defaultdict
from heapq import nlargest
from itertools import chain, combinations

from wikitool.search.entries import Entry

SMOOTHED_PAGES = 50
_NEIGHBOURS = 5
_TERMS_READ = 500  # Of each page, so that the work is bounded whatever the pages' size.
_COMMON_SHARE = 0.5  # A term in more of the pages than this does not make two of them alike.
_LIKENESS_WEIGHT = 3


def smoothed(entries: list[Entry], scores: list[float]) -> list[float]:
    """Each score, plus the mean of its nearest neighbours' scores, weighted by their likeness."""
    result = []
    for score, likeness in zip(scores, _likenesses(entries), strict=True):
        nearest = nlargest(_NEIGHBOURS, zip(likeness, scores, strict=True))
        lent = sum(alike * other for alike, other in nearest)
        result.append(score + lent / (1 + sum(alike for alike, _ in nearest)))
    return result


def _likenesses(entries: list[Entry]) -> list[list[float]]:
    """For each two pages, the cosine of their tf-idf vectors.

    Rarity is judged among these pages alone, since asking the index about every term is slow.
    """
    counts = [Counter(entry.body.split(None, _TERMS_READ)[:_TERMS_READ]) for entry in entries]
    rarity = {
        term: math.log(1 + len(entries) / n)
        for term, n in Counter(chain.from_iterable(counts)).items()
        if n <= _COMMON_SHARE * len(entries)
    }
    vectors = [
        {term: rarity[term] * math.sqrt(n) for term, n in count.items() if term in rarity}
        for count in counts
    ]
    lengths = [math.hypot(*vector.values()) for vector in vectors]
    holders = defaultdict(list)
    for number, vector in enumerate(vectors):
        for term, weight in vector.items():
            holders[term].append((number, weight / lengths[number]))
    likeness = [[0.0] * len(entries) for _ in entries]
    for holding in holders.values():
        for (one, its_weight), (other, others_weight) in combinations(holding, 2):
            likeness[one][other] += its_weight * others_weight
    for one, other in combinations(range(len(entries)), 2):
        likeness[other][one] = likeness[one][other] = _LIKENESS_WEIGHT * likeness[one][other]
    return likeness
