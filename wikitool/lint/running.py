"""Run the rules on one state of a wiki, redoing only what has changed since the last run."""

from collections.abc import Collection, Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from wikitool.lint.rule import Flaw, Rule, Scope
from wikitool.lint.rules import RULES
from wikitool.store.packing import Unpacker, pack
from wikitool.store.page_tables import PageTable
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


def run_rules(scope: Scope, rules: list[Rule], paths: Collection[str] | None = None) -> Flaws:
    """What these rules find in the whole wiki, or in the files at `paths`."""
    snapshot = scope.snapshot
    found: Flaws = {rule.name: [] for rule in rules}
    for name, flaw in _kept_flaws(snapshot, rules, paths):
        if name in found:
            found[name].append(flaw)
    for rule in rules:
        if rule.check_wiki:
            flaws = rule.check_wiki(scope)
            found[rule.name] += [flaw for flaw in flaws if paths is None or flaw.path in paths]
        if is_excused := rule.is_excused:
            flaws = found[rule.name]
            found[rule.name] = [flaw for flaw in flaws if not is_excused(snapshot.settings, flaw)]
    return {name: flaws for name, flaws in found.items() if flaws}


def _kept_flaws(
    snapshot: Snapshot, rules: list[Rule], paths: Collection[str] | None
) -> Iterator[tuple[str, Flaw]]:
    """Those of `check_page` and `check_text`, which the catalog keeps."""
    if names := [rule.name for rule in rules if rule.check_page]:
        column, among = ("rule", names) if paths is None else ("path", paths)
        for row in snapshot.rows_with(_FINDINGS, column, among):
            flaw = Flaw(row.line, row.message, row.action, row.subject, row.missing, row.path)
            yield row.rule, flaw
    if any(rule.check_text for rule in rules):
        pages = None if paths is None else [path for path in paths if snapshot.is_page(path)]
        for path, packed in snapshot.measures("flaws", _text_flaws, pages).items():
            if packed:
                yield from ((name, f._replace(path=path)) for name, f in _unpack_flaws(packed))


def _text_flaws(page: "Page") -> bytes:
    found = [
        (rule.name, flaw)
        for rule in RULES.values()
        if rule.check_text
        for flaw in rule.check_text(page)
    ]
    return pack(found) if found else b""


class _FindingRow(NamedTuple):
    path: str
    rule: str
    line: int
    message: str
    action: str
    subject: str
    missing: str


def _finding_rows(snapshot: Snapshot, paths: list[str]) -> Iterable[_FindingRow]:
    # Also of rules that are off: `ingest` names the wanted pages whatever the settings say.
    checks = [(rule.name, rule.check_page) for rule in RULES.values() if rule.check_page]
    for path, outline in snapshot.outlines(paths):
        for name, check in checks:
            for line, message, action, subject, missing, _ in check(snapshot, path, outline):
                yield _FindingRow(path, name, line, message, action, subject, missing)


_FINDINGS = PageTable("findings", _FindingRow, _finding_rows, indexed=("rule",))
