"""The exported site's search index, in shards, so that a search loads only what it needs.

A browser has no stemmer, so each term lists the words that gave it. Nothing in a shard depends on
the size of the wiki, so a changed page changes only the shards of its own words.
`static/search-site.js` reads this, and cuts words in the same way.
"""

import hashlib
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from itertools import repeat
from typing import NamedTuple

import msgspec

from wikitool.lazy import regex
from wikitool.page.analyser import Analyser
from wikitool.web.cards import Card, shortened
from wikitool.wiki.snapshot import Snapshot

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
    """A text's words, in lower case and without accents. An unspaced script gives bigrams."""
    plain = unicodedata.normalize("NFKD", text).translate(_WITHOUT_MARKS)
    for unspaced, word in _RUNS.findall(unicodedata.normalize("NFC", plain).lower()):
        if unspaced:
            yield from (unspaced[start : start + 2] for start in range(len(unspaced)))
        else:
            yield word[:_LONGEST_WORD]


def shard_of(word: str) -> int:
    """A word's shard, chosen by its start so that a prefix search loads only one."""
    start = word[:1] if word[0] >= "\u0e00" else word[:2]
    return sum(ord(letter) * 31**place for place, letter in enumerate(start)) % _SHARDS


class _Posting(NamedTuple):
    term: str
    score: int
    words: list[str]  # The page's words that stem to the term.


class _Entry(NamedTuple):
    lead: str
    # Each shard's postings stay JSON until that shard has to be written again.
    shards: dict[int, msgspec.Raw]


class Indexer:
    """Makes pages' index entries. Get it with `snapshot.view(Indexer)`, which keeps its cache."""

    def __init__(self, snapshot: Snapshot) -> None:
        analyser = Analyser(snapshot.settings.language)
        self._term = cache(lambda word: (shard_of(word), analyser.joined(word) or word))

    def entry(self, card: Card, aliases: list[str], tags: list[str], text: str) -> str:
        """What the index needs of a page, as JSON for `SearchIndex.add`."""
        in_text = Counter(words_of(text))
        damping = 1 - _LENGTH_EFFECT + _LENGTH_EFFECT * in_text.total() / _USUAL_WORDS
        named = set(words_of(" ".join([card.title, *aliases])))
        counts: dict[tuple[int, str], float] = defaultdict(float)
        words = defaultdict(set)
        for word, weight in (
            *((word, count / damping) for word, count in in_text.items()),
            *zip(set(words_of(" ".join([card.summary, *tags]))), repeat(_SUMMARY_WEIGHT)),
            *zip(named, repeat(_TITLE_WEIGHT)),
        ):
            counts[self._term(word)] += weight
            words[self._term(word)].add(word)
        # Of many pages that mention a thing, the one named for it comes first.
        bonuses = {self._term(word): 1 + 1 / len(named) for word in named}
        shards = defaultdict(list)
        for term, weight in sorted(counts.items()):
            score = 10 * weight / (weight + _SATURATION) * bonuses.get(term, 1)
            shards[term[0]].append(_Posting(term[1], round(score), sorted(words[term])))
        for name in [f"={card.type}", *(f"#{tag}" for tag in tags)]:
            shards[shard_of(name)].append(_Posting(name, 0, [name]))
        lead = card.summary or shortened(text, _LONGEST_LEAD)
        return msgspec.json.encode((lead, shards)).decode()


class SearchIndex:
    """Collects the pages' entries into files, which do not depend on the order of adding."""

    def __init__(self, paths: Iterable[str]) -> None:
        self._keys = _keys_for(paths)
        self._cards: dict[str, dict[str, list[str]]] = defaultdict(dict)
        self._shards: dict[int, dict[str, msgspec.Raw]] = defaultdict(dict)

    def add(self, card: Card, entry: str) -> None:
        key = self._keys[card.path]
        lead, shards = msgspec.json.decode(entry, type=_Entry)
        self._cards[key[:2]][key] = [card.path, card.title, card.kind, lead]
        for number, postings in shards.items():
            self._shards[number][key] = postings

    def files(self) -> Iterator[tuple[str, object, Callable[[], object]]]:
        """Each file's address, what it is made from, and a function that gives its JSON."""
        for number, pages in self._shards.items():
            basis = hashlib.sha256(msgspec.json.encode(pages, order="sorted")).digest()
            yield f"search/words/{number}.json", basis, partial(_shard, pages)
        for start, cards in self._cards.items():
            yield f"search/pages/{start}.json", sorted(cards.items()), cards.copy
        index = {"pages": len(self._keys), "shards": sorted(self._shards)}
        yield "search/index.json", index, index.copy


def _shard(pages: dict[str, msgspec.Raw]) -> list[list[str]]:
    """For each term, its pages' keys with their scores, and then its words."""
    scores, words = defaultdict(list), defaultdict(set)
    for key, postings in pages.items():
        for term, score, own in _POSTINGS.decode(postings):
            scores[term].append(f"{key}{score}")
            words[term].update(own)
    return [[" ".join(sorted(scores[term])), *sorted(words[term])] for term in sorted(scores)]


_POSTINGS = msgspec.json.Decoder(list[_Posting])


def _keys_for(paths: Iterable[str]) -> dict[str, str]:
    """A six-character key for each page, which stays the same when other pages come and go."""
    owners: dict[str, str] = {}
    for path in paths:
        digest = hashlib.sha256(path.encode()).hexdigest()
        keys = (digest[start : start + 6] for start in range(len(digest) - 6))
        owners[next(key for key in keys if key not in owners)] = path
    return {path: key for key, path in owners.items()}
