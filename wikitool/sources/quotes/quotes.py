"""Check that a quotation is in its source: typography may differ, words and numbers may not."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import accumulate, islice, pairwise
from typing import Literal, NamedTuple

from wikitool.sources.formats import Extracted
from wikitool.sources.quotes.passages import Passages, Span
from wikitool.sources.quotes.prose import blank_out, prose, struck_spans, without_braces
from wikitool.sources.quotes.typography import UNSPACED, skeleton

# A shorter gap could hide a "not".
_SAFE_GAP_WORDS = 4

_ELLIPSIS = r"(?:[…⋯]++|\.{3,}+|\. \. \.(?: \.)?)"
_GAP = rf"\[ ?{_ELLIPSIS} ?\]|\( ?{_ELLIPSIS} ?\)|{_ELLIPSIS}"
# What a quoter adds: "[sic]", or the brackets of "[t]he".
_EDITORS_MARK = r"(?i)\[(?:sic!?|emphasis (?:added|mine)|Hervorhebung[^\]]*)\]|[\[\]]"
# A paper's references: "[12, 14]", "(Smith et al., 2019)".
_REFERENCES = (
    r"\[\d{1,3}(?:[,–-] ?\d{1,3})++\]"
    r"|\((?:[A-Z][\w-]++(?: et al\.,?|(?: (?:and|&) [\w-]++)?,)\s(?:19|20)\d\d[a-z]?(?:;\s)?)++\)"
)
_PUNCTUATION = ".,;:!?。，、；：！？"
_PASSAGE_LENGTH = 300
_MOST_ANCHORS = 1000
_STRETCH = 1 << 16

Status = Literal["verified", "unchecked", "not-found"]


class Verdict(NamedTuple):
    status: Status
    passage: str
    place: str
    left_out: str = ""
    position: int = 0  # Where the passage starts in the text.


class SourceText:
    """A source's text, prepared once for any number of quotations."""

    def __init__(self, source: Extracted | str, expected: Iterable[str] = ()) -> None:
        """If there are many quotations, pass them as `expected`: one pass then indexes them all."""
        self._source = Extracted(source, "text") if isinstance(source, str) else source
        self._text = self._source.text
        self._prose = prose(self._text)
        self._quotations = list(expected)
        wordings = [
            wording
            for each in self._quotations
            for wording in (_trim(each), *_parts(each), " ".join(_parts(each)))
        ]
        self._as_read = Passages(self._prose, self._prose, wordings)
        self._built = [self._as_read]
        self._unbuilt = _further_views(self._source, self._prose, wordings)
        self._place_mark = "\f" if "\f" in self._text else "\n"

    def check(self, quotation: str) -> Verdict:
        parts = _parts(quotation)
        if not parts:
            return self._verdict("not-found", Span(0, 0), quotation)
        own = self._match(quotation, parts)
        if own and own.status == "verified":
            return own
        nearest = self._verdict("not-found", self._as_read.closest(" ".join(parts)), quotation)
        for wording in self._other_wordings:
            other = wording._match(quotation, parts)
            if other and other.status == "verified":
                return other._replace(place=nearest.place, position=nearest.position)
        plain = re.sub(_EDITORS_MARK, "", quotation)
        return own or (self.check(plain) if plain != quotation and _parts(plain) else nearest)

    def _match(self, quotation: str, parts: list[str]) -> Verdict | None:
        whole = parts[0] if len(parts) == 1 else _trim(quotation)
        for view in self._views():
            if span := next(view.find(whole), None):
                return self._verdict("verified", span, quotation)
        doubtful = None
        for view in self._views() if len(parts) > 1 else ():
            for spans in _placements(view, parts):
                gaps = (self._prose[a.end : b.start] for a, b in pairwise(spans))
                left_out = " … ".join(filter(None, map(_short_gap, gaps)))
                span = Span(spans[0].start, spans[-1].end)
                if not left_out:
                    return self._verdict("verified", span, quotation)
                doubtful = doubtful or self._verdict("unchecked", span, quotation, left_out)
        return doubtful

    def _views(self) -> Iterator[Passages]:
        """The forms of the text to search. Each is built only once those before it have failed."""
        yield from self._built
        for view in self._unbuilt:
            self._built.append(view)
            yield view

    @cached_property
    def _other_wordings(self) -> list["SourceText"]:
        return [SourceText(other, self._quotations) for other in self._source.also]

    @cached_property
    def _place_starts(self) -> list[int]:
        """How many pages, or lines, lie before each stretch of the text."""
        stretches = range(0, len(self._text), _STRETCH)
        counts = (self._text.count(self._place_mark, n, n + _STRETCH) for n in stretches)
        return [0, *accumulate(counts)]

    def _place(self, offset: int) -> str:
        stretch, mark = offset // _STRETCH, self._place_mark
        before = self._place_starts[stretch] + self._text.count(mark, stretch * _STRETCH, offset)
        number = before + 1
        page = number if mark == "\f" else 1
        is_ocr = self._source.is_ocr and page in self._source.scanned_pages
        place = f"page {number}" if mark == "\f" else f"line {number}"
        return f"{place}, OCR" if is_ocr else place

    def _with_context(self, span: Span) -> Span:
        """Add a few whole words on each side, where the word that differs may be."""
        low, high = self._as_read.paragraph(span)
        start, end = max(low, span.start - 30), min(high, span.end + 30)
        if start > low and (space := re.search(r"\s", self._text[start : span.start])):
            start += space.end()
        if rest := re.match(r"\S{1,20}(?!\S)", self._text[end : min(high, end + 21)]):
            end += rest.end()
        return Span(start, end)

    def _verdict(self, status: Status, span: Span, quotation: str, left_out: str = "") -> Verdict:
        start, end = self._with_context(span) if status == "not-found" else span
        if self._text.endswith(("-", "−", "–"), 0, start):
            start -= 1
        passage = " ".join(self._text[start:end].split())
        most = max(_PASSAGE_LENGTH, len(quotation) + 100)
        if len(passage) > most:
            passage = f"{passage[: most // 2 - 2]} … {passage[-(most // 2 - 2) :]}"
        return Verdict(status, passage, self._place(span.start), left_out, span.start)


