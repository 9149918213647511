"""Items whose right answer is known, by which a batch tests its reader.

They are made of this wiki's own claims and sources, and from the pages of the batch where those
have enough, so that only reading tells them from the rest.
"""

import hashlib
import random
from bisect import bisect_left
from collections.abc import Callable, Collection, Iterator, Mapping
from itertools import islice
from typing import NamedTuple

from wikitool.claims.audit.falsehoods import invented_item, with_a_denial, with_another_figure
from wikitool.claims.audit.items import Item, corrections_near, item_of
from wikitool.claims.audit.passages import filled, readable_sources, selection_for
from wikitool.claims.audit.subjects import Subject, Subjects
from wikitool.claims.contexts import readable, refers_back
from wikitool.claims.library import Library
from wikitool.claims.likeness import telling_terms
from wikitool.claims.verdict import Support
from wikitool.claims.verdicts import CLAIMS
from wikitool.lazy import regex
from wikitool.wiki.snapshot import Snapshot

# With these numbers a reader that guesses passes under 1 batch in 20, whatever it leans to, and
# one that errs on 1 plain item in 20 fails under 1 in 50.
TRUE_CONTROLS, FALSE_CONTROLS = 5, 6
_MOST_FAULTS = 2
# Controls with an unrelated passage. Comparing words finds them, so they must not suffice to pass.
_MOST_UNRELATED = 2
_OTHER_PAGES = 40
_MOST_TRIED = 200
_SENTENCES_TRIED = 12
_A_STATEMENT = regex(r"[^\W\d_a-z][^|{}<>=\[\]\\`#?？]{11,240}[^\s:.][.。]")


class Control(NamedTuple):
    item: Item
    is_true: bool  # In what `_materials` yields, False means unknown.


def passes(truths: Mapping[str, bool], verdicts: Mapping[str, str]) -> bool:
    """Whether the reader passed. Both maps are by item key. "Partly" counts as half a fault."""
    right = {True: ("supported",), False: ("unsupported", "contradicted")}
    given = [(verdicts.get(key), is_true) for key, is_true in truths.items()]
    faults = sum(0.5 if said == "partly" else said not in right[truth] for said, truth in given)
    return faults <= _MOST_FAULTS


def fingerprint(item: Item) -> str:
    return hashlib.sha256(item.claim.encode(errors="replace")).hexdigest()[:12]


def controls_for(
    snapshot: Snapshot,
    batch: list[Subject],
    rooms: list[int],
    spent: Collection[str],
    chance: random.Random,
) -> list[Control]:
    """Make a batch's controls, none with a fingerprint that is `spent`.

    `rooms` has the bytes of source text that each real claim got.
    """
    maker = _Maker(snapshot, {each.context.text for each in batch}, spent, chance)
    for item, is_true in islice(_materials(snapshot, batch, rooms, chance), _MOST_TRIED):
        # What a source says is not plainly true where the owner may have corrected it.
        maker.make_from(item, is_true and not corrections_near(snapshot, item))
        if maker.is_done:
            break
    maker.use_up_the_rest()
    # Only a wiki of a few sentences gets here.
    while not maker.is_done:
        is_true = maker.lacks(True)
        maker.add(invented_item(snapshot.settings.language, is_true, chance), is_true)
    return maker.controls


class _Maker:
    def __init__(
        self, snapshot: Snapshot, real: set[str], spent: Collection[str], chance: random.Random
    ) -> None:
        self.controls: list[Control] = []
        self._analyser = snapshot.view(Library).analyser
        self._said = set(real)
        self._spent = spent
        self._chance = chance
        self._spare_passages: list[Item] = []  # Their passages go under other claims.
        self._unused: list[Item] = []
        self._unrelated = 0

    def lacks(self, is_true: bool) -> bool:
        have = sum(each.is_true == is_true for each in self.controls)
        return have < (TRUE_CONTROLS if is_true else FALSE_CONTROLS)

    @property
    def is_done(self) -> bool:
        return not self.lacks(True) and not self.lacks(False)

    def add(self, item: Item, is_true: bool) -> bool:
        if not self.lacks(is_true) or fingerprint(item) in self._spent:
            return False
        if item.claim in self._said and (is_true or item not in self._unused):
            return False
        self._said.add(item.claim)
        self.controls.append(Control(item, is_true))
        return True

    def make_from(self, item: Item, is_true: bool) -> None:
        """Make at most one control of an item."""
        if len(self._spare_passages) < _MOST_UNRELATED - self._unrelated:
            self._spare_passages.append(item)
            return
        claim, text = item.claim, _source_text(item)
        ways: list[Callable[[], bool]] = []
        ways.append(lambda: self._add_changed(item, with_another_figure(claim, text, self._chance)))
        if is_true:
            ways.append(lambda: self.add(item, True))
            ways.append(lambda: self._add_changed(item, with_a_denial(claim)))
        if self._unrelated < _MOST_UNRELATED:
            ways.append(lambda: self._add_unrelated(item))
        self._chance.shuffle(ways)
        if not any(way() for way in ways):
            self._unused.append(item)

    def use_up_the_rest(self) -> None:
        """Give unused items each other's passages, for a wiki with nothing to alter or negate."""
        self._spare_passages += self._unused[1::2]
        for item in self._unused[::2]:
            self._add_unrelated(item)

    def _add_changed(self, item: Item, false_claim: str | None) -> bool:
        return false_claim is not None and self.add(item._replace(claim=false_claim), False)

    def _add_unrelated(self, item: Item) -> bool:
        """Add the claim with a passage on something else, under its own source's name."""
        own = set(telling_terms(item.claim, self._analyser))
        for other in self._spare_passages if len(own) > 2 else ():
            is_apart = other.page != item.page or other.heading != item.heading
            shared = own.intersection(telling_terms(_source_text(other), self._analyser))
            if is_apart and len(shared) * 5 <= len(own):
                source = item.passages[0].source
                passages = [each._replace(source=source) for each in other.passages]
                is_added = self.add(item._replace(passages=passages), False)
                self._unrelated += is_added
                self._spare_passages.remove(other)
                return is_added
        return False


