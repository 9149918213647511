"""What a rule is, and what it is given."""

from collections.abc import Callable, Iterable
from typing import Literal, NamedTuple

from wikitool.wiki.settings import Settings
from wikitool.wiki.snapshot import Snapshot

Severity = Literal["error", "warning"]
Fix = Literal["safe", "unsafe", "advice"]
# What a rule reads, and so when an earlier run's hits still hold (see `incremental`):
#   page     one page at a time, from `checked`, and the names that its links can reach
#   outline  all pages' fields, links and citations, but neither their text nor their line numbers
#   text     anything; it always runs
Reach = Literal["page", "outline", "text"]


class Baseline(NamedTuple):
    """The published state, and the paths whose content has changed or gone since."""

    published: Snapshot
    modified: list[str]


class Scope(NamedTuple):
    wiki: Snapshot
    # Asking git costs time, so these are called only by the rules that need them.
    baseline: Callable[[], Baseline | None] = lambda: None
    ignored: Callable[[], list[str]] = list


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
    fix: Fix
    reach: Reach
    check: Check

    def severity_in(self, settings: Settings) -> str:
        return settings.lint.get(self.name, self.severity)


RULES: dict[str, Rule] = {}


def rule(
    name: str, severity: Severity, fix: Fix = "advice", reach: Reach = "page"
) -> Callable[[Check], Check]:
    """Register a rule. Its docstring becomes its entry in the rule reference."""

    def register(check: Check) -> Check:
        RULES[name] = Rule(name, severity, fix, reach, check)
        return check

    return register


def defects(scope: Scope, name: str, action: str) -> Iterable[Hit]:
    """What the parser already found in single pages."""
    for path, facts in scope.wiki.checked.items():
        if name in facts.defects_json:
            for defect in facts.defects:
                if defect.rule == name:
                    yield Hit(path, defect.line, defect.message, action, defect.subject)
