"""`lint`: check a wiki and report."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from wikitool.defaults import LISTED_FINDINGS
from wikitool.errors import ChecksFailed
from wikitool.lint.findings import (
    Finding,
    Hits,
    first_findings,
    on_paths,
)
from wikitool.lint.incremental import run_incrementally
from wikitool.lint.published import since_published, work_tree_scope
from wikitool.lint.registry import RULES
from wikitool.lint.rules.links import wanted_pages
from wikitool.result import Result, plural
from wikitool.wiki.handle import WikiHandle
from wikitool.wiki.lookup import find_file, near_name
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


def lint(
    wiki: WikiHandle,
    pages: Sequence[str] = (),
    *,
    only_new: bool = False,
    strict: bool = False,
    limit: int = LISTED_FINDINGS,
    snapshot: Snapshot | None = None,
) -> Report:
    """Check the whole wiki, and report on `pages` or on all. `strict` fails on warnings too."""
    snapshot = snapshot or wiki.snapshot()
    chosen = chosen_paths(snapshot, pages)
    hits = run_incrementally(work_tree_scope(wiki, snapshot))
    if pages:
        raws = {source.raw for page, source in snapshot.sources.items() if page in chosen}
        hits = on_paths(hits, chosen | raws)
    if only_new:
        hits = since_published(wiki, snapshot, hits)
    counts = {name: len(found) for name, found in hits.items()}
    read = len(chosen & snapshot.pages.keys()) if pages else len(snapshot.pages)
    report = Report(
        read, counts, first_findings(hits, snapshot, limit), _wanted(snapshot, hits, limit)
    )
    report.warnings = [
        f"wikitool.toml: unknown rule `{n}`" for n in wiki.settings.lint if n not in RULES
    ]
    errors = sum(
        n for name, n in counts.items() if RULES[name].severity_in(wiki.settings) == "error"
    )
    if errors or (strict and counts):
        failed = plural(errors, "error") if errors else plural(sum(counts.values()), "warning")
        report.error = ChecksFailed(
            "lint-failed", f"lint found {failed}", "do what each finding says"
        )
    return report


def chosen_paths(snapshot: Snapshot, names: Sequence[str]) -> set[str]:
    """Each name is a page or a folder."""
    chosen = set()
    for name in names:
        folder = "" if name == "." else name.removeprefix("./").rstrip("/") + "/"
        inside = (
            [] if name in snapshot.files else [p for p in snapshot.files if p.startswith(folder)]
        )
        chosen.update(inside or [find_file(snapshot, name)])
    return chosen


def _wanted(snapshot: Snapshot, hits: Hits, limit: int) -> list[Wanted]:
    groups = wanted_pages(hits.get("broken-link", ()))[: _MOST_WANTED if limit else None]
    return [
        Wanted(target, len({hit.path for hit in found}), near_name(snapshot, target))
        for target, found in groups
    ]
