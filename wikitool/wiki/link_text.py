"""Spell a link to a file, in the style of the link that it replaces."""

import posixpath
import re
from collections.abc import Iterable, Iterator, Mapping
from urllib.parse import quote

from wikitool.lazy import regex
from wikitool.page.canvas import Canvas
from wikitool.page.continuation import is_in_a_row
from wikitool.page.links import ATTACHMENT, Link
from wikitool.page.model import Page
from wikitool.page.names import fold, quote_path
from wikitool.page.splice import Edit, apply_edits
from wikitool.page.targets import LinkKind, Target
from wikitool.page.yaml_text import Text, render
from wikitool.page.yaml_tree import Node
from wikitool.wiki.resolver import Resolution, Resolver

_CLOSING = regex(r" *(?=\]\])")


def spell(link: Link, old: tuple[str, str], new: tuple[str, str], resolver: Resolver) -> str | None:
    """A name for the link that resolves after a move. `old` and `new` are (page, target)."""
    wanted = Resolution("found", new[1])
    on_a_site = _site_address(link, old[1], new[1])
    if on_a_site and resolver.resolve(Target(link.kind, on_a_site), new[0]) == wanted:
        return on_a_site
    for path in _candidates(link, old, new):
        bare = path if link.name.lower().endswith(".md") else path.removesuffix(".md")
        for target in (bare, path):
            if resolver.resolve(Target(link.kind, target), new[0]) == wanted:
                return target
    return None


def relative(link: Link, page: str, target: str) -> str:
    path = posixpath.relpath(f"/_/_/_/_/{target}", posixpath.dirname(f"/_/_/_/_/{page}"))
    is_dotted = link.name.startswith("./") or link.kind != LinkKind.MARKDOWN
    return f"./{path}" if is_dotted and not path.startswith("../") else path


def is_relative(link: Link) -> bool:
    return link.name.startswith(("./", "../")) or (
        link.kind == LinkKind.MARKDOWN and link.name[:1] != "/"
    )


def place_of(link: Link, page: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(page), link.name))


def retarget(
    page: Page, targets: Mapping[Link, str], anchors: Mapping[Link, str], labels: Mapping[Link, str]
) -> str:
    """The page's text with these links' targets and anchors replaced, and no other change.

    Of these links, a wikilink that has no label gets the one in `labels`, if any.
    """
    replacements = []
    for link in {*targets, *anchors}:
        text = str(link.holder.value) if link.holder else page.text
        name, end = text[link.start : link.end], link.end
        if link in targets:
            name = _as_written(link, targets[link], text)
        if link in anchors:
            is_encoded = link.kind == LinkKind.MARKDOWN
            parts = anchors[link].split("#") if anchors[link] else []
            name = "#".join([name, *(map(quote_path, parts) if is_encoded else parts)])
            end = link.anchor_end
        replacements.append((link.holder, (link.start, end, name)))
        closing = _CLOSING.match(text, link.anchor_end)
        if link in labels and link.kind == LinkKind.WIKILINK and closing:
            pipe = "\\|" if is_in_a_row(text, link.start) else "|"
            replacements.append((link.holder, (*closing.span(), pipe + labels[link])))
    return spliced(page, replacements)


def spliced(page: Page, replacements: Iterable[tuple[Node | None, Edit]]) -> str:
    """Apply each edit to the value of its node, or to the page's text if it has none."""
    edits: list[Edit] = []
    in_fields: dict[Node, list[Edit]] = {}
    for holder, edit in replacements:
        (in_fields.setdefault(holder, []) if holder else edits).append(edit)
    for node, changes in in_fields.items():
        value = Text(apply_edits(str(node.value), changes))
        if isinstance(page, Canvas):
            edits += page.value_edits(node, value)
            continue
        mark = node.style if node.style in ("'", '"') else ""
        before = page.text[page.text.rfind("\n", 0, node.start) + 1 : node.start]
        is_in_flow = "[" in before or "{" in before or page.text[node.end : node.end + 1] in ",]}"
        edits.append((node.start, node.end, render(value, flow=is_in_flow, quote=mark)))
    return apply_edits(page.text, edits)


def if_links_intact(page: Page, text: str, path: str, resolver: Resolver) -> str:
    """The new `text`, or the old if it would redirect a link or break the frontmatter."""

    def meaning(version: Page) -> tuple[list[str], bool]:
        targets = [resolver.resolve(link.target, path).path for link in version.links]
        return targets, bool(version.problem)

    return text if meaning(page.with_text(text)) == meaning(page) else page.text


def _site_address(link: Link, old: str, new: str) -> str:
    """For a link such as `/concepts/otter/`, the new address in that form. Otherwise empty."""
    ending = next((each for each in ("/", ".html") if link.name.endswith(each)), "")
    if link.kind != LinkKind.MARKDOWN or not ending or not old.endswith(".md"):
        return ""
    written = link.name.removesuffix(ending).split("/")
    unnamed, parts = old.removesuffix(".md").split("/"), new.removesuffix(".md").split("/")
    while written and unnamed and fold(written[-1]) == fold(unnamed[-1]):
        del written[-1], unnamed[-1]
    kept = len(posixpath.commonprefix([unnamed, parts[:-1]]))
    return "/".join([*written, *[".."] * (len(unnamed) - kept), *parts[kept:]]) + ending


def _candidates(link: Link, old: tuple[str, str], new: tuple[str, str]) -> Iterator[str]:
    page, target = new
    spelled = fold(link.name).removesuffix(".md")
    old_target = fold(old[1]).removesuffix(".md")
    is_placed = fold(place_of(link, old[0])).removesuffix(".md") == old_target
    # To Hugo, `cover: weir.png` is a path from the page's folder.
    is_a_path = "/" in spelled or (link.field != "sources" and ATTACHMENT.search(spelled))
    if link.name.startswith(("./", "../")) or (link.kind == LinkKind.MARKDOWN and is_placed):
        yield relative(link, page, target)
    elif link.kind == LinkKind.BARE_NAME and is_placed and is_a_path and "/" in old[0]:
        yield relative(link, page, target).removeprefix("./")
    slash = "/" if link.name.startswith("/") else ""
    # `[[ru/x]]` left out `wiki-`; leave out the same again.
    if ("/" in spelled or link.kind == LinkKind.PATH) and old_target.endswith(spelled.lstrip("/")):
        left_out = old_target.removesuffix(spelled.lstrip("/"))
        if fold(target).startswith(left_out):
            yield slash + target[len(left_out) :]
    parts = target.split("/")
    # The slashes in a Logseq name stand for no folders.
    folders = 0 if re.search("%2f|___", old_target) else spelled.count("/")
    for depth in range(min(folders + 1, len(parts)), len(parts) + 1):
        yield slash + "/".join(parts[-depth:])
    yield relative(link, page, target)


def _as_written(link: Link, target: str, text: str) -> str:
    if link.kind != LinkKind.MARKDOWN:
        return target
    if re.search(r"%[89A-Fa-f]\w", text[link.start : link.end]):
        return quote(target)
    encoded = quote_path(target)
    opener = text[link.start - 1]
    if opener == "<" and "%20" not in text[link.start : link.end]:
        return encoded.replace("%20", " ").replace("%28", "(").replace("%29", ")")
    return encoded.replace("'", "%27") if opener == "'" else encoded
