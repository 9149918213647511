"""Characters that carry through anydoc what it would drop. Unicode reserves them for such use."""

import re
from collections.abc import Iterator

from wikitool.sources.formats.blocks import ASIDE_END, ASIDE_START
from wikitool.sources.formats.inline import UNREADABLE, Run, Style

# A paragraph that holds only this starts a slide.
SLIDE_START = "\U0001fffe"

_FIRST = 0xFDD0  # One for each of the 32 combinations of styles.
# XML does not allow the two characters that bound an aside, so these stand for them.
_ASIDE_START, _ASIDE_END = "\U0002fffe", "\U0002ffff"
# For a field or a control, where a program draws characters that the file does not hold.
UNREAD_TEXT = _ASIDE_START + UNREADABLE + _ASIDE_END


def as_aside(text: str) -> str:
    """`text` as a part that a quotation may read past."""
    inner = re.sub(f"[{ASIDE_START}{ASIDE_END}{_ASIDE_START}{_ASIDE_END}]", "", text)
    return _ASIDE_START + inner + _ASIDE_END if inner else ""


def ruby(base: str, guide: str) -> str:
    """Characters with a small guide to their reading above them."""
    return base + as_aside(f"({guide})") if guide else base


def for_xml(text: str) -> str:
    """Text that was read already, made fit to pass through anydoc."""
    return text.replace(ASIDE_START, _ASIDE_START).replace(ASIDE_END, _ASIDE_END)


def switch_to(style: Style) -> str:
    """The text after this has `style`, until the next switch or the end of its paragraph."""
    return chr(_FIRST + style)


def marked(text: str, style: Style) -> str:
    return switch_to(style) + text + switch_to(Style.PLAIN) if style and text else text


def styled(runs: list[Run]) -> Iterator[Run]:
    """A paragraph's runs, with its switches turned into styles."""
    current = Style.PLAIN
    for carried, style in runs:
        text = carried.replace(_ASIDE_START, ASIDE_START).replace(_ASIDE_END, ASIDE_END)
        for index, piece in enumerate(re.split("([\ufdd0-\ufdef])", text)):
            if index % 2:
                current = Style(ord(piece) - _FIRST)
            elif piece:
                yield Run(piece, style | current)
