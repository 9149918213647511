"""Read a style sheet's declarations, for a page of the wiki and for a source alike."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from wikitool.lazy import regex

LISTED_SELECTOR = regex(r"(?:[^,(\[]++|\((?:[^()]++|\([^()]*+\))*+\)|\[[^\[\]]*+\])++")

_COMMENT = regex(r"/\*.*?(?:\*/|\Z)|<!--|-->|\ufeff", re.DOTALL)
_UP_TO_DELIMITER = regex(r"([^{};]*+)([{};]|\Z)")
# Each block carries the heads of those around it, so a sheet could otherwise fill the memory.
_DEEPEST = 20


class Declaration(NamedTuple):
    selector: str  # In a nested rule, it includes the selectors around it.
    text: str  # Such as "color: red".
    within: tuple[str, ...]  # The heads of the blocks around its rule, such as "@media print".


def declarations(sheet: str) -> Iterator[Declaration]:
    blocks: list[tuple[str, tuple[str, ...]]] = []  # Each open block's selector, and all heads.
    for text, delimiter in _UP_TO_DELIMITER.findall(_COMMENT.sub("", sheet)):
        text, (selector, heads) = text.strip(), blocks[-1] if blocks else ("", ())
        if delimiter == "{":
            blocks.append((_nested(text, selector), (*heads[:_DEEPEST], text)))
            continue
        if selector and text:
            yield Declaration(selector, text, heads if heads[-1].startswith("@") else heads[:-1])
        if delimiter == "}" and blocks:
            blocks.pop()


def _nested(selector: str, outer: str) -> str:
    """The selector of a block that stands inside the block of `outer`."""
    if selector.startswith("@"):
        return outer
    # The limit bounds the growth of nested selectors. Dropping `outer` can only match more.
    if not outer or len(outer) * len(selector) > 10_000:
        return selector.replace("&", "*")
    parts = (each if "&" in each else f"& {each}" for each in LISTED_SELECTOR.findall(selector))
    return ",".join(each.replace("&", f":is({outer})", 1) for each in parts)
