"""Turn flaws into findings: pick the new ones, rank them, and add hints."""

from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import groupby
from typing import NamedTuple

from wikitool.defaults import LISTED_FINDINGS
from wikitool.lint.rule import Flaw, Scope, by_place
from wikitool.lint.rules import RULES
from wikitool.lint.runner import Flaws, run_rules
from wikitool.page.secrets import redact
from wikitool.wiki.lookup import near_name
from wikitool.wiki.planned import with_changes
from wikitool.wiki.snapshot import Snapshot

_Key = tuple[str, str]


class Finding(NamedTuple):
    """A flaw, with its rule and its severity in this wiki."""

    rule: str
    severity: str
    path: str
    line: int
    message: str
    action: str


def new_flaws(flaws: Flaws, scope: Scope, before: Snapshot, renamed: Mapping[str, str]) -> Flaws:
    """The `flaws` of `scope`, without those that the same rules also find in `before`.

    `renamed` maps old paths to new ones.
    """
    now = scope.snapshot
    before = _with_records_of(now, before)
    # Page checks give the same result in both states, except in the pages that a change reaches.
    reached = now.reached_since(before.versions)
    of_pages = [RULES[name] for name in flaws if not RULES[name].check_wiki]
    of_the_wiki = [RULES[name] for name in flaws if RULES[name].check_wiki]
    later = flaws | dict.fromkeys((rule.name for rule in of_pages), ())
    # Also outside the scope, or a flaw that is still there would seem to have moved into it.
    later |= run_rules(scope._replace(paths=reached), of_pages)
    earlier = run_rules(Scope(before), of_the_wiki)
    with_flaws = [rule for rule in of_pages if later[rule.name]]
    earlier |= run_rules(Scope(before, paths=reached, is_past=True), with_flaws)
    fresh: Flaws = {}
    for name, found in later.items():
        # Most old flaws have not even moved by a line.
        now_counts, old_counts = Counter(found), Counter(earlier.get(name, []))
        found = by_place(list((now_counts - old_counts).elements()))
        old = by_place(list((old_counts - now_counts).elements()))
        old_keys = [(renamed.get(flaw.path, flaw.path), flaw.subject) for flaw in old]
        new_keys = [(flaw.path, flaw.subject) for flaw in found]
        found, old = _unmatched(found, new_keys, old_keys), _unmatched(old, old_keys, new_keys)
        if RULES[name].moves_with_its_line:
            subjects = {flaw.subject for flaw in found} & {flaw.subject for flaw in old}
            old_keys = [_line_key(before, flaw) for flaw in old if flaw.subject in subjects]
            new_keys = [_line_key(now, f) if f.subject in subjects else ("", "") for f in found]
            found = _unmatched(found, new_keys, old_keys)
        if found := [flaw for flaw in found if scope.paths is None or flaw.path in scope.paths]:
            fresh[name] = found
    return fresh


def _with_records_of(now: Snapshot, before: Snapshot) -> Snapshot:
    """Add newer verdicts and corrections to `before`: one against an old claim is no new flaw."""
    old, kept = (each.audit_records | each.correction_records for each in (before, now))
    new = [path for path, blob in kept.items() if old.get(path) != blob]
    return with_changes(before, {path: now.read(path) for path in new})


def first_findings(flaws: Flaws, snapshot: Snapshot, limit: int = LISTED_FINDINGS) -> list[Finding]:
    """The first `limit` findings, or all for 0. Hints cost time, so only these get one."""
    findings: list[Finding] = []
    for name, found in flaws.items():
        rule = RULES[name]
        severity = rule.severity_in(snapshot.settings)
        listed = rule.ranked(list(found))[: limit - len(findings) if limit else None]
        is_brief = rule.check_claim and rule.check_claim.explained
        for flaw in _explained(snapshot, name, listed) if is_brief else listed:
            message = flaw.message
            if flaw.missing and (near := near_name(snapshot, flaw.subject)):
                message += f"; did you mean [[{near}]]?"
            message = redact(message)
            findings.append(Finding(name, severity, flaw.path, flaw.line, message, flaw.action))
        if len(findings) == limit:
            break
    return findings


def _explained(snapshot: Snapshot, rule: str, flaws: list[Flaw]) -> Iterator[Flaw]:
    from wikitool.claims.explanations import fuller_messages

    for path, group in groupby(flaws, key=lambda flaw: flaw.path):
        own = list(group)
        fuller = fuller_messages(snapshot, rule, path, {(flaw.line, flaw.subject) for flaw in own})
        for flaw in own:
            yield flaw._replace(message=fuller.get((flaw.line, flaw.subject), flaw.message))


def _unmatched(flaws: list[Flaw], keys: list[_Key], others: list[_Key]) -> list[Flaw]:
    """The flaws that are left when each key in `others` cancels one flaw with that key."""
    spare = Counter(others)
    left = []
    for flaw, key in zip(flaws, keys, strict=True):
        if spare[key]:
            spare[key] -= 1
        else:
            left.append(flaw)
    return left


def _line_key(snapshot: Snapshot, flaw: Flaw) -> _Key:
    """A line's words before its first link or footnote mark, which a merge may have rewritten."""
    line = snapshot.read(flaw.path).split(b"\n")[flaw.line - 1 : flaw.line]
    return flaw.subject, b"".join(line).decode(errors="replace").partition("[")[0].strip()
