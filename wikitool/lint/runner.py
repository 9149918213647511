"""Run the rules on one state of a wiki, redoing only what has changed since the last run."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from wikitool.claims.verdicts import CLAIM_FINDINGS
from wikitool.lazy import lazy
from wikitool.lint.rule import Flaw, Rule, Scope
from wikitool.lint.rules import RULES
from wikitool.wiki.catalog.page_table import Derivation, PageTable, Rows
from wikitool.wiki.settings import Settings
from wikitool.wiki.snapshot import Snapshot
from wikitool.wiki.tables import FindingRow

Flaws = dict[str, Sequence[Flaw]]  # By rule.


def active_rules(settings: Settings, only_errors: bool = False) -> list[Rule]:
    """Errors first."""
    severities = ("error",) if only_errors else ("error", "warning")
    return [
        rule for each in severities for rule in RULES.values() if rule.severity_in(settings) == each
    ]


def run_rules(scope: Scope, rules: list[Rule]) -> Flaws:
    settings, paths = scope.snapshot.settings, scope.paths
    in_pages = _stored(scope, _PAGE_FINDINGS) if any(rule.check_page for rule in rules) else {}
    in_claims = _stored(scope, CLAIM_FINDINGS) if any(rule.check_claim for rule in rules) else {}
    found: Flaws = {}
    for rule in rules:
        flaws, others = in_pages.get(rule.name, ()), in_claims.get(rule.name, ())
        flaws = [*flaws, *others] if flaws and others else flaws or others
        if rule.check_wiki:
            own = rule.check_wiki(scope)
            flaws = [*flaws, *(flaw for flaw in own if paths is None or flaw.path in paths)]
        if settings.templates and not rule.holds_in_templates:
            flaws = [flaw for flaw in flaws if not settings.is_template(flaw.path)]
        if is_excused := rule.is_excused:
            flaws = [flaw for flaw in flaws if not is_excused(settings, flaw)]
        if flaws:
            found[rule.name] = flaws
    return found


def _stored(scope: Scope, table: PageTable[FindingRow]) -> Mapping[str, Sequence[Flaw]]:
    """The results of `check_page` or `check_claim` in the catalog, by rule."""
    snapshot, paths = scope.snapshot, scope.paths
    rows = snapshot.table(table)
    if paths is None:
        return {name: _LazyFlaws(rows, name, count) for name, count in rows.counts().items()}
    found: dict[str, list[Flaw]] = {}
    for row in snapshot.unkept_rows(table, paths) if scope.is_past else rows.at(paths):
        found.setdefault(row.rule, []).append(_flaw(row))
    return found


class _LazyFlaws(Sequence[Flaw]):
    """One rule's flaws, loaded on first use. A report counts all, and lists only a few."""

    def __init__(self, rows: Rows[FindingRow], rule: str, count: int) -> None:
        self._rows = rows
        self._rule = rule
        self._count = count

    @lazy
    def _flaws(self) -> list[Flaw]:
        return [_flaw(row) for row in self._rows.where("rule = ?", self._rule)]

    def paths(self) -> set[str]:
        return self._rows.paths_where("rule = ?", self._rule)

    def __len__(self) -> int:
        return self._count

    def __iter__(self) -> Iterator[Flaw]:
        return iter(self._flaws)

    def __getitem__(self, at: Any) -> Any:
        return self._flaws[at]


def paths_with(flaws: Sequence[Flaw]) -> set[str]:
    return flaws.paths() if isinstance(flaws, _LazyFlaws) else {flaw.path for flaw in flaws}


def _flaw(row: FindingRow) -> Flaw:
    return Flaw(
        row.line, row.message, row.action, row.subject, row.missing, row.lacks_sources, row.path
    )


def _page_finding_rows(snapshot: Snapshot, paths: list[str]) -> Iterable[FindingRow]:
    # Rules that are off run too: `ingest` names the wanted pages whatever the settings say.
    checks = [(rule.name, rule.check_page) for rule in RULES.values() if rule.check_page]
    for path, outline in snapshot.outlines(paths):
        for name, check in checks:
            for flaw in check(snapshot, path, outline):
                yield FindingRow(path, name, *flaw[:-1])


_PAGE_FINDINGS = Derivation(_page_finding_rows).table(
    "page_findings", FindingRow, indexed=("rule",), counted="rule"
)
