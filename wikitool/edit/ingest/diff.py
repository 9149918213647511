"""`sources diff`: only what the newest versions changed, within a token limit."""

import shlex
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, zip_longest
from textwrap import wrap
from typing import NamedTuple

from wikitool.claims.citations import find_source, successors
from wikitool.claims.differences import ChangedPlace, differences
from wikitool.claims.library import Library
from wikitool.claims.versions import raw_of, versions_before
from wikitool.defaults import SHOW_TOKENS
from wikitool.errors import WikiError
from wikitool.git.position import locate
from wikitool.page.names import stem
from wikitool.page.secrets import redact
from wikitool.result import Result
from wikitool.search.tokens import size_of, usable
from wikitool.wiki.handle import WikiHandle
from wikitool.wiki.snapshot import Snapshot

_LONGEST_PIECE = 600  # In characters. A longer passage comes in pieces, so that it can be cut.


class SourceDiff(NamedTuple):
    id: str
    since: str | None  # The version before it. Without one, all its text counts as added.
    changes: list[ChangedPlace]


@dataclass
class Differences(Result):
    sources: list[SourceDiff]
    left: int  # How many changes did not fit.
    next: str = ""


def diff_sources(
    wiki: WikiHandle, names: Sequence[str] = (), tokens: int = SHOW_TOKENS, offset: int = 0
) -> Differences:
    """Diff these sources, or else all whose newest version is not published yet."""
    snapshot, room = wiki.snapshot(), usable(tokens)
    newest = snapshot.view(successors)
    named = (find_source(snapshot, name) for name in names)
    pages = list(dict.fromkeys(newest.get(page, page) for page in named))
    if not names:
        published = wiki.at(locate(wiki.git).published).files
        pages = [
            p for p, s in snapshot.sources.items() if s.raw not in published and p not in newest
        ]
    # A new source counts as added whole, and must not crowd out what changed in the others.
    pages.sort(key=lambda page: not versions_before(snapshot, page))
    rows = [row for page in pages for row in _rows(snapshot, page)][offset:]

    def first(count: int) -> Differences:
        groups = groupby(rows[:count], key=lambda row: row[:2])
        sources = [SourceDiff(key[0], key[1], [r[2] for r in own if r[2]]) for key, own in groups]
        more = ["--offset", str(offset + count)]
        more += ["--tokens", str(tokens)] if tokens != SHOW_TOKENS else []
        command = shlex.join(["wikitool", "sources", "diff", *names, *more])
        return Differences(sources, len(rows) - count, command if count < len(rows) else "")

    counts = range(1, min(len(rows), room) + 1)
    fitting = bisect_right(counts, room, key=lambda count: size_of(first(count)))
    if rows and not fitting:
        raise WikiError("too-few-tokens", f"no change fits in {tokens} tokens", "raise --tokens")
    return first(fitting)


def _rows(snapshot: Snapshot, page: str) -> Iterator[tuple[str, str | None, ChangedPlace | None]]:
    raw, earlier = raw_of(snapshot, page), versions_before(snapshot, page)[:1]
    sides = [snapshot.view(Library).source(raw_of(snapshot, each)) for each in (page, *earlier)]
    for side in sides:
        if side.written.problem:
            message = f"{side.path} gives no text to compare: {side.written.problem}"
            raise WikiError("no-text", message, "name the other sources")
    whole = [ChangedPlace("line 1", "", "", redact(sides[0].written.text))]
    found = differences(snapshot, sides[1].path, raw) if earlier else whole
    names = stem(page), stem(earlier[0]) if earlier else None
    if not found:
        yield *names, None
    for each in found:
        pieces = zip_longest(*(wrap(side, _LONGEST_PIECE) for side in each[2:]), fillvalue="")
        for number, (dropped, added) in enumerate(pieces):
            yield *names, ChangedPlace(*(("", "") if number else each[:2]), dropped, added)
