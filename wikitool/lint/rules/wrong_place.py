"""A citation names a page or a line of its source, and its quotation is on another.

Pages count from the first in the file, as a PDF viewer and `show` count them.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from wikitool.evidence.citations import citations_of
from wikitool.evidence.library import Library
from wikitool.evidence.quotations import brief, check_all
from wikitool.evidence.surroundings import places_of
from wikitool.lazy import regex
from wikitool.lint.rule import Flaw, Rule, Scope
from wikitool.store.page_table import PageTable
from wikitool.wiki.snapshot import Snapshot

_PLACE = regex(r"(page|line|p)[sp]?[ =.]{0,2}([0-9]{1,9})(?: ?[-–] ?([0-9]{1,9}))?", re.IGNORECASE)


class _Misplaced(NamedTuple):
    path: str
    line: int
    quotation: str
    anchor: str
    place: str


def check(scope: Scope) -> Iterator[Flaw]:
    for path, line, quotation, anchor, place in scope.snapshot.table(_MISPLACED).at(scope.paths):
        message = f"{brief(quotation)} is on {place}, not on {anchor}"
        yield Flaw(line, message, f"cite #{place}", quotation, path=path)


def _misplaced_rows(snapshot: Snapshot, paths: list[str]) -> Iterator[_Misplaced]:
    placed = [
        (path, citation, text, anchor)
        for path, outline in snapshot.outlines(paths)
        if any(cited.anchor and cited.quotations for cited in outline.citations)
        for citation in citations_of(snapshot, path, outline)
        if citation.raw and (anchor := _PLACE.match(citation.cited.anchor))
        for text in citation.cited.quotations
    ]
    checks = check_all(snapshot, ((citation.raw, text) for _, citation, text, _ in placed))
    for path, citation, text, anchor in placed:
        found = checks[citation.raw, text]
        unit = "line" if anchor[1].lower() == "line" else "page"
        named = range(int(anchor[2]), int(anchor[3] or anchor[2]) + 1)
        first = _PLACE.match(found.place)
        if found.status != "verified" or not first or first[1] != unit or int(first[2]) in named:
            continue
        source_text = snapshot.view(Library).source(citation.raw).written.text
        if not any(number in named for number in places_of(source_text, found.passage, unit)):
            yield _Misplaced(path, citation.cited.line, text, anchor[0], first[0])


_MISPLACED = PageTable("misplaced", _Misplaced, _misplaced_rows)

RULE = Rule(
    "wrong-place",
    "warning",
    reason=__doc__,
    example={
        "raw/census.txt": "The north has no otters.\nThe south has many.\n",
        "kb/Otter.md": 'Many.[^1]\n\n[^1]: [[census.txt#line 1]] "The south has many"\n',
    },
    check_wiki=check,
)
