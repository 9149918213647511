"""Unicode noncharacters that pass through anydoc, to carry styles that it would drop."""

import re

from wikitool.sources.formats.blocks import UNREADABLE, aside
from wikitool.sources.formats.inline import Run, Style, render_runs

# A paragraph that holds only this starts a slide.
SLIDE_START = "\U0001fffe"

_FIRST = 0xFDD0  # The first of 32 switches, one for each combination of styles.
# For a field or a control, where a program draws characters that the file does not hold.
UNREAD_TEXT = aside(UNREADABLE)


def ruby(base: str, guide: str) -> str:
    """Ruby text: characters, followed by the guide to their reading that stands above them."""
    return base + aside(f"({guide})") if guide else base


def switch_to(style: Style) -> str:
    """The character that gives `style` to the text up to the next switch or the paragraph's end."""
    return chr(_FIRST + style)


def marked(text: str, style: Style) -> str:
    return switch_to(style) + text + switch_to(Style.PLAIN) if style and text else text


def render_marked(*runs: Run | str) -> str:
    """A paragraph as plain text, in the styles of its switches and of the runs themselves."""
    styled, current = [], Style.PLAIN
    for run in runs:
        text, style = Run(run) if isinstance(run, str) else run
        for index, piece in enumerate(re.split("([\ufdd0-\ufdef])", text)):
            if index % 2:
                current = Style(ord(piece) - _FIRST)
            elif piece:
                styled.append(Run(piece, style | current))
    return render_runs(styled)
