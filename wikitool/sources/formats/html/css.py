"""The CSS that changes what text means: raised, lowered, struck, or in a symbol font."""

import re
from collections.abc import Callable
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
MOST_RULES = 2000  # Each is matched against the whole page.
UNREAD_SHEET = "@import"  # It stands for styles that are not at hand.
# What may style a page besides its sheets: scripts, and styles that hold only for some readers.
_OTHER_STYLING = (
    "script[src], noscript style, link[as=style], link[rel~=stylesheet]:not([rel=stylesheet]), "
    ":is(link[rel=stylesheet], style)[media]:not([media=all], [media=screen]), "
    "meta[name=color-scheme][content*=dark]"
)


def style_sheets(
    document: LexborHTMLParser, read: Callable[[str], str | None] = lambda _: None
) -> str:
    """The page's sheets as one. `read` gives a linked sheet by its address, if it can."""
    links = (each.attributes["href"] or "" for each in document.css("link[rel=stylesheet][href]"))
    sheets = [*map(read, dict.fromkeys(links)), *(each.text() for each in document.css("style"))]
    scripts = " ".join(each.text() for each in document.css("script"))
    if document.css_first(_OTHER_STYLING) or re.search("style|class", scripts):
        sheets.insert(0, None)
    return "\n".join(f"{UNREAD_SHEET};" if each is None else each for each in sheets)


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
    if len(rules) > MOST_RULES:
        raise too_complex(f"over {MOST_RULES:,} of its style rules raise, lower or strike text")
    return rules


def css_style(text: str) -> Style:
    found = (style for rule, style in _CSS_STYLES.items() if re.search(rule, text, re.I))
    return Style(sum(found))
