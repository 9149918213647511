"""Find out what became of each claim.

Equal claims pair first, within a page and then across pages. That settles all that only moved, was
re-wrapped or had a link renamed. A claim that is left may have been edited, and its successor is
the likeliest of the new claims that are left:

    the new claim                                 shares at least this much of the words
    has one of its quotations                     30%, or any if it stands in its place
    stands in its place                           50%
    stands anywhere                               85%, with the same figures or the same citation

The bar is high away from its place because wikis repeat their phrases: a new "Lake Inari has 300
otters" is no edit of a removed "Lake Onega has 120 otters".
"""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterator
from typing import NamedTuple

from rapidfuzz.distance import LCSseq

from wikitool.git_publish.review.statements import Statement

_WITH_ITS_QUOTATION, _IN_ITS_PLACE, _ANYWHERE = 0.3, 0.5, 0.85
_FEWEST_WORDS_TO_ABSORB = 5
# A claim is compared with only this many others for each trait they share, so cost stays linear.
_MOST_CANDIDATES = 25

Pair = tuple[Statement, Statement]  # A claim as it was, and as it is.


class Pairing(NamedTuple):
    same: list[Pair]
    edited: list[Pair]
    removed: list[Statement]

    @property
    def all(self) -> list[Pair]:
        return self.same + self.edited


def paired_claims(old: list[Statement], new: list[Statement]) -> Pairing:
    same: list[Pair] = []
    removed, added = _pair_equal(old, new, lambda s: (s.page, s.key, s.citation), same)
    removed, added = _pair_equal(removed, added, lambda s: (s.key, s.citation), same)
    removed, added = _pair_equal(removed, added, lambda s: (s.page, s.key), same)
    in_place = (pair for pair in same if pair[0].page == pair[1].page)
    staying = {each: number for number, pair in enumerate(in_place, 1) for each in pair}
    _note_places(old, staying)
    _note_places(new, staying)
    removed, added = _pair_equal(removed, added, lambda s: s.key, same)
    edited = _pair_edited(removed, added)
    taken = {each for pair in edited for each in pair}
    # A merge of two pages keeps one of two equal claims.
    keys = {each.key for each in new}
    removed = [each for each in removed if each not in taken and each.key not in keys]
    return Pairing(same, edited, removed)


def _pair_equal(
    old: list[Statement],
    new: list[Statement],
    key: Callable[[Statement], Hashable],
    pairs: list[Pair],
) -> tuple[list[Statement], list[Statement]]:
    """Add the claims with equal keys to `pairs`, and return the unpaired ones of each side."""
    if not old:
        return old, new
    waiting: dict[Hashable, deque[Statement]] = defaultdict(deque)
    for each in old:
        waiting[key(each)].append(each)
    fresh = [(twins.popleft(), each) for each in new if (twins := waiting.get(key(each)))]
    pairs += fresh
    taken = {each for pair in fresh for each in pair}
    return [each for each in old if each not in taken], [each for each in new if each not in taken]


def _note_places(statements: list[Statement], staying: dict[Statement, int]) -> None:
    """Set each claim's `place`. `staying` numbers the unchanged pairs, alike on both sides."""
    last: dict[str, int] = {}
    for each in statements:
        each.place = last.get(each.page, 0)
        if each in staying:
            last[each.page] = staying[each]


def _pair_edited(old: list[Statement], new: list[Statement]) -> list[Pair]:
    if not old:
        return []
    sharing: dict[Hashable, list[Statement]] = defaultdict(list)
    for each in new:
        for trait in _traits(each):
            sharing[trait].append(each)
    scored = []
    rank_in_place: dict[Hashable, int] = defaultdict(int)
    for before in old:
        place, *others = _traits(before)
        # In a page that was rewritten whole, the successor is about as far down.
        start = max(0, rank_in_place[place] - _MOST_CANDIDATES)
        rank_in_place[place] += 1
        candidates = sharing.get(place, [])[start : start + 2 * _MOST_CANDIDATES]
        candidates += [each for t in others for each in sharing.get(t, [])[:_MOST_CANDIDATES]]
        for after in dict.fromkeys(candidates):
            if score := _likelihood(before, after):
                scored.append((score, before, after))
    pairs: dict[Statement, Statement] = {}
    taken = set()
    for _, before, after in sorted(scored, key=lambda each: -each[0]):
        if before not in pairs and (after not in taken or _absorbs(after, before)):
            pairs[before] = after
            taken.add(after)
    return [(before, pairs[before]) for before in old if before in pairs]


def _traits(statement: Statement) -> Iterator[Hashable]:
    """What a claim may share with its successor. The first is its place."""
    yield "place", statement.page, statement.place
    yield "words", *statement.words
    yield "start", *statement.words[:4]
    yield "end", *statement.words[-4:]
    yield from statement.quotations


def _likelihood(before: Statement, after: Statement) -> float:
    """A score of how likely `after` is an edit of `before`; 0 if it is not one."""
    shared = LCSseq.similarity(before.words, after.words)
    size = len(before.words) + len(after.words)
    likeness = 1 if not size or _absorbs(after, before) else 2 * shared / size
    is_in_place = (before.page, before.place) == (after.page, after.place)
    kept_figures = before.figures.keys() & after.figures.keys()
    if before.quotations & after.quotations:
        least = 0 if is_in_place else _WITH_ITS_QUOTATION
    elif is_in_place:
        least = _IN_ITS_PLACE
    elif len(kept_figures) == len(before.figures) or before.citation == after.citation:
        least = _ANYWHERE
    else:
        return 0
    if likeness < least:
        return 0
    hints = is_in_place + (before.citation == after.citation) + len(kept_figures)
    return 1 + likeness + hints / 10


def _absorbs(after: Statement, before: Statement) -> bool:
    """Whether all of a claim stands in a longer one, as when two sentences are joined."""
    return (
        len(before.words) >= _FEWEST_WORDS_TO_ABSORB
        and before.figures.keys() <= after.figures.keys()
        and LCSseq.similarity(before.words, after.words) == len(before.words)
    )
