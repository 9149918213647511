"""Cut a page into its claims: each sentence, list item and table row of its prose."""

import re
from typing import NamedTuple, Protocol

from wikitool.lazy import regex
from wikitool.page.footnotes import REFERENCE, Footnote
from wikitool.page.mask import BLANK
from wikitool.page.paragraphs import PARAGRAPH, ROW, Kind, paragraphs
from wikitool.page.sections import Section
from wikitool.page.sentences import sentence_spans
from wikitool.page.spellings import Role, means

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
_WHOLE_WORD = regex(r"[^\W_]+")
_PLAIN_WIKILINK = regex(r"\[\[(?<![^\s(（*]\[\[)[^\[\]\n]*+\]\](?![(\]])")
_LINKS_IN_BRACKETS = regex(rf"[(（](?:\w+:? )?{LINK}[{LINK},;\s]*+(?:pp?\. ?[\d–-]+)?[)）]")
_LABELLED_LINKS = regex(rf"[\W_]*+(?:[^\W\d_]++[ *_]*+){{1,3}}[:：](?=.*{LINK})[\W_]*+", re.DOTALL)
_CELL_BORDER = regex(r"[|\t]")
_UP_TO_A_ROW = regex(r"[^|\t]*+[|\t].*")
_LONGEST_HEADER = 1000
_BLOCK_ID = regex(r"\s\^[A-Za-z0-9-]+\s*\Z")


class Parts(Protocol):
    """The parts of a `Page` that say where its prose is."""

    body_start: int

    @property
    def prose(self) -> str: ...
    @property
    def sections(self) -> list[Section]: ...
    @property
    def notes(self) -> list[Footnote]: ...
    @property
    def apparatus(self) -> list[tuple[int, int]]: ...


class ClaimSpan(NamedTuple):
    """Where a claim stands in a page's body. It includes its footnote marks."""

    start: int
    end: int
    paragraph: int  # A list item or a row is a paragraph of its own.
    kind: Kind


def claim_prose(page: Parts) -> str:
    """The page's masked body, with its headings and footnotes blanked out too."""
    hidden = [(each.start, each.text_start, " ") for each in page.sections]
    hidden += [
        (note.start, note.end, " ") if note.label else (note.start, note.end + 1, NOTE)
        for note in page.notes
    ]
    hidden += [(start, end, " ") for start, end in page.apparatus]
    pieces, position, prose = [], 0, page.prose
    for start, end, filler in sorted(hidden):
        start, end = max(start - page.body_start, position), end - page.body_start
        if start < end:
            keeps_newline = prose[end - 1] == "\n"
            blank = filler * (end - start - keeps_newline) + "\n" * keeps_newline
            pieces += [prose[position:start], blank]
            position = end
    return "".join([*pieces, prose[position:]])


def claim_spans(prose: str) -> list[ClaimSpan]:
    """`prose` is from `claim_prose`. Every page passes here, so a step is skipped if it can be."""
    found: list[ClaimSpan] = []
    for number, (kind, start, end) in enumerate(paragraphs(prose)):
        written = prose[start:end]
        plain = _without_markup(written)
        has_link, may_have_id = LINK in plain, "^" in written
        if may_have_id:  # A block id after the last full stop is no sentence.
            plain = _BLOCK_ID.sub(lambda block_id: " " * len(block_id[0]), plain)
        for low, high in sentence_spans(plain) if kind is PARAGRAPH else [(0, len(plain))]:
            sentence = written[low:high].rstrip(" \t\r\n>")
            if written.startswith(">", low + len(sentence), high):  # The end of a tag.
                sentence += ">"
            if kind is ROW:
                sentence = sentence.removesuffix("|").rstrip(" \t")
            last = start + low + len(_BLOCK_ID.sub("", sentence) if may_have_id else sentence)
            if WORD.search(plain, low, high) and not (has_link and _only_points(plain[low:high])):
                found.append(ClaimSpan(start + low, last, number, kind))
            elif found and found[-1].paragraph == number:  # Links after a full stop.
                found[-1] = found[-1]._replace(end=last)
    return found


def _only_points(sentence: str) -> bool:
    """As "Related: [[A]]" and "See [[A]] for details." do. Any other word may state something."""
    if _LABELLED_LINKS.fullmatch(sentence):
        return True
    if LINK not in sentence or BLANK in sentence:
        return False
    has_a_pointer = False
    for word in _WHOLE_WORD.finditer(sentence):
        if not means(word[0], Role.POINTER, Role.POINTER_FILLER):
            return False
        has_a_pointer = has_a_pointer or means(word[0], Role.POINTER)
    return has_a_pointer


def header_above(text: str, position: int) -> str:
    """If `position` is in a table's row: the table's first row, and any caption right above it."""
    start = text.rfind("\n", 0, position) + 1
    if not _CELL_BORDER.search(text[start : position + _LONGEST_HEADER].partition("\n")[0]):
        return ""
    top = max(text.rfind("\n\n", 0, start), text.rfind("\n\r\n", 0, start), 0)
    header = _UP_TO_A_ROW.match(text, top, min(start, top + _LONGEST_HEADER))
    return " ".join(header[0].replace("\t", " | ").split()) if header else ""


def _without_markup(text: str) -> str:
    """Marks become spaces, which stay with the sentence before them, and links become filler."""
    if "\n" in text:
        text = QUOTE_MARKERS.sub(lambda marker: "\n".ljust(len(marker[0])), text)
    if "[[" in text:  # Most markup is this, which is far quicker to find alone.
        text = _PLAIN_WIKILINK.sub(lambda link: LINK * len(link[0]), text)
    if "[" in text or "<" in text or "://" in text or NOTE in text:
        text = MARKUP.sub(_filler, text)
    return _LINKS_IN_BRACKETS.sub(lambda m: " " * len(m[0]), text) if LINK in text else text


def _filler(markup: re.Match[str]) -> str:
    return (" " if markup["mark"] or markup["tag"] else LINK) * len(markup[0])
