"""The one link scanner: wikilinks and Markdown links, with the span of each target."""

import re
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import unquote

from wikitool.lazy import regex
from wikitool.page.mask import BLANK
from wikitool.page.targets import LinkKind, Target
from wikitool.page.yaml_tree import Node

_WIKILINK = regex(
    r"\[\[(?<!\\\[\[)([^\[\]\n|#]*+)(#[^\[\]\n|]*+)?(\|(?:[^\[\]\n]++|\[[^\[\]\n]*+\])*+)?\]\]"
    r"(?=(\(?))"
)
_DESTINATION = r"<([^<>\n]{1,2000})>|((?:[^\s()\\]|\\.|\([^\s()]{0,200}\)){1,2000}+)"
_TITLE = r"""(?:\s+(?:"[^"\n]{0,500}"|'[^'\n]{0,500}'|\([^()\n]{0,500}\)))?"""
_INLINE = regex(rf"\]\((?<!\\\]\()[ \t]*(?:\r?\n[ \t]*)?(?:{_DESTINATION}){_TITLE}[ \t]*\)")
_DEFINITION = regex(
    rf"^[ >]{{0,6}}\[[^\[\]^\n][^\[\]\n]*\]:[ \t]*(?=[^\s./]*[./]|<)"
    rf"(?:{_DESTINATION}){_TITLE}[ \t\r]*$",
    re.MULTILINE,
)
_HTML = regex(
    r"<(?:a|img|video|audio|source|iframe|embed)\s[^<>]{0,500}?\b(?:href|src)="
    r"""(?:"([^"<>\n]+)"|'([^'<>\n]+)'|([^\s"'<>]+))"""
)
_EXTERNAL = regex(r"[A-Za-z][A-Za-z0-9+.-]*:(?!\s)|//|www\.")
_NAMES_THE_WEB = regex(r"://|^www\.|^(doi|arxiv|isbn|urn|mailto):|^10\.\d{4,}/", re.IGNORECASE)
_ESCAPED = regex(r"\\([^\w\s]|_)")
_NUMBERED_REFERENCE = regex(r"\[\[\d+\]\]\(|\[\[[^\n\]]*\]\]\((?:https?:|#)")
ATTACHMENT = regex(
    r"\.(?:png|jpe?g|gif|svg|webp|avif|bmp|tiff?|ico|pdf|epub|mp[34]|m4a|wav|ogg|flac|webm|mov)\b",
    re.IGNORECASE,
)
# These fields hold a name or an address, in which brackets are no link: `report[final](1)`.
_NAMING_FIELDS = ("title", "aliases", "alias")
_ADDRESS_FIELDS = ("raw", "ocr", "resource", "origin", "origin_folder", "retracted_because")

_Found = tuple[int, int, int, LinkKind, str, str]


class Link(NamedTuple):
    """A link as it stands in a page."""

    kind: LinkKind
    name: str  # Decoded; empty for the page itself.
    anchor: str
    line: int
    start: int  # The span of the name, in the page's text or in the value of `holder`.
    end: int
    anchor_end: int  # The same as `end`, if it has no anchor.
    field: str = ""  # The frontmatter key that it stands under.
    holder: Node | None = None  # The frontmatter value that the span refers to, if any.

    @property
    def target(self) -> Target:
        return Target(self.kind, self.name)

    @property
    def shown(self) -> str:
        """What Obsidian shows for it without a label: `Otter > Diet`."""
        return " > ".join(filter(None, [self.name, *self.anchor.replace("^", "").split("#")]))


def scan_text(text: str, offset: int = 0, line: int = 1) -> list[Link]:
    found = sorted([*_wikilinks(text), *_markdown_links(text)])
    links, position = [], 0
    for start, end, anchor_end, kind, target, anchor in found:
        if BLANK not in target:
            line += text.count("\n", position, start)
            position = start
            links.append(
                Link(kind, target, anchor, line, start + offset, end + offset, anchor_end + offset)
            )
    return links


def _wikilinks(text: str) -> Iterator[_Found]:
    kind = LinkKind.WIKILINK
    for match in _WIKILINK.finditer(text):
        written, anchor, alias, bracket = match.groups("")
        if bracket and _NUMBERED_REFERENCE.match(text, match.start()):
            continue
        if alias:  # In a table the pipe is escaped; the backslash is no part of the name.
            anchor = anchor.removesuffix("\\")
            written = written if anchor else written.removesuffix("\\")
        target = written.strip()
        if (target or anchor) and "://" not in target:
            start = match.start(1) + len(written) - len(written.lstrip())
            end = start + len(target)
            anchor_end = match.start(2) + len(anchor) if anchor else end
            yield start, end, anchor_end, kind, target, anchor[1:].strip()


