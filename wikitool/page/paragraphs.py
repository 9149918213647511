"""Find the prose in a page's body: its paragraphs, list items and table rows."""

import re
from collections.abc import Iterator
from enum import Enum, auto

from wikitool.lazy import regex

_LINE = regex(
    r"^[ \t>]*+(?:"
    r"(?P<no_prose>[\x1a \t\r]*+$|#{1,6}[ \t].*|(?:[-*_=] *){3,}+\r?$|\[![\w-]+\].*"
    r"|\[[^\[\]\n]+\]:[ \t]*\S+(?:[ \t]+[\"'(].*)?\r?$)"
    r"|(?P<rule>(?=.*\|)[|:\t ]*+-[-|:\t\r ]*+$)"
    r"|(?P<marker>(?:[-*+]|\d{1,9}[.)])[ \t]++(?:\[[ xX]\][ \t]+)?)?"
    r"(?P<text>(?P<label>\*\*[^*\n]{1,40}(?:[:：]\*\*|\*\*[:：]))?.*))",
    re.MULTILINE,
)


class Kind(Enum):
    PARAGRAPH = auto()
    ITEM = auto()
    ROW = auto()


# Looking a member up in its enum would take a third of the time below.
PARAGRAPH, ITEM, ROW = Kind


def paragraphs(prose: str) -> Iterator[tuple[Kind, int, int]]:
    """The kind and span of each, in masked prose, without tables' headers and items' markers."""
    kind: Kind | None = None
    start = end = last_start = 0
    is_in_table = False
    for line in _LINE.finditer(prose):
        _, rule, marker, text, label = line.groups()
        if rule:
            if kind and last_start > start:  # The header's line was taken for part of the prose.
                yield kind, start, prose.rfind("\n", 0, last_start)
            kind, is_in_table = None, True
            continue
        is_in_table = is_in_table and bool(text) and "|" in text
        is_row = bool(text) and not marker and (is_in_table or text[0] == "|")
        # A wrapped line may start with a year and a full stop. Only a 1 starts a list there.
        is_wrapped = (
            kind is PARAGRAPH and marker and marker[0].isdigit() and marker[:2] not in ("1.", "1)")
        )
        is_new = is_row or kind is ROW or label or (marker and not is_wrapped)
        if kind and (not text or is_new):
            yield kind, start, end
            kind = None
        if text:
            last_start, end = line.span("text")
            if not kind:
                start = last_start
                kind = ROW if is_row else ITEM if marker else PARAGRAPH
    if kind:
        yield kind, start, end
