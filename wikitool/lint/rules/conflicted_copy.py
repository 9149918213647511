"""A sync service could not merge two versions of a file, and kept one under a new name.

Dropbox, Nextcloud, Syncthing, Google Drive and Obsidian Sync all do this. The copy may hold work
that the page lacks, and would be published as a page of its own.
"""

import re
from collections.abc import Iterator

from wikitool.lazy import regex
from wikitool.lint.rule import Flaw, Rule, Scope

_MARK = regex(
    r" ?\([^()/]*(?:conflicted copy|case conflict|in konflikt stehende kopie|copie en conflit"
    r"|copia en conflicto)[^()/]*\)"
    r"|\.sync-conflict-\d{8}-\d{6}(?:-\w+)?|_conflict-\d{8}-\d{6}| ?\[conflict(?: \d+)?\]",
    re.IGNORECASE,
)


def check(scope: Scope) -> Iterator[Flaw]:
    snapshot = scope.snapshot
    for path in [path for path in snapshot.files if "onfli" in path]:
        original = _MARK.sub("", path)
        if original != path and (snapshot.is_page_path(path) or snapshot.is_raw(path)):
            message = f"is a sync service's conflicted copy of {original}"
            action = "compare the two, carry over what is worth keeping, then delete this one"
            yield Flaw(1, message, action, path=path)


RULE = Rule(
    "conflicted-copy",
    "warning",
    reason=__doc__,
    example={"kb/Otter (conflicted copy 2026-03-04).md": "An animal.\n"},
    check_wiki=check,
)
