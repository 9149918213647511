"""The sources that a page's body names without a footnote: in lists, tables, asides and so on."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from typing import Protocol

from wikitool.layout import lies_in_a_raw_folder
from wikitool.lazy import lazy, regex
from wikitool.page.disputes import callouts
from wikitool.page.footnotes import Footnote
from wikitool.page.links import Link
from wikitool.page.mask import BLANK
from wikitool.page.metadata_lines import DATE, date_lines, is_empty_label
from wikitool.page.outline import Cited, Form
from wikitool.page.sections import Section
from wikitool.page.source_names import ENDINGS, PATH_END, Name, names_in, without_names
from wikitool.page.spellings import Role, heads_sources, means

_LABELLED = regex(r"\n[ \t>*_+-]*+([^\n:：*_\[`]{2,24}+)[*_]*+[:：][*_]*+([^\n]*)")
# As in `> [!info] Sources` and `> [!info] Source: otters.md`.
_LABEL_AS_TITLE = regex(r"[*_]*+([^\n:：*_\[`]{2,24}+)[*_]*+(?:[:：][*_]*+|(?=\s*\Z))")
_QUOTING_CALLOUTS = ("quote", "cite")
_TABLE = regex(r"\n[ \t>]*+(\|.*)\n[ \t>]*+\|[-:| \t\r]++((?:\n[ \t>]*+\|.*)++)")
_NAMES_A_FILE = regex(rf"\[|/|\.(?:{ENDINGS})\b")
_CELL = regex(r"\|((?:\\\||[^|\n])*+)")
# One for each bracket, since the regex engine skips far faster to a character than to a set.
_ASIDES = [
    regex(rf"{bracket}([\w /]{{2,24}}+)[:：]([^()\[\]（）\n]{{1,500}})[)\]）](?![(\[])")
    for bracket in (r"\(", r"\[\^?", "（")
]
_PATH_START = regex(r"[\w./@+-]*+")  # Matched backwards.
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
_DATE_OR_PLACE = regex(rf"{DATE}|{_PLACE}|\b(?:19|20)\d\d\b|:\d+(?:-\d+)?")
# As in "Bay Institute, 2026-03-01" or "Kenyon (1969). The Sea Otter."
_DATED_REFERENCE = regex(rf", (?:{DATE}|(?:19|20)\d\d)\W*+\Z|\((?:19|20)\d\d\)[.,:]")
# As in "WCAG 2.2, https://w3.example/wcag, retrieved 2026-03-01."
_RETRIEVED = regex(rf"(?i)\b(?:retrieved|accessed|abgerufen)(?: on| am)?:? (?:{DATE})\W*+\Z")
_MOST_WORDS_OF_AN_ENTRY = 12
_LONGEST_PATH = 300


def _is_only_a_reference(entry: str) -> bool:
    """Whether an entry has little besides its source's name, its date and a place in it."""
    rest = _DATE_OR_PLACE.sub("", without_names(entry))
    states_a_figure = _FIGURE.search(rest) and not _RETRIEVED.search(entry)  # Else it is a title's.
    return not states_a_figure and len(rest.split()) <= _MOST_WORDS_OF_AN_ENTRY


def _is_a_label(cell: str) -> bool:
    return means(cell.strip(" \t\r*_:："), Role.LABEL)


class PageParts(Protocol):
    """The parts of a `Page` that are read here. Importing `Page` would make a cycle."""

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


