"""Whether a sentence says again what the owner corrected.

A mistake is what the old claim had and the new one lacks: a figure, a denial or some words. A
sentence repeats it if it has that too, and enough of the words around it. That blocks a publish, so
where the words leave a doubt the answer is no, and the second reader is asked instead.

No word is weighed by its rarity, since a verdict must not depend on what else the wiki holds.
"""

import math
import re
import unicodedata
from collections.abc import Set
from typing import TYPE_CHECKING

from wikitool.claims.corrections.record import Correction
from wikitool.claims.corrections.subject import (
    adds_only_adverbs,
    is_of_something_else,
    words_understood,
)
from wikitool.claims.likeness import (
    STARTS_WITH_A_PRONOUN,
    Statement,
    clashing_figures,
    differences,
    figures_not_in,
    share_of,
    telling_terms,
    weight_of,
)
from wikitool.claims.meaning import kinds_of_difference, negations
from wikitool.lazy import lazy, regex
from wikitool.page.analyser import Analyser

if TYPE_CHECKING:
    from wikitool.claims.figures.figure import Figure

# A sentence must hold all of a claim that has up to three words, and a share of the rest. The share
# is larger where the mistake itself is less distinctive.
_ALL_UP_TO = 3
_SHARE_BESIDE_A_FIGURE, _SHARE_BESIDE_WORDS, _SHARE_OF_THE_WHOLE = 0.15, 0.3, 0.55
_SHARE_OF_THE_LOST = 0.66
_LONG_WORD, _WEIGHT_OF_A_LONG_WORD = 10, 1.5  # As a German compound is, which names two things.
_LEAST_HINTS, _HINT_LENGTH = 2, 4
_ACCENTS = regex("[\u0300-\u036f]")
_LABEL = regex(r"\A\W*\d{1,2}[a-z]?\)\W*")  # As a law's paragraphs start.


def plain_letters(text: str) -> str:
    """The text without case and accents, in which a search term's start can be looked for."""
    text = text.casefold()
    return text if text.isascii() else _ACCENTS.sub("", unicodedata.normalize("NFKD", text))


