"""A page or a source, as search and context read it."""

import re
from typing import TYPE_CHECKING, NamedTuple

from wikitool.page.blocks import Block, blocks
from wikitool.page.fields import SUMMARY_FIELDS
from wikitool.page.model import Page, parse_text
from wikitool.page.names import stem
from wikitool.wiki.snapshot import Snapshot

if TYPE_CHECKING:
    from wikitool.sources.formats import Extracted

_BROKEN_WORD = r"(?<![\w-])([^\W\d_]{2,}+)-\n([^\W\d_]++)(\S*+) ?"


class Text(NamedTuple):
    """A page or a source that has been read."""

    path: str
    page: Page  # A source's text has no frontmatter.
    is_source: bool
    description: str = ""
    problem: str = ""  # Why it cannot be searched.
    extracted: "Extracted | None" = None  # All that was read from a source.
    blob: str = ""  # A page's blob id as it was read, which may be newer than the snapshot's.

    @property
    def title(self) -> str:
        return title_of(self.path, self.page)

    @property
    def ocr_pages(self) -> tuple[int, ...]:
        return self.extracted.scanned_pages if self.extracted and self.extracted.is_ocr else ()

    @property
    def words(self) -> str:
        """The text to search, with a PDF's or a scan's hyphenated words rejoined."""
        is_printed = self.extracted and (self.extracted.kind == "pdf" or self.extracted.is_ocr)
        return _unbroken(self.page.text) if is_printed else self.page.text

    def blocks(self) -> list[Block]:
        if not self.is_source:
            return self.page.blocks
        text = self.words
        found = self.page.blocks if self.path.endswith(".md") else blocks(text, [])
        ocr_pages = set(self.ocr_pages)
        if "\f" not in text and not ocr_pages:
            return found
        numbered, number, position = [], 1, 0
        for block in found:
            number += text.count("\f", position, block.start)
            position = block.start
            heading = f"page {number}, OCR" if number in ocr_pages else f"page {number}"
            numbered.append(block._replace(heading=heading))
        return numbered


def load(snapshot: Snapshot, path: str) -> Text:
    if snapshot.is_raw(path) or not path.endswith(".md"):
        from wikitool.sources.texts import read_source

        extracted, problem = read_source(snapshot, path)
        page = parse_text(extracted.text if extracted else "")
        return Text(path, page, True, "", problem, extracted)
    blob, page = snapshot.read_revision(path)
    summaries = map(page.text_of, (snapshot.settings.summary_field, *SUMMARY_FIELDS))
    problem = page.unreadable.message if page.unreadable else ""
    return Text(path, page, False, next(filter(None, summaries), ""), problem, blob=blob)


def title_of(path: str, page: Page) -> str:
    return page.text_of("title") or stem(path)


def _unbroken(text: str) -> str:
    """Move the rest of each broken word up to its start. Every line keeps its number."""
    compounds = set(re.findall(r"(?<!\w)\w++-\w++", text.lower()))

    def joined(word: re.Match[str]) -> str:
        start, rest, punctuation = word.groups()
        is_compound = not rest.islower() or f"{start}-{rest}".lower() in compounds
        # An emptied line would end the paragraph.
        filler = "\u200b" if word.string.startswith("\n", word.end()) else ""
        return f"{start}{'-' if is_compound else ''}{rest}{punctuation}\n{filler}"

    return re.sub(_BROKEN_WORD, joined, text)
