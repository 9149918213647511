"""Changes to the settings that weaken a guard, and so need approval at any count."""

from collections.abc import Iterator

from wikitool.wiki.settings import Settings
from wikitool.wiki.tree import Tree


def loosenings(published: Tree, candidate: Tree) -> list[str]:
    if published.settings_error:
        return [] if candidate.settings_error else ["replaces unreadable published settings"]
    old, new = published.settings, candidate.settings
    reasons = list(_weaker(old, new))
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


def _weaker(old: Settings, new: Settings) -> Iterator[str]:
    if new.threshold > old.threshold:
        yield f"raises the threshold from {old.threshold} to {new.threshold}"
    if old.unreviewed and not new.unreviewed:
        yield "removes the limit on unreviewed files"
    elif new.unreviewed > old.unreviewed > 0:
        yield f"raises the limit on unreviewed files from {old.unreviewed} to {new.unreviewed}"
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
    if _required(old, old) - _required(new, old):
        yield "drops a required field"
    # What is past a limit is not read, and so not checked.
    for limit in (
        "page_bytes",
        "frontmatter_bytes",
        "frontmatter_levels",
        "source_bytes",
        "archive_bytes",
    ):
        if getattr(new.limits, limit) < getattr(old.limits, limit):
            yield f"lowers {limit}, past which nothing is checked"


def _required(settings: Settings, kinds_of: Settings) -> set[tuple[str, str]]:
    return {
        (name, field)
        for name in kinds_of.types
        for field in (*settings.required, *getattr(settings.types.get(name), "required", ()))
    }
