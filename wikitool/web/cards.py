"""What lists, search results and the graph show of a page, kept in the catalog."""

from collections.abc import Iterator
from typing import NamedTuple

from wikitool.page.fields import DATE_FIELDS, first_text
from wikitool.page.names import fold, stem
from wikitool.web.comments import without_comments
from wikitool.wiki.catalog.page_table import Derivation
from wikitool.wiki.snapshot import Snapshot
from wikitool.wiki.tables import description_of

_LONGEST_TITLE = 200
_LONGEST_SUMMARY = 240


class Card(NamedTuple):
    path: str
    title: str
    type: str
    summary: str
    day: str
    published: str = ""  # For a source's page, the document's own date.

    @property
    def folder(self) -> str:
        return self.path.rpartition("/")[0]

    @property
    def kind(self) -> str:
        """The page's type or, in a wiki without types, its folder's name."""
        return self.type or self.folder.rpartition("/")[2] or "page"


def shortened(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[: most - 1].rstrip()}…"


def _card_rows(snapshot: Snapshot, paths: list[str]) -> Iterator[Card]:
    settings = snapshot.settings
    for path, outline in snapshot.outlines(paths):
        day = first_text(outline.fields, settings.date_field, *DATE_FIELDS)[:10]
        source = snapshot.sources.get(path)
        yield Card(
            path,
            title=shortened(outline.face.title or stem(path), _LONGEST_TITLE),
            type=shortened(fold(outline.face.type), _LONGEST_TITLE),
            summary=shortened(
                without_comments(description_of(outline, settings)), _LONGEST_SUMMARY
            ),
            day=day if day[:4].isdecimal() else "",
            published=shortened(source.published, 30) if source else "",
        )


CARDS = Derivation(_card_rows).table("cards", Card)
