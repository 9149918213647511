"""The page or its name is not UTF-8, it is past the size limit, or its folder is closed.

wikitool never rewrites such a page, since it could not keep its bytes.
"""

from collections.abc import Iterator

from wikitool.lint.rule import Flaw, Rule, Scope
from wikitool.page.outline import Outline
from wikitool.wiki.snapshot import Snapshot
from wikitool.wiki.work_tree import WorkTree


def check(snapshot: Snapshot, path: str, outline: Outline) -> Iterator[Flaw]:
    if outline.unreadable:
        line, reason = outline.unreadable
        yield Flaw(line, reason, "save it as UTF-8 text within the size limit")


def check_names(scope: Scope) -> Iterator[Flaw]:
    if isinstance(scope.snapshot, WorkTree):
        for path in filter(scope.snapshot.is_page_path, scope.snapshot.undecodable):
            yield Flaw(1, "its file name is not UTF-8", "rename the file", path=path)
        for folder in scope.snapshot.closed_folders:
            if scope.snapshot.is_page_path(f"{folder}any.md"):
                message = "this folder cannot be listed, so its pages and their links are not seen"
                yield Flaw(1, message, "give yourself permission to read it", path=folder)


RULE = Rule(
    "unreadable-page",
    "error",
    reason=__doc__,
    example={
        "wikitool.toml": "[limits]\npage_bytes = 20\n",
        "kb/Otter.md": "More than twenty bytes of text.\n",
    },
    check_page=check,
    check_wiki=check_names,
)
