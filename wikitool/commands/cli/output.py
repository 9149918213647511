"""Write to the terminal, with colours, and without the control codes in users' text."""

import os
import re
import sys
from typing import TextIO

from wikitool.wording.escaping import printable

_BAR_WIDTH = 20
_COLOURS = (
    (r"^error:|(?<=\d: )error(?= )|\[-.*?-\]", "31"),
    (r"^(?:warning|budget):|(?<=\d: )warning(?= )", "33"),
    (r"\{\+.*?\+\}", "32"),
    (r"^(?:===.*|next:|hint:)", "1"),
)


def write(text: str, stream: TextIO | None, is_data: bool = False) -> None:
    if not text or stream is None:
        return
    if not is_data:
        text = printable(text)
        if stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb":
            for pattern, colour in _COLOURS:
                text = re.sub(pattern, f"\x1b[{colour}m\\g<0>\x1b[0m", text, flags=re.MULTILINE)
    try:
        stream.write(f"{text}\n")
        stream.flush()
    except OSError:
        # The reader has gone, as `head` does. Python would complain again when it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def report_waiting() -> None:
    if sys.stderr and sys.stderr.isatty():
        write("waiting for another wikitool command to finish in this wiki", sys.stderr)


def progress(done: int, total: int, label: str) -> None:
    """Draw a progress bar on a terminal. The next call replaces it, and the last erases it."""
    if total > 1 and sys.stderr.isatty():
        line = ""
        if done < total:
            bar = ("#" * (_BAR_WIDTH * done // total)).ljust(_BAR_WIDTH, "-")
            line = f"[{bar}] {done + 1}/{total} {printable(label)[-40:]}"
        sys.stderr.write(f"\r\x1b[K{line}")
        sys.stderr.flush()
