"""Find the best passages within a page."""

from collections import Counter

from wikitool.page.analyser import Analyser
from wikitool.page.blocks import Block, sentences
from wikitool.search.index import LENGTH_EFFECT, SATURATION
from wikitool.search.query import Query

_USUAL_TERMS = 80
LONGEST_SNIPPET = 240


class Matcher:
    def __init__(self, query: Query, rarity: dict[str, float], analyser: Analyser) -> None:
        self._phrases = query.phrases
        self._rarity = rarity
        self._analyser = analyser

    def score(self, text: str) -> float:
        joined = self._analyser.joined(text)
        terms = joined.split()
        damping = SATURATION * (
            1 - LENGTH_EFFECT / 2 + LENGTH_EFFECT / 2 * len(terms) / _USUAL_TERMS
        )
        counts = Counter(filter(self._rarity.__contains__, terms))
        score = sum(self._rarity[term] * n / (n + damping) for term, n in counts.items())
        has_phrase = any(f" {phrase} " in f" {joined} " for phrase in self._phrases)
        return score + has_phrase * sum(self._rarity.values())

    def best_sentence(self, block: Block) -> tuple[int, str]:
        """Its line and its text, cut to the part that matches if it is long."""
        text = block.text
        start, end = max(sentences(text), key=lambda span: self.score(text[slice(*span)]))
        sentence = " ".join(text[start:end].split())
        start += len(text[start:end]) - len(text[start:end].lstrip())
        if len(sentence) > LONGEST_SNIPPET:
            starts = range(0, len(sentence) - LONGEST_SNIPPET + 60, 60)
            at = max(starts, key=lambda at: self.score(sentence[at : at + LONGEST_SNIPPET]))
            at = at and (sentence.find(" ", at, at + 20) + 1 or at)
            is_cut = at + LONGEST_SNIPPET < len(sentence)
            sentence = "…" * bool(at) + sentence[at : at + LONGEST_SNIPPET] + "…" * is_cut
        return block.line + text.count("\n", 0, start), sentence
