"""A claim as a reader without the wiki needs it, and the key by which a verdict finds it again.

Keys are stored in users' repositories. Whatever changes one voids every verdict there.
"""

import hashlib
import re
import unicodedata
from bisect import bisect_right
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from wikitool.lazy import regex
from wikitool.page.paragraphs import ITEM, ROW

if TYPE_CHECKING:
    from wikitool.claims.claim import Claim
    from wikitool.page.model import Page

_WIKILINK = regex(r"\[\[(?:[^\[\]|]*\||[^\[\]|]*/)?([^\[\]]*)\]\]")
_MARKDOWN_LINK = regex(r"\[([^\[\]]*)\]\((?:[^()]|\([^()]*\))*\)")
_EMPHASIS = regex(r"(?=[*_`])(?:(?<!\d)\*+|\*+(?!\d)|(?<!\w)_+|_+(?!\w)|`)")
# A space tells words apart only between letters or digits. Chinese is wrapped anywhere.
_IDLE_SPACE = regex(r" (?:(?<![0-9A-Za-z] )|(?![0-9A-Za-z]))")
_KEY_LENGTH = 16
_REFERS_BACK = regex(
    r"(?i)\b(?:its?|he|his|him|she|her|they|them|their|th(?:is|ese|ose)|\Athat|such|both|latter"
    r"|former|\Athere|er|sie|es|ihre?\w?|seine?\w?|dies\w*|dort|da(?:bei|mit|durch|zu|her)"
    r"|il|elle|ils|cela|cette?|est[aeo]|ella|он[аио]?|его|её|их|эт\w+)\b|[它他她其该这此]"
)
_OPENING = 80
_MOST_EARLIER = 3


class Context(NamedTuple):
    text: str  # The claim's words, without markup.
    heading: str  # With those above it: "Early life" alone does not say whose.
    frame: str  # Its table's header, or the words that lead in to its list.
    key: str
    earlier: tuple[str, ...] = ()  # The last few claims before it, under the same heading.

    @property
    def antecedent(self) -> str | None:
        """What its "it" refers to: the sentences back to one that names its own subject.

        Empty if only the heading or the title can say, and None if it refers to nothing.
        """
        if self.frame or not refers_back(self.text):
            return None
        named = (at for at, text in enumerate(self.earlier) if not refers_back(text))
        return " ".join(self.earlier[max(named, default=0) :])

    @property
    def antecedent_key(self) -> str | None:
        return None if self.antecedent is None else key_of(self.antecedent, "")


def readable(markdown: str) -> str:
    if "[" in markdown:
        markdown = _MARKDOWN_LINK.sub(r"\1", _WIKILINK.sub(_shown, markdown))
    if "*" in markdown or "_" in markdown or "`" in markdown:
        markdown = _EMPHASIS.sub("", markdown)
    return " ".join(markdown.split())


def _shown(link: re.Match[str]) -> str:
    """`[[Otter#Diet]]` reads as `Otter > Diet`, the label that it gets as a Markdown link."""
    return link[1] if "|" in link[0] else link[1].replace("#^", "#").strip("#").replace("#", " > ")


def refers_back(sentence: str) -> bool:
    return bool(_REFERS_BACK.search(sentence, 0, _OPENING))


def key_of(text: str, frame: str) -> str:
    """A claim's key. It includes the frame: a row under "Deaths" is not one under "Births"."""
    words = _IDLE_SPACE.sub("", unicodedata.normalize("NFC", f"{frame}\n{text}"))
    return hashlib.sha256(words.encode(errors="replace")).hexdigest()[:_KEY_LENGTH]


def contexts_of(page: "Page", claims: "Sequence[Claim]") -> list[Context]:
    """The context of each claim. `claims` must be all those of the page, in order."""
    starts = [section.start for section in page.sections]
    headings = _headings(page)
    found: list[Context] = []
    leaned_on: dict[tuple[str, str], str] = {}  # The claim before each one's first occurrence.
    lead_ins: list[tuple[int, str]] = []  # The items above, outermost first, with their indents.
    previous_section, previous_row = -1, -1
    header = ""
    for claim in claims:
        section = bisect_right(starts, claim.start) - 1
        if section != previous_section:
            lead_ins, previous_section = [], section
        text, frame = readable(claim.text), ""
        line_start = page.text.rfind("\n", 0, claim.start) + 1
        if claim.kind is ROW:
            if claim.line != previous_row + 1:
                header = _header_above(page.text, line_start)
            frame, previous_row = header, claim.line
        elif claim.kind is ITEM:
            marker = page.text[line_start : claim.start].expandtabs(4)
            indent = len(marker) - len(marker.lstrip(" >"))
            while lead_ins and lead_ins[-1][0] >= indent:
                lead_ins.pop()
            frame = lead_ins[-1][1] if lead_ins else ""
            lead_ins.append((indent, text))
        else:
            lead_ins = [(-1, text)] if text.endswith((":", "：")) else []
        heading, key = headings[section] if section >= 0 else "", key_of(text, frame)
        before = found[-1].text if found else ""
        # A second "She was born in Paris" is about somebody else, and needs its own reading.
        if leaned_on.setdefault((key, heading), before) != before and refers_back(text):
            key = key_of(text, f"{frame}\n{before}")
        earlier = (*found[-1].earlier, before) if found and found[-1].heading == heading else ()
        found.append(Context(text, heading, frame, key, earlier[-_MOST_EARLIER:]))
    return found


def _headings(page: "Page") -> list[str]:
    """Each section's path of headings, without a top heading that is the page's title."""
    found: list[str] = []
    above: list[tuple[int, str]] = []  # Each with the end of its section.
    for section in page.sections:
        above = [each for each in above if each[0] > section.start]
        above.append((section.end, readable(section.title)))
        found.append(" > ".join(title for _, title in above))
        if len(found) == 1 and section.level == 1 and section.end > page.sections[-1].start:
            above = []
    return found


def _header_above(text: str, row_start: int) -> str:
    line = ""
    while row_start:
        end, row_start = row_start - 1, text.rfind("\n", 0, row_start - 1) + 1
        if "|" not in text[row_start:end]:
            break
        line = text[row_start:end]
    return re.sub(r"^[>| ]+|[| ]+$", "", readable(line))
