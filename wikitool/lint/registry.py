"""What a rule is, and what it is given."""

from collections.abc import Callable, Iterable
from typing import Literal, NamedTuple

from wikitool.wiki.settings import Settings
from wikitool.wiki.snapshot import Snapshot

Severity = Literal["error", "warning"]


class Baseline(NamedTuple):
    """The published state, and the paths that it holds with other content."""

    published: Snapshot
    modified: list[str]


class Scope(NamedTuple):
    wiki: Snapshot
    # Asking git costs time, so these are called only by the rules that need them.
    baseline: Callable[[], Baseline | None] = lambda: None
    committable: Callable[[Snapshot], Snapshot] = lambda snapshot: snapshot


class Hit(NamedTuple):
    path: str
    line: int
    message: str
    action: str
    # What the hit is about, free of line numbers and wording, to tell old errors from new ones.
    subject: str = ""


Check = Callable[[Scope], Iterable[Hit]]


class Rule(NamedTuple):
    name: str
    severity: Severity
    fix: Literal["safe", "unsafe", "advice"]
    check: Check

    def severity_in(self, settings: Settings) -> str:
        return settings.lint.get(self.name, self.severity)


RULES: dict[str, Rule] = {}


def rule(
    name: str, severity: Severity, fix: Literal["safe", "unsafe", "advice"] = "advice"
) -> Callable[[Check], Check]:
    """Register a rule. Its docstring becomes its entry in the rule reference."""

    def register(check: Check) -> Check:
        RULES[name] = Rule(name, severity, fix, check)
        return check

    return register


def defects(scope: Scope, name: str, action: str) -> Iterable[Hit]:
    """What the parser already found in single pages."""
    for path, facts in scope.wiki.pages.items():
        if name in facts.defects_json:
            for defect in facts.defects:
                if defect.rule == name:
                    yield Hit(path, defect.line, defect.message, action, defect.subject)
