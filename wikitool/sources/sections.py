"""Cut a source's text into sections, each of which one `show` can hold.

The document's own outline is followed only as deep as it must be:

    1 Spaces (too long)           1.1 Sets              the chapter's title goes with its first part
        1.1 Sets             ->   1.2 Maps, pages 9-14
        1.2 Maps (too long)       1.2 Maps, pages 15-18
    2 Curves                      2 Curves              whole, whatever lies under it

The sections follow each other without a gap, so every word of the source is in exactly one.
"""

import math
import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

from wikitool.page.names import fold
from wikitool.page.tokens import MOST_TOKENS_A_CHARACTER, estimate
from wikitool.sources.apparatus import is_apparatus, unmarked_apparatus

if TYPE_CHECKING:
    from wikitool.sources.formats import Extracted, Heading

# A `show` holds 8,000 tokens. Its reserve and the source page take a few hundred of them.
LONG_SOURCE_TOKENS = 7200
# A section leaves room for a related page beside it.
_SECTION_TOKENS = 5500
# Less than this, before a chapter's first heading, is only the chapter's title.
_FEWEST_TOKENS = 100
_LONGEST_TITLE = 100
# In a larger text, tokens are estimated from samples.
_MOST_COUNTED, _SAMPLES, _SAMPLE_LENGTH = 1_000_000, 200, 1000


class Section(NamedTuple):
    title: str  # No other section of the source has it.
    start: int
    end: int
    tokens: int
    is_apparatus: bool  # A bibliography, table of contents or index.
    under: tuple[str, ...]  # Its own heading and those above it, as the source words them.


