"""An index or `provenance.md` is not what a rebuild writes. Hand-written ones are exempt."""

from collections.abc import Iterator

from wikitool.lint.generated.expected import outdated, writable
from wikitool.lint.rule import Fix, Flaw, Rule, Scope
from wikitool.wiki.planned import without


def check(scope: Scope) -> Iterator[Flaw]:
    for path in _outdated(scope):
        message = "is out of date" if path in scope.snapshot.files else "is missing"
        yield Flaw(1, message, "publish rebuilds it; or run `wikitool index rebuild`", path=path)


def rebuilt(scope: Scope, paths: list[str]) -> dict[str, bytes | None]:
    return writable(scope.snapshot, _outdated(scope))


def _outdated(scope: Scope) -> dict[str, bytes | None]:
    if not scope.snapshot.has_generated_files:
        return {}
    return outdated(without(scope.snapshot, scope.ignored()), None)


RULE = Rule(
    "stale-index",
    "warning",
    reason=__doc__,
    holds_in_templates=True,
    example={"wikitool.toml": "format = 1\n", "kb/Otter.md": "No index lists this page yet.\n"},
    check_wiki=check,
    asks_git=True,
    fix=Fix(rebuilt),
)
