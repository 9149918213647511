"""Find the elements of a web page whose text has the colour of its background."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice

from PIL import ImageColor
from selectolax.lexbor import LexborHTMLParser, LexborNode, SelectolaxError

from wikitool.lazy import regex
from wikitool.page.css import LISTED_SELECTOR, declarations
from wikitool.sources.formats.colours import BLACK, CLEAR, UNKNOWN, WHITE, Colour, blends_in
from wikitool.sources.formats.html.css import MOST_RULES, UNREAD_SHEET

# What a declaration means here, once its spaces are removed.
_MEANINGS = {
    "ink": regex(r"color:(.*)"),
    "fill": regex(r"background(?:-color)?:(.*)"),
    # A float can hang out of the box that it is in.
    "unknown ground": regex(r"(?:background|border-image)[^:]*:.*(?:url|gradient|var)\(|float:"),
    # These can make text visible whatever its colour.
    "effect": regex(
        r"(?:-\w+-)?(?:text-(?:shadow|stroke|fill)|background-clip|filter|mix-blend|animation|all)"
        r"[\w-]*:(?!none)|box-shadow:.*inset|color-scheme:.*dark"
    ),
    # Such an element may lie behind any text, or over any other element.
    "moved": regex(
        r"position:(?:absolute|fixed)|margin[\w-]*:.*-[\d.]"
        r"|(?:top|right|bottom|left|inset|transform|translate|grid-area|grid-row[\w-]*):"
    ),
}
_FILLED = ("body", "marquee", "table", "tbody", "td", "tfoot", "th", "thead", "tr")
_ATTRIBUTES = {(tag, "bgcolor"): "background" for tag in _FILLED}
_ATTRIBUTES |= {("font", "color"): "color", ("body", "text"): "color"}
# Browsers give these colours of their own. In an old page, a table inherits none.
_OWN_INK = {"a", "table"}
_OWN_COLOURS = {"button", "dialog", "mark", "textarea"}
_INLINE = {"a", "b", "br", "code", "em", "font", "i", "mark", "small", "span", "strong", "u"}
_MOST_INLINE = 100  # The elements in one are searched, which nested ones would repeat.
_PSEUDO = regex(r"(?<!\\)::?(?!root\b)[\w-]+(?:\((?:[^()]++|\([^()]*+\))*+\))?")
_NOT_ON_SCREEN = regex(r"(?i)@(?:media\s+print$|[\w-]*keyframes)")

# A meaning, its rank in the cascade, and its value. Attributes rank 0, sheets 1 and `style` 2.
_Setting = tuple[str, tuple[int, ...], str]


def unseen_elements(document: LexborHTMLParser, sheets: str) -> set[int]:
    """The `mem_id`s of the elements whose own text is invisible.

    If some of the page's styles are unknown, only an element that sets both colours can be judged.
    """
    elements = [node for node in document.css("*") if node.is_element_node]
    from_sheets = _sheet_settings(document, sheets)
    styles = {}
    for node in elements:
        settings = [*(from_sheets or {}).get(node.mem_id, ()), *_own_settings(node)]
        if settings:
            settings.sort(key=lambda setting: setting[1])
            styles[node.mem_id] = {meaning: value for meaning, _, value in settings}
    is_known = from_sheets is not None and not any("moved" in each for each in styles.values())
    is_known &= not any(node.mem_id in styles for node in document.css("col, colgroup"))
    unseen = set()
    passed_on: dict[int, tuple[Colour, Colour, bool]] = {}
    for node in elements:
        parent = node.parent.mem_id if node.parent else 0
        ink, ground, has_effect = passed_on.get(parent, (BLACK, WHITE, False))
        style = styles.get(node.mem_id, {})
        if not is_known or node.tag in _OWN_COLOURS:
            ink = ground = UNKNOWN
        if "ink" in style or node.tag in _OWN_INK:
            ink = _colour(style.get("ink", ""))
        fill = _fill(node, style)
        ground = ground if fill == CLEAR else fill
        has_effect |= "effect" in style
        passed_on[node.mem_id] = ink, ground, has_effect
        if not has_effect and blends_in(ink, [ground]):
            unseen.add(node.mem_id)
    return unseen


def _fill(node: LexborNode, style: dict[str, str]) -> Colour:
    fill = UNKNOWN if "unknown ground" in style else _colour(style.get("fill", "none"))
    # An inline element paints nothing behind a block in it.
    if fill and node.tag in _INLINE:
        tags = [each.tag for each in islice(node.traverse(), _MOST_INLINE)]
        return fill if len(tags) < _MOST_INLINE and _INLINE.issuperset(tags) else UNKNOWN
    return fill


def _sheet_settings(document: LexborHTMLParser, sheets: str) -> dict[int, list[_Setting]] | None:
    """What the sheets set for each element, in their order. None if they cannot all be read."""
    if UNREAD_SHEET in sheets.lower():
        return None
    rules = []
    for selectors, text, within in declarations(sheets):
        if not any(map(_NOT_ON_SCREEN.match, within)) and any(_settings(text, ())):
            rules += [(each, text, within) for each in LISTED_SELECTOR.findall(selectors)]
        if len(rules) > MOST_RULES:
            return None
    found: dict[int, list[_Setting]] = defaultdict(list)
    for selector, text, within in rules:
        # A rule for some screens or states, or for a part such as ::before, may or may not hold.
        widened = _PSEUDO.sub(":is(*)", selector)
        is_doubtful = bool(within) or widened != selector
        settings = list(_settings(text, (1, is_doubtful, *_specificity(selector)), is_doubtful))
        try:
            for node in document.css(widened):
                found[node.mem_id] += settings
        except SelectolaxError:
            return None
    return found


def _specificity(selector: str) -> Iterator[int]:
    """The numbers of ids, of classes and attributes, and of tags."""
    bare = re.sub(r"\[[^\[\]]*\]|:root", ".a", selector)
    return (len(re.findall(each, bare)) for each in ("#", r"\.", r"(?:^|[\s>+~])\w"))


def _own_settings(node: LexborNode) -> Iterator[_Setting]:
    for name, value in node.attributes.items():
        if name == "style":
            for text in (value or "").split(";"):
                yield from _settings(text, (2,))
        elif name == "background":
            yield "unknown ground", (0,), ""
        elif same_in_css := _ATTRIBUTES.get((node.tag or "", name)):
            # Only here may a colour lack its #.
            value = re.sub("^(?=[0-9A-Fa-f]{6}$)", "#", value or "")
            yield from _settings(f"{same_in_css}:{value}", (0,))


def _settings(text: str, rank: tuple[int, ...], is_doubtful: bool = False) -> Iterator[_Setting]:
    text, important, _ = re.sub(r"\s|/\*.*?\*/", "", text.lower()).partition("!important")
    for meaning, pattern in _MEANINGS.items():
        if found := pattern.match(text):
            value = found[1] if meaning in ("ink", "fill") and not is_doubtful else ""
            yield meaning, (bool(important), *rank), value


def _colour(value: str) -> Colour:
    if value in ("none", "transparent"):
        return CLEAR
    try:
        red, green, blue, *alpha = ImageColor.getrgb(value)
    except ValueError:
        return UNKNOWN
    return CLEAR if alpha == [0] else (red, green, blue) if alpha in ([], [255]) else UNKNOWN
