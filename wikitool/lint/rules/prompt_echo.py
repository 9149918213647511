"""A line is wikitool's own text: an unfilled placeholder, or an echoed `next:` or budget line.

`--fix` removes such lines, outside code, and nothing else. A placeholder stays until its section
has text.
"""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from wikitool.lint.rule import Flaw, Rule, page_fix
from wikitool.page.echoes import echoes, unfilled
from wikitool.page.outline import Outline
from wikitool.wiki.snapshot import Snapshot

if TYPE_CHECKING:
    from wikitool.page.model import Page


def check(snapshot: Snapshot, path: str, outline: Outline) -> Iterator[Flaw]:
    for line, is_placeholder, is_waiting in outline.echoes:
        kind = "an unfilled placeholder" if is_placeholder else "wikitool's own output"
        removal = "replace the line, or run `wikitool lint --fix`"
        action = "write the text that it asks for" if is_waiting else removal
        yield Flaw(line, f"holds {kind}", action)


def mended(snapshot: Snapshot, path: str, page: "Page") -> str:
    from wikitool.page.splice import apply_edits

    body = page.body
    while spans := sorted(set(echoes(body)) - set(unfilled(body))):
        body = apply_edits(body, [(start, end, "") for start, end in spans])
    result = page.with_text(page.text[: page.body_start] + body)
    # Removing the first line must not expose a `---` block that would become frontmatter.
    is_intact = (result.header, result.problem) == (page.header, page.problem)
    return result.text if is_intact else page.text


RULE = Rule(
    "prompt-echo",
    "warning",
    reason=__doc__,
    example={"kb/Otter.md": "Otters use tools.\nnext: wikitool publish -m Otters\n"},
    check_page=check,
    fix=page_fix(mended),
)
