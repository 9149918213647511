"""A citation names a page or a line of its source, and its quotation is on another.

Pages count from the first in the file, as a PDF viewer and `show` count them.
"""

import re
from collections.abc import Iterator

from wikitool.claims.check import Case, Check
from wikitool.claims.occurrences import places_of
from wikitool.claims.quotations import brief
from wikitool.claims.verdict import Doubt
from wikitool.lazy import regex

NAME = "wrong-place"
_PLACE = regex(r"(page|line|p)[sp]?[ =.]{0,2}([0-9]{1,9})(?: ?[-–] ?([0-9]{1,9}))?", re.IGNORECASE)


def find(case: Case) -> Iterator[Doubt]:
    for each, check in case.with_status("verified"):
        if not each.anchor or not (anchor := _PLACE.match(each.anchor)):
            continue
        unit = "line" if anchor[1].lower() == "line" else "page"
        named = range(int(anchor[2]), int(anchor[3] or anchor[2]) + 1)
        first = _PLACE.match(check.place)
        if not first or first[1] != unit or int(first[2]) in named:
            continue
        text = case.library.source(each.raw).written.text
        if not any(number in named for number in places_of(text, check.passage, unit)):
            yield Doubt(
                NAME, each.quotation, each.raw, place=first[0], reason=anchor[0], line=each.line
            )


CHECK = Check(
    NAME,
    "warning",
    reason=__doc__,
    example={
        "raw/census.txt": "The north has no otters.\nThe south has many.\n",
        "kb/Otter.md": 'Many.[^1]\n\n[^1]: [[census.txt#line 1]] "The south has many"\n',
    },
    find=find,
    message=lambda doubt: f"{brief(doubt.subject)} is on {doubt.place}, not on {doubt.reason}",
    action=lambda doubt: f"cite #{doubt.place}",
    makes_doubtful=False,
)
