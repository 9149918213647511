"""Which sentences of a source a later version kept, dropped and added."""

import re
import unicodedata
from collections import Counter
from collections.abc import Set
from difflib import SequenceMatcher
from itertools import accumulate, pairwise

from wikitool.claims.source_sentences import Sentences
from wikitool.lazy import lazy, regex

_LIST_MARK = regex(r"\A\s*(?:[-*+•]|\d{1,3}[.)])\s+")
_HEADING_MARK = regex(r"(?m)^#{1,6} +")
_UNSPACED = r"\u0e00-\u0eff\u3040-\u9fff"
_SILENT = r"""\s.,;:!?'"`*_|#()\[\]\\\-\u00ad\u200b\u2010-\u2027«»、。，：；！？（）「」"""
# A number keeps its sign and its inner marks. Other punctuation says nothing that is compared.
_WORD = regex(
    rf"(?:(?<!\w)[-–](?=\d))?\d+(?:[.,:]\d+)*|[{_UNSPACED}]|[^\d{_UNSPACED}{_SILENT}]+|!(?==)"
)


def key_of(sentence: str) -> str:
    """A sentence's form for comparison, whatever its wrapping, case, emphasis and quote marks."""
    plain = unicodedata.normalize("NFC", _LIST_MARK.sub("", sentence)).casefold()
    return " ".join(_WORD.findall(plain))


class Version:
    """One version, as the keys of its sentences."""

    def __init__(self, sentences: Sentences) -> None:
        self.sentences = sentences
        keys = ((number, key_of(sentences[number])) for number in range(len(sentences)))
        worded = {number: key for number, key in keys if key}
        self.keys = list(worded.values())
        self.positions = {number: position for position, number in enumerate(worded)}
        self.counts = Counter(self.keys)
        marks = _HEADING_MARK.finditer(sentences.written)
        headings = {sentences.number_at(mark.end()) for mark in marks}
        # The headings, and the lead-ins such as "Not included:", that name one place only.
        self.labels = {
            key: number
            for number, key in worded.items()
            if self.counts[key] == 1 and (number in headings or sentences[number][-1] in ":：")
        }

    def under(self, labels: Set[str]) -> list[str]:
        """For each sentence, the last of these labels up to it; empty before the first."""
        last = accumulate(self.keys, lambda above, key: key if key in labels else above, initial="")
        return list(last)[1:]

    @lazy
    def flat(self) -> str:
        return f" {' '.join(self.keys)} "

    @lazy
    def borders(self) -> set[int]:
        """The offsets of the spaces in `flat` that separate two sentences."""
        return set(accumulate((len(key) + 1 for key in self.keys), initial=0))

    @lazy
    def word_pairs(self) -> set[tuple[str, str]]:
        return set(pairwise(self.flat.split()))

    @lazy
    def following(self) -> dict[str, str]:
        return {one: next_one for one, next_one in pairwise(self.keys) if self.counts[one] == 1}


class TextChange:
    """The change from `old` to `new`. Added sentences are those dropped on the way `back`."""

    def __init__(self, old: Version, new: Version) -> None:
        self.old, self.new = old.sentences, new.sentences
        self._old, self._new = old, new
        # Only the labels of both versions count, so that a new or reworded one moves nothing.
        labels = old.labels.keys() & new.labels.keys()
        self._was_under, self._is_under = old.under(labels), new.under(labels)
        self._new_places = set(zip(self._is_under, new.keys, strict=True))

    def keeps(self, number: int) -> bool:
        """Whether the new version has this sentence of the old, under the same label."""
        if (position := self._old.positions.get(number)) is None:
            return True
        key = self._old.keys[position]
        if key not in self._new.counts:
            return self._is_cut_otherwise(position)
        if (self._was_under[position], key) not in self._new_places or self._was_swapped(position):
            return False
        # "Closed." may stand in many places.
        return self._new.counts[key] >= self._old.counts[key] or position in self._aligned

    def upholds(self, number: int) -> bool:
        """Whether the sentence is kept, and also the header or the lead-in that it needs."""
        needed = (number, *self.old.header_of(number), *self.old.lead_in_of(number))
        return all(map(self.keeps, needed))

    def shown(self, numbers: list[int]) -> str:
        """Sentences of the new version. One that the old had too comes with its header or label."""
        new, shown = self._new, set(numbers)
        for number in filter(new.positions.__contains__, numbers):
            if new.keys[position := new.positions[number]] in self._old.counts:
                label = new.labels.get(self._is_under[position], number)
                if self.back._was_swapped(position):
                    label = number - 1
                shown.update(self.new.header_of(number) or self.new.lead_in_of(number) or [label])
        return " … ".join(self.new.passages(sorted(shown)))

    @lazy
    def back(self) -> "TextChange":
        return TextChange(self._new, self._old)

    @lazy
    def dropped(self) -> list[int]:
        return [number for number in range(len(self.old)) if not self.keeps(number)]

    @lazy
    def blocks(self) -> list[tuple[list[int], list[int]]]:
        """The dropped and the added sentences of each place that changed, in order."""
        was, now = list(self._old.positions), list(self._new.positions)
        dropped, added = set(self.dropped), set(self.back.dropped)
        found = (
            ([n for n in was[a:b] if n in dropped], [n for n in now[c:d] if n in added])
            for _, a, b, c, d in self._matcher.get_opcodes()
        )
        return [block for block in found if any(block)]

    @lazy
    def _matcher(self) -> SequenceMatcher[str]:
        return SequenceMatcher(None, self._old.keys, self._new.keys)

    @lazy
    def _aligned(self) -> set[int]:
        return {at + n for at, _, size in self._matcher.get_matching_blocks() for n in range(size)}

    def _was_swapped(self, position: int) -> bool:
        """Whether it swapped with one that differs only in digits, as two plans' prices may.

        Plain text does not mark its headings, so the sentence before stands in for a label.
        """
        keys = self._old.keys
        other = self._new.following.get(keys[position - 1], "") if position else ""
        if other == keys[position] or other not in self._old.counts:
            return False
        before, own, instead = (
            re.sub(r"\d+", "0", k) for k in (*keys[position - 1 : position + 1], other)
        )
        return before != own == instead

    def _is_cut_otherwise(self, position: int) -> bool:
        """Whether the new text has the sentence's words, and a re-wrap only moved its ends."""
        keys, new = self._old.keys, self._new
        if not new.word_pairs.issuperset(pairwise(keys[position].split())):
            return False
        before = keys[position - 1].rpartition(" ")[2] if position else "\0"
        after = keys[position + 1].partition(" ")[0] if position + 1 < len(keys) else "\0"
        words, start = f" {keys[position]} ", -1
        while (start := new.flat.find(words, start + 1)) >= 0:
            end = start + len(words) - 1
            starts_alike = start in new.borders or new.flat.endswith(f" {before}", 0, start)
            if starts_alike and (end in new.borders or new.flat.startswith(f" {after} ", end)):
                return True
        return False
