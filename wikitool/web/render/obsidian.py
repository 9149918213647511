"""Find what Obsidian adds to Markdown, so that the CommonMark parser can be kept out of it."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from wikitool.lazy import regex
from wikitool.page.formulas import bracketed_formulas
from wikitool.page.links import Link
from wikitool.page.mask import comment_spans
from wikitool.page.model import Page
from wikitool.page.targets import LinkKind

_WIKILINK_END = regex(r"(?:#[^\[\]\n|]*+)?[^\]|\n]*+(?:\|((?:[^\[\]\n]++|\[[^\[\]\n]*+\])*+))?\]\]")
_BLOCK_ID = regex(r"(?<!\S)\^([A-Za-z0-9-]+)(?=[ \t\r]*$)", re.MULTILINE)
_CALLOUT = regex(r"^[ \t>]*>[ \t]*(\[!([\w-]+)[^\]\n]{0,40}\]([+-]?)[ \t]*)", re.MULTILINE)
_HIGHLIGHT = regex(r"(?<![=\w/?&])==(?=[^\s=])[^=\n]{1,1000}(?<=\S)==(?!=)")


class Kind(Enum):
    HIDDEN = auto()
    WIKILINK = auto()
    EMBED = auto()
    INLINE_NOTE = auto()
    CALLOUT = auto()
    HIGHLIGHT_START = auto()
    HIGHLIGHT_END = auto()
    FORMULA = auto()  # In TeX's own brackets. The parser finds those between dollars.


class Extra(NamedTuple):
    start: int
    end: int
    kind: Kind
    text: str = ""  # A link's label, or a callout's type with its sign for folding.
    link: Link | None = None


def extras_in(page: Page) -> list[Extra]:
    """A page's Obsidian syntax, in order. Of two that overlap, the earlier one is kept."""
    kept: list[Extra] = []
    for extra in sorted([*_wikilinks(page), *_other_extras(page)], key=lambda each: each.start):
        if not kept or extra.start >= kept[-1].end:
            kept.append(extra)
    return kept


def block_ids(page: Page) -> Iterator[tuple[int, str]]:
    for match in _BLOCK_ID.finditer(page.prose) if "^" in page.prose else ():
        yield page.body_start + match.start(), match[0]


def _wikilinks(page: Page) -> Iterator[Extra]:
    for link in page.links:
        if link.kind != LinkKind.WIKILINK or link.start < page.body_start or link.holder:
            continue
        if end := _WIKILINK_END.match(page.text, link.end):
            start = page.text.rfind("[[", 0, link.start)
            label = (end[1] or "").strip()
            if page.text.endswith("!", 0, start):
                yield Extra(start - 1, end.end(), Kind.EMBED, label, link)
            else:
                yield Extra(start, end.end(), Kind.WIKILINK, label, link)


def _other_extras(page: Page) -> Iterator[Extra]:
    prose, offset = page.prose, page.body_start
    for start, end in comment_spans(page.body):
        yield Extra(offset + start, offset + end, Kind.HIDDEN)
    for start, name in block_ids(page):
        yield Extra(start, start + len(name), Kind.HIDDEN)
    for start, end in bracketed_formulas(prose):
        yield Extra(offset + start, offset + end, Kind.FORMULA)
    for note in page.notes:
        if not note.label:
            yield Extra(note.start, note.end + 1, Kind.INLINE_NOTE)
    for match in _CALLOUT.finditer(prose) if "[!" in prose else ():
        start, end = match.span(1)
        yield Extra(offset + start, offset + end, Kind.CALLOUT, match[2] + match[3])
    for match in _HIGHLIGHT.finditer(prose) if "==" in prose else ():
        start, end = offset + match.start(), offset + match.end()
        yield Extra(start, start + 2, Kind.HIGHLIGHT_START)
        yield Extra(end - 2, end, Kind.HIGHLIGHT_END)