class BodyCitations:
    """One scan of a body: `cited` has its citations, and `apparatus` the spans without claims."""

    def __init__(self, page: PageParts) -> None:
        self._page = page
        self.cited: list[Cited] = []
        self.apparatus = list(date_lines(page.prose, page.body_start))
        self._handled: list[tuple[int, int]] = []  # The spans that `_read_paths` skips.
        self._read_tables(listed=self._read_lists())
        self._read_asides()
        self._read_markers()
        self._read_paths()
        del self._page  # The page keeps this object, and with a cycle it would be freed late.

    def _read_lists(self) -> set[tuple[int, int]]:
        """Read labelled lines and lists of sources. Returns the spans of the lists' lines."""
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
            if not match[2].strip() and is_empty_label(page.text, start):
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
        spans.update(self._read_callouts())
        for start, end in sorted(spans):
            bullet = _BULLET.match(page.text, start, end)
            self._read_entry(start, bullet.end() if bullet else start, end)
        return spans

    def _read_callouts(self) -> Iterator[tuple[int, int]]:
        """Read the sources in callouts' titles, and yield the lines of those that list sources.

        `> [!quote] otters.md` covers the callout's own text, and `> [!info] Source: otters.md` the
        page, as any labelled line does.
        """
        page = self._page
        for callout in callouts(None, page.text[page.body_start :], page.prose, page.body_start):
            first, *rest = _LINE.finditer(page.text, callout.start, callout.end)
            label = _LABEL_AS_TITLE.match(callout.title)
            is_labelled = label and means(label[1].strip(), Role.LABEL)
            value = callout.title[label.end() :] if label and is_labelled else callout.title
            start = first.start() + len(first[0].rstrip()) - len(value)
            is_quoting = callout.name in _QUOTING_CALLOUTS
            lists_sources = is_labelled or means(callout.name, Role.LABEL)
            if value and rest and (is_quoting or (lists_sources and not is_labelled)):
                self._read_beside(start, first.end(), Form.CALLOUT)
            elif value and lists_sources:
                self._read_entry(first.start(), start, first.end())
            elif lists_sources and not is_quoting:
                yield from (line.span() for line in rest)

    def _read_tables(self, listed: set[tuple[int, int]]) -> None:
        """A row that is headed "Source" covers the page, and a cell in such a column its row."""
        page = self._page
        for table in _TABLE.finditer(f"\n{page.prose}") if "|" in page.prose else ():
            header, rows = ([at - 1 + page.body_start for at in table.span(n)] for n in (1, 2))
            titles = _CELL.findall(page.text, *header)
            columns = [number for number, title in enumerate(titles) if _is_a_label(title)]
            for row in _LINE.finditer(page.text, *rows):
                is_labelled = _is_a_label(row[0].partition("|")[2].partition("|")[0])
                if row.span() in listed or not (is_labelled or columns):
                    continue
                cells = list(_CELL.finditer(page.text, *row.span()))
                if is_labelled and cells[1:] and _NAMES_A_FILE.search(cells[1][1]):
                    self._read_entry(row.start(), *cells[1].span(1))
                else:
                    for number in (each for each in columns if each < len(cells)):
                        self._read_beside(*cells[number].span(1), Form.CELL)

    def _read_beside(self, start: int, end: int, form: Form) -> None:
        """Read a title or a cell that says where the text beside it is from."""
        links = self._links_in(start, end) if form == Form.CALLOUT else []
        names = names_in(_LINK.sub(",", self._page.text[start:end]))
        self.cited += [
            Cited(each.target, each.line, form, each.anchor, note=start) for each in links
        ]
        self.cited += [name.cited(self._line_at(start), form, False, start) for name in names]

    def _read_entry(self, line_start: int, start: int, end: int) -> None:
        """Read one entry of a list of sources. If it is more than a reference, it stays a claim."""
        page = self._page
        is_hidden = page.prose[line_start - page.body_start] == BLANK
        if (is_hidden and page.text[line_start] != "`") or self._is_in_a_note(start):
            return
        words = _LINK.sub(",", _SPACED_LINK.sub(r"`\1`", page.text[start:end]))
        links = self._links_in(start, end)
        names = names_in(words)
        if links or any(name.is_file_or_address for name in names):
            names = [name for name in names if name.is_file_or_address]
        elif len(names) != words.count(",") + 1:
            if _DATED_REFERENCE.search(words) and _is_only_a_reference(words):
                self.apparatus.append((line_start, end))
            return
        self.cited += [Cited(link.target, link.line, Form.LISTED, link.anchor) for link in links]
        for name in names:
            is_required = name.is_a_file and lies_in_a_raw_folder(name.text)
            self.cited.append(name.cited(self._line_at(start), Form.LISTED, is_required))
        self._handled.append((start, end))
        if _is_only_a_reference(words):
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
                self.cited += [n.cited(line, Form.ASIDE, n.is_a_file, start) for n in names]
                self._handled.append((start, end))
                if any(name.is_file_or_address for name in names):
                    self.apparatus.append((start, end))

    def _read_markers(self) -> None:
        for note in (note for note in self._page.notes if not note.label):
            words = self._page.text[note.text_start : note.end]
            if not any(mark in words for mark in '["“'):
                line = self._line_at(note.start)
                self.cited += [
                    name.cited(line, Form.MARKER, words.startswith(name.text), note.start)
                    for name in names_in(words)
                    if name.is_file_or_address
                ]

    def _read_paths(self) -> None:
        """Read each remaining path that lies in a source root, or has line numbers: `a/b.py:12`."""
        text, read = self._page.text, sorted(self._handled)
        for ending in PATH_END.finditer(text, self._page.body_start):
            end = ending.end()
            before = _PATH_START.match(text[max(0, end - _LONGEST_PATH) : end][::-1])
            start = end - (before.end() if before else 0)
            path, lines = text[start:end], _CODE_LINES.match(text, end)
            last = bisect_right(read, (start, len(text))) - 1
            if "/" not in path or path.startswith("//") or (last >= 0 and start < read[last][1]):
                continue
            if (
                (lines or lies_in_a_raw_folder(path))
                and not self._links_in(start, end)
                and self._is_prose_or_inline_code(start)
            ):
                name = Name(path, f"lines {lines[1]}" if lines else "")
                self.cited.append(name.cited(self._line_at(start), Form.PATH, False, start))

    def _is_prose_or_inline_code(self, at: int) -> bool:
        """False in a code block or a footnote."""
        page = self._page
        is_prose = page.prose[at - page.body_start] != BLANK
        is_a_span = page.text[at - 1] == "`"
        return (is_prose or is_a_span) and not self._is_in_a_note(at)

    def _is_in_a_note(self, at: int) -> bool:
        notes = self._page.notes
        last = bisect_right(notes, at, key=lambda note: note.start) - 1
        return last >= 0 and at < notes[last].end

    def _links_in(self, start: int, end: int) -> list[Link]:
        starts = self._link_starts
        return self._links[bisect_left(starts, start) : bisect_left(starts, end)]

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
    def _link_starts(self) -> list[int]:
        return [link.start for link in self._links]
