"""Whether a wiki has a style of its own, and which pages show it.

Every habit is read from a sample, so that learning it costs the same in a wiki of any size.
"""

import posixpath
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, date, datetime
from typing import TypeVar

from wikitool.edit.house.names import bare_name, named, naming_of
from wikitool.layout import prefix_of
from wikitool.lint.links import is_entry_page
from wikitool.page.names import squash, stem, stems
from wikitool.page.spellings import Role, means
from wikitool.page.targets import LinkKind, Target
from wikitool.page.yaml_text import Plain
from wikitool.wiki import raw_names
from wikitool.wiki.resolver import Resolution
from wikitool.wiki.snapshot import Snapshot
from wikitool.wiki.tables import description_of

T = TypeVar("T")

_FEWEST_PAGES = 5  # Fewer are no habit yet.
_FEWEST_NAMESAKES = 3
_MOST_SAMPLED = 60
_MOST_READ = 16


def has_a_style(snapshot: Snapshot) -> bool:
    """`init` decides that for a wiki that it adopts, by writing `[house]`."""
    if snapshot.settings.configured:
        return snapshot.settings.house is not None
    return len(snapshot.view(other_pages)) + len(snapshot.view(summary_pages)) >= _FEWEST_PAGES


def summary_pages(snapshot: Snapshot) -> list[str]:
    """A sample of the pages in the first page root that stand for a source."""
    known = snapshot.view(all_summaries)
    at_home = [path for path in sorted(known) if path.startswith(snapshot.settings.home)]
    pages = _sample(snapshot, list(filter(snapshot.is_page, at_home)))
    # A wiki may also keep each source's full text as a page, which its summary then names.
    folders = Counter(map(posixpath.dirname, pages))
    mentions = Counter(
        posixpath.dirname(reached)
        for path, outline in snapshot.outlines(pages if len(folders) > 1 else [])
        for target in outline.face.summarised
        if (reached := snapshot.resolver.resolve(target, path).path) in snapshot.summaries
        if posixpath.dirname(reached) != posixpath.dirname(path)
    )
    of_texts = {folder for folder, count in folders.items() if 2 * mentions[folder] > count}
    return [path for path in pages if posixpath.dirname(path) not in of_texts] or pages


def _unmarked_summaries(snapshot: Snapshot) -> set[str]:
    """Where no type or folder marks any: the pages in `references/`, or named like raw files."""
    is_our_own = snapshot.settings.configured and not snapshot.settings.house
    if is_our_own or snapshot.summaries or not snapshot.raw_files:
        return set()
    home, raws = snapshot.settings.home, spread(snapshot.raw_files)
    for folder in dict.fromkeys(map(posixpath.dirname, spread(_below(snapshot, home), 200))):
        if folder != home.rstrip("/") and means(posixpath.basename(folder), Role.LABEL):
            return set(pages_in(snapshot, folder))
    style = naming_of(stems(spread(_below(snapshot, home))))

    def namesakes(files: Iterable[str]) -> set[str]:
        wanted = (named(bare_name(raw), style) for raw in files)
        return {page for name in wanted for page in snapshot.resolver.pages_named(name)}

    if len(namesakes(raws)) < max(_FEWEST_NAMESAKES, 0.8 * len(raws)):
        return set()
    # If the wiki has no other pages, these are its articles.
    found = namesakes(snapshot.raw_files)
    return found if len(snapshot.roles.pages) - len(found) >= _FEWEST_NAMESAKES else set()


def all_summaries(snapshot: Snapshot) -> set[str]:
    """With the raw files that have a record and no page."""
    return {*snapshot.summaries, *snapshot.sources, *_unmarked_summaries(snapshot)}


def stands_for_a_source(snapshot: Snapshot, path: str) -> bool:
    return path in snapshot.view(all_summaries)


def summaries_share_names(snapshot: Snapshot) -> bool:
    """Whether most summaries have the name of a raw file, as `otters.md` for `otters.pdf`."""

    def shares(path: str) -> bool:
        return bool(raw_names.with_stem(snapshot, stem(path))) or any(
            squash(bare_name(target.name)) == squash(stem(path))
            and not snapshot.is_page(snapshot.resolver.resolve(target, path).path)
            for target in snapshot.outline(path).face.summarised
        )

    return bool(usual([shares(path) for path in spread(snapshot.view(summary_pages))]))


def other_pages(snapshot: Snapshot) -> list[str]:
    """A sample of the first page root's other pages."""
    return _without_summaries(snapshot, _below(snapshot, snapshot.settings.home))


def root_of(snapshot: Snapshot, path: str) -> str:
    """The page root that holds it, as a prefix."""
    roots = map(prefix_of, snapshot.settings.pages)
    return max(filter(path.startswith, roots), key=len, default=snapshot.settings.home)


def peers(snapshot: Snapshot, folder: str, is_a_source: bool) -> list[str]:
    """A sample of the pages that are of a kind with a new one in this folder."""
    if is_a_source:
        return snapshot.view(summary_pages)
    return _without_summaries(snapshot, pages_in(snapshot, folder))


def pages_of_its_root(snapshot: Snapshot, folder: str) -> list[str]:
    """A sample, without summaries."""
    return _without_summaries(snapshot, _below(snapshot, root_of(snapshot, f"{folder}/")))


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
    """Of those that a new page could be like."""
    some = spread(paths, _MOST_SAMPLED)
    return [p for p in some if not (is_entry_page(p) or snapshot.settings.is_template(p))]


def _without_summaries(snapshot: Snapshot, paths: Sequence[str]) -> list[str]:
    return [path for path in _sample(snapshot, paths) if not stands_for_a_source(snapshot, path)]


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
    now = datetime.now(UTC) if "T" in model else datetime.now()
    if ":" not in model:
        return date.today().isoformat()
    if "T" not in model:
        return Plain(now.isoformat(" ", "seconds" if model.count(":") > 1 else "minutes"))
    written = now.isoformat(timespec="milliseconds" if "." in model else "seconds")
    return Plain(written.replace("+00:00", "Z"))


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


def page_links(snapshot: Snapshot) -> Iterator[tuple[Target, Resolution]]:
    """A sample of the links between pages, each with the page that it reaches."""
    pages = snapshot.view(other_pages) or snapshot.view(summary_pages)
    for path, outline in snapshot.outlines(spread(pages)):
        in_text = [link for link in outline.links if link.line >= outline.body_line]
        for link in (each for each in in_text[:_FEWEST_PAGES] if each.target.name):
            if snapshot.is_page((reached := snapshot.resolver.resolve(link.target, path)).path):
                yield link.target, reached


def loose_share(snapshot: Snapshot) -> float:
    """How many of its links name a page by its title, as `[[Sea Otter]]` for `sea-otter.md`."""
    links = page_links(snapshot) if has_a_style(snapshot) else ()
    answers = [reached.answer for _, reached in links]
    return answers.count("loose") / max(len(answers), 1)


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


def raw_stems(snapshot: Snapshot) -> list[str]:
    """A sample of the names that a new raw file could be like."""
    raws = spread(snapshot.raw_files, _MOST_SAMPLED) if has_a_style(snapshot) else []
    return list(map(bare_name, raws))


def raw_naming(snapshot: Snapshot) -> str:
    return naming_of(snapshot.view(raw_stems)) or naming(snapshot, is_a_source=True)
