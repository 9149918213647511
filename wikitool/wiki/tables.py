"""The tables that many parts of wikitool read: pages, and the links between them."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from wikitool.lazy import regex
from wikitool.page.fields import DATE_FIELDS, SUMMARY_FIELDS, first_text, text_of
from wikitool.page.outline import Outline
from wikitool.store.page_table import PageTable
from wikitool.wiki.settings import Settings
from wikitool.wiki.snapshot import Snapshot

_ISO_DATE = regex(r"[0-9]{4}-[0-9]{2}-[0-9]{2}")


class PageRow(NamedTuple):
    path: str
    title: str
    updated: str
    day: str  # The date that `updated` starts with, if that is an ISO date.
    stale_after: str
    is_described: bool
    is_sound: bool


class LinkRow(NamedTuple):
    """A page links, once or more often, to another file."""

    path: str
    target: str


def description_of(outline: Outline, settings: Settings) -> str:
    return first_text(outline.fields, settings.summary_field, *SUMMARY_FIELDS)


def inbound_counts(snapshot: Snapshot) -> Counter[str]:
    """How many other pages link to each file."""
    return snapshot.table(LINKS).counts("target")


def most_linked(snapshot: Snapshot, most: int) -> list[str]:
    """The pages, other than source pages, that the most others link to."""
    not_wanted = len(snapshot.files) - len(snapshot.roles.pages) + len(snapshot.sources)
    ranked = snapshot.table(LINKS).commonest(most + not_wanted)
    return [path for path in ranked if snapshot.is_page(path) and path not in snapshot.sources][
        :most
    ]


def _page_rows(snapshot: Snapshot, paths: list[str]) -> Iterator[PageRow]:
    settings = snapshot.settings
    for path, outline in snapshot.outlines(paths):
        updated = first_text(outline.fields, settings.date_field, *DATE_FIELDS)
        yield PageRow(
            path,
            title=outline.face.title,
            updated=updated,
            day=updated[:10] if _ISO_DATE.match(updated) else "",
            stale_after=text_of(outline.fields, "stale_after"),
            is_described=bool(description_of(outline, settings)),
            is_sound=outline.is_sound,
        )


def _link_rows(snapshot: Snapshot, paths: list[str]) -> Iterator[LinkRow]:
    for path, outline in snapshot.outlines(paths):
        resolutions = snapshot.resolver.resolve_all(outline, path).values()
        for target in sorted({each.path for each in resolutions} - {path, ""}):
            yield LinkRow(path, target)


PAGES = PageTable(
    "pages", PageRow, _page_rows, indexed=("updated", "day", "stale_after", "is_described")
)
LINKS = PageTable("links", LinkRow, _link_rows, indexed=("target",), counted="target")
