"""The page exists, but has no such heading or block. GitHub's slugs are understood too."""

import re
from collections.abc import Iterator

from wikitool.lint.rule import Flaw, Rule
from wikitool.page.names import anchor_key
from wikitool.page.outline import Outline
from wikitool.wiki.snapshot import Snapshot

_BUILT_IN = re.compile(r"top|L\d+(-L\d+)?|(user-content-)?fn(ref)?[-:].*")


def check(snapshot: Snapshot, path: str, outline: Outline) -> Iterator[Flaw]:
    for link in [link for link in outline.links if link.anchor and link.is_checked]:
        target = snapshot.resolver.resolve(link.target, path).path
        if not snapshot.is_page(target):
            continue
        face = snapshot.outline(target).face
        if face.is_readable and not _has_anchor(face.anchors, link.anchor):
            message = f"{target} has no heading or block `{link.anchor}`"
            yield Flaw(link.line, message, "mend or drop the anchor", link.anchor)


def _has_anchor(anchors: frozenset[str], anchor: str) -> bool:
    if anchor.startswith("^"):
        return anchor.lower() in anchors
    if anchor_key(anchor) in anchors or _BUILT_IN.fullmatch(anchor):
        return True
    return all(key in anchors for key in map(anchor_key, anchor.split("#")) if key)


RULE = Rule(
    "broken-anchor",
    "warning",
    reason=__doc__,
    example={"kb/River.md": "See [[Otter#Diet]].\n", "kb/Otter.md": "## Food\n"},
    check_page=check,
)
