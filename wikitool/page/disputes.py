"""Find a page's callouts. A dispute is a callout of claims that cannot all be true.

> [!disputed]
> - The zoo opened in 1905.[^1]
> - The zoo opened in 1950.[^2]
"""

import re
from bisect import bisect_right
from typing import NamedTuple

from wikitool.lazy import regex

# The first is the one that wikitool writes. Other tools' wikis use the others.
NAMES = ("disputed", "contradiction", "conflict")

_OPENING = regex(
    r"(?m)^(?P<margin>[ \t]*+>[ \t>]*+)\[!(?P<name>\w++)(?:\|[^\]\n]*)?\][+-]?(?P<title>.*)"
)
_NEXT_LINE = regex(r"\n(?P<margin>[ \t>]*+)(?P<text>.*)")
_STARTS_A_BLOCK = regex(r"#{1,6}\s|(?:[-*+]|1[.)])\s|\[[^\[\]]+\]:|```|~~~|(?:[-*_] *){3,}\s*$")


class Callout(NamedTuple):
    """A callout's place in a page: whole lines, without the last line's end."""

    start: int
    end: int
    margin: str  # What stands before `[!disputed]`, such as `> `.
    title: str
    name: str  # In lower case.


def callouts(names: tuple[str, ...] | None, body: str, prose: str, offset: int) -> list[Callout]:
    """The outermost callouts of these names, or all. `prose` is the masked `body`, at `offset`."""
    found: list[Callout] = []
    end = 0
    for opening in _OPENING.finditer(prose) if ">" in prose and "[!" in prose else ():
        name = opening["name"].lower()
        if opening.start() >= end and (names is None or name in names):
            end = _end_of(body, opening)
            title = body[slice(*opening.span("title"))].strip()
            found.append(
                Callout(opening.start() + offset, end + offset, opening["margin"], title, name)
            )
    return found


def callout_at(callouts: list[Callout], position: int) -> Callout | None:
    number = bisect_right(callouts, position, key=lambda callout: callout.start) - 1
    return callouts[number] if number >= 0 and position < callouts[number].end else None


def _end_of(body: str, opening: re.Match[str]) -> int:
    depth, end, is_in_paragraph = opening["margin"].count(">"), opening.end(), True
    while line := _NEXT_LINE.match(body, end):
        text = line["text"].strip()
        # Markdown lets the later lines of a paragraph go without their `>`.
        runs_on = is_in_paragraph and text and not _STARTS_A_BLOCK.match(text)
        if line["margin"].count(">") < depth and not runs_on:
            break
        end, is_in_paragraph = line.end(), bool(text)
    return end - body.endswith("\r", 0, end)
