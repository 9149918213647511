"""Two paths differ only in case or Unicode form, so macOS and Windows can hold only one.

The same name in two folders is fine; a link that fits both is an `ambiguous-link`.
"""

from collections.abc import Iterator

from wikitool.lint.rule import Flaw, Rule, Scope
from wikitool.page.names import fold


def check(scope: Scope) -> Iterator[Flaw]:
    snapshot = scope.snapshot
    first: dict[str, str] = {}
    for path in snapshot.namesakes():
        other = first.setdefault(fold(path), path)
        if other != path and (snapshot.is_page_path(path) or snapshot.is_raw(path)):
            message = f"differs from {other} only in case or Unicode form"
            action = "rename one with `wikitool mv`, or `wikitool merge` them"
            yield Flaw(1, message, action, path=path)


RULE = Rule(
    "name-collision",
    "error",
    reason=__doc__,
    holds_in_templates=True,
    example={"kb/Otter.md": "An animal.\n", "kb/otter.md": "A boat.\n"},
    check_wiki=check,
)
