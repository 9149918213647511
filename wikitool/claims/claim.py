"""One claim: its words, figures, citations and id."""

import hashlib
import html
import re
from bisect import bisect_left
from collections.abc import Callable, Collection, Iterator, Sequence
from operator import attrgetter
from typing import TYPE_CHECKING, NamedTuple

from wikitool.claims.quoted_words import quoted_words
from wikitool.lazy import lazy, regex
from wikitool.page.claim_spans import (
    MARKUP,
    NOTE,
    QUOTE_MARKERS,
    ClaimSpan,
    claim_prose,
    claim_spans,
)
from wikitool.page.disputes import Callout, callout_at
from wikitool.page.footnotes import REFERENCE
from wikitool.page.links import Link
from wikitool.page.mask import BLANK
from wikitool.page.names import fold, squash
from wikitool.page.note_citations import REFERENCE_LINK, link_definitions
from wikitool.page.outline import Cited, Form
from wikitool.page.paragraphs import Kind
from wikitool.page.targets import Target

if TYPE_CHECKING:
    from wikitool.claims.figures.figure import Figure
    from wikitool.page.model import Page

# A quick test for a figure. It skips footnotes, their marks and the names in wikilinks.
UP_TO_A_DIGIT = regex(r"(?:[^\d\[]++|\[\^[^\[\]\s]*+\](?::.*)?|\[\[[^\[\]|\n]*+|\[)*+\d")
_DIGIT = regex(r"\d")
_ESCAPE = regex(r"\\([%$~<>*.,-])|&#?\w{2,8};")
_INVISIBLE = regex("[\u200b\u2060\xad]")
_SPACES = regex(r"\s(?:\s+|(?<! ))")
_BLANKS = regex(f"{BLANK}+")
_COMMENT = regex(r"<!--.*?-->|%%.*?%%", re.DOTALL)
_TAGS_AS_READ = {"<q>": "“", "</q>": "”", "<sup>": "^", "</sub>": "", "<sub>": "_"}
_MEANINGLESS = regex(r"(?!(?<=\d)\.\d|[%$€£+=<>])[\W_]")  # Signs that are no part of an id.
_ID_LENGTH = 10


class _Piece(NamedTuple):
    """Plain words, or a piece of markup, with its span in the page."""

    start: int
    end: int
    markup: re.Match[str] | None


class _Body:
    """What the claims of one page share: its prose, links and footnotes, each indexed once."""

    def __init__(self, page: "Page") -> None:
        self.page = page
        self.prose = claim_prose(page)

    @lazy
    def _links(self) -> list[Link]:
        return [link for link in self.page.links if not link.field]

    @lazy
    def definitions(self) -> dict[str, Link]:
        return link_definitions(self.page.text, self._links)

    def links_within(self, start: int, end: int) -> list[Link]:
        low, high = (bisect_left(self._links, at, key=attrgetter("start")) for at in (start, end))
        return self._links[low:high]

    @lazy
    def cited_by_note(self) -> dict[int, list[Cited]]:
        found: dict[int, list[Cited]] = {}
        for cited in self.page.citations:
            if not (cited.covers_the_page or cited.is_in_prose):
                found.setdefault(cited.note, []).append(cited)
        return found

    @lazy
    def notes_by_label(self) -> dict[str, list[int]]:
        found: dict[str, list[int]] = {}
        for note in self.page.notes:
            found.setdefault(note.label.casefold(), []).append(note.start)
        return found


