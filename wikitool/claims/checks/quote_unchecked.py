"""A quotation could not be verified: its source has no readable text, or a gap is too short.

A gap of under four words could hide a "not", so the finding shows what was left out. Words
that are quoted from a web address, or that were taken for a title, are reported too. So are words
in a claim's quote marks that the source lacks, if the claim does not give them as the source's.
"""

from collections.abc import Iterator

from wikitool.claims.check import Case, Check
from wikitool.claims.quotations import NOT_ATTRIBUTED, brief
from wikitool.claims.verdict import Doubt
from wikitool.sources.texts import ONLY_A_POINTER

NAME = "quote-unchecked"


def find(case: Case) -> Iterator[Doubt]:
    for each, check in case.with_status("unchecked"):
        if check.problem != ONLY_A_POINTER:  # That is an error, under quote-not-found.
            found = (check.passage, check.place, check.left_out, check.problem)
            yield Doubt(NAME, each.quotation, each.raw, *found, line=each.line)


def message(doubt: Doubt) -> str:
    if doubt.reason == NOT_ATTRIBUTED:
        return f"{brief(doubt.subject)} looks like a quotation, and is not in {doubt.source}"
    if doubt.reason:
        return f"{brief(doubt.subject)} cannot be checked: {doubt.reason}"
    words = f'"{doubt.rival}"' if doubt.rival else "a few words"
    return f"{brief(doubt.subject)} leaves out {words} ({doubt.source}, {doubt.place})"


def action(doubt: Doubt) -> str:
    if doubt.reason == NOT_ATTRIBUTED:
        return "copy the source's own words, or drop the quote marks"
    if doubt.reason:
        return "ingest a readable version of the source with --supersedes"
    return "quote the passage without the gap"


CHECK = Check(
    NAME,
    "warning",
    reason=__doc__,
    example={
        "raw/advice.txt": "Feeding otters is not allowed in here.\n",
        "kb/Otter.md": 'Do.[^1]\n\n[^1]: [[advice.txt]] "Feeding otters is … allowed in here"\n',
    },
    find=find,
    message=message,
    action=action,
    is_of_absence=lambda doubt: doubt.reason == NOT_ATTRIBUTED,
)
