"""A quotation is not in its source. The finding shows the closest real passage.

This holds for a footnote's quotation, and for words that a claim presents as its source's own.
Typography and case are forgiven, and `…` may join ordered parts of one paragraph. A changed word or
number is not forgiven. A source in git LFS must have been fetched, or its quotations fail too.
"""

from collections.abc import Iterator

from wikitool.claims.check import Case, Check, with_closest
from wikitool.claims.quotations import brief
from wikitool.claims.verdict import Doubt
from wikitool.sources.texts import ONLY_A_POINTER

NAME = "quote-not-found"


def find(case: Case) -> Iterator[Doubt]:
    for each, check in case.with_status("not-found"):
        yield Doubt(NAME, each.quotation, each.raw, check.passage, check.place, line=each.line)
    for each, check in case.with_status("unchecked"):
        if check.problem == ONLY_A_POINTER:  # Or any quotation would pass without `git lfs fetch`.
            yield Doubt(NAME, each.quotation, each.raw, reason=check.problem, line=each.line)


def message(doubt: Doubt) -> str:
    if doubt.reason:
        return f"{brief(doubt.subject)} cannot be checked in {doubt.source}: {doubt.reason}"
    return with_closest(f"{brief(doubt.subject)} is not in {doubt.source}", doubt)


def action(doubt: Doubt) -> str:
    if doubt.reason:
        return "run `git lfs fetch` in the repository that does the check"
    if doubt.subject in doubt.passage:
        return "it starts or ends inside a word or number; quote a little more"
    return "copy the source's own words, or drop the quotation"


CHECK = Check(
    NAME,
    "error",
    reason=__doc__,
    example={
        "raw/census.txt": "We counted 12 otters.\n",
        "kb/Otter.md": 'They are many.[^1]\n\n[^1]: [[census.txt]] "counted 120 otters"\n',
    },
    find=find,
    message=message,
    action=action,
)