def _markdown_links(text: str) -> Iterator[_Found]:
    matches = [match for match in _INLINE.finditer(text) if _closes_link_text(text, match.start())]
    if "]:" in text:
        matches += _DEFINITION.finditer(text)
    if "<" in text:
        matches += _HTML.finditer(text)
    for match in matches:
        group = match.lastindex or 1
        if _EXTERNAL.match(match[group]):
            continue
        written, _, anchor = match[group].partition("#")
        written = written.partition("?")[0]
        target = unquote(_ESCAPED.sub(r"\1", written).replace("&amp;", "&")).replace("\n", " ")
        if target or anchor:
            start = match.start(group)
            end = start + len(written)
            anchor_end = match.end(group) if "#" in match[group] else end
            yield start, end, anchor_end, LinkKind.MARKDOWN, target, unquote(anchor)


def _closes_link_text(text: str, position: int) -> bool:
    """Whether the `]` at `position` ends a link's text, and not a wikilink or footnote mark."""
    depth = 1
    paragraph = text[max(0, position - 1000) : position].rpartition("\n\n")[2]
    at = len(paragraph)
    while depth and (opening := paragraph.rfind("[", 0, at)) >= 0:
        depth += paragraph.count("]", opening, at) - paragraph.count("\\]", opening, at)
        depth -= not paragraph.endswith("\\", 0, opening)
        at = opening
    if depth or paragraph.startswith("[^", at):
        return False
    is_wikilink = _WIKILINK.fullmatch(paragraph[at:] + "]")
    return not is_wikilink or paragraph[at + 2 : -1].isdigit()


def scan_header(text: str, header: tuple[int, int] | None, tree: Node | None) -> Iterator[Link]:
    """The links in a page's frontmatter. Invalid frontmatter has no `tree`, and is read as text."""
    if header is None:
        return
    source = text[header[0] : header[1]]
    if tree is None:
        yield from scan_text(source, header[0], line=2)
        return
    has_links = "[[" in source or "](" in source
    for key, node in tree.entries():
        if key.value in _ADDRESS_FIELDS:
            continue
        if has_links or key.value in ("sources", "supersedes"):
            for link in _value_links(text, node, str(key.value), is_reference=True):
                if link.kind == LinkKind.WIKILINK or key.value not in _NAMING_FIELDS:
                    yield link


def attachments_in_header(tree: Node) -> Iterator[Link]:
    """The values that are a file's name or path, as in `cover: img/weir.png`."""
    for key, node in tree.entries():
        if key.value not in (*_NAMING_FIELDS, *_ADDRESS_FIELDS, "sources", "supersedes"):
            yield from _attachments(node, str(key.value))


def _attachments(node: Node, field: str) -> Iterator[Link]:
    for child in node.children[1::2] if isinstance(node.value, dict) else node.children:
        yield from _attachments(child, field)
    if isinstance(name := node.value, str) and node.style in ("", "'", '"'):
        is_a_file = ATTACHMENT.fullmatch(name[name.rfind(".") :])
        if is_a_file and "[" not in name and not _EXTERNAL.match(name):
            end = len(name)
            yield Link(LinkKind.BARE_NAME, name, "", node.line, 0, end, end, field, node)


def _value_links(text: str, node: Node, field: str, is_reference: bool) -> Iterator[Link]:
    source = text[node.start : node.end]
    # Unquoted, `[[Name]]` is a list in a list to YAML, but its author meant a link.
    if node.style in ("|", ">") or (node.style == "flow" and _WIKILINK.fullmatch(source)):
        yield from (link._replace(field=field) for link in scan_text(source, node.start, node.line))
    elif isinstance(node.value, list):
        for child in node.children:
            yield from _value_links(text, child, field, is_reference)
    elif isinstance(node.value, dict):
        for key, child in node.entries():
            yield from _value_links(text, child, field, key.value == "resource")
    elif node.style != "alias" and (value := node.value):
        links = scan_text(value) if "[" in value else []
        for link in links:
            yield link._replace(line=node.line, field=field, holder=node)
        is_name = field in ("sources", "supersedes") and is_reference and not links
        if is_name and not _NAMES_THE_WEB.search(value):
            target = value.partition("#")[0]
            name, end = " ".join(target.split()), len(target)
            yield Link(LinkKind.BARE_NAME, name, "", node.line, 0, end, end, field, node)
