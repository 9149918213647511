"""A merge left its `<<<<<<<` or `>>>>>>>` lines in the page, outside code."""

from collections.abc import Iterator

from wikitool.lint.rule import Flaw, Rule
from wikitool.page.outline import Outline
from wikitool.wiki.snapshot import Snapshot


def check(snapshot: Snapshot, path: str, outline: Outline) -> Iterator[Flaw]:
    if outline.conflict_line:
        action = "keep the right text and delete the marker lines"
        yield Flaw(outline.conflict_line, "holds a merge conflict", action)


RULE = Rule(
    "conflict-marker",
    "error",
    reason=__doc__,
    holds_in_templates=True,
    example={"kb/Otter.md": "Otters live for\n<<<<<<< HEAD\nten years.\n"},
    check_page=check,
)
