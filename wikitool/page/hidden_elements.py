"""Find the HTML elements that a browser does not show."""

from collections.abc import Callable, Iterator
from re import Match

from wikitool.lazy import regex

_TAG = regex(r"""(?<!\\)<(/?)([A-Za-z][\w-]*+)(?=[\s/>])((?:[^<>"']++|"[^"<]*+"|'[^'<]*+')*+)>""")
_MAY_HIDE = regex(r"(?i)hidden|display\s*:")
_HIDING_STYLE = regex(r"(?i)display\s*:\s*none|visibility\s*:\s*(?:hidden|collapse)")
_VOID = {"br", "embed", "hr", "img", "input", "source", "wbr"}
# Without an end tag these hold the rest of the page. Any other element ends with its paragraph.
_CONTAINERS = {"article", "aside", "blockquote", "details", "div", "section"}
_PARAGRAPH_END = regex(r"\n[ \t\r>]*\n|\Z")


def hidden_spans(markdown: str, masked: Callable[[str], str]) -> Iterator[tuple[int, int]]:
    """The outermost ones, in order. `masked` blanks out the code, in which a tag hides nothing."""
    if "<" not in markdown or not _MAY_HIDE.search(markdown):
        return
    prose, end = masked(markdown), 0
    for tag, closing in _elements(prose):
        if tag.start() < end or not _is_hidden(tag):
            continue
        name = tag[2].lower()
        if closing:
            end = closing.end()
        elif name in _VOID:
            end = tag.end()
        elif name in _CONTAINERS:
            end = len(prose)
        else:
            end = next(_PARAGRAPH_END.finditer(prose, tag.end())).start()
        yield tag.start(), end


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
    from selectolax.lexbor import LexborHTMLParser

    # As a `span`, since the parser drops a tag such as `tr` that stands alone.
    span = LexborHTMLParser(f"<span {tag[3]}>").css_first("span")
    attributes = span.attributes if span else {}
    is_marked = attributes.get("hidden", "until-found") != "until-found"
    return is_marked or bool(_HIDING_STYLE.search(attributes.get("style") or ""))
