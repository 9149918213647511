"""The one-line summaries in a hand-written index, for pages that have no description."""

import re

from wikitool.page.decoding import decode
from wikitool.page.links import scan_text
from wikitool.page.names import fold
from wikitool.wiki.layout import KEPT_SUFFIX
from wikitool.wiki.snapshot import Snapshot

_NAMES = ("index.md", f"index{KEPT_SUFFIX}")
_ENTRY = re.compile(
    r"^[^\w\[\n]*(?:\d+[.)] +)?\**(\[\[.+?\]\]|\[.+?\]\(.+?\))\**\s*[-–—:：|]+ *(.+)", re.MULTILINE
)


def is_index(path: str) -> bool:
    return fold(path.rpartition("/")[2]) in _NAMES


def listed_summaries(snapshot: Snapshot) -> dict[str, str]:
    summaries: dict[str, str] = {}
    written = (*snapshot.roles.histories, *snapshot.roles.pages)
    for path in [p for p in written if p[-13:].lower().endswith(_NAMES) and is_index(p)]:
        for linked, summary in _ENTRY.findall(decode(snapshot.read(path))[0]):
            for link in scan_text(linked)[:1]:
                if target := snapshot.resolver.resolve(link.key, path).path:
                    summaries.setdefault(target, summary.strip("| \t\r"))
    return summaries
