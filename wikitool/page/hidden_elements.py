"""Find the HTML elements that a browser does not show."""

from collections.abc import Callable, Iterator, Sequence
from re import Match

from wikitool.lazy import regex
from wikitool.page.hiding_styles import HIDING_STYLE, hiding_selectors

_TAG = regex(r"""(?<!\\)<(/?)([A-Za-z][\w-]*+)(?=[\s/>])((?:[^<>"']++|"[^"<]*+"|'[^'<]*+')*+)>""")
_MAY_HIDE = regex(r"(?i)hidden|display\s*:|class\s*=|<template")
# Tailwind, Bootstrap, Bulma and many themes define these, in sheets that a wiki does not hold.
_USUAL_SELECTORS = (".hidden", ".hide", ".is-hidden", ".d-none", ".invisible")
_VOID = {"br", "embed", "hr", "img", "input", "source", "wbr"}
# Without an end tag these hold the rest of the page. Any other element ends with its paragraph.
_CONTAINERS = {"article", "aside", "blockquote", "details", "div", "section"}
_PARAGRAPH_END = regex(r"\n[ \t\r>]*\n|\Z")


def hidden_spans(
    markdown: str, masked: Callable[[str], str], sheets: Sequence[str] = ()
) -> Iterator[tuple[int, int]]:
    """The outermost ones, in order. `masked` blanks out the code, in which a tag hides nothing.

    The text's own `<style>` elements apply, and so do the style `sheets` of its site.
    """
    if "<" not in markdown or not (sheets or _MAY_HIDE.search(markdown)):
        return
    prose, end = masked(markdown), 0
    elements = list(_elements(prose))
    tags = [tag for tag, _ in elements]
    sheets = [*sheets, own_style_sheet(markdown, masked)]
    ruled = [each for sheet in sheets for each in hiding_selectors(sheet)]
    selectors = ",".join([*_USUAL_SELECTORS, *ruled])
    matched = _matched_in_place(prose, tags, selectors) if ruled else set()
    for tag, closing in elements:
        name = tag[2].lower()
        is_never_shown = closing and name in ("style", "template")
        if tag.start() < end or not (
            is_never_shown or tag.start() in matched or _is_hidden_alone(tag, selectors)
        ):
            continue
        if closing:
            end = closing.end()
        elif name in _VOID:
            end = tag.end()
        elif name in _CONTAINERS:
            end = len(prose)
        else:
            end = next(_PARAGRAPH_END.finditer(prose, tag.end())).start()
        yield tag.start(), end


def own_style_sheet(markdown: str, masked: Callable[[str], str]) -> str:
    """The rules in a text's `<style>` elements."""
    if "<style" not in markdown.lower():
        return ""
    rules, end = [], 0
    for tag, closing in _elements(masked(markdown)):
        if closing and tag[2].lower() == "style" and tag.start() >= end:
            end = closing.start()
            rules.append(markdown[tag.end() : end])
    return "\n".join(rules)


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


def _matched_in_place(prose: str, tags: list[Match[str]], selectors: str) -> set[int]:
    """Where the tags start that a selector matches, which may depend on what is around them.

    A rule such as `.answer p` hides what Markdown writes. It counts for the tag around that.
    """
    import pyromark
    from selectolax.lexbor import LexborHTMLParser

    pieces, position = [], 0
    for tag in tags:
        pieces += [prose[position : tag.end(2)], f' data-tag-at="{tag.start()}" ']
        position = tag.end(2)
    text = "".join([*pieces, prose[position:]]).encode(errors="replace").decode()
    options = pyromark.Options.ENABLE_FOOTNOTES | pyromark.Options.ENABLE_TABLES
    tree = LexborHTMLParser(pyromark.html(text, options=options))
    matched = set()
    for node in tree.css(selectors):
        holder = node
        while holder.parent and "data-tag-at" not in holder.attributes:
            holder = holder.parent
        start = holder.attributes.get("data-tag-at") or ""
        if start.isdecimal() and (holder is node or node.child):
            matched.add(int(start))
    return matched


def _is_hidden_alone(tag: Match[str], selectors: str) -> bool:
    """Whether its own attributes hide it, wherever it stands."""
    if not tag[3].strip():
        return False
    from selectolax.lexbor import LexborHTMLParser

    # Under another name, since the parser drops a tag such as `tr` that stands alone.
    tree = LexborHTMLParser(f"<any-tag {tag[3]}>text")
    node = tree.css_first("any-tag")
    attributes = node.attributes if node else {}
    return (
        attributes.get("hidden", "until-found") != "until-found"
        or bool(HIDING_STYLE.search(attributes.get("style") or ""))
        or any(each.tag == "any-tag" for each in tree.css(selectors))
    )
