"""Find the prose in a page's body: its paragraphs, list items and table rows."""

import re
from collections.abc import Iterator
from enum import Enum, auto

from wikitool.lazy import regex

# A blank line, a heading, a rule, a callout's title or a link's definition.
_NO_PROSE = (
    r"[\x1a \t\r]*+$|#{1,6}[ \t]|(?:[-*_=] *){3,}+\r?$|\[![\w-]+\]"
    r"|\[[^\[\]\n]+\]:[ \t]*\S+(?:[ \t]+[\"'(].*)?\r?$"
)
_LINE = regex(
    rf"^[ \t>]*+(?!{_NO_PROSE})"
    r"(?:(?P<rule>(?=[-:\t\r ]*+\|)[|:\t ]*+-[-|:\t\r ]*+$)"
    r"|(?P<marker>(?:[-*+]|\d{1,9}[.)])[ \t]++(?:\[[ xX]\][ \t]+)?)?"
    r"(?P<text>(?P<label>\*\*[^*\n]{1,40}(?:[:：]\*\*|\*\*[:：]))?.*))",
    re.MULTILINE,
)


class Kind(Enum):
    PARAGRAPH = auto()
    ITEM = auto()
    ROW = auto()


# As globals, since looking them up in the enum would take a third of the time of `paragraphs`.
PARAGRAPH, ITEM, ROW = Kind


def paragraphs(prose: str) -> Iterator[tuple[Kind, int, int]]:
    """Each paragraph's kind and span in masked prose, without table headers and list markers."""
    kind: Kind | None = None
    start = end = last_start = 0
    is_in_table = False
    for line in _LINE.finditer(prose):
        rule, marker, text, label = line.groups()
        if line.start() > end + 1 or not (rule or text):  # A line without prose ends everything.
            if kind:
                yield kind, start, end
            kind, is_in_table = None, False
        if rule:
            if kind and last_start > start:  # The header's line was taken for part of the prose.
                yield kind, start, prose.rfind("\n", 0, last_start)
            kind, is_in_table, end = None, True, line.end()
        elif text:
            is_in_table = is_in_table and "|" in text
            is_row = not marker and (is_in_table or text[0] == "|")
            if kind and (
                is_row or kind is ROW or label or (marker and _starts_an_item(marker, kind))
            ):
                yield kind, start, end
                kind = None
            last_start, end = line.span("text")
            if not kind:
                start, kind = last_start, ROW if is_row else ITEM if marker else PARAGRAPH
    if kind:
        yield kind, start, end


def _starts_an_item(marker: str, above: Kind) -> bool:
    """A wrapped line may start with a year and a full stop. Only a 1 starts a list there."""
    return above is not PARAGRAPH or not marker[0].isdigit() or marker.startswith(("1.", "1)"))
