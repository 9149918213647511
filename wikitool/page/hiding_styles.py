"""Read style sheets for the rules that hide an element."""

import re
from contextlib import suppress
from functools import lru_cache

from wikitool.lazy import regex
from wikitool.page.css import LISTED_SELECTOR, declarations

HIDING_STYLE = regex(r"(?i)display\s*:\s*none|visibility\s*:\s*(?:hidden|collapse)")

_NEGATION = regex(r":not\([^()]*\)")
# A rule for print or for some screen sizes is only layout: other readers see the element.
_CONDITIONAL = regex(r"(?i)@(?:container|media\b.*(?:\(|print)|[\w-]*keyframes)", re.DOTALL)
# Each rule is tried on each element. A sheet with more is not read, and counts as hiding them all.
_MOST_RULES = 2000


@lru_cache(64)  # All the pages of a site share its sheets.
def hiding_selectors(sheet: str) -> list[str]:
    """The selectors of the rules that hide, even if another rule would show the element again."""
    found = []
    for selector, text, within in declarations(sheet):
        if HIDING_STYLE.match(text) and not any(map(_CONDITIONAL.match, within)):
            found += LISTED_SELECTOR.findall(selector)
        if len(found) > _MOST_RULES:
            return ["*"]
    return list(filter(None, map(_supported_form, dict.fromkeys(found))))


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
