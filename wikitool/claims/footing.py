"""The sentences that a claim rests on, and whether a later version of its source kept them."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import chain, islice, starmap
from typing import NamedTuple

from wikitool.claims.check import Case
from wikitool.claims.claim import Claim
from wikitool.claims.library import Library
from wikitool.claims.likeness import without_stop_words
from wikitool.claims.occurrences import occurrences
from wikitool.claims.quotations import check_all
from wikitool.claims.source_sentences import Place, best_matches
from wikitool.claims.verdict import Backing, Reading
from wikitool.lazy import lazy
from wikitool.wiki.snapshot import Snapshot

GONE = "no longer holds"
REFRAMED = "stands among other words there"
UNREADABLE = "cannot be checked there"
REWRITTEN = "has changed"

_SENTENCES_RANKED = 12
_MOST_OCCURRENCES = 20
_POOR_MATCH = 0.08
# A claim may join two sentences. A further one must add this many terms, and this share of all.
_FEWEST_FURTHER_TERMS, _LEAST_FURTHER_SHARE = 2, 0.3


class Loss(NamedTuple):
    """Something that a claim rests on, and that the newer version lacks."""

    raw: str  # The old version.
    how: str  # One of the constants above.
    words: str  # The quotation, or else the old sentence.
    line: int = 0  # Where the quotation is written; 0 if the page has none.


class Footing:
    """What one claim rests on. `own` is cited by its paragraph, `page_wide` by its whole page."""

    def __init__(
        self,
        snapshot: Snapshot,
        claim: Claim | None,
        own: Sequence[Backing],
        page_wide: Collection[str] = (),
        reading: Reading | None = None,
        words: str = "",
    ) -> None:
        """`words` are the claim's text, for a caller that has no `Claim`."""
        self._snapshot, self._library = snapshot, snapshot.view(Library)
        self._claim, self._own = claim, own
        self._said = claim.searched_words if claim else words
        self._raws = list(dict.fromkeys([*(each.raw for each in own), *page_wide]))
        self._quoted = [each for each in own if each.check and each.check.status != "not-found"]
        if reading and reading.quotation and reading.verdict == "supported" and not self._quoted:
            self._quoted = [Backing(reading.source, reading.source, quotation=reading.quotation)]

    @lazy
    def _words(self) -> str:
        telling = without_stop_words(self._said, self._library.analyser)
        return telling if any(map(str.isalnum, telling)) else self._said

    @lazy
    def _terms(self) -> set[str]:
        return set(self._library.analyser.terms(self._words))

    def losses(self, newer: Mapping[str, str]) -> list[Loss]:
        """What the claim lost. `newer` maps each raw file that has a later version to that."""
        quoted = {each.raw for each in self._quoted}
        cited = {each.raw for each in self._own}
        # Whoever has quoted the new version, or cited it for this very claim, has checked it there.
        newer = {
            old: newer[old]
            for old in self._raws
            if old in newer and newer[old] not in (quoted if old in cited else cited | quoted)
        }
        if not newer:
            return []
        found = [
            Loss(each.raw, how, each.quotation, each.line)
            for each in self._quoted
            if each.raw in newer
            and (how := self.fate_of(each.quotation, each.raw, newer[each.raw]))
        ]
        reported = {each.raw for each in found}
        found += [loss for loss in self._lost_sentences(newer) if loss.raw not in reported]
        return found or list(self._lost_figures(newer))[:1]

    def rests_only_on(self, raws: Collection[str]) -> bool:
        """Whether the claim rests on these raw files, and on no other source that it cites."""
        leaned_on = {each.raw for each in self._quoted} or {each.raw for each in self._own}
        if leaned_on:
            sound = {each.raw for each in self._own if not each.check} | leaned_on
            return all(raw in raws for raw in sound)
        others = [raw for raw in self._raws if raw not in raws]
        if not others:
            return bool(self._raws)
        best = self._best_sentences(self._raws)
        elsewhere = max(map(self._overlap, self._best_sentences(others)), default=0)
        return bool(best) and self._overlap(best[0]) > elsewhere

    def fate_of(self, quotation: str, old: str, new: str) -> str:
        """`GONE`, `UNREADABLE` or `REFRAMED`; empty if the new version kept the quoted sentence."""
        now = check_all(self._snapshot, [(new, quotation)])[new, quotation]
        if now.status == "not-found" or now.problem:
            return UNREADABLE if now.problem else GONE
        change = self._library.change(old, new)
        numbers = (number for _, number in self._sentences_with(old, quotation))
        return "" if all(map(change.upholds, numbers)) else REFRAMED

    def _sentences_with(self, raw: str, quotation: str) -> list[Place]:
        """The sentences that a quotation stands in."""
        found = check_all(self._snapshot, [(raw, quotation)])[raw, quotation]
        source = self._library.source(raw)
        spans = islice(occurrences(source.written.text, found.passage), _MOST_OCCURRENCES)
        places = list(filter(None, starmap(source.sentences.touching, spans)))
        # If the quotation occurs several times, the place most like the claim is meant.
        fits = [self._overlap(*((raw, n) for n in (max(p[0] - 1, 0), *p))) for p in places]
        meant = (place for place, fit in zip(places, fits, strict=True) if fit == max(fits))
        return [(raw, number) for place in meant for number in place]

    def nearest_in(self, new: str, loss: Loss) -> tuple[str, str]:
        """The new version's passage that took the lost one's place, and where it is."""
        change = self._library.change(loss.raw, new)
        matches = best_matches({new: change.new}, f"{loss.words} {self._words}", _SENTENCES_RANKED)
        added = set(change.back.dropped)
        fresh = (m for m in matches if m.number in added and 2 * m.share >= matches[0].share)
        # Where a passage was only deleted, the best match is mostly on another matter.
        kept = (m for m in matches if 2 * self._overlap((new, m.number)) > len(self._terms))
        best = next(chain(fresh, matches if loss.how == REFRAMED else kept), None)
        return (change.shown([best.number]), change.new.place(best.number)) if best else ("", "")

    def _lost_sentences(self, newer: Mapping[str, str]) -> Iterator[Loss]:
        library = self._library
        near = list(dict.fromkeys(each.raw for each in self._own))
        quoted = [at for b in self._quoted for at in self._sentences_with(b.raw, b.quotation)]
        places = self._best_sentences(near, newer, quoted)
        if not (places or self._quoted):
            places = self._best_sentences(self._raws, newer)
        for raw, number in places:
            if raw in newer and not library.change(raw, newer[raw]).upholds(number):
                yield Loss(raw, REWRITTEN, library.source(raw).sentences[number])
        # No sentence matches, as across languages. It is lost if most of its only source changed.
        for raw in () if places or self._quoted else newer:
            change = library.change(raw, newer[raw])
            if self._raws == [raw] and 2 * len(change.dropped) > len(change.old):
                yield Loss(raw, REWRITTEN, change.old[change.dropped[0]])

    def _lost_figures(self, newer: Mapping[str, str]) -> Iterator[Loss]:
        """Figures that only an old version has. They may come from outside the quoted sentence."""
        library = self._library
        current = library.group(newer.get(raw, raw) for raw in self._raws)
        for figure in self._claim.figures if self._claim else ():
            if not current.give(figure):
                for old in newer:
                    if library.group([old]).give(figure):
                        yield Loss(old, REWRITTEN, self._said)

    def _best_sentences(
        self, raws: Sequence[str], preferred: Collection[str] = (), quoted: Sequence[Place] = ()
    ) -> list[Place]:
        """The sentence most like the claim, unless some are `quoted`; then any that add to it.

        A tie goes to a sentence from one of the `preferred` raw files.
        """
        texts = {each.path: each.sentences for each in self._library.group(raws).sources}
        matches = best_matches(texts, self._words, _SENTENCES_RANKED)
        places = ((match.source, match.number) for match in matches)
        terms = {place: self._shared_terms(place) for place in places}
        if not terms:
            return []
        found: list[Place] = []
        if not quoted:
            # BM25 favours a short sentence, such as a heading, over one that says all of it.
            found = [max(terms, key=lambda place: (len(terms[place]), place[0] in preferred))]
            # A single name can point to a sentence, but not a word that many have.
            rivals = [at for at in terms if at[0] == found[0][0] and terms[at] >= terms[found[0]]]
            if matches[0].share < _POOR_MATCH and len(rivals) > 1:
                return []
        wanted = self._terms
        enough = max(_FEWEST_FURTHER_TERMS, _LEAST_FURTHER_SHARE * len(wanted))
        while True:
            wanted = wanted.difference(*map(self._shared_terms, (*quoted, *found)))
            further = max(terms, key=lambda place: len(terms[place] & wanted))
            if len(terms[further] & wanted) < enough:
                return found
            found.append(further)

    def _overlap(self, *places: Place) -> int:
        return len(set().union(*map(self._shared_terms, places)))

    def _shared_terms(self, place: Place) -> set[str]:
        """The terms that the sentence shares with the claim."""
        sentence = self._library.source(place[0]).sentences[place[1]]
        return self._terms.intersection(self._library.analyser.terms(sentence))


def footing_of(case: Case) -> Footing:
    quoted = {each.raw for each in case.quotations}
    bare = [Backing(c.source, c.raw) for c in case.nearby if c.raw and c.raw not in quoted]
    page_wide = [each.raw for each in case.page_wide if each.raw]
    own = [*case.quotations, *bare]
    return Footing(case.library.snapshot, case.claim, own, page_wide, case.reading)
