"""Footnotes: those that are defined apart from their mark, and those written in place."""

import re
from typing import NamedTuple

from wikitool.lazy import regex

REFERENCE = regex(r"\[\^([^\[\]\s]{1,100})\]")

# What starts a block of its own: a definition, a heading, a list, a quote, a rule, a table or code.
_NEW_BLOCK = (
    r"[ >]{0,3}\[[^\[\]\n]+\]:|#{1,6} |(?:[-*+]|1[.)]) |[>|]|(?:[-*_] *){3,}\r?$|\x1a+$|[^\S\n]*$"
)
_DEFINITION = regex(
    r"^[ >]{0,3}\[\^([^\[\]\s]{1,100})\]:"
    rf"(.*(?:\n(?!{_NEW_BLOCK}).*|\n[ \t\r]*\n(?: {{4}}|\t).*)*)",
    re.MULTILINE,
)
_INLINE = regex(
    r"\^\[(?<![\\\[]\^\[)((?:[^\[\]\n]++|\n(?![ \t\r]*\n)"
    r"|\[(?:[^\[\]\n]++|\[[^\[\]\n]*+\])*+\])++)\]"
)
# To Markdown these lines start a block of their own, but their author meant them as the quotation.
_QUOTATION_BELOW = regex(
    r"""(?:\n(?: {0,3}>(?![ >]*\[[\^!])| {0,3}(?:[-*+]|\d[.)]) +[*_]*["“„«「『'‘]).*)++"""
    r"|\n[ \t\r]*(?:\n {0,3}>(?![ >]*\[[\^!]).*)++(?=\s*+(?:\[\^|\Z))"
)


class Footnote(NamedTuple):
    label: str  # Empty for an inline footnote.
    start: int
    text_start: int
    end: int


def footnotes(prose: str, offset: int = 0) -> list[Footnote]:
    matches = _DEFINITION.finditer(prose) if "^" in prose else ()
    return [
        Footnote(m[1], m.start() + offset, m.start(2) + offset, m.end() + offset) for m in matches
    ]


def all_notes(prose: str, offset: int, defined: list[Footnote]) -> list[Footnote]:
    """The `defined` footnotes, each with any quotation set below it, and the inline ones."""
    notes = []
    for note in defined:
        is_in_blockquote = ">" in prose[note.start - offset : note.text_start - offset]
        below = None if is_in_blockquote else _QUOTATION_BELOW.match(prose, note.end - offset)
        # A blockquote that has a footnote mark of its own belongs to the page, not to the note.
        is_own = below and not REFERENCE.search(below[0])
        notes.append(note._replace(end=below.end() + offset) if below and is_own else note)
    if "^" not in prose:
        return notes
    inline = (
        Footnote("", m.start() + offset, m.start(1) + offset, m.end(1) + offset)
        for m in _INLINE.finditer(prose)
    )
    disjoint: list[Footnote] = []
    for note in sorted([*notes, *inline], key=lambda note: note.start):
        if not disjoint or note.start >= disjoint[-1].end:
            disjoint.append(note)
    return disjoint
