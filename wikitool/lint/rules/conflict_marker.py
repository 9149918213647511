"""A merge left its `<<<<<<<` or `>>>>>>>` lines in the page, outside code."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from wikitool.lazy import regex
from wikitool.lint.rule import Flaw, Rule

if TYPE_CHECKING:
    from wikitool.page.model import Page


_MARKER = regex(r"^(?:<{7}|>{7}) ", re.MULTILINE)


def check(page: "Page") -> Iterator[Flaw]:
    if page.unreadable or ("<<<<<<< " not in page.text and ">>>>>>> " not in page.text):
        return
    if marker := _MARKER.search(page.text[: page.body_start] + page.prose):
        action = "keep the right text and delete the marker lines"
        yield Flaw(page.line_at(marker.start()), "holds a merge conflict", action)


RULE = Rule(
    "conflict-marker",
    "error",
    reason=__doc__,
    holds_in_templates=True,
    example={"kb/Otter.md": "Otters live for\n<<<<<<< HEAD\nten years.\n"},
    check_text=check,
)
