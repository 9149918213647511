"""Run the rules on one state of a wiki, redoing only what has changed since the last run."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from wikitool.lazy import lazy
from wikitool.lint.rule import Flaw, Rule, Scope
from wikitool.lint.rules import RULES
from wikitool.store.contents import Measure
from wikitool.store.packing import Unpacker, pack
from wikitool.store.page_table import PageTable
from wikitool.wiki.settings import Settings
from wikitool.wiki.snapshot import Snapshot

if TYPE_CHECKING:
    from wikitool.page.model import Page
    from wikitool.store.rows import Rows

Flaws = dict[str, Sequence[Flaw]]  # By rule.

_unpack_flaws = Unpacker(list[tuple[str, Flaw]])


def active_rules(settings: Settings, only_errors: bool = False) -> list[Rule]:
    """Errors first."""
    severities = ("error",) if only_errors else ("error", "warning")
    return [
        rule for each in severities for rule in RULES.values() if rule.severity_in(settings) == each
    ]


def run_rules(scope: Scope, rules: list[Rule]) -> Flaws:
    snapshot, settings, paths = scope.snapshot, scope.snapshot.settings, scope.paths
    for rule in rules:
        snapshot.expect([*rule.measures, _TEXT_FLAWS] if rule.check_text else rule.measures)
    in_pages = _kept(scope, _PAGE_FINDINGS) if any(rule.check_page for rule in rules) else {}
    in_texts = _kept(scope, _TEXT_FINDINGS) if any(rule.check_text for rule in rules) else {}
    found: Flaws = {}
    for rule in rules:
        flaws = in_pages.get(rule.name, ())
        if rule.check_text:
            flaws = [*flaws, *in_texts.get(rule.name, ())]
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


def _kept(scope: Scope, table: "PageTable[_FindingRow]") -> Mapping[str, Sequence[Flaw]]:
    """The flaws of `check_page` or `check_text`, which the catalog keeps, by rule."""
    rows = scope.snapshot.table(table)
    if scope.paths is None:
        return {name: _Unread(rows, name, count) for name, count in rows.counts("rule").items()}
    found: dict[str, list[Flaw]] = {}
    for row in rows.at(scope.paths):
        found.setdefault(row.rule, []).append(row.flaw)
    return found


class _Unread(Sequence[Flaw]):
    """One rule's flaws, read when first looked at. A report counts all, and lists only a few."""

    def __init__(self, rows: "Rows[_FindingRow]", rule: str, count: int) -> None:
        self._rows = rows
        self._rule = rule
        self._count = count

    @lazy
    def _flaws(self) -> list[Flaw]:
        return [row.flaw for row in self._rows.with_any("rule", [self._rule])]

    def __len__(self) -> int:
        return self._count

    def __iter__(self) -> Iterator[Flaw]:
        return iter(self._flaws)

    def __getitem__(self, at: Any) -> Any:
        return self._flaws[at]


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

    @property
    def flaw(self) -> Flaw:
        return Flaw(self.line, self.message, self.action, self.subject, self.missing, self.path)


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
_PAGE_FINDINGS = PageTable(
    "page_findings", _FindingRow, _page_finding_rows, indexed=("rule",), counted="rule"
)
_TEXT_FINDINGS = PageTable("text_findings", _FindingRow, _text_finding_rows)
