"""What several rules need to know about links."""

from collections.abc import Iterator

from wikitool.lint.generated.summaries import is_index
from wikitool.page.outline import Occurrence, Outline
from wikitool.wiki.resolver import Resolution
from wikitool.wiki.snapshot import Snapshot


def links_answered(
    snapshot: Snapshot, path: str, outline: Outline, answer: str
) -> Iterator[tuple[Occurrence, Resolution]]:
    """A page's links that get this answer. One that stands twice in a line is given once."""
    resolutions = snapshot.resolver.resolve_all(outline, path)
    unseen = {target for target, resolution in resolutions.items() if resolution.answer == answer}
    if not unseen:
        return
    found = (link for link in outline.links if link.target in unseen and link.is_checked)
    once = {(link.target, link.line): link for link in found}
    for link in once.values():
        yield link, resolutions[link.target]


def is_entry_page(path: str) -> bool:
    """An index or a README, which needs no links to it, no summary and no citation."""
    return is_index(path) or f"/{path}".lower().endswith(("/readme.md", "/_index.md"))
