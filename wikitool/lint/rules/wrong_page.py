"""A citation names a page of its source, and its quotation is on another.

Pages count from the first in the file, as a PDF viewer and `show` count them.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from wikitool.evidence.citations import citations_of
from wikitool.evidence.library import Library
from wikitool.evidence.quotations import brief, check_all
from wikitool.evidence.surroundings import pages_of
from wikitool.lint.rule import Flaw, Rule, Scope
from wikitool.store.page_tables import PageTable
from wikitool.wiki.snapshot import Snapshot

_PAGES = re.compile(r"(?:pages?[ =]?|pp?\. ?)([0-9]{1,9})(?: ?[-–] ?([0-9]{1,9}))?", re.IGNORECASE)


class _Misplaced(NamedTuple):
    path: str
    line: int
    quotation: str
    anchor: str
    page: int


def check(scope: Scope) -> Iterator[Flaw]:
    for path, line, quotation, anchor, page in scope.snapshot.rows(_MISPLACED):
        message = f"{brief(quotation)} is on page {page}, not on {anchor}"
        yield Flaw(line, message, f"cite #page {page}", quotation, path=path)


def _misplaced_rows(snapshot: Snapshot, paths: list[str]) -> Iterator[_Misplaced]:
    placed = [
        (path, citation, text, pages)
        for path, outline in snapshot.outlines(paths)
        if any(cited.anchor and cited.quotations for cited in outline.citations)
        for citation in citations_of(snapshot, path, outline)
        if citation.raw and (pages := _PAGES.match(citation.cited.anchor))
        for text in citation.cited.quotations
    ]
    checks = check_all(snapshot, ((citation.raw, text) for _, citation, text, _ in placed))
    for path, citation, text, pages in placed:
        found = checks[citation.raw, text]
        named = range(int(pages[1]), int(pages[2] or pages[1]) + 1)
        first = _PAGES.match(found.place)
        if found.status == "verified" and first and int(first[1]) not in named:
            source_text = snapshot.view(Library).source(citation.raw).written.text
            if not any(page in named for page in pages_of(source_text, found.passage)):
                yield _Misplaced(path, citation.cited.line, text, pages[0], int(first[1]))


_MISPLACED = PageTable("misplaced", _Misplaced, _misplaced_rows)

RULE = Rule(
    "wrong-page",
    "warning",
    reason=__doc__,
    example={
        "raw/census.txt": "The north has no otters.\n\f\nThe south has many.\n",
        "kb/Otter.md": 'Many.[^1]\n\n[^1]: [[census.txt#page 1]] "The south has many"\n',
    },
    check_wiki=check,
)
