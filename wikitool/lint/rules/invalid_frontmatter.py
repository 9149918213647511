"""The frontmatter is bad YAML, repeats a key, is not a mapping or is not closed.

Its fields are then unknown, so the page has no title, type or summary. `--fix` quotes an unquoted
colon and turns `related: [[a]], [[b]]` into a list, provided that this makes all of it valid.
"""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from wikitool.lint.rule import Flaw, Rule, page_fix
from wikitool.page.outline import Outline
from wikitool.wiki.snapshot import Snapshot

if TYPE_CHECKING:
    from wikitool.page.model import Page


def check(snapshot: Snapshot, path: str, outline: Outline) -> Iterator[Flaw]:
    if outline.problem and not outline.unreadable:
        message = f"frontmatter: {outline.problem.message}"
        yield Flaw(outline.problem.line, message, "run `wikitool lint --fix`, or mend the line")


def mended(snapshot: Snapshot, path: str, page: "Page") -> str:
    from wikitool.page.repair import repaired

    return repaired(page).text


RULE = Rule(
    "invalid-frontmatter",
    "error",
    reason=__doc__,
    example={"kb/Otter.md": "---\ntitle: Otters: a life\n---\n"},
    check_page=check,
    fix=page_fix(mended),
    may_be_a_habit=True,
)
