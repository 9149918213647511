"""The sources that a page names outside its footnotes: in fields, lists, asides and paths."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Mapping
from typing import Protocol

from wikitool.layout import lies_in_a_raw_folder
from wikitool.lazy import lazy, regex
from wikitool.page.fields import Value, as_list
from wikitool.page.footnotes import Footnote
from wikitool.page.links import Link, scan_text
from wikitool.page.mask import BLANK
from wikitool.page.outline import Cited, Form
from wikitool.page.sections import Section
from wikitool.page.source_names import (
    ENDINGS,
    IN_A_RAW_FOLDER,
    Name,
    is_an_address,
    names_in,
    without_names,
)
from wikitool.page.spellings import WORDS, Role, heads_sources, means
from wikitool.page.targets import LinkKind, Target

Span = tuple[int, int]

_DATE_LABELS = "|".join(map(re.escape, sorted(WORDS[Role.OWN_DATE])))
_DATE = r"\d{4}[-/.年]\d\d?[-/.月]\d\d?日?(?:[T ][\d:.]+Z?)?|\d\d?\.\d\d?\.\d{4}"
_SPELLED_DATE = r"(?:\d\d?\.? )?[^\W\d]{3,9}\.? (?:\d\d?, )?\d{4}"
_LABELLED = regex(r"\n[ \t>*_+-]*+([^\n:：*_\[`]{2,24}+)[*_]*+[:：][*_]*+([^\n]*)")
# A label that waits for its value, as in `- **Type:**`: bold or one word, and not continued below.
_BLANK_LABEL = regex(
    r"[ \t>]*+(?:[-*+] )?(?:\*\*[^\d\n]++|[^\d\s]{2,16}+)[ \t\r]*+"
    r"(?:\Z|\n(?=\s*\Z|[ \t\r]*\n|[-*+#]|\S+[:：]))"
)
# Its value may also be the block below it: below an item, one that is indented further.
_LEAD_IN = regex(
    r"([ \t>]*+)([-*+] )?+.*+\n(?:[ \t\r>]*\n)*+"
    r"(?(2)\1[ \t]|(?!#|---|\[\^|(?:\*\*[^*\n]+|\S+)[:：]))[ \t>]*+\S"
)
_OWN_DATE = regex(
    rf"(?i)[\W_]*+(?:{_DATE_LABELS})(?: on)?[\s:：*_]*+(?:{_DATE}|{_SPELLED_DATE})[\W_]*+"
)
_YEAR = regex(r"20\d\d")
# One for each bracket, since the regex engine skips far faster to a character than to a set.
_ASIDES = [
    regex(rf"{bracket}([\w /]{{2,24}}+)[:：]([^()\[\]（）\n]{{1,500}})[)\]）](?![(\[])")
    for bracket in (r"\(", r"\[\^?", "（")
]
_PATH_END = regex(rf"\.(?:(?:{ENDINGS})(?![\w/-]|\.\w)|[a-z]{{1,4}}(?=:\d))")
_PATH_START = regex(r"[\w./@+-]*+")  # Matched backwards.
_PLACE_AFTER_A_FILE = regex(rf"\.(?:{ENDINGS}),? (?:[§(—–]|- |pp?\. )(?!.*\.(?:{ENDINGS})\Z)")
_CODE_LINES = regex(r":(\d{1,9}(?:-\d{1,9})?)")
_LINE = regex(r"[^\n]+")
_BULLET = regex(r"[ \t>]*(?:[-*+]|\d+[.)])\s")
_LINK = regex(r"\[\[[^\[\]\n]*\]\]|\[[^\[\]\n]*\]\((?!http)[^()\n]*\)|\[[^\[\]\n]*\](?=\(http)")
# With bare spaces it is no link to Markdown, but its author meant that file.
_SPACED_LINK = regex(rf"\[[^\[\]\n]*\]\((?!http)([^()<>\n ]*+ [^()<>\n]*\.(?:{ENDINGS}))\)")
_FIGURE = regex(r"\d")
_NUMBERS = r"\d++(?:[.–-]\d++)*+"
_PLACE = (
    rf"(?:§|\b(?i:pp?\.|pages?|ch\.|chapter|sec\.|section)) ?{_NUMBERS}"
    rf"|(?<![\d.–-]){_NUMBERS} ?[節节章]"
)
_DATE_OR_PLACE = regex(rf"{_DATE}|{_PLACE}|\b(?:19|20)\d\d\b|:\d+(?:-\d+)?")
# As in "Bay Institute, 2026-03-01" or "Kenyon (1969). The Sea Otter."
_DATED_REFERENCE = regex(rf", (?:{_DATE}|(?:19|20)\d\d)\W*+\Z|\((?:19|20)\d\d\)[.,:]")
_MOST_WORDS_OF_AN_ENTRY = 12
_LONGEST_DATE_LINE = 80
_LONGEST_PATH = 300


def cited_in_fields(fields: Mapping[str, Value], header: str, known: list[Cited]) -> list[Cited]:
    """What the fields name besides `known`, the links and names of a valid `sources`."""
    keys = [key for key in fields if means(key, Role.FIELD, Role.EXTRACT_FIELD)]
    has_extract = any(means(key, Role.EXTRACT_FIELD) and fields[key] for key in keys)
    known_names = {cited.target.name for cited in known}
    found: dict[Target, Cited] = {}
    texts = {key: list(_texts(fields[key])) for key in keys}
    if "raw" in header.lower():
        others = (key for key in fields if key not in texts and not means(key, Role.OTHER_FIELD))
        texts |= {key: list(filter(_is_a_raw_path, _texts(fields[key]))) for key in others}
    for key in texts:
        for text in texts[key]:
            if text.partition("#")[0] in known_names or (
                "[" in text and key == "sources" and known
            ):
                continue
            line = header.count("\n", 0, max(header.find(f"\n{key}:") + 1, 0)) + 1
            links = scan_text(text) if "[" in text else []
            cited = [Cited(link.target, line, Form.FILE_FIELD, link.anchor) for link in links]
            for name in () if links else names_in(text):
                is_replaced = name.is_a_file and not name.text.endswith((".md", ".txt"))
                if not (has_extract and is_replaced):
                    is_plain = key in keys and name.is_a_file and text.startswith(name.text)
                    cited.append(_cited(name, line, Form.FILE_FIELD, required=is_plain))
            for each in cited:
                found.setdefault(each.target, each)
    return list(found.values())


def _is_a_raw_path(text: str) -> bool:
    path = text.removeprefix("[[")
    is_a_document = bool(_PATH_END.search(path)) or (path != text and "." not in path[-7:])
    return is_a_document and bool(IN_A_RAW_FOLDER.match(path))


def is_no_plain_name(entry: str, sources: Value) -> bool:
    """Whether an entry of `sources` is the field's only value and a count, or a path and a place.

    Such as `sources: 3`, or `raw/otters.md §2`.
    """
    if entry == sources and entry.isdecimal():
        return True
    return bool(IN_A_RAW_FOLDER.match(entry) and _PLACE_AFTER_A_FILE.search(entry))


def _texts(value: Value) -> Iterator[str]:
    for item in as_list(value):
        if isinstance(item, dict):
            yield from (
                v for k, v in item.items() if means(k, Role.ITEM_KEY) and isinstance(v, str)
            )
        elif isinstance(item, list):  # To YAML, an unquoted [[Name]] is a list in a list.
            yield from (f"[[{text}]]" for text in _texts(item))
        else:
            yield item


def _cited(name: Name, line: int, form: Form, required: bool, at: int = 0) -> Cited:
    return Cited(Target(LinkKind.BARE_NAME, name.text), line, form, name.anchor, required, note=at)


def _says_no_more(entry: str) -> bool:
    """Whether an entry has little besides its source's name, its date and a place in it."""
    rest = _DATE_OR_PLACE.sub("", without_names(entry))
    return not _FIGURE.search(rest) and len(rest.split()) <= _MOST_WORDS_OF_AN_ENTRY


