"""A citation's quotation is not in its source. The finding shows the closest real passage.

Typography and case are forgiven, and `…` may join ordered parts of one paragraph. A changed word or
number is not forgiven. A source in git LFS must have been fetched, or its quotations fail too.
Words that a claim itself quotes are not reported here; `claims` shows them as doubtful.
"""

from collections.abc import Iterator

from wikitool.evidence.quotations import brief, quotations_with_status
from wikitool.evidence.texts import ONLY_A_POINTER
from wikitool.lint.rule import Flaw, Rule, Scope


def check(scope: Scope) -> Iterator[Flaw]:
    for quotation in quotations_with_status(scope.snapshot, "not-found"):
        message = f"{brief(quotation.text)} is not in {quotation.raw}"
        if quotation.passage:
            message += f'; closest, at {quotation.place}: "{quotation.passage}"'
        action = "copy the source's own words, or drop the quotation"
        if quotation.text in quotation.passage:
            action = "it starts or ends inside a word or number; quote a little more"
        yield Flaw(quotation.line, message, action, quotation.text, path=quotation.path)
    for quotation in quotations_with_status(scope.snapshot, "unchecked"):
        if quotation.problem == ONLY_A_POINTER:
            message = (
                f"{brief(quotation.text)} cannot be checked in {quotation.raw}: {ONLY_A_POINTER}"
            )
            action = "run `git lfs fetch` in the repository that does the check"
            yield Flaw(quotation.line, message, action, quotation.text, path=quotation.path)


RULE = Rule(
    "quote-not-found",
    "error",
    reason=__doc__,
    example={
        "raw/census.txt": "We counted 12 otters.\n",
        "kb/Otter.md": 'They are many.[^1]\n\n[^1]: [[census.txt]] "counted 120 otters"\n',
    },
    check_wiki=check,
    moves_with_its_line=True,
)
