"""Text that wikitool itself wrote for an agent, and that does not belong in a page."""

import re
from typing import Final

from wikitool.lazy import regex
from wikitool.page.masking import BLANK, mask

PLACEHOLDER_START: Final = "<!-- wikitool: "

_COMMANDS = "init|status|survey|ingest|search|show|apply|publish|lint|index|budget"
_NEXT = rf"(?:\d+ more; |the edits are written; [^`\n]*)?`?wikitool (?:{_COMMANDS})\b"
_ECHO = regex(
    rf"^(?:<!-- wikitool: [^\n<>]*-->|(?:cut; )?next: {_NEXT}[^\n]*"
    r"|budget: call \d+ of \d+, past the usual[^\n]*)[ \t\r]*(?:\n|\Z)",
    re.MULTILINE,
)


def echoes(body: str) -> list[tuple[int, int]]:
    """The lines that hold an unfilled placeholder, or an echoed `next:` or budget line."""
    if "wikitool" not in body and "budget: call" not in body:
        return []
    # A placeholder is a comment, and so is masked like code. Disguised, it shows where it stands.
    prose = mask(body.replace(PLACEHOLDER_START, "x" * len(PLACEHOLDER_START)))
    return [match.span() for match in _ECHO.finditer(body) if prose[match.start()] != BLANK]
