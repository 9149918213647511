"""The pages from which a wiki's habits are learnt: its summaries of sources, and its other pages.

Every habit is read from a sample, so that learning it costs the same in a wiki of any size.
"""

import posixpath
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Sequence

from wikitool.edit.house.majority import spread
from wikitool.edit.house.names import bare_name, named, naming_of
from wikitool.layout import prefix_of
from wikitool.lint.links import is_entry_page
from wikitool.page.names import stems
from wikitool.page.spellings import Role, means
from wikitool.wiki.snapshot import Snapshot

_FEWEST_NAMESAKES = 3
_MOST_NAMES_FOLLOWED = 3
MOST_SAMPLED = 60


def summary_pages(snapshot: Snapshot) -> list[str]:
    """A sample of the pages in the first page root that stand for a source."""
    known = snapshot.view(all_summaries)
    at_home = [path for path in sorted(known) if path.startswith(snapshot.settings.home)]
    pages = _sample(snapshot, list(filter(snapshot.is_page, at_home)))
    # A wiki may also keep each source's full text as a page, which its summary then names.
    few = spread(pages)
    folders = Counter(map(posixpath.dirname, few))
    mentions = Counter(
        posixpath.dirname(reached)
        for path, outline in snapshot.outlines(few if len(folders) > 1 else [])
        for target in outline.face.summarised[:_MOST_NAMES_FOLLOWED]
        if (reached := snapshot.resolver.resolve(target, path).path) in snapshot.summaries
        if posixpath.dirname(reached) != posixpath.dirname(path)
    )
    of_texts = {folder for folder, count in folders.items() if 2 * mentions[folder] > count}
    return [path for path in pages if posixpath.dirname(path) not in of_texts] or pages


def _unmarked_summaries(snapshot: Snapshot) -> set[str]:
    """Guess the summaries of a wiki in which no type or folder marks any.

    They are the pages in a folder such as `references/`, or else those named like raw files.
    """
    if not snapshot.may_be_foreign or snapshot.summaries or not snapshot.raw_files:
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
    """Every page that stands for a source, and each raw file that has a record but no page."""
    return {*snapshot.summaries, *snapshot.sources, *_unmarked_summaries(snapshot)}


def stands_for_a_source(snapshot: Snapshot, path: str) -> bool:
    return path in snapshot.view(all_summaries)


def other_pages(snapshot: Snapshot) -> list[str]:
    """A sample of the pages in the first page root that are not summaries."""
    return _without_summaries(snapshot, _below(snapshot, snapshot.settings.home))


def root_of(snapshot: Snapshot, path: str) -> str:
    """The page root that holds this path, as a prefix."""
    roots = map(prefix_of, snapshot.settings.pages)
    return max(filter(path.startswith, roots), key=len, default=snapshot.settings.home)


def peers(snapshot: Snapshot, folder: str, is_a_source: bool) -> list[str]:
    """A sample of the pages of a new page's kind: the summaries, or its folder's other pages."""
    if is_a_source:
        return snapshot.view(summary_pages)
    return _without_summaries(snapshot, pages_in(snapshot, folder))


def pages_of_its_root(snapshot: Snapshot, folder: str) -> list[str]:
    """A sample of the pages in this folder's page root that are not summaries."""
    return _without_summaries(snapshot, _below(snapshot, root_of(snapshot, f"{folder}/")))


def pages_in(snapshot: Snapshot, folder: str) -> list[str]:
    """All the pages in a folder, without those in its subfolders."""
    prefix = prefix_of(folder or ".")
    return [path for path in _below(snapshot, prefix) if path.rfind("/") < len(prefix)]


def _below(snapshot: Snapshot, prefix: str) -> list[str]:
    pages = snapshot.roles.pages  # They are sorted.
    return pages[bisect_left(pages, prefix) : bisect_left(pages, f"{prefix}\U0010ffff")]


def _sample(snapshot: Snapshot, paths: Sequence[str]) -> list[str]:
    """A sample without entry pages and templates, which are no models for a new page."""
    some = spread(paths, MOST_SAMPLED)
    return [p for p in some if not (is_entry_page(snapshot, p) or snapshot.settings.is_template(p))]


def _without_summaries(snapshot: Snapshot, paths: Sequence[str]) -> list[str]:
    return [path for path in _sample(snapshot, paths) if not stands_for_a_source(snapshot, path)]