class Sectioning:
    """Cuts one source into sections, and finds the span of a heading, page range or line range."""

    def __init__(self, source: "Extracted") -> None:
        self._text = source.text
        self._end = source.article_end or len(source.text)
        self._headings = [each for each in source.outline if each.offset < self._end]
        self._headings.sort(key=lambda heading: heading.offset)
        self.is_paged = source.kind == "pdf" or "\f" in source.text
        self._tokens_per_character = _sampled_density(source.text)
        self._breaks: dict[str, list[int]] = {}

    @property
    def is_long(self) -> bool:
        is_tiny = self._end * MOST_TOKENS_A_CHARACTER <= LONG_SOURCE_TOKENS
        return not is_tiny and self._tokens(0, self._end) > LONG_SOURCE_TOKENS

    def sections(self) -> list[Section]:
        headings, title = self._headings, ""
        # A single heading above all the others is the document's title.
        while len(headings) > 1 and all(h.level > headings[0].level for h in headings[1:]):
            title, headings = title or headings[0].title, headings[1:]
        return _with_unique_titles(list(self._divided(title, 0, self._end, headings, ())))

    def span_of_heading(self, title: str) -> tuple[int, int] | None:
        """From the first heading of this name to the next of its level, at any depth."""
        for number, heading in enumerate(self._headings):
            if name_key(heading.title) == name_key(title):
                later = (h.offset for h in self._headings[number + 1 :] if h.level <= heading.level)
                return heading.offset, next(later, self._end)
        return None

    def span_of_range(self, name: str) -> tuple[int, int] | None:
        """The span of `page 9`, `pages 3-7` or `lines 10-200`. A range may run past the end."""
        found = re.fullmatch(
            r"(page|line)s?[ =]([0-9]{1,9})(?: ?[-–] ?([0-9]{1,9}))?(?:, OCR)?", name, re.IGNORECASE
        )
        if not found or (found[1].lower() == "page" and not self.is_paged):
            return None
        breaks = self._offsets_of("\f" if found[1].lower() == "page" else "\n")
        first, last = int(found[2]), int(found[3] or found[2])
        if not 0 < first <= min(last, len(breaks) + 1):
            return None
        start = breaks[first - 2] + 1 if first > 1 else 0
        return start, breaks[last - 1] + 1 if last <= len(breaks) else len(self._text)

    def page_at(self, offset: int) -> int:
        return bisect_left(self._offsets_of("\f"), offset) + 1

    def _divided(
        self,
        title: str,
        start: int,
        end: int,
        headings: Sequence["Heading"],
        under: tuple[str, ...],
    ) -> Iterator[Section]:
        """The sections of a span, cut at `headings`. `title` names what precedes the first."""
        chapters = self._with_text(_outermost(headings), headings)
        if not chapters:
            yield from self._undivided(title, start, end, under)
            return
        starts = [headings[number].offset for number in chapters]
        if self._tokens(start, starts[0]) < _FEWEST_TOKENS:
            starts[0] = start
        else:
            opening = f"{title} (opening)" if title else "Opening"
            yield from self._undivided(opening, start, starts[0], under)
        bounds = zip(
            chapters, [*chapters[1:], len(headings)], starts, [*starts[1:], end], strict=True
        )
        for number, following, chapter_start, chapter_end in bounds:
            name = headings[number].title
            tokens = self._tokens(chapter_start, chapter_end)
            if is_apparatus(name, self._text[chapter_start:chapter_end]):
                yield Section(name, chapter_start, chapter_end, tokens, True, (*under, name))
            elif chapter_start < chapter_end:
                below = headings[number + 1 : following] if tokens > _SECTION_TOKENS else ()
                inner = [each for each in below if each.level > headings[number].level]
                yield from self._divided(name, chapter_start, chapter_end, inner, (*under, name))

    def _with_text(self, chapters: list[int], headings: Sequence["Heading"]) -> list[int]:
        """Drop chapters that are only a heading, such as "Part One". They join a neighbour."""
        bare = {
            number
            for number, following in pairwise(chapters)
            if self._text[headings[number].offset : headings[following].offset].strip("#\n\f ")
            == headings[number].title
        }
        return [number for number in chapters if number not in bare]

    def _undivided(
        self, title: str, start: int, end: int, under: tuple[str, ...]
    ) -> Iterator[Section]:
        """The sections of a span without headings, which may hold a bibliography or be too long."""
        for name, first, last in unmarked_apparatus(self._text, start, end):
            if self._tokens(start, first) < _FEWEST_TOKENS:
                first = start
            else:
                yield from self._parts(title, start, first, under)
            if self._tokens(last, end) < _FEWEST_TOKENS:
                last = end
            yield Section(name, first, last, self._tokens(first, last), True, (*under, name))
            title, start = "", last  # What follows it is not known to belong to the heading.
            if start == end:
                return
        yield from self._parts(title, start, end, under)

    def _parts(self, title: str, start: int, end: int, under: tuple[str, ...]) -> Iterator[Section]:
        """The span as one section or, if it is too long, as several of about equal length."""
        tokens = self._tokens(start, end)
        if title and tokens <= _SECTION_TOKENS:
            yield Section(title, start, end, tokens, False, under)
            return
        count = max(1, math.ceil(tokens / _SECTION_TOKENS))
        for parts_left in range(count, 0, -1):
            stop = end if parts_left == 1 else self._cut(start, start + (end - start) // parts_left)
            place = self._range_name(start, stop)
            name = f"{title}, {place}" if title else place
            yield Section(name, start, stop, self._tokens(start, stop), False, under)
            start = stop

    def _cut(self, start: int, near: int) -> int:
        """The offset of the best break shortly before `near`: a page, paragraph, line or word."""
        for mark in ("\f", "\n\n", "\n", " "):
            if (at := self._text.rfind(mark, (start + near) // 2, near)) >= 0:
                return at + len(mark)
        return near

    def _range_name(self, start: int, end: int) -> str:
        unit, mark = ("page", "\f") if self.is_paged else ("line", "\n")
        first, last = (bisect_left(self._offsets_of(mark), at) + 1 for at in (start, end - 1))
        return f"{unit} {first}" if first >= last else f"{unit}s {first}-{last}"

    def _offsets_of(self, mark: str) -> list[int]:
        if mark not in self._breaks:
            self._breaks[mark] = [found.start() for found in re.finditer(mark, self._text)]
        return self._breaks[mark]

    def _tokens(self, start: int, end: int) -> int:
        if self._tokens_per_character:
            return round((end - start) * self._tokens_per_character)
        return estimate(self._text[start:end])


def name_key(title: str) -> str:
    """A title in the form in which titles are compared, whatever their case and markup."""
    return " ".join(fold(title).replace("~~", "").strip(" #*_`:").split())


def _sampled_density(text: str) -> float:
    if len(text) <= _MOST_COUNTED:
        return 0
    starts = range(0, len(text), len(text) // _SAMPLES)
    sample = "".join(text[at : at + _SAMPLE_LENGTH] for at in starts)
    return estimate(sample) / len(sample)


def _outermost(headings: Sequence["Heading"]) -> list[int]:
    """The positions of the headings that stand under no other."""
    found: list[int] = []
    for number, heading in enumerate(headings):
        if not found or heading.level <= headings[found[-1]].level:
            found.append(number)
    return found


def _with_unique_titles(sections: list[Section]) -> list[Section]:
    """A repeated title, such as "Exercises", gets its chapter's in front, or else a number."""
    uses = Counter(name_key(section.title) for section in sections)
    taken: set[str] = set()
    numbers: Counter[str] = Counter()
    unique = []
    for section in sections:
        plain = section.title
        if uses[name_key(plain)] > 1 and len(section.under) > 1:
            plain = f"{section.under[-2][: _LONGEST_TITLE // 2]} > {plain}"
        title = plain = plain[:_LONGEST_TITLE].strip() or "Untitled"
        while name_key(title) in taken:
            numbers[plain] += 1
            title = f"{plain} ({numbers[plain] + 1})"
        taken.add(name_key(title))
        unique.append(section._replace(title=title))
    return unique
