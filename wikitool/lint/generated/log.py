"""`log.md`: the published log's lines, plus the trailers of the commits since."""

import os
import re
from collections.abc import Iterable
from datetime import UTC, datetime
from typing import TYPE_CHECKING, NamedTuple

from wikitool.layout import KEPT_SUFFIX, MARKER, has_marker
from wikitool.lazy import regex
from wikitool.lint.generated.markup import escape
from wikitool.page.decoding import decode
from wikitool.wiki.snapshot import Snapshot

if TYPE_CHECKING:
    from wikitool.git.history import Commit
    from wikitool.wiki.tree import Tree

LONGEST_SUBJECT = 200

_STAMP = r"(\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ [0-9a-f]{8})"
# A line carries its own time, because a union merge may put it under another day's heading.
_LINE = regex(rf"^\* (.*) <!-- {_STAMP} -->\r?$", re.MULTILINE)
_TRAILER = regex(rf"{_STAMP} (.+)")
_DATED = regex(r"(#+|[-*+]|\|)?[ \t*]*\[?(\d{4}-\d\d-\d\d)\]?[\s*:|—–-]*(.*)")


class LogEntry(NamedTuple):
    stamp: str  # The time, then a unique id.
    text: str  # Already escaped.


def new_trailer(subject: str) -> str:
    now = datetime.now(UTC)
    # The id starts with the fraction of the second, which keeps quick publishes in order.
    unique = f"{now.microsecond * 256 // 1_000_000:02x}{os.urandom(3).hex()}"
    text = " ".join(subject.split())[:LONGEST_SUBJECT]
    return f"{now:%Y-%m-%dT%H:%M:%SZ} {unique} {text}".rstrip()


def entries_in_trailers(trailers: Iterable[str]) -> set[LogEntry]:
    matches = filter(None, map(_TRAILER.fullmatch, trailers))
    return {LogEntry(match[1], escape(match[2][:LONGEST_SUBJECT].strip())) for match in matches}


def entries_in_tree(tree: "Tree") -> set[LogEntry]:
    data = tree.read(f"{tree.settings.home}log.md") or b""
    lines = _LINE.findall(data.decode(errors="replace")) if has_marker(data) else []
    return {LogEntry(stamp, text) for text, stamp in lines}


def log_entries(published: "Tree", since: Iterable["Commit"]) -> set[LogEntry]:
    return entries_in_tree(published) | entries_in_trailers(
        line for commit in since for line in commit.log_lines
    )


def render_log(snapshot: Snapshot, entries: set[LogEntry]) -> str:
    days: dict[str, list[str]] = {}
    for stamp, text in sorted(entries, reverse=True):
        days.setdefault(stamp[:10], []).append(f"* {text} <!-- {stamp} -->\n")
    kept = f"{snapshot.settings.home}log{KEPT_SUFFIX}"
    if kept in snapshot.roles.histories:
        for day, text in _kept_entries(decode(snapshot.read(kept))[0]):
            days.setdefault(day, []).append(f"* {text}\n")
    groups = (f"\n## {day}\n\n" + "".join(days[day]) for day in sorted(days, reverse=True))
    return f"{MARKER}\n\n# Log\n" + "".join(groups)


def _kept_entries(text: str) -> list[tuple[str, str]]:
    """Each line of an adopted log, with the last date before it."""
    entries, day = [], ""
    for line in text.removeprefix("\ufeff").split("\n"):
        if dated := _DATED.match(line):
            day, line = dated[2], dated[3]
        line = re.sub(r"^\s*([-*+]|#+)\s+", "", line).strip().replace("<", "\\<")
        if day and line.strip("-*_= "):
            entries.append((day, line))
    return entries
