"""Changes that weaken a guard, and so need approval at any count."""

import os
from collections.abc import Iterator, Sequence

from wikitool.git.trees import Change
from wikitool.layout import CORRECTIONS_PREFIX, SETTINGS_FILE, is_correction_record
from wikitool.lazy import regex
from wikitool.wiki.settings import Settings
from wikitool.wiki.tree import Tree

# Files that say what CI or git's hooks run, or who must review them: they can switch `verify` off.
_RUNS_THE_CHECKS = regex(
    r"(?i)\.(github|gitea|forgejo)/(workflows|actions)/"
    r"|\.(ci|gitlab|circleci|buildkite|woodpecker|teamcity|tekton|semaphore|builds|azure-pipelines"
    r"|git-?hooks|hooks|husky|lefthook)/|git-?hooks/"
    r"|(.*/)?(CODEOWNERS|Jenkinsfile[^/]*)$"
    r"|(.*\.)?(gitlab-ci|travis|drone|woodpecker|cirrus|appveyor|cloudbuild|buildspec|overcommit"
    r"|pre-commit-config|lefthook(-local)?|prek|(azure|bitbucket)-pipelines)\.(ya?ml|toml|json)$"
)
# Content beyond one of these limits is not read, and so not checked.
_READING_LIMITS = (
    "page_bytes",
    "frontmatter_bytes",
    "frontmatter_levels",
    "source_bytes",
    "archive_bytes",
)


def changed_automation(tree: Tree, changes: list[Change]) -> dict[str, str]:
    """The changes to CI files and git hooks, each as a reason with its path."""
    hooks = os.path.normpath(tree.git.config.get("core.hookspath", ".git/hooks"))
    return {
        f"alters {path}, which steers CI or git's hooks": path
        for path in (change.path for change in changes)
        if _RUNS_THE_CHECKS.match(path) or (tree.prefix + path).startswith(f"{hooks}/")
    }


def has_corrections(tree: Tree) -> bool:
    """Whether the tree has a folder of corrections. This is one lookup, however large the wiki."""
    folder = tree.prefix + CORRECTIONS_PREFIX.rstrip("/")
    return bool(tree.name and tree.git.find_object(f"{tree.name}:{folder}"))


def changed_corrections(
    tree: Tree, changes: list[Change], all_counted: Sequence[Change] = ()
) -> dict[str, str]:
    """The changes to the owner's records and stated claims, each as a reason with its path."""
    has_a_record = any(is_correction_record(change.path) for change in changes)
    if not has_a_record and not (changes and has_corrections(tree)):
        return {}
    from wikitool.git_publish.gate.owners_word import overruled

    added = {change.path for change in all_counted if not change.old}
    return overruled(tree, changes, added.difference(change.path for change in changes))


def looser_settings(published: Tree, candidate: Tree) -> dict[str, str]:
    """The ways in which the settings get weaker, each as a reason with its path."""
    return dict.fromkeys(_loosening_reasons(published, candidate), SETTINGS_FILE)


def _loosening_reasons(published: Tree, candidate: Tree) -> list[str]:
    if published.settings_error:
        return [] if candidate.settings_error else ["replaces unreadable published settings"]
    old, new = published.settings, candidate.settings
    reasons = list(_weakened_settings(old, new))
    keeps_roots = {*old.pages} <= {*new.pages} and old.pages[0] == new.pages[0]
    keeps_roots = keeps_roots and all(_keeps_source_root(published, root, new) for root in old.raw)
    # A new source root must not swallow pages, which would take them out of lint's sight.
    added = set(new.raw_prefixes) - set(old.raw_prefixes)
    swallows = new.configured and any(_has_pages(published, root) for root in added)
    if swallows or (not keeps_roots and _has_pages(published, "")):
        reasons.append("changes the roots")
    if candidate.uses_lfs and not published.uses_lfs:
        reasons.append("lets LFS pointers stand for sources")
    if old.approvers and (
        new.approvers != old.approvers
        or published.entries.get(old.approvers) != candidate.entries.get(old.approvers)
    ):
        reasons.append("changes the approvers")
    return reasons


def _has_pages(tree: Tree, prefix: str) -> bool:
    return any(path.startswith(prefix) and path.endswith(".md") for path in tree.entries)


def _keeps_source_root(published: Tree, root: str, new: Settings) -> bool:
    return root in new.raw or not (
        published.settings.configured or any(p.startswith(f"{root}/") for p in published.entries)
    )


def _weakened_settings(old: Settings, new: Settings) -> Iterator[str]:
    if new.threshold > old.threshold:
        yield f"raises the threshold from {old.threshold} to {new.threshold}"
    if old.unreviewed and not new.unreviewed:
        yield "removes the limit on unreviewed files"
    elif new.unreviewed > old.unreviewed > 0:
        yield f"raises the limit on unreviewed files from {old.unreviewed} to {new.unreviewed}"
    if old.audit_required and not new.audit_required:
        yield "no longer requires a second reader for new claims"
    if new.has_daily_logs and not old.allow_other_tools:
        yield "lets the sources in daily/ grow"
    if new.ceiling > old.ceiling:
        yield f"raises the ceiling from {old.ceiling} to {new.ceiling}"
    if new.lint != old.lint:
        from wikitool.lint.rules import RULES

        for name, rule in RULES.items():
            if rule.severity_in(old) == "error" != rule.severity_in(new):
                yield f"relaxes the rule {name}"
    for folder in sorted(set(new.templates) - set(old.templates)):
        if old.configured or folder in new.pages:
            yield f"takes {folder} for templates, which are not checked"
    if set(new.allowed_secrets) - set(old.allowed_secrets):
        yield "allows a suspected secret"
    if _required_fields(old, old) - _required_fields(new, old):
        yield "drops a required field"
    for limit in _READING_LIMITS:
        if getattr(new.limits, limit) < getattr(old.limits, limit):
            yield f"lowers {limit}, past which nothing is checked"


def _required_fields(settings: Settings, types_from: Settings) -> set[tuple[str, str]]:
    """The required fields of each page type that `types_from` defines, as (type, field)."""
    return {
        (name, field)
        for name in types_from.types
        for field in (*settings.required, *getattr(settings.types.get(name), "required", ()))
    }