class Claim:
    """One statement. Its span includes its footnote marks, and a new mark belongs at its `end`.

    Claims of one paragraph share a `paragraph` number. A list item or a row is a paragraph.
    """

    def __init__(self, body: _Body, span: ClaimSpan, ordinal: int, line: int) -> None:
        self._body = body
        self._span = span
        self.page = body.page
        self.start = body.page.body_start + span.start
        self.end = body.page.body_start + span.end
        self.paragraph = span.paragraph
        self.kind = span.kind
        self.ordinal = ordinal  # Its place among the page's claims.
        self.line = line

    @lazy
    def text(self) -> str:
        """The claim as it is written, on one line and without its footnotes."""
        text = self.page.text
        kept = (text[a:b] for a, b, markup in self._pieces if not (markup and markup["mark"]))
        return _on_one_line("".join(kept)).removeprefix("|").lstrip()

    @property
    def dispute(self) -> Callout | None:
        """The dispute callout that the claim stands in, if any."""
        return callout_at(self.page.disputes, self.start)

    def line_of(self, words: str) -> int:
        """The line on which these words stand; the claim's first line if they are not found."""
        text = self.page.text
        at = text.find(words, self.start, self.end)
        return self.line + text.count("\n", self.start, max(at, self.start))

    @lazy
    def id(self) -> str:
        """The id survives re-wrapping, emphasis, another footnote and a move to another page."""
        return self.identity(lambda target: target.subject)

    def identity(self, name_of: Callable[[Target], str]) -> str:
        """A hash of the claim's words, figures, code and links. `name_of` names each link."""
        words, links = self._words_and_links
        letters = list(words)
        for start, end in links:
            letters[start:end] = BLANK * (end - start)
        between = text_between(self.figures, "".join(letters))
        keys = [*(f" {figure.key_with_unit} " for figure in self.figures), ""]
        words = "".join(piece + key for piece, key in zip(between, keys, strict=True))
        plain = _MEANINGLESS.sub("", fold(words))
        names = filter(None, (squash(name_of(cited.target)) for cited in self._links))
        described = "\n".join([plain, *names, *self._code]).encode(errors="replace")
        # The letter keeps YAML from reading an id as a number.
        return "c" + hashlib.sha256(described).hexdigest()[:_ID_LENGTH]

    @lazy
    def figures(self) -> "list[Figure]":
        """The figures that the claim states. Their offsets refer to `words`."""
        if not _DIGIT.search(self.page.text, self.start, self.end):  # Saves building `words`.
            return []
        words, links = self._words_and_links
        if not _DIGIT.search(words):
            return []
        from wikitool.claims.figures.scanner import stated_figures

        def is_in_a_name(figure: "Figure") -> bool:
            """A link to [Smith 2019](…) states no figure; one to [grew by 40%](…) does."""
            last = bisect_left(links, (figure.start + 1,)) - 1
            is_linked = last >= 0 and figure.start < links[last][1]
            return is_linked and (figure.is_bare or figure.is_date)

        return [figure for figure in stated_figures(words) if not is_in_a_name(figure)]

    @property
    def words(self) -> str:
        """The claim as plain text: a link gives its label, and code and bare links are blanked."""
        return self._words_and_links[0]

    @lazy
    def shown_words(self) -> str:
        """`words` as a reader sees them: each bare link's name and any code are in place."""
        return self.shown_without(())

    def shown_without(self, cited: Collection[Target]) -> str:
        """`shown_words`, without the bare names of these links."""
        text, pieces = self.page.text, []
        for start, end, markup in self._pieces:
            if not markup:
                pieces.append(_as_read(_COMMENT.sub("", text[start:end])).replace("`", ""))
            elif markup["tag"]:
                pieces.append(_TAGS_AS_READ.get(markup[0], " "))
            elif markup["mark"] or markup["embed"]:
                pieces.append(" " if text[end : end + 1].isdecimal() else "")
            else:
                links = self._body.links_within(start, end)
                names = (each.name.rpartition("/")[2] for each in links if each.target not in cited)
                pieces.append(markup["alias"] or markup["label"] or next(names, ""))
        return _on_one_line("".join(pieces))

    @property
    def searched_words(self) -> str:
        """`words`, and the names that it links to."""
        return " ".join([self.words, *(cited.target.subject for cited in self._links)])

    @lazy
    def citations(self) -> list[Cited]:
        """Its own footnotes and links. Only those that lead to a source are citations."""
        body = self._body
        starts = []
        for start, end, markup in self._pieces:
            if markup and (mark := REFERENCE.fullmatch(markup[0])):
                starts += body.notes_by_label.get(mark[1].casefold(), [])
            elif markup and markup[0][0] == NOTE:
                inline = body.notes_by_label.get("", [])
                starts += inline[bisect_left(inline, start) : bisect_left(inline, end)]
        noted = [each for at in dict.fromkeys(starts) for each in body.cited_by_note.get(at, [])]
        return noted + self._links + self._pointed_to

    @property
    def _pointed_to(self) -> list[Cited]:
        """The citations of a "See [[A]]." that follows it."""
        span = self._span
        if not span.pointer_end:
            return []
        pointer = ClaimSpan(span.end, span.pointer_end, span.paragraph, span.kind)
        return Claim(self._body, pointer, self.ordinal, self.line).citations

    @lazy
    def quotations(self) -> dict[str, bool]:
        """The text in its quote marks, each with whether it is given as the source's words."""
        margin = self.page.text[max(0, self.start - 4) : self.start]
        return quoted_words(self.words, is_a_blockquote=margin.rstrip(" ").endswith(">"))

    @lazy
    def _pieces(self) -> list[_Piece]:
        offset = self.page.body_start
        found, position = [], self.start
        for markup in MARKUP.finditer(self._body.prose, self.start - offset, self.end - offset):
            found.append(_Piece(position, markup.start() + offset, None))
            position = markup.end() + offset
            found.append(_Piece(markup.start() + offset, position, markup))
        return [*found, _Piece(position, self.end, None)]

    @lazy
    def _words_and_links(self) -> tuple[str, list[tuple[int, int]]]:
        """`words`, and the span of each link in it."""
        prose, offset = self._body.prose, self.page.body_start
        words, links = "", []
        for start, end, markup in self._pieces:
            if not markup:
                plain = _as_read(prose[start - offset : end - offset])
                words += plain.lstrip() if words.endswith(" ") else plain
            elif markup["tag"]:
                words += _TAGS_AS_READ.get(markup[0], " ")
            elif not markup["mark"]:
                label = _on_one_line(markup["alias"] or markup["label"] or "")
                label = BLANK if markup["embed"] or not label or "://" in label else label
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
        if markup and (markup["embed"] or markup[0][0] == NOTE):
            return
        yield from body.links_within(start, end)
        for use in REFERENCE_LINK.finditer(body.page.text[start:end]) if body.definitions else ():
            if link := body.definitions.get((use[2] or use[1]).casefold()):
                yield link

    @property
    def _code(self) -> list[str]:
        page = self.page
        start, end = self.start - page.body_start, self.end - page.body_start
        hidden = _BLANKS.finditer(self._body.prose[start:end])
        code = "".join(page.text[self.start + m.start() : self.start + m.end()] for m in hidden)
        return ["".join(code.split())] if code else []


