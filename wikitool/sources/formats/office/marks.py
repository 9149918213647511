"""Characters that carry through anydoc what it would drop. Unicode reserves them for such use."""

import re
from collections.abc import Iterable, Iterator

from wikitool.sources.formats.blocks import UNREADABLE, aside
from wikitool.sources.formats.inline import Run, Style, written

# A paragraph that holds only this starts a slide.
SLIDE_START = "\U0001fffe"

_FIRST = 0xFDD0  # One for each of the 32 combinations of styles.
# For a field or a control, where a program draws characters that the file does not hold.
UNREAD_TEXT = aside(UNREADABLE)


def ruby(base: str, guide: str) -> str:
    """Characters with a small guide to their reading above them."""
    return base + aside(f"({guide})") if guide else base


def switch_to(style: Style) -> str:
    """The text after this has `style`, until the next switch or the end of its paragraph."""
    return chr(_FIRST + style)


def marked(text: str, style: Style) -> str:
    return switch_to(style) + text + switch_to(Style.PLAIN) if style and text else text


def unmarked(*runs: Run | str) -> str:
    """A paragraph's text, written as its switches and the runs' own styles say."""
    return written(_styled(Run(each) if isinstance(each, str) else each for each in runs))


def _styled(runs: Iterable[Run]) -> Iterator[Run]:
    current = Style.PLAIN
    for text, style in runs:
        for index, piece in enumerate(re.split("([\ufdd0-\ufdef])", text)):
            if index % 2:
                current = Style(ord(piece) - _FIRST)
            elif piece:
                yield Run(piece, style | current)