class Mistake:
    """One wrong claim. `right` is the record that says what holds now, which may be a later one."""

    def __init__(
        self, words: str, new: str, correction: Correction, right: Correction, analyser: Analyser
    ) -> None:
        self.correction = correction
        self.right = right
        self.title = title = correction.record.title
        self.old = Statement(_LABEL.sub("", words), analyser, title)
        self.new = Statement(_LABEL.sub("", new), analyser, title)
        terms = self.old.meant_words | self.old.terms
        self._hints = {plain_letters(term)[:_HINT_LENGTH] for term in terms}
        self._least_hints = min(len(self._hints), max(_LEAST_HINTS, len(self._hints) // 6))

    def may_be_in(self, letters: str) -> bool:
        """A quick prefilter on the `plain_letters` of a text and its page's title."""
        return sum(hint in letters for hint in self._hints) >= self._least_hints

    def is_near(self, sentence: Statement) -> bool:
        """Whether the sentence may repeat it in other words, which only a reader can tell."""
        wanted = self._old_words | (self.old.meant_words - self.old.words)
        shared = weight_of(wanted & (sentence.words | sentence.topic))
        if shared >= 1 and self.has_a_wrong_figure(sentence):
            return True
        own = weight_of(self._old_words & sentence.words)
        return own >= 1 and shared >= max(2, weight_of(wanted) / 3)

    def is_repeated_by(self, sentence: Statement) -> bool:
        return (
            self._has_enough_old_words(sentence)
            and self._sides_with_the_old(sentence)
            and "negation" not in differences(self.old, sentence)
            and "opposite" not in kinds_of_difference(self.old.text, sentence.text)
            # "12 otters in 2021" is not the "12 otters in 2020" that was wrong.
            and all(own in self._wrong_figures for own, _ in clashing_figures(self.old, sentence))
            and not is_of_something_else(sentence, self.old, self.new)
        )

    def is_mended_in(self, sentence: Statement) -> bool:
        """Whether the sentence says what the owner put in its place, and hardly more."""
        return (
            self.right is self.correction
            and adds_only_adverbs(sentence, self.new)
            and not figures_not_in(sentence, self.new)
            and self._reversed.is_repeated_by(sentence)
        )

    @lazy
    def _reversed(self) -> "Mistake":
        return Mistake(self.new.text, self.old.text, self.correction, self.right, self.old.analyser)

    def has_a_wrong_figure(self, sentence: Statement) -> bool:
        return any(sentence.values.give(figure) for figure in self._wrong_figures)

    @lazy
    def _wrong_figures(self) -> "list[Figure]":
        """The figures that were replaced. One deleted along with its words does not count."""
        lost = figures_not_in(self.old, self.new)
        in_digits = [figure for figure in lost if any(map(str.isdigit, figure.text))]
        keeps_its_words = self.new.text and not self._lost
        return (in_digits or lost) if self._right_figures or keeps_its_words else []

    @lazy
    def _right_figures(self) -> "list[Figure]":
        return figures_not_in(self.new, self.old)

    @lazy
    def _old_words(self) -> Set[str]:
        return _subject_matter(self.old)

    @lazy
    def _lost(self) -> Set[str]:
        return self._old_words - self.new.words

    @property
    def _is_a_swap(self) -> bool:
        """Whether a few words were replaced, in a claim that is otherwise the same."""
        return 0 < weight_of(self._lost) <= weight_of(self._old_words) / 2

    def _has_enough_old_words(self, sentence: Statement) -> bool:
        if not sentence.terms & self.old.terms:
            return False
        if self._wrong_figures:
            share = _SHARE_BESIDE_A_FIGURE
        else:
            share = _SHARE_BESIDE_WORDS if self._is_a_swap else _SHARE_OF_THE_WHOLE
        size = _weight(self._old_words)
        enough = min(size, _ALL_UP_TO) + math.floor(share * max(size - _ALL_UP_TO, 0))
        # "Opened: 1950" is about its page. "The aquarium opened in 1950" is not.
        leans = STARTS_WITH_A_PRONOUN.match(sentence.text) or sentence.words <= self.old.words
        held = sentence.words | words_understood(sentence, self.old) if leans else sentence.words
        kept = self._old_words - self._lost if self._is_a_swap else set()
        has_the_rest = _weight(kept & held) >= min(_weight(kept), _ALL_UP_TO - 1)
        return has_the_rest and _weight(self._old_words & held) >= enough

    def _sides_with_the_old(self, sentence: Statement) -> bool:
        """Whether the sentence agrees with the old claim where the old and new claims differ."""
        old, new = self.old, self.new
        if self._wrong_figures:
            is_mended = self._right_figures and all(map(sentence.values.give, self._right_figures))
            return self.has_a_wrong_figure(sentence) and not is_mended
        if new.text and "negation" in differences(old, new) and not self._is_a_swap:
            return "negation" in differences(new, sentence)
        if self._lost:
            if not new.text and figures_not_in(old, sentence):
                return False
            has_the_right = share_of(_subject_matter(new) - old.words, sentence.words) == 1
            return share_of(self._lost, sentence.words) >= _SHARE_OF_THE_LOST and not has_the_right
        # Only small words or their order changed, or something was added.
        if changes := kinds_of_difference(old.text, new.text):
            return changes.isdisjoint(kinds_of_difference(old.text, sentence.text))
        return re.sub(r"\W", "", sentence.text.casefold()) == re.sub(r"\W", "", old.text.casefold())


def _subject_matter(statement: Statement) -> Set[str]:
    """A statement's words less its negations, units and months, which are compared by meaning."""
    apart = [*negations(statement.text), *(figure.text for figure in statement.figures)]
    return statement.words.difference(telling_terms(" ".join(apart), statement.analyser))


def _weight(terms: Set[str]) -> float:
    return weight_of(terms, lambda term: _WEIGHT_OF_A_LONG_WORD if len(term) >= _LONG_WORD else 1)
