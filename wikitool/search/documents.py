"""A page or a source, as search and context read it."""

from typing import NamedTuple

from wikitool.page.blocks import Block, blocks
from wikitool.page.fields import SUMMARY_FIELDS
from wikitool.page.model import Page, parse_text
from wikitool.page.names import stem
from wikitool.wiki.snapshot import Snapshot


class Text(NamedTuple):
    """A page or a source that has been read."""

    path: str
    page: Page  # A source's text has no frontmatter.
    is_source: bool
    description: str = ""
    problem: str = ""  # Why it cannot be searched.

    @property
    def title(self) -> str:
        return self.page.text_of("title") or stem(self.path)

    def blocks(self) -> list[Block]:
        if not self.is_source:
            return self.page.blocks
        text = self.page.text
        found = self.page.blocks if self.path.endswith(".md") else blocks(text, [])
        if "\f" not in text:
            return found
        numbered, number, position = [], 1, 0
        for block in found:
            number += text.count("\f", position, block.start)
            position = block.start
            numbered.append(block._replace(heading=f"page {number}"))
        return numbered


def load(snapshot: Snapshot, path: str) -> Text:
    if snapshot.is_raw(path) or not path.endswith(".md"):
        from wikitool.evidence.texts import raw_text

        text, problem = raw_text(snapshot, path)
        return Text(path, parse_text(text), True, problem=problem.removeprefix(f"{path}: "))
    return page_text(snapshot, path, snapshot.page(path))


def page_text(snapshot: Snapshot, path: str, page: Page) -> Text:
    summaries = map(page.text_of, (snapshot.settings.summary_field, *SUMMARY_FIELDS))
    problem = page.unreadable.message if page.unreadable else ""
    return Text(path, page, False, next(filter(None, summaries), ""), problem)
