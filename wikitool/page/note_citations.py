"""Pair what a footnote links to, or names, with the words that it quotes."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from wikitool.lazy import regex
from wikitool.page.footnotes import REFERENCE, Footnote
from wikitool.page.links import Link
from wikitool.page.outline import DERIVED, HISTORICAL, Cited, Form
from wikitool.page.quoted import is_title, quoted_spans
from wikitool.page.source_names import names_in
from wikitool.page.targets import LinkKind, Target

REFERENCE_LINK = regex(
    r"(?<![\[\]\\])\[(?!\^)([^\[\]\n]{1,300})\](?:\[([^\[\]\n]{0,100})\])?(?![\](:])"
)

_DEFINED_LABEL = regex(r"\[([^\[\]\n]+)\]:[ \t]*<?\Z")
_BLOCK_QUOTE = regex(r"(?:\n[ \t]*>[^\n]*)+")
_QUOTE_IN_LINE = regex(r"(?<!\S)> +([^\n]+)")
_WEB_LINK = regex(r"\]\((?:[^()\n]|\([^()\n]{0,200}\)){0,2000}\)")
_REMARKS = regex(rf"(?:[*_]?\((?:(?:{DERIVED}|{HISTORICAL})[, ]*)+\)[*_.\s]*)+\Z", re.IGNORECASE)
_WEB_ADDRESS = regex(r"https?://[^\s<>()\"”]+")
_NAME = regex(r"[^\0,;:()—，：；（）\n]+")
_AROUND_NAMES = " \t\r\n.,;:()—–-*_`>，：；。"
_MOST_NAMES = 8


class _Place(NamedTuple):
    """A link or name in a footnote that may mean a source. Offsets are in the footnote's text."""

    start: int
    end: int
    target: Target
    anchor: str = ""
    link: Link | None = None  # None if the footnote does not itself hold the link.


def cited_in_notes(text: str, notes: list[Footnote], links: list[Link]) -> Iterator[Cited]:
    body_links = [link for link in links if not link.holder]
    starts = [link.start for link in body_links]
    definitions = link_definitions(text, body_links)
    marks = Counter(label.casefold() for label in REFERENCE.findall(text))
    marks.subtract(note.label.casefold() for note in notes)  # A definition starts like a mark.
    line, position = 1, 0
    for note in notes:
        line, position = line + text.count("\n", position, note.start), note.start
        inside = body_links[bisect_left(starts, note.text_start) : bisect_left(starts, note.end)]
        words = text[note.text_start : note.end]
        places = [_place_of(words, link, note.text_start) for link in inside]
        places += _reference_links(words, definitions) if definitions else []
        cited = _cited_in(words, sorted(places, key=lambda place: place.start), note, line)
        is_dangling = bool(note.label) and marks[note.label.casefold()] <= 0
        yield from (each._replace(is_dangling=True) for each in cited) if is_dangling else cited


def link_definitions(text: str, links: list[Link]) -> dict[str, Link]:
    """The links that stand in a line such as `[label]: path`, by their folded labels."""
    found = {}
    for link in links:
        may_be_one = link.kind == LinkKind.MARKDOWN and text[link.start - 1] != "("
        if may_be_one and (
            label := _DEFINED_LABEL.search(text, max(0, link.start - 120), link.start)
        ):
            found[label[1].casefold()] = link
    return found


def _place_of(words: str, link: Link, offset: int) -> _Place:
    """The span of a whole wikilink, whose alias names the source, or of a link's destination."""
    start, end = link.start - offset, link.end - offset
    if link.kind == LinkKind.WIKILINK:
        start, end = max(words.rfind("[", 0, start), 0), max(words.find("]", end), end)
    elif words.endswith(("(", "(<"), 0, start):
        end = max(words.find(")", end), end)
    return _Place(start, end, link.target, link.anchor, link)


def _reference_links(words: str, definitions: dict[str, Link]) -> Iterator[_Place]:
    for match in REFERENCE_LINK.finditer(words):
        if link := definitions.get((match[2] or match[1]).casefold()):
            yield _Place(match.end() - 1, match.end(), link.target, link.anchor)


