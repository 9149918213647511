"""A page's prose as its claims see it: its markup, without headings and footnotes."""

from bisect import bisect_left
from typing import Protocol

from wikitool.lazy import lazy, regex
from wikitool.page.citing import link_definitions
from wikitool.page.footnotes import REFERENCE, Footnote
from wikitool.page.links import Link
from wikitool.page.outline import Cited
from wikitool.page.sections import Section

# Stand-ins, each as long as what it hides.
NOTE, LINK = "\x19", "\x1b"
MARKUP = regex(
    rf"(?=[\[!<h{NOTE}])(?:(?P<mark>{REFERENCE.pattern}|{NOTE}+|\[\[\d{{1,3}}\]\]\([^()\s]*\)|\[\d{{1,3}}\](?!\())"
    r"|(?P<embed>!)?(?:\[\[[^\[\]|\n]*+(?:\|(?P<alias>[^\[\]\n]*+))?\]\]"
    r"|\[(?P<label>(?:[^\[\]]|\[[^\[\]]{0,200}\]){0,1000}+)\]"
    r"(?:\((?:[^()\n]|\([^()\n]{0,200}\)){0,2000}+\)|\[[^\[\]^\n]{0,100}\]))"
    r"|<https?:[^<>\s]*>|https?://[^\s<>|\[\]]*[^\s<>|\[\].,;:!?)]"
    r"|(?P<tag></?[a-zA-Z][a-zA-Z0-9]*(?:\s[^<>]{0,500})?/?>))"
)
QUOTE_MARKERS = regex(r"\n[ \t>]+")
WORD = regex(r"[^\W_]")


class Parts(Protocol):
    """What claims are made from: the parts of a `Page`."""

    text: str
    body_start: int

    @property
    def prose(self) -> str: ...
    @property
    def sections(self) -> list[Section]: ...
    @property
    def links(self) -> list[Link]: ...
    @property
    def notes(self) -> list[Footnote]: ...
    @property
    def citations(self) -> list[Cited]: ...


class Body:
    """What the claims of one page share."""

    def __init__(self, page: Parts) -> None:
        self.page = page
        hidden = [(each.start, each.text_start, " ") for each in page.sections]
        hidden += [
            (note.start, note.end, " ") if note.label else (note.start, note.end + 1, NOTE)
            for note in page.notes
        ]
        pieces, position, prose = [], 0, page.prose
        for start, end, filler in sorted(hidden):
            start, end = max(start - page.body_start, position), end - page.body_start
            if start < end:
                keeps_newline = prose[end - 1] == "\n"
                blank = filler * (end - start - keeps_newline) + "\n" * keeps_newline
                pieces += [prose[position:start], blank]
                position = end
        self.prose = "".join([*pieces, prose[position:]])

    @lazy
    def _links(self) -> list[Link]:
        return [link for link in self.page.links if not link.field]

    @lazy
    def definitions(self) -> dict[str, Link]:
        return link_definitions(self.page.text, self._links)

    @lazy
    def _link_starts(self) -> list[int]:
        return [link.start for link in self._links]

    def links_within(self, start: int, end: int) -> list[Link]:
        low, high = bisect_left(self._link_starts, start), bisect_left(self._link_starts, end)
        return self._links[low:high]

    @lazy
    def cited_by_note(self) -> dict[int, list[Cited]]:
        found: dict[int, list[Cited]] = {}
        for cited in self.page.citations:
            if not cited.in_frontmatter:
                found.setdefault(cited.note, []).append(cited)
        return found

    @lazy
    def notes_by_label(self) -> dict[str, list[int]]:
        found: dict[str, list[int]] = {}
        for note in self.page.notes:
            found.setdefault(note.label.casefold(), []).append(note.start)
        return found
