"""Find the best passages within a page."""

from collections import Counter

from wikitool.lazy import regex
from wikitool.page.blocks import Block, sentences
from wikitool.search.documents import Text
from wikitool.search.entries import NAME_FIELDS
from wikitool.search.index import Index
from wikitool.search.question import Query
from wikitool.search.scores import LENGTH_EFFECT, SATURATION

_USUAL_TERMS = 80
LONGEST_SNIPPET = 240
_LINK = regex(r"\[\[[^\[\]\n]*\]\]|\[[^\[\]\n]*\]\([^()\s]*\)")
_LINKS_DISCOUNT = 0.6


class Matcher:
    """Scores pieces of text for one query."""

    def __init__(self, query: Query, index: Index) -> None:
        rarity = index.rarity(filter(index.occurs, query.weights))
        self._worth = {term: query.weights[term] * each for term, each in rarity.items()}
        self._phrases = query.phrases
        self._analyser = index.analyser

    def score(self, text: str) -> float:
        terms = self._analyser.all_terms(text)
        effect = LENGTH_EFFECT / 2
        damping = SATURATION * (1 - effect + effect * len(terms) / _USUAL_TERMS)
        counts = Counter(filter(self._worth.__contains__, terms))
        score = sum(self._worth[term] * n / (n + damping) for term, n in counts.items())
        if any(f" {phrase} " in f" {' '.join(terms)} " for phrase in self._phrases):
            score += sum(self._worth.values())
        if not score:
            return 0
        # A list of related pages holds the words of many questions, and answers none.
        return score * (1 - _LINKS_DISCOUNT * sum(map(len, _LINK.findall(text))) / len(text))

    def matching_fields(self, text: Text) -> list[Block]:
        """The frontmatter entries that hold a query term which the title and the body lack."""
        page = text.page
        if not page.header:
            return []
        start, end = page.header
        missing = self._worth.keys() & self._analyser.all_terms(page.text[start:end])
        missing.difference_update(self._analyser.all_terms(text.title))
        if missing:
            missing.difference_update(self._analyser.all_terms(page.body))
        if not missing:
            return []
        entries = [(start, start, end)]  # Frontmatter that is not valid is one entry.
        if page.tree:
            named = page.tree.entries()
            entries = [(k.start, v.start, v.end) for k, v in named if k.value not in NAME_FIELDS]
        return [
            Block(page.line_at(start), "", page.text[start:end].replace("\r", "").rstrip(), start)
            for start, value_start, end in entries
            if not missing.isdisjoint(self._analyser.all_terms(page.text[value_start:end]))
        ]

    def best_sentence(self, block: Block) -> tuple[int, str]:
        """The line and text of a block's best sentence. A long one is cut to its best part."""
        text = block.text
        start, end = self._best_span(text)
        sentence = self._best_part(" ".join(text[start:end].split()), LONGEST_SNIPPET)
        start += len(text[start:end]) - len(text[start:end].lstrip())
        return block.line + text.count("\n", 0, start), sentence

    def shortened(self, text: str, most: int) -> tuple[int, str]:
        """The best sentence, with as many around it as fit in `most` characters.

        Also gives how many lines were cut from the start.
        """
        spans = list(sentences(text))
        first = last = spans.index(self._best_span(text))
        while last + 1 < len(spans) and spans[last + 1][1] - spans[first][0] <= most:
            last += 1
        while first and spans[last][1] - spans[first - 1][0] <= most:
            first -= 1
        start, end = spans[first][0], spans[last][1]
        kept = self._best_part(text[start:end].strip(), most)
        if start and not kept.startswith("…"):
            kept = f"… {kept}"
        if end < len(text) and not kept.endswith("…"):
            kept = f"{kept} …"
        return text.count("\n", 0, start), kept

    def _best_span(self, text: str) -> tuple[int, int]:
        return max(sentences(text), key=lambda span: self.score(text[slice(*span)]))

    def _best_part(self, sentence: str, most: int) -> str:
        if len(sentence) <= most:
            return sentence
        step = most // 4
        starts = range(0, len(sentence) - most + step, step)
        at = max(starts, key=lambda at: self.score(sentence[at : at + most]))
        if at:
            at = sentence.find(" ", at, at + step // 3) + 1 or at
        opening = "…" if at else ""
        closing = "…" if at + most < len(sentence) else ""
        return f"{opening}{sentence[at : at + most]}{closing}"
