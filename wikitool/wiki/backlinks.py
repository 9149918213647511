"""Find the pages that link to a file, in any state of a wiki.

This uses the catalog's index of the names in links, which is valid for every state. So a batch of
edits can ask about each of its states without rebuilding the table of links.
"""

from collections.abc import Collection, Iterable

from wikitool.page.names import mentioned_names
from wikitool.wiki.reach import names_of
from wikitool.wiki.snapshot import Snapshot


def link_names(snapshot: Snapshot, paths: Iterable[str]) -> set[str]:
    """The squashed names that a link to one of these files or folders can hold."""
    names = set()
    for path in paths:
        titles = snapshot.outline(path).face.titles if snapshot.is_page(path) else []
        names |= names_of(path, titles)
    return names


def pages_linking_to(snapshot: Snapshot, targets: Collection[str]) -> list[str]:
    names = link_names(snapshot, targets)
    return [
        path
        for path, outline in snapshot.outlines(snapshot.pages_mentioning(names))
        if any(
            snapshot.resolver.resolve(link.target, path).path in targets
            for link in outline.links
            # An index has thousands of links, and few of them can mean one of these files.
            if not link.target.name or not names.isdisjoint(mentioned_names([link.target.name]))
        )
    ]