def _source_text(item: Item) -> str:
    return " ".join(each.text for each in item.passages)


def _materials(
    snapshot: Snapshot, batch: list[Subject], rooms: list[int], chance: random.Random
) -> Iterator[Control]:
    """Items to make controls of: from the batch's pages, then others, and last the batch."""
    subjects = snapshot.view(Subjects)
    taken = {each.identity for each in batch}
    own_pages = list(dict.fromkeys(each.judged.path for each in batch))

    def others(paths: list[str]) -> list[Subject]:
        return [each for path in paths for each in subjects[path] if each.identity not in taken]

    def from_each(hosts: list[Subject]) -> Iterator[Control]:
        for host in chance.sample(hosts, min(len(hosts), _OTHER_PAGES)):
            yield from _materials_from(snapshot, host, chance.choice(rooms), chance)

    yield from from_each(others(own_pages))
    yield from from_each(others(_pages_near(snapshot, own_pages)))
    for _ in range(3):
        yield from from_each(batch)


def _pages_near(snapshot: Snapshot, paths: list[str]) -> list[str]:
    """The cited pages next to these. The queue goes in path order, so others would stand out."""
    query = "SELECT DISTINCT path FROM page_supports WHERE support != 'uncited' ORDER BY path"
    pages = [path for (path,) in snapshot.table(CLAIMS).select(query)]
    places = [bisect_left(pages, path) for path in paths]
    near = (at + way * step for step in range(1, _OTHER_PAGES) for at in places for way in (1, -1))
    found = dict.fromkeys(pages[at] for at in near if 0 <= at < len(pages))
    return [path for path in found if path not in paths][:_OTHER_PAGES]


def _materials_from(
    snapshot: Snapshot, host: Subject, room: int, chance: random.Random
) -> Iterator[Control]:
    """A real claim with its passages; and, unless it is plainly true, a sentence of its source."""
    selection = selection_for(snapshot, host, room)
    if not selection.passages:
        return
    item = item_of(snapshot, host, selection)
    is_true = _is_plainly_true(snapshot, host, item)
    if len(item.claim.encode()) < 300:  # Of a longer one, a reader may rightly say "partly".
        yield Control(item, is_true)
        if is_true:
            return
    texts = readable_sources(snapshot, host)

    def stated(raw: str, number: int) -> Subject | None:
        sentence = readable(texts[raw][number])
        if not _A_STATEMENT.fullmatch(sentence) or refers_back(sentence):
            return None
        return host._replace(context=host.context._replace(text=sentence, frame=""))

    # One of the host's own passages is on its page's subject, and looks as a real item does.
    for place in chance.sample(sorted(selection.places), len(selection.places)):
        if stand_in := stated(*place):
            yield Control(item_of(snapshot, stand_in, selection), True)
            return
    raw, near = min(selection.places)
    around = range(max(near - _SENTENCES_TRIED, 0), min(near + _SENTENCES_TRIED, len(texts[raw])))
    for number in chance.sample(around, len(around)):
        if stand_in := stated(raw, number):
            beside = sorted(around, key=lambda other: abs(other - number))
            shown = filled(texts, [(raw, number)], [(raw, n) for n in beside[: room // 170]], room)
            yield Control(item_of(snapshot, stand_in, shown), True)
            return


def _is_plainly_true(snapshot: Snapshot, subject: Subject, item: Item) -> bool:
    """Whether the claim is a sentence of its source, or was confirmed in nearly those words."""
    texts = [readable(each.text) for each in item.passages]
    if _A_STATEMENT.fullmatch(item.claim) and not item.context and not refers_back(item.claim):
        openings = (f". {item.claim}", f"。{item.claim}", f"。 {item.claim}")
        if any(t.startswith(item.claim) or any(each in t for each in openings) for t in texts):
            return True
    terms = snapshot.view(Library).analyser.terms
    own = set(terms(item.claim))
    is_near = len(own.difference(terms(" ".join([item.page, *texts])))) * 5 <= len(own)
    reading = subject.judged.reading
    is_shown = reading is not None and any(readable(reading.quotation) in t for t in texts)
    return subject.judged.support is Support.CONFIRMED and is_near and is_shown
