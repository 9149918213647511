"""Footnotes, and the links and quotations that make them citations."""

import re
from bisect import bisect_left
from itertools import chain, pairwise
from typing import NamedTuple

from wikitool.page.links import Link
from wikitool.page.targets import LinkKind

REFERENCE = re.compile(r"\[\^([^\[\]\s]{1,100})\]")

# What starts a block of its own: a definition, a heading, a list, a quote, a rule, a table or code.
_NEW_BLOCK = (
    r"[ >]{0,3}\[[^\[\]\n]+\]:|#{1,6} |(?:[-*+]|1[.)]) |[>|]|(?:[-*_] *){3,}\r?$|\x1a+$|[^\S\n]*$"
)
_DEFINITION = re.compile(
    r"^[ >]{0,3}\[\^([^\[\]\s]{1,100})\]:"
    rf"(.*(?:\n(?!{_NEW_BLOCK}).*|\n[ \t\r]*\n(?: {{4}}|\t).*)*)",
    re.MULTILINE,
)
_BLOCK_QUOTE = re.compile(r"(?:\n[ \t]+>[^\n]*)+")
_CLOSERS = {
    '"': '"”“',
    "“": '”"',
    "”": "”",
    "„": '“”"',
    "«": "»",
    "»": "«",
    "‹": "›",
    "›": "‹",
    "〝": "〞〟",
    "「": "」",
    "『": "』",
    "＂": "＂",
    "'": "'’",
    "‘": "’'",
    "‚": "‘’'",
}
_OPENER = re.compile(r"""["“”„«»‹›〝「『＂]|(?<!\w)['‘‚](?=\S)""")


class Footnote(NamedTuple):
    label: str
    start: int
    text_start: int
    end: int


class Citation(NamedTuple):
    link: Link
    quotations: list[str]
    leads: bool  # Whether it is the first link of its footnote.


def footnotes(prose: str, offset: int = 0) -> list[Footnote]:
    matches = _DEFINITION.finditer(prose) if "[^" in prose else ()
    return [
        Footnote(m[1], m.start() + offset, m.start(2) + offset, m.end() + offset) for m in matches
    ]


def citations(text: str, notes: list[Footnote], links: list[Link]) -> list[Citation]:
    """Pair each link in a footnote with the quotations that follow it."""
    if not notes:
        return []
    body_links = [link for link in links if not link.holder]
    starts = [link.start for link in body_links]
    found = []
    for note in notes:
        inside = body_links[bisect_left(starts, note.text_start) : bisect_left(starts, note.end)]
        found += _cited_in(text, note, inside)
    return found


def _cited_in(text: str, note: Footnote, links: list[Link]) -> list[Citation]:
    if not links:
        return []
    spans = [_whole_span(text, link, note) for link in links]
    # Hide the links, so that quote marks in a name open no quotation.
    visible = list(text[note.text_start : note.end])
    for start, end in spans:
        visible[start - note.text_start : end - note.text_start] = "x" * (end - start)
    quoted = [(a + note.text_start, b + note.text_start) for a, b in _quoted("".join(visible))]
    cited = [
        Citation(link, [], leads=False)
        for link in links
        if not any(start <= link.start < end for start, end in quoted)
    ]
    if not cited:  # A quote mark before the link was never closed.
        return [Citation(links[0], [], leads=True)]
    for block in _BLOCK_QUOTE.finditer(text, note.text_start, note.end):
        if not any(block.start() < start < block.end() for start, _ in quoted):
            cited[0].quotations.append(" ".join(re.sub(r"\n\s*>", " ", block[0]).split()))
    starts = [citation.link.start for citation in cited]
    for start, end in quoted:
        quotation, before = " ".join(text[start:end].split()), bisect_left(starts, start)
        # Before the link, a text in title case is the work's title: Smith, "On Otters", [[...]].
        is_title = not before and all(w[0].isupper() for w in quotation.split() if len(w) > 3)
        if quotation and not (is_title and text[note.text_start : start - 1].strip(" \t*_>")):
            cited[max(before - 1, 0)].quotations.append(quotation)
    return [cited[0]._replace(leads=True), *cited[1:]]


def _whole_span(text: str, link: Link, note: Footnote) -> tuple[int, int]:
    start = max(text.rfind("[", note.text_start, link.start), note.text_start)
    end = text.find("]" if link.kind == LinkKind.WIKILINK else ")", link.end, note.end)
    return start, max(end, link.end)


def _quoted(text: str) -> list[tuple[int, int]]:
    spans, position = [], 0
    while opening := _OPENER.search(text, position):
        end = _closing(text, opening.end(), opening[0])
        if end is None and opening[0] in "'‘‚":  # An apostrophe, as in '90s.
            position = opening.end()
            continue
        spans.append((opening.end(), len(text) if end is None else end))
        position = spans[-1][1] + 1
    return spans


def _closing(text: str, start: int, opener: str) -> int | None:
    """Find where a quotation ends. When in doubt take more, since what is left out is unchecked.

    In `"he said "no" twice"` the second mark follows a space, so it opens a quotation within the
    quotation. In `"one" and "two"` it closes one, and the third mark opens the next.
    """
    marks = (m.start() for m in re.compile(f"[{_CLOSERS[opener]}{opener}]").finditer(text, start))
    depth, last_closer = 1, None
    for at, following in pairwise(chain(marks, [-1])):
        if opener in "'‘‚" and text[at - 1].isalnum() and text[at + 1 : at + 2].isalnum():
            continue
        last_closer = at if text[at] in _CLOSERS[opener] else last_closer
        depth += 1 if _opens(text, at, opener) else -1
        if depth == 0:
            if following < 0 or _opens(text, following, opener):
                return at
            depth = 1
    return last_closer


def _opens(text: str, at: int, opener: str) -> bool:
    if text[at] not in _CLOSERS[opener]:
        return True
    return text[at - 1] in " \t\n([—" and bool(text[at + 1 : at + 2].strip())
