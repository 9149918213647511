"""The exported site's search index, in shards, so that a search loads only what it needs.

A browser has no stemmer, so each term lists the words that gave it. Nothing in a shard depends on
the size of the wiki, so a changed page changes only the shards of its own words.
`static/search-site.js` reads this, and cuts words in the same way.
"""

import hashlib
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from wikitool.lazy import regex
from wikitool.page.analyser import Analyser
from wikitool.web.cards import Card, shortened

_UNSPACED = "\u0e00-\u0fff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_RUNS = regex(rf"([{_UNSPACED}]+)|([^\W_{_UNSPACED}]+)")
_LONGEST_WORD = 40
_TITLE_WEIGHT, _SUMMARY_WEIGHT = 6, 2
# BM25's usual constants, with a fixed length in place of the mean.
_SATURATION, _LENGTH_EFFECT, _USUAL_WORDS = 1.2, 0.75, 400
_SHARDS = 1024
_LONGEST_LEAD = 200


class _WithoutMarks(dict[int, int | None]):
    def __missing__(self, code: int) -> int | None:
        self[code] = None if unicodedata.category(chr(code))[0] == "M" else code
        return self[code]


_WITHOUT_MARKS = _WithoutMarks()


def words_of(text: str) -> Iterator[str]:
    """In lower case and without accents. An unspaced script gives each pair of characters."""
    plain = unicodedata.normalize("NFKD", text).translate(_WITHOUT_MARKS)
    for unspaced, word in _RUNS.findall(unicodedata.normalize("NFC", plain).lower()):
        if unspaced:
            yield from (unspaced[start : start + 2] for start in range(len(unspaced)))
        else:
            yield word[:_LONGEST_WORD]


def shard_of(word: str) -> int:
    """By its start, so that all the words that a prefix may become lie together."""
    start = word[:1] if word[0] >= "\u0e00" else word[:2]
    return sum(ord(letter) * 31**place for place, letter in enumerate(start)) % _SHARDS


class Entry(NamedTuple):
    """What the index needs of a page."""

    card: Card
    aliases: list[str]
    tags: list[str]
    lead: str
    in_text: Counter[str]

    @classmethod
    def of(cls, card: Card, aliases: list[str], tags: list[str], text: str) -> "Entry":
        lead = card.summary or shortened(text, _LONGEST_LEAD)
        return cls(card, aliases, tags, lead, Counter(words_of(text)))


class SearchIndex:
    """Its files do not depend on the order in which the pages are added."""

    def __init__(self, language: str, paths: Iterable[str]) -> None:
        self._keys = _keys_for(paths)
        self._analyser = Analyser(language)
        self._cards: dict[str, dict[str, list[str]]] = defaultdict(dict)
        self._words: dict[tuple[int, str], set[str]] = defaultdict(set)
        self._postings: dict[tuple[int, str], list[str]] = defaultdict(list)
        self._terms: dict[str, tuple[int, str]] = {}

    def add(self, entry: Entry) -> None:
        card, aliases, tags, lead, in_text = entry
        key = self._keys[card.path]
        self._cards[key[:2]][key] = [card.path, card.title, card.kind, lead]
        damping = 1 - _LENGTH_EFFECT + _LENGTH_EFFECT * in_text.total() / _USUAL_WORDS
        counts: dict[tuple[int, str], float] = defaultdict(float)
        for word, count in in_text.items():
            counts[self._term(word)] += count / damping
        for word in set(words_of(" ".join([card.summary, *tags]))):
            counts[self._term(word)] += _SUMMARY_WEIGHT
        named = set(words_of(" ".join([card.title, *aliases])))
        for word in named:
            counts[self._term(word)] += _TITLE_WEIGHT
        # Of many pages that mention a thing, the one named for it comes first.
        bonuses = {self._term(word): 1 + 1 / len(named) for word in named}
        for term, weight in counts.items():
            score = 10 * weight / (weight + _SATURATION) * bonuses.get(term, 1)
            self._postings[term].append(f"{key}{round(score)}")
        for name in [f"={card.type}", *(f"#{tag}" for tag in tags)]:
            self._words[shard_of(name), name].add(name)
            self._postings[shard_of(name), name].append(f"{key}0")

    def files(self) -> Iterator[tuple[str, Any]]:
        """Each file's address and JSON."""
        shards: dict[int, list[list[str]]] = defaultdict(list)
        for term in sorted(self._postings):
            shards[term[0]].append(
                [" ".join(sorted(self._postings[term])), *sorted(self._words[term])]
            )
        yield from ((f"search/words/{number}.json", terms) for number, terms in shards.items())
        yield from ((f"search/pages/{start}.json", cards) for start, cards in self._cards.items())
        total = sum(map(len, self._cards.values()))
        yield "search/index.json", {"pages": total, "shards": sorted(shards)}

    def _term(self, word: str) -> tuple[int, str]:
        if word not in self._terms:
            self._terms[word] = term = shard_of(word), self._analyser.joined(word) or word
            self._words[term].add(word)
        return self._terms[word]


def _keys_for(paths: Iterable[str]) -> dict[str, str]:
    """Six characters for each page, which stay its own when others come and go."""
    owners: dict[str, str] = {}
    for path in paths:
        digest = hashlib.sha256(path.encode()).hexdigest()
        keys = (digest[start : start + 6] for start in range(len(digest) - 6))
        owners[next(key for key in keys if key not in owners)] = path
    return {path: key for key, path in owners.items()}
