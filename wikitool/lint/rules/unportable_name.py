"""Git on another system cannot check the file out under this name.

One such file makes a whole clone fail on Windows.
"""

from collections.abc import Iterator

from wikitool.lint.rule import Flaw, Rule, Scope
from wikitool.page.outline import Outline
from wikitool.page.portability import why_unportable
from wikitool.wiki.snapshot import Snapshot


def check(snapshot: Snapshot, path: str, outline: Outline) -> Iterator[Flaw]:
    return _flaws(path)


def check_sources(scope: Scope) -> Iterator[Flaw]:
    for path in scope.snapshot.raw_files:
        yield from _flaws(path)


def _flaws(path: str) -> Iterator[Flaw]:
    if reason := why_unportable(path):
        yield Flaw(1, reason, "rename it with `wikitool mv`", path=path)


RULE = Rule(
    "unportable-name",
    "warning",
    reason=__doc__,
    holds_in_templates=True,
    example={"kb/Why otters?.md": "They use tools.\n"},
    check_page=check,
    check_wiki=check_sources,
)
