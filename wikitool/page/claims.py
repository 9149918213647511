"""A page's claims: each sentence, list item and table row of its prose."""

import hashlib
import re
from bisect import bisect_left
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, NamedTuple, Protocol

from wikitool.lazy import lazy
from wikitool.page.citing import REFERENCE_LINK, link_definitions
from wikitool.page.footnotes import REFERENCE, Footnote
from wikitool.page.links import Link
from wikitool.page.masking import BLANK
from wikitool.page.names import fold, squash
from wikitool.page.outline import Cited, Form
from wikitool.page.paragraphs import Kind, paragraphs
from wikitool.page.quoted import is_title, quoted_spans
from wikitool.page.sections import Section
from wikitool.page.sentences import sentence_spans
from wikitool.page.targets import Target

if TYPE_CHECKING:
    from wikitool.page.figures.figure import Figure

# Stand-ins, each as long as what it hides.
_NOTE, _LINK = "\x19", "\x1b"
_MARKUP = re.compile(
    rf"(?=[\[!<h{_NOTE}])(?:(?P<mark>{REFERENCE.pattern}|{_NOTE}+|\[\[\d{{1,3}}\]\]\([^()\s]*\)|\[\d{{1,3}}\](?!\())"
    r"|(?P<embed>!)?(?:\[\[[^\[\]|\n]*+(?:\|(?P<alias>[^\[\]\n]*+))?\]\]"
    r"|\[(?P<label>(?:[^\[\]]|\[[^\[\]]{0,200}\]){0,1000}+)\]"
    r"(?:\((?:[^()\n]|\([^()\n]{0,200}\)){0,2000}+\)|\[[^\[\]^\n]{0,100}\]))"
    r"|<https?:[^<>\s]*>|https?://[^\s<>|\[\]]*[^\s<>|\[\].,;:!?)]"
    r"|(?P<tag></?[a-zA-Z][a-zA-Z0-9]*(?:\s[^<>]{0,500})?/?>))"
)
_LINKS_IN_BRACKETS = re.compile(rf"[(（](?:\w+:? )?{_LINK}[{_LINK},;\s]*+(?:pp?\. ?[\d–-]+)?[)）]")
_DIGIT = re.compile(r"\d")
_WORD = re.compile(r"[^\W_]")
_LABELLED_LINKS = re.compile(
    rf"[\W_]*+(?:[^\W\d_]++[ *_]*+){{1,3}}[:：](?=.*{_LINK})[\W_]*+", re.DOTALL
)
_QUOTE_MARKERS = re.compile(r"\n[ \t>]+")
_BLOCK_ID = re.compile(r"\s\^[A-Za-z0-9-]+\s*\Z")
_ID_LENGTH = 10
_LEAST_QUOTED_WORDS = 4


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


def claims(page: Parts) -> "list[Claim]":
    body = _Body(page)
    found: list[Claim] = []
    line, position = 1, 0
    for number, (kind, start, end) in enumerate(paragraphs(body.prose)):
        plain = _without_markup(body.prose[start:end])
        if "^" in plain:  # A block id after the last full stop is no sentence.
            plain = _BLOCK_ID.sub(lambda block_id: " " * len(block_id[0]), plain)
        spans = sentence_spans(plain) if kind is Kind.PARAGRAPH else [(0, len(plain))]
        for low, high in spans:
            written = body.prose[start + low : start + high].rstrip(" \t\r\n>")
            if kind is Kind.ROW:
                written = written.removesuffix("|").rstrip(" \t")
            first = page.body_start + start + low
            last = first + len(_BLOCK_ID.sub("", written) if "^" in written else written)
            if _WORD.search(plain, low, high) and not _LABELLED_LINKS.fullmatch(plain, low, high):
                line, position = line + page.text.count("\n", position, first), first
                found.append(Claim(body, first, last, line, number, kind))
            elif found and found[-1].paragraph == number:  # Links after a full stop.
                found[-1].end = last
    return found


