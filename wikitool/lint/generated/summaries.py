"""The one-line summaries in a hand-written index, for pages that have no description."""

import re

from wikitool.layout import KEPT_SUFFIX
from wikitool.lazy import regex
from wikitool.page.decoding import decode
from wikitool.page.links import scan_text
from wikitool.wiki.snapshot import Snapshot

_NAMES = ("index.md", f"index{KEPT_SUFFIX}")
_ENTRY = regex(
    r"^[^\w\[\n]*(?:\d+[.)] +)?\**(\[\[.+?\]\]|\[.+?\]\(.+?\))\**\s*[-–—:：|]+ *(.+)", re.MULTILINE
)


def is_index(path: str) -> bool:
    return path.rpartition("/")[2].lower() in _NAMES


def index_files(snapshot: Snapshot) -> list[str]:
    # Some wikis keep their index above the page root.
    above = [path for path in ("index.md",) if path in snapshot.files and snapshot.settings.home]
    histories = filter(is_index, snapshot.roles.histories)
    pages = sorted(path for name in _NAMES for path in snapshot.files_named(name))
    return [*histories, *filter(snapshot.is_page, pages), *above]


def listed_summaries(snapshot: Snapshot) -> dict[str, str]:
    summaries: dict[str, str] = {}
    for path in index_files(snapshot):
        for linked, summary in _ENTRY.findall(decode(snapshot.read(path))[0]):
            for link in scan_text(linked)[:1]:
                if target := snapshot.resolver.resolve(link.target, path).path:
                    summaries.setdefault(target, summary.strip("| \t\r"))
    return summaries
