"""What several rules need to know about links."""

from collections.abc import Iterator

from wikitool.layout import FRONT_PAGES
from wikitool.page.outline import Occurrence, Outline
from wikitool.wiki.resolver import Resolution
from wikitool.wiki.snapshot import Snapshot


def links_resolved_as(
    snapshot: Snapshot, path: str, outline: Outline, answer: str
) -> Iterator[tuple[Occurrence, Resolution]]:
    """A page's links for which the resolver gives this answer, each once per line."""
    resolutions = snapshot.resolver.resolve_all(outline, path)
    targets = {target for target, resolution in resolutions.items() if resolution.answer == answer}
    if targets:
        found = (link for link in outline.links if link.target in targets and link.is_checked)
        for link in {(link.target, link.line): link for link in found}.values():
            yield link, resolutions[link.target]


def is_entry_page(snapshot: Snapshot, path: str) -> bool:
    """An index or a folder's front page, which needs no links to it, summary or citation."""
    return path.rpartition("/")[2].lower() in FRONT_PAGES or snapshot.is_an_index(path)