def _further_views(source: Extracted, as_read: str, expected: list[str]) -> Iterator[Passages]:
    """Views for a quotation that skips asides, copies the markup or includes a running head."""
    text, without_asides = source.text, blank_out(as_read, source.asides)
    without_asides = re.sub(_REFERENCES, lambda each: " ".ljust(len(each[0]), "\0"), without_asides)
    if without_asides != as_read:
        yield Passages(without_asides, without_asides, expected)
    if as_read != text:
        indivisible = struck_spans(text)
        yield Passages(text, as_read, expected, indivisible)
        if source.asides:
            yield Passages(blank_out(text, source.asides), without_asides, expected, indivisible)
        if "\f" in text and "{" in text:
            yield Passages(without_braces(text), as_read, expected, indivisible)


def _parts(quotation: str) -> list[str]:
    """The pieces of a quotation between its ellipses."""
    return [part for part in map(_trim, re.split(_GAP, quotation)) if skeleton(part)]


def _trim(part: str) -> str:
    """Drop the punctuation that the quoting sentence puts around a part; keep that of `.5`."""
    part = part.rstrip(_PUNCTUATION + " \t\n\"'“”‘’«»」")
    return re.sub(rf"^(?:(?!\.\d)[{_PUNCTUATION}\s])+", "", part)


def _placements(view: Passages, parts: list[str]) -> Iterator[list[Span]]:
    """The ways to find the parts in order, with no gap that leaves its paragraph.

    Parts are matched as close together as possible. Otherwise "is … safe" could skip the "not"
    in "is not safe" by reaching for a later "safe".
    """
    longest = max(range(len(parts)), key=lambda index: len(parts[index]))
    for anchor in islice(view.find(parts[longest]), _MOST_ANCHORS):
        spans = [anchor]
        for part in parts[longest + 1 :]:
            rest = Span(spans[-1].end, view.paragraph(spans[-1]).end)
            spans += islice(view.find(part, rest), 1)
        for part in reversed(parts[:longest]):
            lead = Span(view.paragraph(spans[0]).start, spans[0].start)
            spans[:0] = islice(view.find(part, lead, backwards=True), 1)
        if len(spans) == len(parts):
            beside = max(longest, 1)
            gap = Span(spans[beside - 1].end, spans[beside].start)
            if not any(again.end <= gap.end for again in view.find(parts[longest], gap)):
                yield spans


def _short_gap(gap: str) -> str:
    """The words that an ellipsis leaves out, if they are fewer than four. Otherwise ""."""
    gap = " ".join(gap.replace("\0", "").split()).strip(_PUNCTUATION + "… ")
    if not skeleton(gap).strip(_PUNCTUATION):
        return ""
    # A Chinese word is about two characters long.
    words = re.findall(rf"[{UNSPACED}]{{1,2}}|[^\s{UNSPACED}]+", gap)
    return gap if sum(any(map(str.isalnum, word)) for word in words) < _SAFE_GAP_WORDS else ""
