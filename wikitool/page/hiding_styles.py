"""Read style sheets for the rules that hide an element."""

import re
from contextlib import suppress
from functools import lru_cache

from wikitool.lazy import regex

HIDING_STYLE = regex(r"(?i)display\s*:\s*none|visibility\s*:\s*(?:hidden|collapse)")

_COMMENT = regex(r"/\*.*?(?:\*/|\Z)|<!--|-->|\ufeff", re.DOTALL)
_LISTED_SELECTOR = regex(r"(?:[^,(\[]++|\((?:[^()]++|\([^()]*+\))*+\)|\[[^\[\]]*+\])++")
_NEGATION = regex(r":not\([^()]*\)")
_UP_TO_DELIMITER = regex(r"([^{};]*+)([{};]|\Z)")
# A rule for print or for some screen sizes is only layout: other readers see the element.
_CONDITIONAL = regex(r"(?i)@(?:container|media\b.*(?:\(|print)|[\w-]*keyframes)", re.DOTALL)
# Each rule is tried on each element. A sheet with more is not read, and counts as hiding them all.
_MOST_RULES = 2000


@lru_cache(64)  # All the pages of a site share its sheets.
def hiding_selectors(sheet: str) -> list[str]:
    """The selectors of the rules that hide, even if another rule would show the element again."""
    found = []
    blocks: list[str | None] = []  # Each open block's selector, or None if it is conditional.
    for text, delimiter in _UP_TO_DELIMITER.findall(_COMMENT.sub("", sheet)):
        text, outer = text.strip(), blocks[-1] if blocks else ""
        if delimiter == "{":
            is_conditional = outer is None or _CONDITIONAL.match(text)
            blocks.append(None if is_conditional else _nested(text, outer or ""))
            continue
        if outer and HIDING_STYLE.match(text):
            found += _LISTED_SELECTOR.findall(outer)
        if delimiter == "}" and blocks:
            blocks.pop()
        if len(found) > _MOST_RULES:
            return ["*"]
    return list(filter(None, map(_supported_form, dict.fromkeys(found))))


def _nested(selector: str, outer: str) -> str:
    """The selector of a block that stands inside the block of `outer`."""
    if selector.startswith("@"):
        return outer
    # The limit bounds the growth of nested selectors. Dropping `outer` can only hide more.
    if not outer or len(outer) * len(selector) > 10_000:
        return selector.replace("&", "*")
    parts = (each if "&" in each else f"& {each}" for each in _LISTED_SELECTOR.findall(selector))
    return ",".join(each.replace("&", f":is({outer})", 1) for each in parts)


def _supported_form(selector: str) -> str:
    """The selector in a form that the matcher supports, or else "", as for a pseudo-element.

    An unsupported `:not(…)`, such as `:not(:focus-within)`, is dropped, and so counts as true.
    """
    from selectolax.lexbor import LexborHTMLParser, SelectolaxError

    for form in (selector, _NEGATION.sub("", selector)):
        with suppress(SelectolaxError):
            LexborHTMLParser("").css(form)
            return form.strip()
    return ""