def _without_markup(text: str) -> str:
    """Marks become spaces, which stay with the sentence before them, and links become filler."""

    def filler(markup: re.Match[str]) -> str:
        return (" " if markup["mark"] or markup["tag"] else _LINK) * len(markup[0])

    if "\n" in text:
        text = _QUOTE_MARKERS.sub(lambda marker: "\n".ljust(len(marker[0])), text)
    text = _MARKUP.sub(filler, text)
    return _LINKS_IN_BRACKETS.sub(lambda m: " " * len(m[0]), text) if _LINK in text else text


class _Body:
    """What the claims of one page share."""

    def __init__(self, page: Parts) -> None:
        self.page = page
        hidden = [(each.start, each.text_start, " ") for each in page.sections]
        hidden += [
            (note.start, note.end, " ") if note.label else (note.start, note.end + 1, _NOTE)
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


class _Piece(NamedTuple):
    """Plain words, or a piece of markup, with its span in the page."""

    start: int
    end: int
    markup: re.Match[str] | None


class Claim:
    """One statement. Its span includes its footnote marks, and a new mark belongs at its `end`.

    Claims of one `paragraph` share that number. A list item or a row is a paragraph of its own.
    """

    def __init__(
        self, body: _Body, start: int, end: int, line: int, paragraph: int, kind: Kind
    ) -> None:
        self._body = body
        self.start = start
        self.end = end
        self.line = line
        self.paragraph = paragraph
        self.kind = kind

    @lazy
    def text(self) -> str:
        """As it is written, on one line and without its footnotes."""
        text = self._body.page.text
        kept = (text[a:b] for a, b, markup in self._pieces if not (markup and markup["mark"]))
        return _on_one_line("".join(kept)).removeprefix("|").lstrip()

    def line_of(self, words: str) -> int:
        """The line on which some of its words stand, or else its first."""
        text = self._body.page.text
        at = text.find(words, self.start, self.end)
        return self.line + text.count("\n", self.start, max(at, self.start))

    @lazy
    def id(self) -> str:
        """It survives re-wrapping, emphasis, another footnote and a move to another page."""
        return self.identity(lambda target: target.subject)

    def identity(self, name_of: Callable[[Target], str], with_figures: bool = True) -> str:
        """An id for which `name_of` says what each link is called."""
        words, links = self._reading
        letters = list(words)
        for start, end in links:
            letters[start:end] = BLANK * (end - start)
        words = "".join(letters)
        pieces, position = [], 0
        for figure in self.figures:
            pieces += [
                words[position : figure.start],
                f" {figure.key_with_unit} " if with_figures else "",
            ]
            position = figure.end
        plain = re.sub(
            r"(?!(?<=\d)\.\d|[%$€£+=<>])[\W_]", "", fold("".join([*pieces, words[position:]]))
        )
        names = filter(None, (squash(name_of(cited.target)) for cited in self._links))
        described = "\n".join([plain, *names, *self._code]).encode(errors="replace")
        # The letter keeps YAML from reading an id as a number.
        return "c" + hashlib.sha256(described).hexdigest()[:_ID_LENGTH]

    @lazy
    def figures(self) -> "list[Figure]":
        """Their offsets count in `words`."""
        if not _DIGIT.search(self._body.page.text, self.start, self.end):
            return []
        words, links = self._reading
        if not _DIGIT.search(words):
            return []
        from wikitool.page.figures.finding import stated_figures

        def is_in_a_name(figure: "Figure") -> bool:
            """As in a link to [Smith 2019](…); one to [grew by 40%](…) does state a figure."""
            last = bisect_left(links, (figure.start + 1,)) - 1
            is_linked = last >= 0 and figure.start < links[last][1]
            return is_linked and (figure.is_bare or figure.is_date)

        return [figure for figure in stated_figures(words) if not is_in_a_name(figure)]

    @property
    def words(self) -> str:
        """As it is read: a link gives its text, and code and bare names are blanked."""
        return self._reading[0]

    @property
    def searched_words(self) -> str:
        """`words`, and the names that it links to."""
        return " ".join([self.words, *(cited.target.subject for cited in self._links)])

    @lazy
    def citations(self) -> list[Cited]:
        """Its own footnotes and links. Only those that lead to a source are citations."""
        body = self._body
        starts = []
        for start, _, markup in self._pieces:
            if markup and (mark := REFERENCE.fullmatch(markup[0])):
                starts += body.notes_by_label.get(mark[1].casefold(), [])
            elif markup and markup[0][0] == _NOTE:
                inline = body.notes_by_label.get("", [])
                starts += inline[
                    bisect_left(inline, start) : bisect_left(inline, start + len(markup[0]))
                ]
        noted = [each for at in dict.fromkeys(starts) for each in body.cited_by_note.get(at, [])]
        return noted + self._links

    @lazy
    def quotations(self) -> list[str]:
        """What it quotes itself: whatever ends it, and runs of several words. Titles are not."""
        words = self.words
        found = []
        for start, end in quoted_spans(words):
            quoted = words[start:end].strip()
            length = len(quoted.split()) + len(re.findall(r"[\u3040-\u9fff]", quoted)) // 2
            is_last = not _WORD.search(words, end)
            least = 2 if is_last else _LEAST_QUOTED_WORDS
            # Within a sentence, a speaker's words seldom start with a capital, and a title does.
            if (
                not is_last
                and quoted[:1].isupper()
                and not re.search(r"[:,] ?.\Z", words[max(0, start - 3) : start])
            ):
                continue
            if (
                end < len(words)
                and length >= least
                and BLANK not in quoted
                and not is_title(quoted)
            ):
                found.append(quoted)
        return found

    @lazy
    def _pieces(self) -> list[_Piece]:
        offset = self._body.page.body_start
        found, position = [], self.start
        for markup in _MARKUP.finditer(self._body.prose, self.start - offset, self.end - offset):
            found.append(_Piece(position, markup.start() + offset, None))
            position = markup.end() + offset
            found.append(_Piece(markup.start() + offset, position, markup))
        return [*found, _Piece(position, self.end, None)]

    @lazy
    def _reading(self) -> tuple[str, list[tuple[int, int]]]:
        """`words`, and the span in it of each link."""
        prose, offset = self._body.prose, self._body.page.body_start
        words, links = "", []
        for start, end, markup in self._pieces:
            if not markup:
                plain = re.sub(
                    rf"\s+|({BLANK})+",
                    lambda m: m[1] or " ",
                    _QUOTE_MARKERS.sub(" ", prose[start - offset : end - offset]),
                )
                words += plain.lstrip() if words.endswith(" ") else plain
            elif markup["tag"]:
                words += {"<q>": "“", "</q>": "”", "<sup>": "^", "</sub>": "", "<sub>": "_"}.get(
                    markup[0], " "
                )
            elif not markup["mark"]:
                label = (
                    ""
                    if markup["embed"]
                    else _on_one_line(markup["alias"] or markup["label"] or "")
                )
                label = BLANK if not label or "://" in label else label
                links.append((len(words), len(words) + len(label)))
                words += label
            elif prose[end - offset : end - offset + 1].isdecimal():
                words += " "
        return words, links

    @lazy
    def _links(self) -> list[Cited]:
        return [
            Cited(link.target, self.line, Form.LINK, link.anchor)
            for piece in self._pieces
            for link in self._links_in(piece)
            if link.name
        ]

    def _links_in(self, piece: _Piece) -> Iterator[Link]:
        body, (start, end, markup) = self._body, piece
        if markup and (markup["embed"] or markup[0][0] == _NOTE):
            return
        yield from body.links_within(start, end)
        for use in REFERENCE_LINK.finditer(body.page.text[start:end]) if body.definitions else ():
            if link := body.definitions.get((use[2] or use[1]).casefold()):
                yield link

    @property
    def _code(self) -> list[str]:
        page = self._body.page
        start, end = self.start - page.body_start, self.end - page.body_start
        hidden = re.finditer(f"{BLANK}+", self._body.prose[start:end])
        code = "".join(page.text[self.start + m.start() : self.start + m.end()] for m in hidden)
        return ["".join(code.split())] if code else []


def _on_one_line(text: str) -> str:
    return " ".join(_QUOTE_MARKERS.sub(" ", text).split())
