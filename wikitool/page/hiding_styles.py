"""Read style sheets for the rules that hide an element."""

import re
from contextlib import suppress
from functools import lru_cache

from wikitool.lazy import regex

HIDING_STYLE = regex(r"(?i)display\s*:\s*none|visibility\s*:\s*(?:hidden|collapse)")

_COMMENT = regex(r"/\*.*?(?:\*/|\Z)|<!--|-->|\ufeff", re.DOTALL)
_LISTED_SELECTOR = regex(r"(?:[^,(\[]++|\((?:[^()]++|\([^()]*+\))*+\)|\[[^\[\]]*+\])++")
_NEGATION = regex(r":not\([^()]*\)")
_PIECE = regex(r"([^{};]*+)([{};]|\Z)")
# A rule for paper or for some sizes of screen is layout: another reader sees the element.
_SOMETIMES = regex(r"(?i)@(?:container|media\b.*(?:\(|print)|[\w-]*keyframes)", re.DOTALL)
# Each rule is tried on each element. A sheet with more is not read, and counts as hiding them all.
_MOST_RULES = 2000


@lru_cache(64)  # All the pages of a site share its sheets.
def hiding_selectors(sheet: str) -> list[str]:
    """The selectors of those rules. A rule counts even if another would show the element again."""
    found = []
    blocks: list[str | None] = []  # The open ones' selectors, or None if they hold only sometimes.
    for text, sign in _PIECE.findall(_COMMENT.sub("", sheet)):
        text, outer = text.strip(), blocks[-1] if blocks else ""
        if sign == "{":
            is_conditional = outer is None or _SOMETIMES.match(text)
            blocks.append(None if is_conditional else _nested(text, outer or ""))
            continue
        if outer and HIDING_STYLE.match(text):
            found += _LISTED_SELECTOR.findall(outer)
        if sign == "}" and blocks:
            blocks.pop()
        if len(found) > _MOST_RULES:
            return ["*"]
    return list(filter(None, map(_testable, dict.fromkeys(found))))


def _nested(selector: str, outer: str) -> str:
    """The selector of a block that stands inside the block of `outer`."""
    if selector.startswith("@"):
        return outer
    # The limit keeps nested selectors from growing without bound. Alone, this one hides more.
    if not outer or len(outer) * len(selector) > 10_000:
        return selector.replace("&", "*")
    parts = (each if "&" in each else f"& {each}" for each in _LISTED_SELECTOR.findall(selector))
    return ",".join(each.replace("&", f":is({outer})", 1) for each in parts)


def _testable(selector: str) -> str:
    """Empty for one that the matcher does not know, such as a pseudo-element's.

    A `:not(…)` that it does not know, such as `:not(:focus-within)`, is taken to hold.
    """
    from selectolax.lexbor import LexborHTMLParser, SelectolaxError

    for form in (selector, _NEGATION.sub("", selector)):
        with suppress(SelectolaxError):
            LexborHTMLParser("").css(form)
            return form.strip()
    return ""
