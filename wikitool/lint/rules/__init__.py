"""A file for each rule. Findings are listed in this order, errors first."""

from importlib import import_module

from wikitool.claims.checks import CHECKS
from wikitool.lint.rule import Rule

_FIRST = (
    "invalid-frontmatter",
    "unreadable-page",
    "missing-field",
    "name-collision",
    "secret",
    "conflict-marker",
    "broken-link",
    "ambiguous-link",
    "broken-citation",
)
_LAST = (
    "corrected-description",
    "raw-modified",
    "conflicted-copy",
    "unportable-name",
    "unread-symlink",
    "loose-link",
    "link-style",
    "broken-anchor",
    "orphan",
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

_IN_FILES: dict[str, Rule] = {
    name: import_module(f"{__name__}.{name.replace('-', '_')}").RULE
    for name in (*_FIRST, *_LAST, "quote-unchecked", "superseded-source")
}
# A check of claims gets a default rule, unless a file here extends it.
_BY_NAME = {name: Rule.for_check(check) for name, check in CHECKS.items()} | _IN_FILES
RULES = {name: _BY_NAME[name] for name in (*_FIRST, *CHECKS, *_LAST)}
