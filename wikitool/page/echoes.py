"""Text that wikitool itself wrote for an agent, and that does not belong in a page."""

import re
from typing import Final

from wikitool.lazy import regex
from wikitool.page.mask import BLANK, mask
from wikitool.page.sections import sections

PLACEHOLDER_START: Final = "<!-- wikitool: "

_COMMANDS = "init|status|survey|ingest|search|show|apply|publish|lint|index|budget"
_NEXT = rf"(?:\d+ more; |the edits are written; [^`\n]*)?`?wikitool (?:{_COMMANDS})\b"
_ECHO = regex(
    rf"^(?:<!-- wikitool: [^\n<>]*-->|(?:cut; )?next: {_NEXT}[^\n]*"
    r"|budget: call \d+ of \d+, past the usual[^\n]*)[ \t\r]*(?:\n|\Z)",
    re.MULTILINE,
)
# What a page may have round its text: `**Sources**: …`, `> Updated: …`, `*Updated: …*` and a rule.
_FRAME = regex(
    r"(?m)^(?:(?:[-*>] )?\*\*[^*\n]+(?:[:：]\*\*|\*\*[:：])|(?:> |[*_])[\w ]{1,30}:|---).*"
)


def echoes(body: str) -> list[tuple[int, int]]:
    """The lines that hold an unfilled placeholder, or an echoed `next:` or budget line."""
    if "wikitool" not in body and "budget: call" not in body:
        return []
    # `mask` would blank a placeholder as a comment. Without its opening, only one in code is.
    prose = mask(body.replace(PLACEHOLDER_START, "x" * len(PLACEHOLDER_START)))
    return [match.span() for match in _ECHO.finditer(body) if prose[match.start()] != BLANK]


def unfilled(body: str) -> list[tuple[int, int]]:
    """The placeholders whose section has no text yet. Each is the only sign of work left undone."""
    spans = echoes(body)
    placeholders = [span for span in spans if body[span[0]] == "<"]
    if not placeholders:
        return []
    parts = sections(body, mask(body))
    characters = list(body)
    for start, end in [*spans, *((part.start, part.text_start) for part in parts)]:
        characters[start:end] = " " * (end - start)
    written = "".join(characters)

    def is_unfilled(at: int) -> bool:
        own = next((part for part in reversed(parts) if part.start <= at), None)
        text = written[own.start : own.end] if own else written
        if own and own.level > 1:  # Below a rule come the lines that close the page.
            return not text.partition("\n---")[0].strip()
        return not _FRAME.sub("", text).strip()

    return [span for span in placeholders if is_unfilled(span[0])]
