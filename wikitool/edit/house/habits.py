"""Whether a wiki has a style of its own, and which pages show it."""

import posixpath
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import TypeVar

from wikitool.edit.house.names import naming_of
from wikitool.lint.links import is_entry_page
from wikitool.page.names import stem, stems
from wikitool.page.targets import LinkKind
from wikitool.wiki.roles import RECORDS_FOLDER
from wikitool.wiki.snapshot import Snapshot

T = TypeVar("T")

_FEWEST_PAGES = 5  # Fewer are no habit yet.
_MOST_MODELS = 24


def has_a_style(snapshot: Snapshot) -> bool:
    """`init` decides that for a wiki that it adopts, by writing `[house]`."""
    if snapshot.settings.configured:
        return snapshot.settings.house is not None
    return len(snapshot.view(written_pages)) >= _FEWEST_PAGES


def written_pages(snapshot: Snapshot) -> list[str]:
    """Those of the first page root that a new page could be like."""
    settings, home = snapshot.settings, snapshot.settings.home
    at_home = (path for path in snapshot.roles.pages if path.startswith(home))
    shown = (path for path in at_home if not is_only_a_record(path))
    return [p for p in shown if not (is_entry_page(p) or settings.is_template(p))]


def is_only_a_record(path: str) -> bool:
    """Whether this is a source page, or the folder of those, that the wiki's readers do not see."""
    return f"/{RECORDS_FOLDER}/" in f"/{path}/"


def summary_pages(snapshot: Snapshot) -> list[str]:
    pages = snapshot.view(written_pages)
    return [path for path in pages if path in snapshot.summaries or path in snapshot.sources]


def summary_folder(snapshot: Snapshot) -> str:
    """Below the first page root. Empty if there are no summaries."""
    below = (path.removeprefix(snapshot.settings.home) for path in snapshot.view(summary_pages))
    return commonest(posixpath.dirname(path) or "." for path in below) or ""


def other_pages(snapshot: Snapshot) -> list[str]:
    return sorted(set(snapshot.view(written_pages)).difference(snapshot.view(summary_pages)))


def is_flat(snapshot: Snapshot) -> bool:
    """Whether its style is to keep its pages in no folders."""
    if not has_a_style(snapshot):
        return False
    folders = {posixpath.dirname(path) for path in snapshot.view(other_pages)}
    return folders == {snapshot.settings.home.rstrip("/")}


def peers(snapshot: Snapshot, folder: str, is_a_source: bool) -> list[str]:
    """The pages that are of a kind with a new one in this folder."""
    if is_a_source:
        return snapshot.view(summary_pages)
    return [path for path in snapshot.view(other_pages) if posixpath.dirname(path) == folder]


def spread(paths: Sequence[str]) -> Sequence[str]:
    """Enough of them to tell a habit, from all over the list."""
    return paths[:: len(paths) // _MOST_MODELS + 1]


def commonest(values: Iterable[T]) -> T | None:
    return next((value for value, _ in Counter(values).most_common(1)), None)


def usual(values: Sequence[T | None]) -> T | None:
    """The value that more than half of them have."""
    value = commonest(values)
    return value if 2 * values.count(value) > len(values) else None


def naming(snapshot: Snapshot, is_a_source: bool) -> str:
    house = snapshot.settings.house
    if recorded := house and (house.source_names if is_a_source else house.names):
        return recorded
    own = naming_of(stems(snapshot.view(summary_pages))) if is_a_source else ""
    return own or naming_of(map(stem, snapshot.view(other_pages))) or "title"


def link_style(snapshot: Snapshot) -> str:
    """What the settings say; without any, what most links between its pages are."""
    if snapshot.settings.configured or not has_a_style(snapshot):
        return snapshot.settings.links
    kinds = [
        link.target.kind
        for path, outline in snapshot.outlines(spread(snapshot.view(written_pages)))
        for link in outline.links
        if link.line >= outline.body_line and link.target.name
        if snapshot.is_page(snapshot.resolver.resolve(link.target, path).path)
    ]
    return "markdown" if usual(kinds) == LinkKind.MARKDOWN else "wikilink"


def raw_folder(snapshot: Snapshot, suffix: str) -> str:
    """Where most files like this one lie. A folder with a number is of one year or one source."""
    alike = [raw for raw in snapshot.raw_files if raw.endswith(suffix)] or snapshot.raw_files
    folder = usual([posixpath.dirname(raw) for raw in alike])
    is_general = folder and not any(character.isdigit() for character in folder)
    return folder if folder and is_general else snapshot.settings.raw[0]
