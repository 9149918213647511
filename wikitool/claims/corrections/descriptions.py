"""The descriptions that repeat a mistake. They are no claims, but every index shows them."""

import sqlite3
from collections.abc import Collection, Iterator
from typing import NamedTuple

from wikitool.layout import is_correction_record
from wikitool.page.names import stem
from wikitool.wiki.catalog.page_table import Derivation
from wikitool.wiki.snapshot import Snapshot
from wikitool.wiki.tables import description_of


class WrongDescription(NamedTuple):
    path: str
    text: str
    record: str
    old: str
    new: str


def wrong_descriptions(snapshot: Snapshot) -> list[WrongDescription]:
    return list(snapshot.rows(_TABLE)) if snapshot.correction_records else []


def _rows(snapshot: Snapshot, paths: list[str]) -> Iterator[WrongDescription]:
    from wikitool.claims.corrections.standing import Corrections, word_against

    corrections = snapshot.view(Corrections)
    for path, outline in snapshot.outlines(paths):
        text = description_of(outline, snapshot.settings)
        for mistake in corrections.repeated_by(text, outline.face.title or stem(path))[:1]:
            word = word_against(mistake)
            yield WrongDescription(path, text, word.record, word.old, word.new)


def _reached(db: sqlite3.Connection, snapshot: Snapshot, stale: Collection[str]) -> list[str]:
    return list(snapshot.roles.pages) if any(map(is_correction_record, stale)) else []


_TABLE = Derivation(_rows, also_reached=_reached).table("wrong_descriptions", WrongDescription)
