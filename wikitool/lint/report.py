"""`lint`: check a wiki and report."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from wikitool.defaults import LISTED_FINDINGS
from wikitool.errors import ChecksFailed, WikiError
from wikitool.lint.findings import Finding, first_findings
from wikitool.lint.habits import Habit, without_habits
from wikitool.lint.published import scope_for, since_published
from wikitool.lint.rule import Rule
from wikitool.lint.rules import RULES, broken_link
from wikitool.lint.runner import Flaws, active_rules, run_rules
from wikitool.result import Result, plural
from wikitool.wiki.handle import WikiHandle
from wikitool.wiki.lookup import chosen_paths, near_name
from wikitool.wiki.settings import Settings
from wikitool.wiki.snapshot import Snapshot

_MOST_WANTED = 5


class Wanted(NamedTuple):
    target: str
    pages: int
    near: str | None


@dataclass
class Report(Result):
    pages: int
    counts: dict[str, int]
    findings: list[Finding]
    wanted: list[Wanted]
    fixed: list[str] = field(default_factory=list)
    diff: str = ""
    habits: list[Habit] = field(default_factory=list)  # Counted, but not among the findings.


def lint(
    wiki: WikiHandle,
    pages: Sequence[str] = (),
    *,
    rules: Sequence[str] = (),
    only_new: bool = False,
    strict: bool = False,
    limit: int = LISTED_FINDINGS,
    snapshot: Snapshot | None = None,
) -> Report:
    """Check the whole wiki, and report on `pages` or on all. `strict` fails on warnings too."""
    snapshot = snapshot or wiki.snapshot()
    wanted = chosen_rules(snapshot.settings, rules)
    with scope_for(wiki, snapshot, wanted) as scope:
        chosen, read = None, len(snapshot.roles.pages)
        if pages:
            chosen = chosen_paths(snapshot, pages)
            read = sum(map(snapshot.is_page, chosen))
            sources = [snapshot.sources[page] for page in chosen if page in snapshot.sources]
            chosen.update(file for source in sources for file in source.files)
        scope = scope._replace(paths=chosen)
        flaws = run_rules(scope, wanted)
        if only_new:
            flaws = since_published(wiki, scope, flaws)
    counts = {name: len(found) for name, found in flaws.items()}
    is_whole = not (pages or rules or only_new)
    flaws, habits = without_habits(snapshot, flaws) if is_whole else (flaws, [])
    findings = first_findings(flaws, snapshot, limit)
    report = Report(read, counts, findings, _wanted_pages(snapshot, flaws, limit), habits=habits)
    settings = wiki.settings
    unknown = [name for name in settings.lint if name not in RULES]
    report.warnings = [f"wikitool.toml: unknown rule `{name}`" for name in unknown]
    errors = sum(n for name, n in counts.items() if RULES[name].severity_in(settings) == "error")
    if errors or (strict and counts):
        failed = plural(errors, "error") if errors else plural(sum(counts.values()), "warning")
        message = f"lint found {failed}"
        report.error = ChecksFailed("lint-failed", message, "do what each finding says")
    return report


def chosen_rules(settings: Settings, names: Sequence[str]) -> list[Rule]:
    """The rules with these names, or all active rules if no name is given."""
    wanted = [name.strip() for each in names for name in each.split(",")]
    for name in wanted:
        if name not in RULES:
            from difflib import get_close_matches

            near = get_close_matches(name, RULES, 1)
            hint = f"did you mean {near[0]}?" if near else f"use one of {', '.join(RULES)}"
            raise WikiError("unknown-rule", f"there is no rule {name!r}", hint)
        if RULES[name].severity_in(settings) == "off":
            hint = f'set `{name} = "warning"` under [lint] in wikitool.toml'
            raise WikiError("rule-is-off", f"the rule {name} is off in this wiki", hint)
    return [rule for rule in active_rules(settings) if not wanted or rule.name in wanted]


def _wanted_pages(snapshot: Snapshot, flaws: Flaws, limit: int) -> list[Wanted]:
    wanted = broken_link.wanted_pages(flaws.get(broken_link.RULE.name, ()))
    listed = wanted[:_MOST_WANTED] if limit else wanted
    return [Wanted(each.name, each.pages, near_name(snapshot, each.name)) for each in listed]
