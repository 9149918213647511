"""The errors that block a changeset at any count."""

from collections.abc import Iterator
from dataclasses import replace

from wikitool.defaults import LISTED_FINDINGS
from wikitool.git.history import Commit
from wikitool.git.trees import renames
from wikitool.git_publish.gate.advice import nested_repositories
from wikitool.git_publish.gate.changeset import Changeset
from wikitool.git_publish.gate.secret_scan import secrets_in
from wikitool.layout import SETTINGS_FILE
from wikitool.lint.findings import Finding, first_findings, new_flaws
from wikitool.lint.generated.expected import expected_files, is_as_expected
from wikitool.lint.generated.log import entries_in_tree
from wikitool.lint.generated.provenance import without_verdicts
from wikitool.lint.rule import Baseline, Scope
from wikitool.lint.rules import secret
from wikitool.lint.runner import active_rules, run_rules
from wikitool.wiki.git_tree import GitTree


def blocking(
    changeset: Changeset, outgoing: list[Commit], message: str = "", limit: int = LISTED_FINDINGS
) -> tuple[int, list[Finding]]:
    """Count the errors that are new since the published state, and list `limit`, or all for 0."""
    published, candidate = changeset.published, changeset.candidate
    modified = [change.path for change in changeset.changes if change.old]
    scope = Scope(candidate, lambda: Baseline(published, modified))
    rules = active_rules(candidate.settings, only_errors=True)
    # Secrets are looked for in all that goes out, and not only in pages.
    flaws = run_rules(scope, [rule for rule in rules if rule is not secret.RULE])
    if flaws:
        is_moved = any(change.new is None for change in changeset.changes)
        trees = (published.tree.name, str(candidate.tree.name))
        renamed = renames(changeset.git, *trees, changeset.prefix) if is_moved else {}
        flaws = new_flaws(flaws, scope, published, renamed)
    if secret.RULE in rules and (secrets := secrets_in(changeset, outgoing, message)):
        flaws = {secret.RULE.name: secrets, **flaws}
    changed = {change.path: change.new for change in changeset.changes}
    own = [
        *_unusable_settings(changeset),
        *nested_repositories(changeset, changed),
        *_forged_files(changeset),
        *_unaudited_claims(changeset),
    ]
    count = len(own) + sum(map(len, flaws.values()))
    return count, own[:20] + first_findings(flaws, candidate, limit)


def leaks(changeset: Changeset, outgoing: list[Commit]) -> list[Finding]:
    """The secrets in a proposal, judged by the published settings: its own are unapproved."""
    settings, catalog = changeset.authority.settings, changeset.candidate.catalog
    if secret.RULE.severity_in(settings) != "error":
        return []
    judged = replace(changeset, candidate=GitTree(changeset.candidate.tree, settings, catalog))
    return first_findings({secret.RULE.name: secrets_in(judged, outgoing, "")}, judged.candidate)


def _unusable_settings(changeset: Changeset) -> Iterator[Finding]:
    tree = changeset.candidate.tree
    changed = {change.path for change in changeset.changes}
    if tree.settings_error and SETTINGS_FILE in changed:
        error = tree.settings_error
        yield Finding("invalid-settings", "error", SETTINGS_FILE, 1, error.message, error.hint)
    approvers = tree.settings.approvers
    is_touched = approvers and changed & {SETTINGS_FILE, approvers}
    if is_touched and not (tree.read(approvers) or b"").strip():
        message = (
            f"the approvers file {approvers} is missing or empty, so nobody could approve again"
        )
        action = "add it, in ssh's allowed-signers format"
        yield Finding("invalid-settings", "error", SETTINGS_FILE, 1, message, action)


def _unaudited_claims(changeset: Changeset) -> Iterator[Finding]:
    if not changeset.candidate.settings.audit_required:
        return
    from wikitool.claims.audit.queue import unread_new_claims

    message = "this new claim has no second reader's verdict, which [audit] required asks for"
    action = "have a fresh reader run `wikitool audit --new`"
    for each in unread_new_claims(changeset.candidate, changeset.published):
        yield Finding("claim-unaudited", "error", each.path, each.claim.line, message, action)


def _forged_files(changeset: Changeset) -> Iterator[Finding]:
    """Find generated files with a line that is neither expected now nor in the published version.

    A file that is only out of date, as after a plain merge, is counted and not rejected.
    """
    candidate, published = changeset.candidate, changeset.base
    expected = expected_files(candidate, changeset.log)
    marked = set(candidate.roles.generated)
    action = "publish with `wikitool publish`, which regenerates it"
    for path in (change.path for change in changeset.changes if change.path in marked):
        data = candidate.read(path)
        if is_as_expected(data, expected.get(path)):
            continue
        known = without_verdicts(expected.get(path, b"") + b"\n" + (published.read(path) or b""))
        known_lines = set(known.splitlines())
        numbered = enumerate(without_verdicts(data).splitlines(), 1)
        if line := next((number for number, text in numbered if text not in known_lines), None):
            message = "holds text that wikitool would not generate"
            yield Finding("forged-generated", "error", path, line, message, action)
    log = f"{candidate.settings.home}log.md"
    is_ours = log in expected and any(change.path == log for change in changeset.changes)
    if is_ours and entries_in_tree(published) - entries_in_tree(candidate.tree):
        yield Finding("forged-generated", "error", log, 1, "drops published log lines", action)
