"""A link fits a page only by title or alias, or without punctuation. Obsidian won't follow it.

`--fix --unsafe` writes the file's name, and keeps the old wording as the link's text.
"""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from wikitool.lint.links import links_resolved_as
from wikitool.lint.rule import Flaw, Rule, page_fix
from wikitool.page.outline import Outline
from wikitool.page.targets import LinkKind
from wikitool.wiki.snapshot import Snapshot

if TYPE_CHECKING:
    from wikitool.page.model import Page


def check(snapshot: Snapshot, path: str, outline: Outline) -> Iterator[Flaw]:
    for link, resolution in links_resolved_as(snapshot, path, outline, "loose"):
        if link.target.kind != LinkKind.BARE_NAME:
            message = f"{link.target.shown} only loosely names {resolution.path}"
            action = "use the file's name, or run `wikitool lint --fix --unsafe`"
            yield Flaw(link.line, message, action, link.target.subject)


def mended(snapshot: Snapshot, path: str, page: "Page") -> str:
    from wikitool.wiki.link_text import if_links_intact, retarget, spell

    resolver = snapshot.resolver
    names = {}
    for link in page.links:
        answer, target, _ = resolver.resolve(link.target, path)
        is_loose = answer == "loose" and link.kind != LinkKind.BARE_NAME
        if is_loose and (spelled := spell(link, (path, target), (path, target), resolver)):
            names[link] = spelled
    labels = {link: link.shown for link in names}
    return if_links_intact(page, retarget(page, names, {}, labels), path, resolver)


RULE = Rule(
    "loose-link",
    "warning",
    reason=__doc__,
    example={"kb/River.md": "Home of the [[Sea Otter]].\n", "kb/sea-otter.md": "An animal.\n"},
    check_page=check,
    fix=page_fix(mended, is_safe=False),
    may_be_a_habit=True,
)
