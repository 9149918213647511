"""The descriptions and headings that repeat a mistake. They are no claims, but readers see them."""

import sqlite3
from collections.abc import Collection, Iterator
from typing import NamedTuple

from wikitool.layout import is_correction_record
from wikitool.lazy import regex
from wikitool.page.model import Page
from wikitool.page.names import stem
from wikitool.wiki.catalog.page_table import Derivation
from wikitool.wiki.snapshot import Snapshot
from wikitool.wiki.tables import description_of

# A table's first row is a heading too, and in a box of facts it holds the first of them.
_HEADER_ROW = regex(r"(?m)^(.*)\n(?=.*\|)[>|: \t]*+-[-|: \t\r]*+$")


class WrongDescription(NamedTuple):
    path: str
    heading_line: int  # 0 for the description.
    text: str
    record: str
    old: str
    new: str


def wrong_descriptions(snapshot: Snapshot) -> list[WrongDescription]:
    return list(snapshot.rows(_TABLE)) if snapshot.correction_records else []


def wrong_on(snapshot: Snapshot, paths: list[str]) -> Iterator[WrongDescription]:
    from wikitool.claims.corrections.standing import Corrections, word_against

    corrections = snapshot.view(Corrections)
    for path, outline in snapshot.outlines(paths):
        description = description_of(outline, snapshot.settings)
        headings = _headings(snapshot.reread(path)) if corrections.mistakes else ()
        for line, text in [(0, description), *headings]:
            for mistake in corrections.repeated_by(text, outline.face.title or stem(path))[:1]:
                word = word_against(mistake)
                yield WrongDescription(path, line, text, word.record, word.old, word.new)


def _headings(page: Page) -> Iterator[tuple[int, str]]:
    """The line and text of each heading and table header, except questions, which state nothing."""
    from wikitool.claims.contexts import readable

    found = [(section.start, section.title) for section in page.sections]
    if "|" in page.body:
        rows = _HEADER_ROW.finditer(page.prose)
        found += [(page.body_start + row.start(), row[1]) for row in rows]
    for start, text in found:
        if not text.endswith(("?", "？")):
            yield page.line_at(start), readable(text)


def _reached(db: sqlite3.Connection, snapshot: Snapshot, stale: Collection[str]) -> list[str]:
    return list(snapshot.roles.pages) if any(map(is_correction_record, stale)) else []


_TABLE = Derivation(wrong_on, also_reached=_reached).table("wrong_descriptions", WrongDescription)
