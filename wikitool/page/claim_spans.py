"""Cut a page into its claims: each sentence, list item and table row of its prose."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from wikitool.lazy import regex
from wikitool.page.footnotes import REFERENCE
from wikitool.page.mask import BLANK
from wikitool.page.model import Page
from wikitool.page.paragraphs import PARAGRAPH, ROW, Kind, paragraphs
from wikitool.page.sentences import sentence_spans
from wikitool.page.spellings import WORDS, Role

# Filler characters that overwrite an inline footnote or a link, so that offsets are kept.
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
_POINTING_WORDS = WORDS[Role.POINTER] | WORDS[Role.POINTER_FILLER]
_CELL_BORDER = regex(r"[|\t]")
_UP_TO_A_ROW = regex(r"[^|\t]*+[|\t].*")
_LONGEST_HEADER = 1000
_BLOCK_ID = regex(r"\s\^[A-Za-z0-9-]+\s*\Z")


class ClaimSpan(NamedTuple):
    """Where a claim stands in a page's body. It includes its footnote marks."""

    start: int
    end: int
    paragraph: int  # A list item or a row is a paragraph of its own.
    kind: Kind
    # Where a following "See [[A]]." ends, if there is one. It only cites for the claim.
    pointer_end: int = 0


def claim_prose(page: Page) -> str:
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


def count_claims(page: Page) -> int:
    sentences = (sentence[0] for sentence in _sentences(claim_prose(page)))
    return sum(_has_words(each) and not _only_points(each) for each in sentences)


def claim_spans(prose: str) -> list[ClaimSpan]:
    """The span of each claim in `prose`, which is the result of `claim_prose`."""
    found: list[ClaimSpan] = []
    for plain, start, end, paragraph, kind in _sentences(prose):
        sentence = prose[start:end].rstrip(" \t\r\n>")
        if prose.startswith(">", start + len(sentence), end):  # The end of a tag.
            sentence += ">"
        if kind is ROW:
            sentence = sentence.removesuffix("|").rstrip(" \t")
        end = start + len(_BLOCK_ID.sub("", sentence) if "^" in sentence else sentence)
        has_words = _has_words(plain)
        if has_words and not _only_points(plain):
            found.append(ClaimSpan(start, end, paragraph, kind))
        elif found and found[-1].paragraph == paragraph:
            if has_words or found[-1].pointer_end:
                found[-1] = found[-1]._replace(pointer_end=end)
            else:  # Links after a full stop.
                found[-1] = found[-1]._replace(end=end)
    return found


def _sentences(prose: str) -> Iterator[tuple[str, int, int, int, Kind]]:
    """For each sentence: its text without markup, its span, and its paragraph's number and kind."""
    for number, (kind, start, end) in enumerate(paragraphs(prose)):
        plain = _without_markup(prose[start:end])
        for low, high in sentence_spans(plain) if kind is PARAGRAPH else [(0, len(plain))]:
            yield plain[low:high], start + low, start + high, number, kind


def _has_words(sentence: str) -> bool:
    """Whether a sentence has words, other than a label before links, as in "Related: [[A]]"."""
    has_a_label = LINK in sentence and (":" in sentence or "：" in sentence)
    return bool(WORD.search(sentence)) and not (has_a_label and _LABELLED_LINKS.fullmatch(sentence))


def _only_points(sentence: str) -> bool:
    """Whether a sentence only refers the reader elsewhere, as "See [[A]] for details" does."""
    first = LINK in sentence and BLANK not in sentence and _WHOLE_WORD.search(sentence)
    if not first or first[0].lower() not in _POINTING_WORDS:
        return False
    words = {word.lower() for word in _WHOLE_WORD.findall(sentence)}
    return words <= _POINTING_WORDS and not words.isdisjoint(WORDS[Role.POINTER])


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
    if "[" in text:  # Most markup is this, which is far quicker to find alone.
        text = _PLAIN_WIKILINK.sub(lambda link: LINK * len(link[0]), text)
    if "[" in text or "<" in text or "://" in text or NOTE in text:
        text = MARKUP.sub(_filler, text)
    if LINK in text and ("(" in text or "（" in text):
        text = _LINKS_IN_BRACKETS.sub(_spaces, text)
    if "^" in text:  # A block id after the last full stop is no sentence.
        text = _BLOCK_ID.sub(_spaces, text)
    return text


def _spaces(match: re.Match[str]) -> str:
    return " " * len(match[0])


def _filler(markup: re.Match[str]) -> str:
    return (" " if markup["mark"] or markup["tag"] else LINK) * len(markup[0])
