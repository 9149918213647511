"""A verified quotation as it stands in its source, with the words around it."""

import re
from itertools import islice, pairwise

from wikitool.claims.agreement import Values, values_in
from wikitool.claims.figures.qualifiers import Number, Numbers
from wikitool.claims.library import OpenSource
from wikitool.claims.meaning import is_negated
from wikitool.claims.occurrences import occurrences
from wikitool.claims.quotations import QuoteResult
from wikitool.claims.vocabulary import content_of, language_of
from wikitool.lazy import lazy, regex
from wikitool.page.claim_spans import header_above
from wikitool.sources.quotes.prose import prose

_MARGIN = 60  # Enough for "no more than" before a quotation, and "per day" after it.
_LONGEST_GAP = 20_000
_MOST_PLACES = 5
_LEAST_CHINESE_PAIRS = 3
_END_OF_A_CLAUSE = regex(r"(?:[\w'’]++[ *\"“]*+){1,3}\Z")
_LINE = regex(r".*\n?")
_MAY_HAVE_MARKUP = regex(r"[\[<>&~{#]|(?:^|\n)[ \t]*[-+] ")


class Excerpt:
    def __init__(
        self, source: OpenSource, quotation: str, found: QuoteResult, language: str
    ) -> None:
        self.source = source
        self.quotation = quotation
        self.found = found
        self._language = language

    @lazy
    def close(self) -> Numbers:
        """The quotation and a margin, since it may have been cut out of "fewer than 500 a day"."""
        return Numbers("".join(self._parts), self._language, self._header(self.found.position))

    @lazy
    def numbers(self) -> list[Number]:
        """The numbers of `close` that stand within the quotation."""
        start = len(self._parts[0])
        end = start + len(self._parts[1])
        return [n for n in self.close.all if n.figure.start < end and n.figure.end > start]

    @lazy
    def near(self) -> list[Numbers]:
        """The sentences around each occurrence of the quotation. They are slow to find."""
        source = self.source
        texts = {source.sentences.around(*span): self._header(span[0]) for span in self._spans}
        return [Numbers(source.apart(text), self._language, top) for text, top in texts.items()]

    @lazy
    def rows(self) -> list[tuple[str, str]]:
        """The header and the text of each table row that the quotation touches."""
        text, found = self.source.written.text, {}
        if not (self.source.is_table or "|" in text or "\t" in text):
            return []
        for start, end in [(self.found.position, self.found.position + 1), *self._spans]:
            at = text.rfind("\n", 0, start) + 1
            while at < end and (line := _LINE.match(text, at)):
                if at and (header := self._header(at)):
                    found[at] = header, line[0].rstrip("\r\n")
                at = line.end()
        return list(found.values())

    @lazy
    def _spans(self) -> list[tuple[int, int]]:
        return list(islice(occurrences(self.source.written.text, self.found.passage), _MOST_PLACES))

    @lazy
    def values_near(self) -> Values:
        """All values in the sentences `near`, with any scale that the source gives elsewhere."""
        scales = self.source.values.scales if self.source.values else []
        return Values([*values_in("\n\n".join(each.text for each in self.near)), *scales])

    @lazy
    def sentence(self) -> str:
        around = self.source.sentences.around
        return around(*self._spans[0], wide=False) if self._spans else self.found.passage

    def bears_on(self, claim: Numbers) -> bool:
        """Whether the quotation says something, and shares a word or a figure with the claim.

        "The" is in every source. A quotation in another language need share nothing. Whether the
        figures agree is for `FigureCheck` to say.
        """
        lead_in = _END_OF_A_CLAUSE.search(self._parts[0])
        if lead_in and is_negated(lead_in[0]) and not is_negated(claim.text):
            return False  # "Lead to job losses", cut out of "will not lead to job losses".
        language = language_of(self.quotation, claim.language)
        said, claimed = content_of(self.quotation, language), content_of(claim.text, claim.language)
        least = _LEAST_CHINESE_PAIRS if language == "zh" else 2
        is_about_it = language != claim.language or not said.isdisjoint(claimed)
        if (len(said) >= least and is_about_it) or (claimed and claimed <= said):
            return True
        figures = (each.figure for each in self.numbers if not each.is_a_name)
        return any(not figure.is_small_count or said for figure in figures) and (
            is_about_it or any(not each.figure.is_small_count for each in claim.all)
        )

    @lazy
    def _parts(self) -> list[str]:
        """The margin before the quotation, the quotation and the margin after it, as prose."""
        text = self.source.written.text
        start = end = self.found.position
        for word in self.found.passage.split():  # It has single spaces, and may be shortened.
            if (at := text.find(word, end, end + _LONGEST_GAP)) >= 0 and word != "…":
                end = at + len(word)
        before, after = text[max(0, start - _MARGIN) : start], text[end : end + _MARGIN]
        is_a_row = self.source.is_table or re.search(
            r"[|\t]", before[-20:] + text[start:end] + after[:20]
        )
        apart = r"\n" if is_a_row else r"\n\s*\n|\n(?=[-*#] )"
        parts = re.split(apart, before)[-1], text[start:end], re.split(apart, after)[0]
        read = "".join(parts).replace("\f", " ")
        read = prose(read) if _MAY_HAVE_MARKUP.search(read) else read
        cuts = (0, len(parts[0]), len(parts[0]) + len(parts[1]), len(read))
        plain = (read[a:b].replace("\0", "").replace("\t", " | ") for a, b in pairwise(cuts))
        return [
            self.source.apart(re.sub(r"\s*\n\s*", " | " if is_a_row else " ", part))
            for part in plain
        ]

    def _header(self, position: int) -> str:
        text = self.source.written.text
        if self.source.is_table:
            return text[:1000].partition("\n")[0]
        return header_above(text, position)
