"""Find the claims that some sentences may speak of, reading few pages and judging none.

    each sentence's rarest terms -> the pages that hold them -> those that hold them close together
    -> their claims

The first two steps ask only the search index, so a first call builds nothing else.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterable, Iterator, Sequence
from heapq import nsmallest
from itertools import accumulate
from typing import NamedTuple, TypeVar

from wikitool.claims.claim import Claim, claims_in
from wikitool.claims.likeness import Statement, size_of, telling_terms
from wikitool.page.model import Page
from wikitool.page.secrets import redact
from wikitool.search.documents import title_of
from wikitool.search.entries import Entry, heaviest_window
from wikitool.search.index import Index
from wikitool.wiki.snapshot import Snapshot

T = TypeVar("T", str, tuple[str, int])

_MOST_POSTINGS = 25_000  # Shared among the sentences.
_LEAST_POSTINGS_A_SENTENCE = 100
_MOST_LOOKED_AT = 80  # Pairs of a sentence and a page whose indexed text is scanned.
_MOST_PAGES_A_SENTENCE, _MOST_PAGES = 12, 24
_BYTES_READ, _BYTES_READ_A_SENTENCE = 80_000, 10_000  # Of the pages' terms.
_MOST_CLAIMS = 50
_LENGTH_EFFECT = 0.25
# What a text must share with a sentence to be near it: this weight, or this share of a short one.
_ENOUGH_WEIGHT, _ENOUGH_SHARE = 1.4, 0.35
_MOST_HOLDERS, _MOST_COMPARED = 150, 10
_WINDOW = 30  # In terms: about a sentence.
# A small wiki is taken to have this many more pages, or a word on two of its three would be common.
_IMAGINED_PAGES = 30
# An exponent that flattens the weights: a wiki's own subject is on most pages, and still matters.
_FLATTENING = 0.7


class PlacedClaim(NamedTuple):
    path: str
    claim: Claim
    statement: Statement

    @property
    def place(self) -> tuple[str, int]:
        return self.path, self.claim.ordinal

    @property
    def named(self) -> "NamedClaim":
        return NamedClaim.of(self.path, self.claim)


class NamedClaim(NamedTuple):
    """A claim, as a result gives it."""

    id: str
    path: str
    line: int
    text: str

    @classmethod
    def of(cls, path: str, claim: Claim) -> "NamedClaim":
        return cls(claim.id, path, claim.line, redact(claim.text))


class ByTerm:
    """An inverted index of statements, which saves comparing each one with all the others."""

    def __init__(self, statements: Iterable[Statement]) -> None:
        self._holders: dict[str, list[int]] = {}
        for number, statement in enumerate(statements):
            for term in statement.meant_words:
                self._holders.setdefault(term, []).append(number)

    def holding(self, terms: Iterable[str]) -> set[int]:
        return {number for term in terms for number in self._holders.get(term, ())}

    def likeliest(self, statement: Statement) -> list[int]:
        """The numbers of the few statements that share most of this one's rarer words."""
        shared: Counter[int] = Counter()
        holders = (self._holders.get(term, []) for term in sorted(statement.meant_words))
        room = _MOST_HOLDERS
        for numbers in sorted(holders, key=len):
            shared.update(numbers[:room])
            if (room := room - len(numbers)) <= 0:
                break
        return [number for number, _ in shared.most_common(_MOST_COMPARED)]


class ClaimFinder:
    """Turns claims into statements, and weighs terms by their rarity in the search index."""

    def __init__(self, index: Index) -> None:
        self.analyser = index.analyser
        self.index = index
        self._weights: dict[str, float] = {}

    def weigh(self, term: str) -> float:
        """A term's weight: 1 if at most one page has it, and less as more pages do."""
        if term not in self._weights:
            self.learn([term])
        return self._weights[term]

    def learn(self, terms: Iterable[str]) -> None:
        """Look up many terms' weights in one query, so that `weigh` finds them cached."""
        pages = self.index.totals.documents + _IMAGINED_PAGES
        for term, holders in self.index.frequencies(terms).items():
            rarity = math.log(1 + pages / max(holders, 1)) / math.log(1 + pages)
            self._weights[term] = rarity**_FLATTENING

    def placed(self, claims: Iterable[tuple[str, Page, Claim]]) -> list[PlacedClaim]:
        """Make a statement of each claim, given with its path and page, and learn its terms."""
        found = [
            PlacedClaim(path, claim, Statement.of(claim, self.analyser, title_of(path, page)))
            for path, page, claim in claims
        ]
        self.learn({term for each in found for term in each.statement.meant_words})
        return found