def claims_in(page: "Page") -> list[Claim]:
    body, found = _Body(page), []
    line, position = page.line_at(page.body_start), 0
    for ordinal, span in enumerate(claim_spans(body.prose)):
        line, position = line + page.body.count("\n", position, span.start), span.start
        found.append(Claim(body, span, ordinal, line))
    return found


def empty_claim(page: "Page") -> Claim:
    return Claim(_Body(page), ClaimSpan(0, 0, -1, Kind.PARAGRAPH), -1, 1)


def text_between(figures: "Sequence[Figure]", text: str) -> list[str]:
    """The pieces of `text` before, between and after its figures."""
    bounds = [0, *(at for figure in figures for at in (figure.start, figure.end)), len(text)]
    return [text[start:end] for start, end in zip(bounds[::2], bounds[1::2], strict=True)]


def _as_read(prose: str) -> str:
    """Collapse spaces and blanks, and decode escapes such as `\\%` and `&nbsp;`."""
    prose = _ESCAPE.sub(lambda m: m[1] or html.unescape(m[0]), QUOTE_MARKERS.sub(" ", prose))
    prose = _INVISIBLE.sub("", prose)
    return _BLANKS.sub(BLANK, _SPACES.sub(" ", prose))


def _on_one_line(text: str) -> str:
    return " ".join(QUOTE_MARKERS.sub(" ", text).split())
