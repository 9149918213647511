"""The CSS that changes what text means: raised, lowered, struck, or in a symbol font."""

import re
from contextlib import suppress
from functools import lru_cache

from selectolax.lexbor import LexborHTMLParser, LexborNode, SelectolaxError

from wikitool.page.css import declarations
from wikitool.sources.formats.extracted import too_complex
from wikitool.sources.formats.inline import Style

_CSS_STYLES = {
    r"vertical-align\s*:\s*super": Style.RAISED,
    r"vertical-align\s*:\s*sub": Style.LOWERED,
    r"text-decoration[\w-]*\s*:[^;]*line-through": Style.STRUCK,
    r"""font-family\s*:\s*["']?symbol["']?\s*(?:;|$)""": Style.SYMBOL,
    r"""font-family\s*:\s*["']?wingdings["']?\s*(?:;|$)""": Style.DINGBAT,
}
_MOST_RULES = 2000  # Each is matched against the whole page.


def style_sheets(document: LexborHTMLParser) -> str:
    return "\n".join(sheet.text() for sheet in document.css("style"))


def sheet_styles(body: LexborNode, sheets: str) -> dict[int, Style]:
    """The style that the sheets give to each element, by its `mem_id`."""
    styles: dict[int, Style] = {}
    for selector, style in _meaningful_rules(sheets):
        with suppress(SelectolaxError):  # Browsers skip a rule that they cannot parse, too.
            for node in body.css(selector):
                styles[node.mem_id] = styles.get(node.mem_id, Style.PLAIN) | style
    return styles


@lru_cache(4)  # The chapters of a book share their sheets.
def _meaningful_rules(sheets: str) -> set[tuple[str, Style]]:
    """The top-level rules that change what text means. Those in @media apply only sometimes."""
    top_level = (each for each in declarations(sheets) if not each.within)
    rules = {(selector, style) for selector, text, _ in top_level if (style := css_style(text))}
    if len(rules) > _MOST_RULES:
        raise too_complex(f"over {_MOST_RULES:,} of its style rules raise, lower or strike text")
    return rules


def css_style(text: str) -> Style:
    found = (style for rule, style in _CSS_STYLES.items() if re.search(rule, text, re.I))
    return Style(sum(found))