class Parts(Protocol):
    """What is read of a `Page`, which is built on this module."""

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


class NamedInBody:
    """What a page's body cites without a footnote, and the spans that only serve that."""

    def __init__(self, page: Parts) -> None:
        self._page = page
        self.cited: list[Cited] = []
        self.apparatus: list[Span] = []  # These hold no claims.
        self._read: list[Span] = []
        self._read_lists()
        self._read_asides()
        self._read_markers()
        self._read_paths()
        self._read_own_dates()
        del self._page  # The page keeps this object, and with a cycle it would be freed late.

    def _read_lists(self) -> None:
        page, offset = self._page, self._page.body_start
        spans = {
            line.span()
            for section in page.sections
            if heads_sources(section.title)
            for line in _LINE.finditer(page.text, section.text_start, section.end)
        }
        listed_to = 0
        for match in _LABELLED.finditer(f"\n{page.prose}"):
            start, end = match.start() + offset, match.end() - 1 + offset
            is_blank = not match[2].strip() and _BLANK_LABEL.match(page.text, start)
            if is_blank and not _LEAD_IN.match(page.text, start):
                self.apparatus.append((start, end))
            if means(match[1].strip(), Role.LABEL):
                spans.discard((start, end))
                if match[2].strip():
                    self._read_entry(start, match.start(2) - 1 + offset, end)
                    continue
                # The list stands below its label, and may hold further labels.
                for line in _LINE.finditer(page.text, end) if end > listed_to else ():
                    if line[0].strip() and not _BULLET.match(line[0]):
                        break
                    spans.add(line.span())
                    listed_to = line.end()
        for start, end in sorted(spans):
            bullet = _BULLET.match(page.text, start, end)
            self._read_entry(start, bullet.end() if bullet else start, end)

    def _read_entry(self, line_start: int, start: int, end: int) -> None:
        """An entry that says more than its source's name and date stays a claim, too."""
        page = self._page
        is_hidden = page.prose[line_start - page.body_start] == BLANK
        if (is_hidden and page.text[line_start] != "`") or self._is_in_a_note(start):
            return
        words = _LINK.sub(",", _SPACED_LINK.sub(r"`\1`", page.text[start:end]))
        links = self._links[bisect_left(self._starts, start) : bisect_left(self._starts, end)]
        names = names_in(words)
        if links or any(name.is_a_file or is_an_address(name.text) for name in names):
            names = [name for name in names if name.is_a_file or is_an_address(name.text)]
        elif len(names) != words.count(",") + 1:
            if _DATED_REFERENCE.search(words) and _says_no_more(words):
                self.apparatus.append((line_start, end))
            return
        self.cited += [Cited(link.target, link.line, Form.LISTED, link.anchor) for link in links]
        for name in names:
            is_required = name.is_a_file and lies_in_a_raw_folder(name.text)
            self.cited.append(_cited(name, self._line_at(start), Form.LISTED, is_required))
        self._read.append((start, end))
        if _says_no_more(words):
            self.apparatus.append((line_start, end))

    def _read_asides(self) -> None:
        page = self._page
        asides = [
            m for each in _ASIDES for m in each.finditer(page.prose) if means(m[1], Role.LABEL)
        ]
        for match in sorted(asides, key=re.Match.start):
            start, end = (at + page.body_start for at in match.span())
            names = names_in(page.text[match.start(2) + page.body_start : end - 1])
            if names and not self._is_in_a_note(start):
                line = self._line_at(start)
                self.cited += [_cited(n, line, Form.ASIDE, n.is_a_file, start) for n in names]
                self._read.append((start, end))
                if any(name.is_a_file or is_an_address(name.text) for name in names):
                    self.apparatus.append((start, end))

    def _read_markers(self) -> None:
        for note in (note for note in self._page.notes if not note.label):
            words = self._page.text[note.text_start : note.end]
            if not any(mark in words for mark in '["“'):
                line = self._line_at(note.start)
                self.cited += [
                    _cited(name, line, Form.MARKER, words.startswith(name.text), note.start)
                    for name in names_in(words)
                    if name.is_a_file or is_an_address(name.text)
                ]

    def _read_paths(self) -> None:
        """A path in a source root, or a line of code, wherever else it stands."""
        text, read = self._page.text, sorted(self._read)
        for ending in _PATH_END.finditer(text, self._page.body_start):
            end = ending.end()
            before = _PATH_START.match(text[max(0, end - _LONGEST_PATH) : end][::-1])
            start = end - (before.end() if before else 0)
            path, lines = text[start:end], _CODE_LINES.match(text, end)
            last = bisect_right(read, (start, len(text))) - 1
            if "/" not in path or path.startswith("//") or (last >= 0 and start < read[last][1]):
                continue
            is_a_link = bisect_left(self._starts, start) < bisect_left(self._starts, end)
            if (lines or lies_in_a_raw_folder(path)) and not is_a_link and self._is_shown(start):
                name = Name(path, f"lines {lines[1]}" if lines else "")
                self.cited.append(_cited(name, self._line_at(start), Form.PATH, False, start))

    def _read_own_dates(self) -> None:
        prose, offset, position = self._page.prose, self._page.body_start, 0
        while year := _YEAR.search(prose, position):
            start = prose.rfind("\n", position, year.start()) + 1 or position
            position = prose.find("\n", year.end()) + 1 or len(prose)
            if position - start < _LONGEST_DATE_LINE and _OWN_DATE.fullmatch(
                prose, start, position
            ):
                self.apparatus.append((start + offset, position + offset))

    def _is_shown(self, at: int) -> bool:
        """Whether this is prose or a span of code, and not a block of code or a footnote."""
        page = self._page
        is_prose = page.prose[at - page.body_start] != BLANK
        is_a_span = page.text[at - 1] == "`"
        return (is_prose or is_a_span) and not self._is_in_a_note(at)

    def _is_in_a_note(self, at: int) -> bool:
        notes = self._page.notes
        last = bisect_right(notes, at, key=lambda note: note.start) - 1
        return last >= 0 and at < notes[last].end

    def _line_at(self, at: int) -> int:
        return bisect_left(self._line_ends, at) + 1

    @lazy
    def _line_ends(self) -> list[int]:
        return [match.start() for match in re.finditer("\n", self._page.text)]

    @lazy
    def _links(self) -> list[Link]:
        page = self._page
        return [link for link in page.links if not link.holder and link.start >= page.body_start]

    @lazy
    def _starts(self) -> list[int]:
        return [link.start for link in self._links]
