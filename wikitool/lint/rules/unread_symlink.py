"""A symlink in a page root is not followed, so the pages behind it are not read or published.

It could lead out of the wiki, and git stores only the link.
"""

from collections.abc import Iterator

from wikitool.lazy import regex
from wikitool.lint.rule import Flaw, Rule, Scope

_ATTACHMENT = regex(r"\.(?!md$)[A-Za-z]\w{1,5}$")


def check(scope: Scope) -> Iterator[Flaw]:
    snapshot = scope.snapshot
    for path in snapshot.symlinks:
        holds_pages = snapshot.is_page_path(path if path.endswith(".md") else f"{path}/page.md")
        if holds_pages and not _ATTACHMENT.search(path):
            message = "is a symlink, so what it leads to is not read"
            action = "move the files here, or name their folder in `pages`"
            yield Flaw(1, message, action, path=path)


RULE = Rule(
    "unread-symlink",
    "warning",
    reason=__doc__,
    example={"kb/animals": "(a symlink to ../../elsewhere)\n"},
    check_wiki=check,
)
