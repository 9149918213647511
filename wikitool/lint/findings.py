"""Run the rules, and say what they found."""

from collections import Counter
from collections.abc import Collection, Mapping
from typing import NamedTuple

import wikitool.lint.rules  # noqa: F401
from wikitool.defaults import LISTED_FINDINGS
from wikitool.lint.registry import RULES, Hit, Rule, Scope
from wikitool.lint.rules.links import wanted_pages
from wikitool.page.secrets import redact
from wikitool.wiki.lookup import near_name
from wikitool.wiki.settings import Settings
from wikitool.wiki.snapshot import Snapshot

# These speak of a target or a quotation, which may move to another page with its line.
_MOVE_WITH_THEIR_LINE = ("broken-link", "ambiguous-link", "broken-citation", "quote-not-found")

Hits = dict[str, list[Hit]]


class Finding(NamedTuple):
    rule: str
    severity: str
    path: str
    line: int
    message: str
    action: str


def active_rules(settings: Settings, only_errors: bool = False) -> list[Rule]:
    """Errors first."""
    severities = ("error",) if only_errors else ("error", "warning")
    return [
        rule for each in severities for rule in RULES.values() if rule.severity_in(settings) == each
    ]


def run_rules(scope: Scope, only_errors: bool = False, skip: Collection[str] = ()) -> Hits:
    rules = (
        rule for rule in active_rules(scope.wiki.settings, only_errors) if rule.name not in skip
    )
    return {rule.name: found for rule in rules if (found := list(rule.check(scope)))}


def on_paths(hits: Hits, paths: Collection[str]) -> Hits:
    kept = {name: [hit for hit in found if hit.path in paths] for name, found in hits.items()}
    return {name: found for name, found in kept.items() if found}


def new_hits(hits: Hits, now: Snapshot, before: Snapshot, renamed: Mapping[str, str]) -> Hits:
    """Drop what the same rules also find in `before`; `renamed` maps old paths to new ones."""
    fresh = {}
    for name, found in hits.items():
        old = list(RULES[name].check(Scope(before)))
        old_keys = [(renamed.get(hit.path, hit.path), hit.subject) for hit in old]
        new_keys = [(hit.path, hit.subject) for hit in found]
        found, old = _unmatched(found, new_keys, old_keys), _unmatched(old, old_keys, new_keys)
        if found and old and name in (*_MOVE_WITH_THEIR_LINE, "secret"):
            subjects = {hit.subject for hit in found} & {hit.subject for hit in old}
            old_keys = [_line_key(before, hit) for hit in old if hit.subject in subjects]
            new_keys = [_line_key(now, h) if h.subject in subjects else ("", "") for h in found]
            found = _unmatched(found, new_keys, old_keys)
        if found:
            fresh[name] = found
    return fresh


def first_findings(hits: Hits, wiki: Snapshot, limit: int = LISTED_FINDINGS) -> list[Finding]:
    """The first `limit` findings, or all for 0. Hints cost time, so only these get one."""
    findings: list[Finding] = []
    for name, found in hits.items():
        if limit and len(findings) == limit:
            break
        severity = RULES[name].severity_in(wiki.settings)
        if name == "broken-link":
            found = [hit for _, group in wanted_pages(found) for hit in group]
        else:
            found = sorted(found)
        for path, line, message, action, subject in found[
            : limit - len(findings) if limit else None
        ]:
            if name in ("broken-link", "broken-citation") and not subject.isdigit():
                near = near_name(wiki, subject)
                message += f"; did you mean [[{near}]]?" if near else ""
            findings.append(Finding(name, severity, path, line, redact(message), action))
    return findings


def _unmatched(
    hits: list[Hit], keys: list[tuple[str, str]], others: list[tuple[str, str]]
) -> list[Hit]:
    spare = Counter(others)
    left = []
    for hit, key in zip(hits, keys, strict=True):
        if spare[key]:
            spare[key] -= 1
        else:
            left.append(hit)
    return left


def _line_key(wiki: Snapshot, hit: Hit) -> tuple[str, str]:
    """A line's words before its first link or footnote mark, which a merge may have rewritten."""
    line = wiki.read(hit.path).split(b"\n")[hit.line - 1 : hit.line]
    return hit.subject, b"".join(line).decode(errors="replace").partition("[")[0].strip()
