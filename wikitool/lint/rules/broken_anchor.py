"""The page exists, but has no such heading or block. GitHub's slugs are understood too.

A link to a source page may also name a page, a line or a heading of the source itself.
"""

import re
from collections.abc import Iterator

from wikitool.lazy import regex
from wikitool.lint.rule import Flaw, Rule
from wikitool.page.names import anchor_key
from wikitool.page.outline import Outline
from wikitool.sources.sections import Sectioning
from wikitool.sources.texts import read_source
from wikitool.wiki.snapshot import Snapshot

_PLACE = regex(r"(?:(?:page|line|slide)s?[ =]?|pp?\. ?)[0-9]", re.IGNORECASE)
_BUILT_IN = regex(r"top|L\d+(-L\d+)?|(user-content-)?fn(ref)?[-:].*")


def check(snapshot: Snapshot, path: str, outline: Outline) -> Iterator[Flaw]:
    for link in [link for link in outline.links if link.anchor and link.is_checked]:
        target = snapshot.resolver.resolve(link.target, path).path
        if not snapshot.is_page(target):
            continue
        face = snapshot.outline(target).face
        if not face.is_readable or _has_anchor(face.anchors, link.anchor):
            continue
        source = snapshot.sources.get(target)
        if not (source and _is_in_the_source(snapshot, source.raw, link.anchor)):
            message = f"{target} has no heading or block `{link.anchor}`"
            yield Flaw(link.line, message, "mend or drop the anchor", link.anchor)


def _is_in_the_source(snapshot: Snapshot, raw: str, anchor: str) -> bool:
    return bool(_PLACE.match(anchor)) or anchor_key(anchor) in snapshot.view(_SourceHeadings)[raw]


class _SourceHeadings(dict[str, set[str]]):
    """For each raw file, the keys of its headings and of its sections."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot

    def __missing__(self, raw: str) -> set[str]:
        text = read_source(self._snapshot, raw).extracted
        titles = [heading.title for heading in text.outline] if text else []
        titles += [section.title for section in Sectioning(text).sections()] if text else []
        self[raw] = keys = set(map(anchor_key, titles))
        return keys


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
