"""A page or a source, as search and context read it."""

from typing import NamedTuple

from wikitool.page.blocks import Block, blocks
from wikitool.page.decoding import decode
from wikitool.page.facts import SUMMARY_FIELDS
from wikitool.page.frontmatter import Document, parse
from wikitool.page.names import stem
from wikitool.store.catalog import TooLarge
from wikitool.wiki.snapshot import Snapshot


class Text(NamedTuple):
    path: str
    page: Document  # A source's text has no frontmatter.
    is_source: bool
    description: str = ""
    problem: str = ""  # Why it cannot be searched.

    @property
    def title(self) -> str:
        return self.page.text_of("title") or stem(self.path)

    def blocks(self) -> list[Block]:
        if not self.is_source:
            return blocks(self.page.text, self.page.body_start)
        text = self.page.text
        found = blocks(text, is_markdown=self.path.endswith(".md"))
        if "\f" not in text:
            return found
        numbered, number, position = [], 1, 0
        for block in found:
            number += text.count("\f", position, block.start)
            position = block.start
            numbered.append(block._replace(heading=f"page {number}"))
        return numbered


def load(wiki: Snapshot, path: str) -> Text:
    if wiki.is_raw(path) or not path.endswith(".md"):
        from wikitool.evidence.texts import raw_text

        text, problem = raw_text(wiki, path)
        return Text(path, Document(text, None, 0), True, problem=problem.removeprefix(f"{path}: "))
    try:
        text, unreadable = decode(
            wiki.read(path) if path in wiki.symlinks else wiki.read_page(path)
        )
    except TooLarge:
        text, unreadable = "", (1, "is larger than [limits] page_bytes")
    except OSError as error:
        text, unreadable = "", (1, f"cannot be read: {error.strerror}")
    page = parse(text, wiki.settings.limits)
    summaries = map(page.text_of, (wiki.settings.summary_field, *SUMMARY_FIELDS))
    return Text(
        path, page, False, next(filter(None, summaries), ""), unreadable[1] if unreadable else ""
    )
