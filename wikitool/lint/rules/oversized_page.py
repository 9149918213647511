"""A page is past `[limits] long_page_bytes` (64 KB), and costs an agent much to read."""

from collections.abc import Iterator

from wikitool.lint.links import is_entry_page
from wikitool.lint.rule import Flaw, Rule
from wikitool.page.outline import Outline
from wikitool.wiki.snapshot import Snapshot


def check(snapshot: Snapshot, path: str, outline: Outline) -> Iterator[Flaw]:
    is_long = outline.size > snapshot.settings.limits.long_page_bytes
    if is_long and not outline.unreadable and not is_entry_page(snapshot, path):
        action = 'split it: `wikitool mv "PAGE#Heading" "New Page"`'
        yield Flaw(1, f"is {outline.size // 1024} KB long", action)


RULE = Rule(
    "oversized-page",
    "warning",
    reason=__doc__,
    example={
        "wikitool.toml": "[limits]\nlong_page_bytes = 20\n",
        "kb/Otter.md": "More than twenty bytes of text.\n",
    },
    check_page=check,
)
