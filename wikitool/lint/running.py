"""Run the rules on one state of a wiki, redoing only what has changed since the last run."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from wikitool.lint.rule import Flaw, Rule, Scope
from wikitool.lint.rules import RULES
from wikitool.store.contents import Measure
from wikitool.store.packing import Unpacker, pack
from wikitool.store.page_table import PageTable
from wikitool.wiki.settings import Settings
from wikitool.wiki.snapshot import Snapshot

if TYPE_CHECKING:
    from wikitool.page.model import Page

Flaws = dict[str, list[Flaw]]  # By rule.

_unpack_flaws = Unpacker(list[tuple[str, Flaw]])


def active_rules(settings: Settings, only_errors: bool = False) -> list[Rule]:
    """Errors first."""
    severities = ("error",) if only_errors else ("error", "warning")
    return [
        rule for each in severities for rule in RULES.values() if rule.severity_in(settings) == each
    ]


def run_rules(scope: Scope, rules: list[Rule]) -> Flaws:
    snapshot, paths = scope.snapshot, scope.paths
    for rule in rules:
        snapshot.expect([*rule.measures, _TEXT_FLAWS] if rule.check_text else rule.measures)
    found: Flaws = {rule.name: [] for rule in rules}
    for path, name, line, message, action, subject, missing in _kept_findings(scope, rules):
        if name in found:
            found[name].append(Flaw(line, message, action, subject, missing, path))
    for rule in rules:
        if rule.check_wiki:
            flaws = rule.check_wiki(scope)
            found[rule.name] += [flaw for flaw in flaws if paths is None or flaw.path in paths]
        if snapshot.settings.templates and not rule.holds_in_templates:
            is_template = snapshot.settings.is_template
            found[rule.name] = [flaw for flaw in found[rule.name] if not is_template(flaw.path)]
        if is_excused := rule.is_excused:
            flaws = found[rule.name]
            found[rule.name] = [flaw for flaw in flaws if not is_excused(snapshot.settings, flaw)]
    return {name: flaws for name, flaws in found.items() if flaws}


def _kept_findings(scope: Scope, rules: list[Rule]) -> "Iterator[_FindingRow]":
    """Those of `check_page` and `check_text`, which the catalog keeps."""
    for table, names in (
        (_PAGE_FINDINGS, [rule.name for rule in rules if rule.check_page]),
        (_TEXT_FINDINGS, [rule.name for rule in rules if rule.check_text]),
    ):
        if names and scope.paths is None:
            yield from scope.snapshot.table(table).with_any("rule", names)
        elif names:
            yield from scope.snapshot.table(table).at(scope.paths)


def _text_flaws(page: "Page") -> bytes:
    found = [
        (rule.name, flaw)
        for rule in RULES.values()
        if rule.check_text
        for flaw in rule.check_text(page)
    ]
    return pack(found) if found else b""


class _FindingRow(NamedTuple):
    """A `Flaw`, with its path first and its rule's name."""

    path: str
    rule: str
    line: int
    message: str
    action: str
    subject: str
    missing: str


def _page_finding_rows(snapshot: Snapshot, paths: list[str]) -> Iterable[_FindingRow]:
    # Also of rules that are off: `ingest` names the wanted pages whatever the settings say.
    checks = [(rule.name, rule.check_page) for rule in RULES.values() if rule.check_page]
    for path, outline in snapshot.outlines(paths):
        for name, check in checks:
            for flaw in check(snapshot, path, outline):
                yield _FindingRow(path, name, *flaw[:-1])


def _text_finding_rows(snapshot: Snapshot, paths: list[str]) -> Iterable[_FindingRow]:
    # As a measure, since a page that a change merely reaches need not be read again.
    for path, packed in snapshot.measures(_TEXT_FLAWS, paths).items():
        if packed:
            yield from (_FindingRow(path, name, *flaw[:-1]) for name, flaw in _unpack_flaws(packed))


_TEXT_FLAWS = Measure("flaws", _text_flaws)
_PAGE_FINDINGS = PageTable("page_findings", _FindingRow, _page_finding_rows, indexed=("rule",))
_TEXT_FINDINGS = PageTable("text_findings", _FindingRow, _text_finding_rows)
