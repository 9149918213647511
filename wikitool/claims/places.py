"""The place in a source that a citation names, and where a quotation stands within it."""

import re

from wikitool.lazy import lazy
from wikitool.page.names import anchor_key
from wikitool.sources.formats import Extracted
from wikitool.sources.sections import Sectioning


class Places:
    """The pages, lines and sections of one source."""

    def __init__(self, extracted: Extracted) -> None:
        self._extracted = extracted
        self._sectioning = Sectioning(extracted)

    def named(self, anchor: str) -> tuple[int, int] | None:
        """The span of a place such as `page 30`, `lines 3-9` or a heading."""
        name = re.sub(r"(?i)^(?:pages?|pp?\.?)[ =-]?(?=\d)", "page ", anchor)
        name = re.sub(r"^L(\d+)(?:(-)L?(\d+))?$", r"line \1\2\3", name)
        if found := self._sectioning.span_of_range(name) or self._spans.get(anchor_key(anchor)):
            return found
        titles = (each.title for each in self._extracted.outline)
        title = next((each for each in titles if anchor_key(each) == anchor_key(anchor)), None)
        return self._sectioning.span_of_heading(title) if title else None

    def find(self, span: tuple[int, int], quotation: str) -> tuple[str, int] | None:
        """A quotation's passage within that span, and its position in the whole text."""
        from wikitool.sources.quotes.quotes import SourceText

        found = SourceText(self._extracted.text[slice(*span)]).check(quotation)
        return (found.passage, span[0] + found.position) if found.status == "verified" else None

    def position_cited(self, anchor: str, quotation: str, first: int) -> int:
        """The quotation's offset within the named place if it stands there, and else `first`."""
        span = self.named(anchor)
        if not span or span[0] <= first < span[1]:
            return first
        found = self.find(span, quotation)
        return found[1] if found else first

    @lazy
    def _spans(self) -> dict[str, tuple[int, int]]:
        sections = self._sectioning.sections()
        return {anchor_key(each.title): (each.start, each.end) for each in sections}
