"""Take out of a page what its author hid from readers: comments, and hidden HTML elements.

The renderer drops a page's styles, which would bring such an element to light. The app leaves it
at that, since the owner should see all that the agent reads. A site has other readers.
"""

from collections.abc import Callable, Iterator
from re import Match

from selectolax.lexbor import LexborHTMLParser

from wikitool.lazy import regex
from wikitool.page.mask import mask_code
from wikitool.page.model import Page
from wikitool.web.comments import field_without_comments, with_empty_comments

_TAG = regex(r"""(?<!\\)<(/?)([A-Za-z][\w-]*+)(?=[\s/>])((?:[^<>"']++|"[^"<]*+"|'[^'<]*+')*+)>""")
_MAY_HIDE = regex(r"(?i)hidden|display\s*:")
_HIDING_STYLE = regex(r"(?i)display\s*:\s*none|visibility\s*:\s*(?:hidden|collapse)")
_VOID = {"br", "embed", "hr", "img", "input", "source", "wbr"}
# Without an end tag these hold the rest of the page. Any other element ends with its paragraph.
_CONTAINERS = {"article", "aside", "blockquote", "details", "div", "section"}
_PARAGRAPH_END = regex(r"\n[ \t\r>]*\n|\Z")
_FIELD_START = regex(r"(?<=\n)(?=\S)")


def without_hidden_text(page: Page) -> str:
    """What is hidden in a field ends within that field."""
    fields = _FIELD_START.split(page.text[: page.body_start])
    body = with_empty_comments(page.body)
    return "".join(map(_shown_of_field, fields)) + _without_hidden_elements(body, mask_code)


def _shown_of_field(field: str) -> str:
    """A field is no Markdown, so an indented value is not code."""
    text = field.rstrip()
    return _without_hidden_elements(field_without_comments(text), str) + field[len(text) :]


def _without_hidden_elements(markdown: str, masked: Callable[[str], str]) -> str:
    if "<" not in markdown or not _MAY_HIDE.search(markdown):
        return markdown
    prose = masked(markdown)
    pieces, position = [], 0
    for tag, closing in _elements(prose):
        if tag.start() < position or not _is_hidden(tag):
            continue
        pieces.append(markdown[position : tag.start()])
        name = tag[2].lower()
        if closing:
            position = closing.end()
        elif name in _VOID:
            position = tag.end()
        elif name in _CONTAINERS:
            position = len(prose)
        else:
            position = next(_PARAGRAPH_END.finditer(prose, tag.end())).start()
    return "".join([*pieces, markdown[position:]])


def _elements(prose: str) -> Iterator[tuple[Match[str], Match[str] | None]]:
    """Each start tag in order, with its end tag if it has one."""
    closings: dict[Match[str], Match[str] | None] = {}
    unclosed: dict[str, list[Match[str]]] = {}
    for tag in _TAG.finditer(prose):
        same_name = unclosed.setdefault(tag[2].lower(), [])
        if not tag[1]:
            closings[tag] = None
            same_name.append(tag)
        elif same_name:
            closings[same_name.pop()] = tag
    yield from closings.items()


def _is_hidden(tag: Match[str]) -> bool:
    if not _MAY_HIDE.search(tag[0]):
        return False
    # As a `span`, since the parser drops a tag such as `tr` that stands alone.
    span = LexborHTMLParser(f"<span {tag[3]}>").css_first("span")
    attributes = span.attributes if span else {}
    is_marked = attributes.get("hidden", "until-found") != "until-found"
    return is_marked or bool(_HIDING_STYLE.search(attributes.get("style") or ""))
