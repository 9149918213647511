"""Words for findings and for the report of `lint`."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from wikitool.claims.checks import CHECKS
from wikitool.result import plural, some
from wikitool.wording import Wording
from wikitool.wording.lines import after_writing, diff_lines, next_lines

if TYPE_CHECKING:
    from wikitool.lint.findings import Finding
    from wikitool.lint.habits import Habit
    from wikitool.lint.report import Report


def finding_lines(findings: Iterable[Finding]) -> list[str]:
    return [
        f"{each.path}:{each.line}: {each.severity} {each.rule}: {each.message} -> {each.action}"
        for each in findings
    ]


def habit_line(habit: Habit) -> str:
    found = f"{habit.findings} {habit.rule} on {plural(habit.pages, 'page')}"
    listing = f"`wikitool lint --rule {habit.rule}` lists them"
    if habit.lacks_sources:
        return f"unsure: {found} that also name sources which are not stored; {listing}"
    return f"habit of this wiki: {found}; {listing}"


def quote_a_source(findings: Iterable[Finding]) -> bool:
    """Whether these findings may hold a source's words, as any from a check of claims may."""
    return any(finding.rule in CHECKS for finding in findings)


def annotations_of(report: Report, prefix: str) -> str:
    """GitHub's workflow commands; `prefix` is the wiki's folder in the repository."""
    lines = []
    for finding in report.findings:
        place = f"file={_annotation_property(prefix + finding.path)},line={finding.line}"
        message = _annotation_data(f"{finding.message} -> {finding.action}")
        lines.append(f"::{finding.severity} {place},title={finding.rule}::{message}")
    return "\n".join(lines)


def _annotation_data(text: str) -> str:
    return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")


def _annotation_property(text: str) -> str:
    return _annotation_data(text).replace(":", "%3A").replace(",", "%2C")


def _report(report: Report) -> str:
    lines = diff_lines(report.diff)
    if report.fixed:
        verb = "would write" if report.diff else "wrote"
        lines.append(f"{verb} {plural(len(report.fixed), 'file')}: {some(report.fixed)}")
    counts = ", ".join(f"{number} {rule}" for rule, number in report.counts.items())
    lines.append(f"{plural(report.pages, 'page')}: {counts or 'no findings'}")
    lines += map(habit_line, report.habits)
    for target, pages, near in report.wanted:
        hint = f" (near: {near})" if near else ""
        lines.append(f"wanted by {plural(pages, 'page')}: {target}{hint}")
    return "\n".join([*lines, *finding_lines(report.findings), *next_lines(_more(report))])


def _more(report: Report) -> str | None:
    folded = sum(habit.findings for habit in report.habits)
    if more := sum(report.counts.values()) - folded - len(report.findings):
        return f"{more} more; `wikitool lint --limit 0` lists all"
    return None


def _after_lint(report: Report) -> str | None:
    if report.error:
        return _more(report)  # Otherwise the error's hint is the next step.
    return _more(report) or after_writing(report.fixed, dry_run=bool(report.diff))


WORDINGS = {"Report": Wording(_report, _after_lint, lambda report: quote_a_source(report.findings))}
