"""Find the HTML elements that a browser does not show."""

from collections.abc import Callable, Iterator, Sequence
from re import Match

from wikitool.lazy import regex
from wikitool.page.hiding_styles import HIDING_STYLE, hiding_selectors

_TAG = regex(r"""(?<!\\)<(/?)([A-Za-z][\w-]*+)(?=[\s/>])((?:[^<>"']++|"[^"<]*+"|'[^'<]*+')*+)>""")
_MAY_HIDE = regex(r"(?i)hidden|display\s*:|class\s*=|<template|<style")
# Tailwind, Bootstrap, Bulma and many themes define these, in sheets that a wiki does not hold.
_USUAL_SELECTORS = (".hidden", ".hide", ".is-hidden", ".d-none", ".invisible")
_VOID = {"br", "embed", "hr", "img", "input", "source", "wbr"}
# Without an end tag these run to the page's end. Any other element ends with its paragraph.
_CONTAINERS = {"article", "aside", "blockquote", "details", "div", "section"}
_PARAGRAPH_END = regex(r"\n[ \t\r>]*\n|\Z")


def hidden_spans(
    markdown: str, masked: Callable[[str], str], sheets: Sequence[str] | None = None
) -> Iterator[tuple[int, int]]:
    """The spans of the outermost hidden elements, in order.

    `masked` blanks out the code, in which a tag hides nothing. The style `sheets` apply, which by
    default are the text's own `<style>` elements.
    """
    if "<" not in markdown or not (sheets or _MAY_HIDE.search(markdown)):
        return
    prose, end = masked(markdown), 0
    elements = _elements(prose)
    if sheets is None:
        sheets = [own_style_sheet(markdown, masked)]
    from_sheets = [each for sheet in sheets for each in hiding_selectors(sheet)]
    selectors = ",".join([*_USUAL_SELECTORS, *from_sheets])
    matched = _matched_in_context(prose, list(elements), selectors) if from_sheets else set()
    for tag, closing in elements.items():
        name = tag[2].lower()
        is_never_shown = closing and name in ("style", "template")
        if tag.start() < end or not (
            is_never_shown or tag.start() in matched or _is_hidden_by_attributes(tag, selectors)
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
    for tag, closing in _elements(masked(markdown)).items():
        if closing and tag[2].lower() == "style" and tag.start() >= end:
            end = closing.start()
            rules.append(markdown[tag.end() : end])
    return "\n".join(rules)


def _elements(prose: str) -> dict[Match[str], Match[str] | None]:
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
    return closings


def _matched_in_context(prose: str, tags: list[Match[str]], selectors: str) -> set[int]:
    """The offsets of the tags that a selector matches in the rendered page.

    A rule such as `.answer p` hides an element that Markdown generates. That counts as a match
    of the nearest tag around it in the text.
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


def _is_hidden_by_attributes(tag: Match[str], selectors: str) -> bool:
    if not tag[3].strip():
        return False
    from selectolax.lexbor import LexborHTMLParser

    # The tag is renamed, since the parser drops one such as `tr` that stands alone.
    tree = LexborHTMLParser(f"<any-tag {tag[3]}>text")
    node = tree.css_first("any-tag")
    attributes = node.attributes if node else {}
    return (
        attributes.get("hidden", "until-found") != "until-found"
        or bool(HIDING_STYLE.search(attributes.get("style") or ""))
        or any(each.tag == "any-tag" for each in tree.css(selectors))
    )
