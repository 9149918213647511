"""The tables that many parts of wikitool read: pages, and the links between them."""

from collections import Counter
from collections.abc import Collection, Iterator
from typing import NamedTuple

from wikitool.lazy import regex
from wikitool.page.fields import DATE_FIELDS, SUMMARY_FIELDS, first_text, text_of
from wikitool.page.outline import Outline
from wikitool.wiki.catalog.page_table import Derivation
from wikitool.wiki.catalog.sql import ANY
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
    is_readable: bool
    is_sound: bool


class LinkRow(NamedTuple):
    """A page links, once or more often, to another file."""

    path: str
    target: str


class FindingRow(NamedTuple):
    """What a lint rule or a check of claims found in a page."""

    path: str
    rule: str
    line: int
    message: str
    action: str
    subject: str
    missing: str
    lacks_sources: bool


def description_of(outline: Outline, settings: Settings) -> str:
    return first_text(outline.fields, settings.summary_field, *SUMMARY_FIELDS)


def inbound_counts(snapshot: Snapshot) -> Counter[str]:
    """How many other pages link to each file."""
    return snapshot.table(LINKS).counts()


def most_linked(snapshot: Snapshot, most: int) -> list[str]:
    """The pages, other than source pages, that the most others link to."""
    not_wanted = len(snapshot.files) - len(snapshot.roles.pages) + len(snapshot.sources)
    query = "SELECT value FROM links_counts WHERE number > 0 ORDER BY number DESC, value LIMIT ?"
    ranked = [path for (path,) in snapshot.table(LINKS).select(query, most + not_wanted)]
    pages = [path for path in ranked if snapshot.is_page(path) and path not in snapshot.sources]
    return pages[:most]


def linking_to(snapshot: Snapshot, targets: Collection[str]) -> list[str]:
    """The other pages that link to one of these files, sorted."""
    query = f"SELECT DISTINCT path FROM links WHERE target IN {ANY} ORDER BY path"
    return [path for (path,) in snapshot.table(LINKS).select(query, targets)]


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
            is_readable=not outline.unreadable,
            is_sound=outline.is_sound,
        )


def _link_rows(snapshot: Snapshot, paths: list[str]) -> Iterator[LinkRow]:
    for path, outline in snapshot.outlines(paths):
        resolutions = snapshot.resolver.resolve_all(outline, path).values()
        for target in sorted({each.path for each in resolutions} - {path, ""}):
            yield LinkRow(path, target)


PAGES = Derivation(_page_rows).table(
    "pages", PageRow, indexed=("updated", "day", "stale_after", "is_described")
)
LINKS = Derivation(_link_rows).table("links", LinkRow, indexed=("target",), counted="target")
