"""A file for each rule. Findings are listed in this order, errors first."""

from importlib import import_module

from wikitool.lint.rule import Rule

_NAMES = (
    "invalid-frontmatter",
    "unreadable-page",
    "missing-field",
    "name-collision",
    "secret",
    "conflict-marker",
    "broken-link",
    "ambiguous-link",
    "broken-citation",
    "quote-not-found",
    "figure-mismatch",
    "raw-modified",
    "conflicted-copy",
    "unportable-name",
    "unread-symlink",
    "loose-link",
    "link-style",
    "broken-anchor",
    "orphan",
    "figure-not-found",
    "quote-unchecked",
    "wrong-place",
    "superseded-source",
    "uncited-page",
    "unused-source",
    "unfinished-source",
    "duplicate-page",
    "missing-description",
    "stale-page",
    "stale-index",
    "oversized-page",
    "prompt-echo",
)

RULES: dict[str, Rule] = {
    name: import_module(f"{__name__}.{name.replace('-', '_')}").RULE for name in _NAMES
}