def _cited_in(words: str, places: list[_Place], note: Footnote, line: int) -> Iterator[Cited]:
    remarks = _REMARKS.search(words, max(0, len(words) - 60))
    words = words[: remarks.start()] if remarks else words
    quoted = _quotation_spans(words, places)
    form = Form.FOOTNOTE if note.label else Form.INLINE_FOOTNOTE
    if not places and quoted:
        places, form = _names_around_quotations(words, quoted), Form.UNLINKED
    elif not places and note.label:  # As in: [^1]: census.pdf, p. 3
        places, form = _files_and_addresses(words), Form.UNLINKED
    starts = [start for start, _ in quoted]
    outside = [p for p in places if not _is_within(p.start, starts, quoted)]
    if places and not outside:  # A quote mark before the link was never closed.
        outside, quoted = places[:1], []
    quotations: list[list[str]] = [[] for _ in outside]
    titles: list[str] = []
    place_starts = [place.start for place in outside]
    for start, end in quoted if outside else ():
        quotation = " ".join(re.sub(r"\n\s*>", " ", words[start:end]).split())
        before = bisect_left(place_starts, start)
        if words.startswith(("](", "]["), end + 1):  # It is the text of the link that follows.
            before = min(before + 1, len(outside))
            is_a_title = is_title(quotation)
        else:
            follows_other_words = bool(words[: start - 1].strip(" \t*_>"))
            is_a_title = not before and follows_other_words and is_title(quotation)
        if quotation:
            (titles if is_a_title else quotations[max(before - 1, 0)]).append(quotation)
    said = frozenset(re.findall(r"[a-z]+", remarks[0].lower()) if remarks else ())
    for number, (place, own) in enumerate(zip(outside, quotations, strict=True)):
        at, is_required = place.link.line if place.link else line, not number or bool(own)
        yield Cited(
            place.target,
            at,
            form,
            place.anchor,
            required=bool(place.link) and is_required,
            quotations=own,
            titles=[] if number else titles,
            note=note.start,
            remarks=said,
        )


def _quotation_spans(words: str, places: list[_Place]) -> list[tuple[int, int]]:
    """The spans of the quotations, in marks or in a blockquote."""
    visible = list(words)
    # Quote marks in a name, or around a link's title, open no quotation.
    hidden = [place[:2] for place in places] + [m.span() for m in _WEB_LINK.finditer(words)]
    for start, end in hidden:
        visible[start:end] = "x" * len(visible[start:end])
    text = "".join(visible)
    spans = quoted_spans(text)
    marked = [start for start, _ in spans]
    blocks = [block.span() for block in _BLOCK_QUOTE.finditer(text)]
    if places and not blocks and (line := _QUOTE_IN_LINE.search(text, places[0].end)):
        is_a_path = is_title(line[1]) or ">" in line[1]  # As in: [[Manual]] > Chapter 2
        blocks = [] if is_a_path or _is_within(line.start(), marked, spans) else [line.span(1)]
    unmarked = [(a, b) for a, b in blocks if bisect_left(marked, a + 1) == bisect_left(marked, b)]
    return sorted(spans + unmarked)


def _is_within(position: int, starts: list[int], spans: list[tuple[int, int]]) -> bool:
    last = bisect_left(starts, position + 1) - 1
    return last >= 0 and position < spans[last][1]


def _names_around_quotations(words: str, quoted: list[tuple[int, int]]) -> list[_Place]:
    """Possible source names in a footnote without links: each unquoted stretch, and its parts."""
    bounds = [-1, *(at for span in quoted[:_MOST_NAMES] for at in span), len(words) + 1]
    found: dict[str, int] = {}
    for after, before in zip(bounds[::2], bounds[1::2], strict=True):
        stretch = words[after + 1 : before - 1]
        parts = _WEB_ADDRESS.findall(stretch) or [stretch, *_NAME.findall(stretch)]
        for part in parts[:_MOST_NAMES]:
            found.setdefault(" ".join(part.strip(_AROUND_NAMES).split()), after + 1)
    return [
        _Place(at, at, Target(LinkKind.BARE_NAME, name))
        for name, at in found.items()
        if 0 < len(name) < 300
    ]


def _files_and_addresses(words: str) -> list[_Place]:
    """In a footnote with neither link nor quotation, only a file or an address is a citation."""
    named = [name for name in names_in(words) if name.is_file_or_address]
    return [
        _Place(0, 0, Target(LinkKind.BARE_NAME, name.text), name.anchor)
        for name in named[:_MOST_NAMES]
    ]
