"""Lines of a body that are metadata and hold no claim: the page's own date, or an empty label."""

import re
from collections.abc import Iterator

from wikitool.lazy import regex
from wikitool.page.spellings import WORDS, Role

_DATE_LABELS = "|".join(map(re.escape, sorted(WORDS[Role.OWN_DATE])))
DATE = r"\d{4}[-/.年]\d\d?[-/.月]\d\d?日?(?:[T ][\d:.]+Z?)?|\d\d?\.\d\d?\.\d{4}"
_SPELLED_DATE = r"(?:\d\d?\.? )?[^\W\d]{3,9}\.? (?:\d\d?, )?\d{4}"
# A label without a value, as in `- **Type:**`. It is bold or one word, and the line ends there.
_BLANK_LABEL = regex(
    r"[ \t>]*+(?:[-*+] )?(?:\*\*[^\d\n]++|[^\d\s]{2,16}+)[ \t\r]*+"
    r"(?:\Z|\n(?=\s*\Z|[ \t\r]*\n|[-*+#]|\S+[:：]))"
)
# A label whose value is the block below it. Below a list item, that block is indented further.
_LEAD_IN = regex(
    r"([ \t>]*+)([-*+] )?+.*+\n(?:[ \t\r>]*\n)*+"
    r"(?(2)\1[ \t]|(?!#|---|\[\^|(?:\*\*[^*\n]+|\S+)[:：]))[ \t>]*+\S"
)
_OWN_DATE = regex(
    rf"(?i)[\W_]*+(?:{_DATE_LABELS})(?: on)?[\s:：*_]*+(?:{DATE}|{_SPELLED_DATE})[\W_]*+"
)
_YEAR = regex(r"20\d\d")
_LONGEST_DATE_LINE = 80


def is_empty_label(text: str, line_start: int) -> bool:
    return bool(_BLANK_LABEL.match(text, line_start)) and not _LEAD_IN.match(text, line_start)


def date_lines(prose: str, offset: int) -> Iterator[tuple[int, int]]:
    """The spans of lines such as `Updated: 2026-03-01`, shifted by `offset`."""
    end = 0
    while year := _YEAR.search(prose, end):
        start = prose.rfind("\n", end, year.start()) + 1 or end
        end = prose.find("\n", year.end()) + 1 or len(prose)
        if end - start < _LONGEST_DATE_LINE and _OWN_DATE.fullmatch(prose, start, end):
            yield start + offset, end + offset
