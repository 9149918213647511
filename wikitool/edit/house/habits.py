"""Whether a wiki has a style of its own, and which pages show it.

Every habit is read from a sample, so that learning it costs the same in a wiki of any size.
"""

import posixpath
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, date, datetime
from typing import TypeVar

from wikitool.edit.house.names import naming_of
from wikitool.layout import prefix_of
from wikitool.lint.links import is_entry_page
from wikitool.page.names import stems
from wikitool.page.spellings import in_a_summary_folder
from wikitool.page.targets import LinkKind, Target
from wikitool.wiki.snapshot import Snapshot
from wikitool.wiki.tables import description_of

T = TypeVar("T")

_FEWEST_PAGES = 5  # Fewer are no habit yet.
_MOST_SAMPLED = 60
_MOST_READ = 16


def has_a_style(snapshot: Snapshot) -> bool:
    """`init` decides that for a wiki that it adopts, by writing `[house]`."""
    if snapshot.settings.configured:
        return snapshot.settings.house is not None
    return len(snapshot.view(other_pages)) + len(snapshot.view(summary_pages)) >= _FEWEST_PAGES


def summary_pages(snapshot: Snapshot) -> list[str]:
    """A sample of the pages that stand for a source."""
    pages = filter(snapshot.is_page, sorted({*snapshot.summaries, *snapshot.sources}))
    return _sample(snapshot, list(pages))


def other_pages(snapshot: Snapshot) -> list[str]:
    """A sample of the rest."""
    return _without_summaries(snapshot, _below(snapshot, snapshot.settings.home))


def peers(snapshot: Snapshot, folder: str, is_a_source: bool) -> list[str]:
    """A sample of the pages that are of a kind with a new one in this folder."""
    if is_a_source:
        return snapshot.view(summary_pages)
    return _without_summaries(snapshot, pages_in(snapshot, folder))


def peers_are_described(snapshot: Snapshot, path: str) -> bool:
    """Whether a description is the custom round this page. It is in wikitool's own style."""
    beside = peers(snapshot, posixpath.dirname(path), False) if has_a_style(snapshot) else []
    outlines = snapshot.outlines(beside)
    return not usual([not description_of(each, snapshot.settings) for _, each in outlines])


def pages_in(snapshot: Snapshot, folder: str) -> list[str]:
    """All, but not those of its subfolders."""
    prefix = prefix_of(folder or ".")
    return [path for path in _below(snapshot, prefix) if path.rfind("/") < len(prefix)]


def _below(snapshot: Snapshot, prefix: str) -> list[str]:
    pages = snapshot.roles.pages  # They are sorted.
    return pages[bisect_left(pages, prefix) : bisect_left(pages, f"{prefix}\U0010ffff")]


def _sample(snapshot: Snapshot, paths: Sequence[str]) -> list[str]:
    """Of those in the first page root that a new page could be like."""
    settings = snapshot.settings
    at_home = (path for path in spread(paths, _MOST_SAMPLED) if path.startswith(settings.home))
    return [path for path in at_home if not (is_entry_page(path) or settings.is_template(path))]


def _without_summaries(snapshot: Snapshot, paths: Sequence[str]) -> list[str]:
    return [
        path
        for path, outline in snapshot.outlines(_sample(snapshot, paths))
        if not (outline.face.is_summary or in_a_summary_folder(path) or path in snapshot.sources)
    ]


def spread(paths: Sequence[str], most: int = _MOST_READ) -> Sequence[str]:
    """Enough of them to tell a habit, from all over the list."""
    return paths[:: (len(paths) - 1) // most + 1] if paths else paths


def commonest(values: Iterable[T]) -> T | None:
    return next((value for value, _ in Counter(values).most_common(1)), None)


def usual(values: Sequence[T]) -> T | None:
    """The value that more than half of them have."""
    value = commonest(values)
    return value if 2 * values.count(value) > len(values) else None


def usual_order(orders: Sequence[tuple[str, ...]]) -> list[str]:
    """The names that more than half of these lists have, in the commonest order."""
    uses = Counter(name for order in orders for name in order)
    ordered = dict.fromkeys([*(commonest(orders) or ()), *uses])
    return [name for name in ordered if 2 * uses[name] > len(orders)]


def now_like(model: str) -> str:
    """Today's date, with the time if the model has one."""
    if "T" not in model:
        return date.today().isoformat()
    now = datetime.now(UTC).isoformat(timespec="milliseconds" if "." in model else "seconds")
    return now.replace("+00:00", "Z")


def folders_of(snapshot: Snapshot, pages: Iterable[str]) -> list[str]:
    """Below the first page root."""
    return [posixpath.dirname(path.removeprefix(snapshot.settings.home)) or "." for path in pages]


def summary_folder(snapshot: Snapshot) -> str:
    """Empty if there are no summaries."""
    return commonest(folders_of(snapshot, snapshot.view(summary_pages))) or ""


def naming(snapshot: Snapshot, is_a_source: bool, folder: str | None = None) -> str:
    """What the settings say; else the way of its own kind or folder, or else the wiki's."""
    house = snapshot.settings.house
    if not has_a_style(snapshot):
        return "title"
    if recorded := house and (house.source_names if is_a_source else house.names):
        return recorded
    beside = peers(snapshot, folder or "", is_a_source) if is_a_source or folder is not None else []
    return naming_of(stems(beside)) or naming_of(stems(snapshot.view(other_pages))) or "title"


def page_links(snapshot: Snapshot) -> Iterator[tuple[Target, str]]:
    """A sample of the links between pages, each with the page that it reaches."""
    pages = snapshot.view(other_pages) or snapshot.view(summary_pages)
    for path, outline in snapshot.outlines(spread(pages)):
        in_text = [link for link in outline.links if link.line >= outline.body_line]
        for link in (each for each in in_text[:_FEWEST_PAGES] if each.target.name):
            if snapshot.is_page(reached := snapshot.resolver.resolve(link.target, path).path):
                yield link.target, reached


def link_style(snapshot: Snapshot) -> str:
    """What the settings say; without any, what most links between its pages are."""
    if snapshot.settings.configured or not has_a_style(snapshot):
        return snapshot.settings.links
    kinds = [target.kind for target, _ in page_links(snapshot)]
    return "markdown" if usual(kinds) == LinkKind.MARKDOWN else "wikilink"


def raw_folder(snapshot: Snapshot, suffix: str) -> str:
    """Where most files like this one lie. A folder with a number is of one year or one source."""
    alike = [raw for raw in snapshot.raw_files if raw.endswith(suffix)] or snapshot.raw_files
    folder = usual([posixpath.dirname(raw) for raw in spread(alike, _MOST_SAMPLED)])
    is_general = folder and not any(character.isdigit() for character in folder)
    return folder if folder and is_general and has_a_style(snapshot) else snapshot.settings.raw[0]


def raw_naming(snapshot: Snapshot) -> str:
    raws = spread(snapshot.raw_files, _MOST_SAMPLED) if has_a_style(snapshot) else []
    own = naming_of(posixpath.splitext(posixpath.basename(raw))[0] for raw in raws)
    return own or naming(snapshot, is_a_source=True)
