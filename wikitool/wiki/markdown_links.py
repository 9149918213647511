"""Write links as GitHub reads them: relative Markdown links, with its slugs for anchors."""

import posixpath
import re
from collections.abc import Iterable
from urllib.parse import quote

from wikitool.lazy import regex
from wikitool.page.anchors import Anchors
from wikitool.page.links import ATTACHMENT, Link
from wikitool.page.model import Page
from wikitool.page.names import quote_path
from wikitool.page.splice import Edit
from wikitool.page.targets import LinkKind
from wikitool.page.yaml_text import render
from wikitool.wiki.link_text import if_links_intact, spliced
from wikitool.wiki.snapshot import Snapshot

_REST_OF_WIKILINK = regex(r"\s*(?:(\\?\|)((?:[^\[\]\n]|\[[^\[\]\n]*\])*))?\]\]")
# An underscore inside a word is not emphasis.
_MARKUP = regex(r"[\\*<`~$]|&(?=#?\w+;)|(?<![^\W_])_|_(?![^\W_])")
_SIZE = regex(r"\d+(x\d+)?")


class MarkdownLinks:
    """Converts the links of one state of a wiki."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._anchors: dict[str, Anchors] = {}

    def converted(self, path: str, page: Page, links: Iterable[Link]) -> str:
        """The page's text with these links converted. A dead link has no path, so it stays."""
        resolver, edits = self._snapshot.resolver, []
        for link in links:
            target = resolver.resolve(link.target, path).path
            if target and link.kind != LinkKind.BARE_NAME:
                text = str(link.holder.value) if link.holder else page.text
                address = self._address(link, path, target)
                if link.kind == LinkKind.MARKDOWN:
                    edits.append((link.holder, (link.start, link.anchor_end, address)))
                elif edit := _as_markdown(text, link, address, target):
                    edits.append((link.holder, edit))
        return if_links_intact(page, spliced(page, edits), path, resolver)

    def _address(self, link: Link, path: str, target: str) -> str:
        folder = posixpath.dirname(f"/{path}")
        relative = posixpath.relpath(f"/{target}", folder) if link.name else ""
        anchor = link.anchor
        if anchor and self._snapshot.is_page(target):
            if target not in self._anchors:
                self._anchors[target] = Anchors(self._snapshot.page(target))
            if isinstance(spot := self._anchors[target].spot_of(anchor), int):
                anchor = self._anchors[target].slug_of(spot) or anchor
        address = quote_path(relative) + (f"#{quote_path(anchor)}" if anchor else "")
        return re.sub(r"""\s|'|&(?=#?\w+;)""", lambda match: quote(match[0]), address)


def _as_markdown(text: str, link: Link, address: str, target: str) -> Edit | None:
    start, rest = text.rfind("[[", 0, link.start), _REST_OF_WIKILINK.match(text, link.anchor_end)
    if not rest:
        return None
    pipe, alias = rest.groups("")
    label = _MARKUP.sub(r"\\\g<0>", link.shown)
    is_embed = text.endswith("!", 0, start)
    if is_embed and _SIZE.fullmatch(alias.strip()):
        label += pipe + alias.strip()  # Obsidian reads a size here too.
    elif alias.strip():
        label = alias.strip()
    if label.startswith("^"):
        label = f"\\{label}"
    # Markdown embeds only images and the like; a page or a PDF would show as a broken image.
    if is_embed and (not ATTACHMENT.search(target) or target.lower().endswith(".pdf")):
        start -= 1
    # Unquoted in the frontmatter, `[text](path)` is not YAML.
    before = text[max(0, start - 20) : start]
    is_unquoted = link.field and not link.holder and re.search(r"[:,\[-]\s*$", before)
    written = f"[{label}]({address})"
    return start, rest.end(), render(written, quote='"') if is_unquoted else written
