"""With `links = "markdown"`, convert the wikilinks that edits were given, and no others."""

from collections import Counter
from collections.abc import Iterable

from wikitool.edit.documents import open_page, save_page
from wikitool.page.model import parse
from wikitool.page.targets import LinkKind
from wikitool.wiki.markdown_links import MarkdownLinks
from wikitool.wiki.plan import Plan


def convert_new_links(plan: Plan, paths: Iterable[str]) -> None:
    """Call this after a batch's last edit, since a link may name a page that comes later."""
    snapshot, changes = plan.after, plan.changes
    converter = MarkdownLinks(snapshot)
    for path in dict.fromkeys(paths):
        if b"[[" not in (changes.get(path) or b"") or not snapshot.is_page(path):
            continue
        page = open_page(plan, path, allow_invalid=True)
        old = parse(plan.original(plan.origin_of(path)) or b"", page.limits)
        old_lines, lines = Counter(old.text.splitlines()), page.text.split("\n")
        old_lines.subtract(line.removesuffix("\r") for line in lines)
        added = Counter((link.target, link.anchor) for link in page.links)
        added.subtract((link.target, link.anchor) for link in old.links)
        given = [
            link
            for link in page.links
            if link.kind == LinkKind.WIKILINK and added[link.target, link.anchor] >= 0
            if old_lines[lines[link.line - 1].removesuffix("\r")] < 0
        ]
        save_page(plan, path, converter.converted(path, page, given))