class Sought:
    """The sentences for which claims are wanted. `title` is their source's, if they have one."""

    def __init__(
        self, finder: ClaimFinder, sentences: Sequence[Statement], title: str = ""
    ) -> None:
        self.by_term = ByTerm(sentences)
        self._finder = finder
        # For each page that was read, the claims that share any term, with their scores.
        self._sharing: dict[str, list[tuple[float, Page, Claim]]] = {}
        self._terms = terms = [each.terms | each.meant_words for each in sentences]
        self._all_terms = frozenset(finder.analyser.terms(title)).union(*terms)
        finder.learn(self._all_terms)
        self._weights = {term: finder.weigh(term) * size_of(term) for term in self._all_terms}
        self._enough = [min(_ENOUGH_WEIGHT, _ENOUGH_SHARE * self._weight(own)) for own in terms]

    def claims(
        self,
        snapshot: Snapshot,
        unindexed: Sequence[str] = (),
        known: Collection[tuple[str, int]] = (),
    ) -> list[PlacedClaim]:
        """The claims that share enough with some sentence to be worth comparing with it.

        The `unindexed` pages are read in any case. The claims at `known` places are not wanted.
        """
        near, scored = {}, []
        paths = [*unindexed, *self._pages_to_read(snapshot, {*snapshot.sources, *unindexed})]
        for path in filter(snapshot.is_page, paths):
            page = snapshot.page(path)
            sharing = self._sharing[path] = []
            title = frozenset(telling_terms(title_of(path, page), self._finder.analyser))
            if not title <= self._all_terms:  # It counts only if the sentences have all its words.
                title = frozenset()
            for claim in (c for c in claims_in(page) if (path, c.ordinal) not in known):
                # The raw text will do: stripping its markup is slow, and markup only adds terms.
                terms = self._finder.analyser.terms(page.text[claim.start : claim.end])
                if not (shared := self._all_terms.intersection(terms)):
                    continue
                length = len(terms) ** _LENGTH_EFFECT
                sharing.append((self._weight(shared) / length, page, claim))
                for number, weight in self._near(shared, title):
                    near[path, claim.ordinal] = path, page, claim
                    scored.append((number, -weight / length, (path, claim.ordinal)))
        return self._finder.placed(near[place] for place in in_turns(scored)[:_MOST_CLAIMS])

    def more_on(
        self, paths: Iterable[str], known: Collection[tuple[str, int]], most: int
    ) -> list[PlacedClaim]:
        """Further claims from pages that `claims` has read, by how much they share."""
        others = {
            (-score, path, claim.ordinal): (path, page, claim)
            for path in paths
            for score, page, claim in self._sharing[path]
            if (path, claim.ordinal) not in known
        }
        return self._finder.placed(others[key] for key in nsmallest(most, others))

    def _near(self, shared: frozenset[str], title: frozenset[str]) -> Iterator[tuple[int, float]]:
        """The sentences that a text with these terms is near, each with the weight they share."""
        for number in self.by_term.holding(shared - title):
            weight = self._weight(shared & self._terms[number] | title)
            if weight >= self._enough[number]:
                yield number, weight

    def _weight(self, terms: Iterable[str]) -> float:
        return math.fsum(map(self._weights.__getitem__, terms))

    def _pages_to_read(self, snapshot: Snapshot, left_out: set[str]) -> list[str]:
        bags = [self._rarest(terms) for terms in self._terms]
        ranked = self._finder.index.heaviest(bags, _MOST_PAGES_A_SENTENCE, left_out)
        pairs = [
            (rank, weight, path, number)
            for number, pages in enumerate(ranked)
            for rank, (weight, path) in enumerate(pages)
        ]
        by_page: defaultdict[str, list[int]] = defaultdict(list)
        for *_, path, number in nsmallest(_MOST_LOOKED_AT, pairs):
            by_page[path].append(number)
        wanted = [path for path in by_page if has_own_claims(snapshot, path)]
        entries = {entry.path: entry for entry in self._finder.index.entries(wanted)}
        near = [
            (number, -round(weight, 6), path)
            for path, entry in entries.items()
            for number, weight in self._nearness(entry, by_page[path])
            if weight >= self._enough[number]
        ]
        paths = in_turns(near)[:_MOST_PAGES]
        room = _BYTES_READ + _BYTES_READ_A_SENTENCE * len({number for number, *_ in near})
        # Cutting long pages into claims is most of the cost. One of them must not use up the room.
        sizes = (min(len(entries[path].body.encode()), _BYTES_READ // 4) for path in paths)
        return [path for path, total in zip(paths, accumulate(sizes), strict=True) if total <= room]

    def _rarest(self, terms: Iterable[str]) -> dict[str, float]:
        """A sentence's rarest terms with their weights, within its share of the postings."""
        room = max(_MOST_POSTINGS // len(self._terms), _LEAST_POSTINGS_A_SENTENCE)
        rarest, counts = {}, self._finder.index.frequencies(terms)
        for holders, term in sorted((n, term) for term, n in counts.items() if n):
            if (room := room - holders) < 0:
                break
            rarest[term] = self._weights[term]
        return rarest

    def _nearness(self, entry: Entry, numbers: list[int]) -> Iterator[tuple[int, float]]:
        """The weight of each sentence's terms in the page's names and in one window of its text."""
        names = self._all_terms.intersection(entry.names.split())
        wanted = frozenset().union(*(self._terms[number] for number in numbers)) - names
        places = entry.places(wanted)
        # A script without spaces has two terms for each character.
        width = _WINDOW if entry.body.isascii() else 2 * _WINDOW
        for number in numbers:
            found = [(at, term) for at, term in places if term in self._terms[number]]
            yield number, self._weight(names) + heaviest_window(found, self._weights, width)


def has_own_claims(snapshot: Snapshot, path: str) -> bool:
    """False of a source page, which reports its source, and of an index, which lists pages."""
    return path not in snapshot.sources and not snapshot.is_an_index(path)


def in_turns(scored: Iterable[tuple[Hashable, float, T]]) -> list[T]:
    """Of (sentence, score, item) triples, take each sentence's best item, then its second, etc.

    That way a fact with many copies does not crowd out the others. The least score is the best.
    """
    by_sentence: defaultdict[Hashable, list[tuple[float, T]]] = defaultdict(list)
    for sentence, score, item in scored:
        by_sentence[sentence].append((score, item))
    turns = sorted(each for own in by_sentence.values() for each in enumerate(sorted(own)))
    return list(dict.fromkeys(item for _, (_, item) in turns))
