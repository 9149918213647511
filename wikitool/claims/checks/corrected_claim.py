"""A claim says again what the wiki's owner corrected, in near words or with the old figure.

It holds on every page, with a source or without. If the claim only reports the mistake, the owner
can vouch for it. See [corrections](conflicts.md#corrections).
"""

from collections.abc import Iterator

from wikitool.claims.check import Case, Check
from wikitool.claims.verdict import Doubt

NAME = "corrected-claim"
_EXAMPLE_RECORD = """\
---
page: kb/Zoo.md
by: The owner
date: '2026-03-01T09:00:00Z'
reason: The flyer is wrong.
old:
- The zoo opened in 1950.
new: The zoo opened in 1905.
---
"""


def find(case: Case) -> Iterator[Doubt]:
    if word := case.corrected_by:
        said = {"place": word.date[:10], "rival": word.old, "reason": word.reason}
        yield case.doubt(NAME, word.record, word.new, **said)


def message(doubt: Doubt) -> str:
    """The exported site gets the doubt without the correction's words, so `rival` may be empty."""
    if not doubt.rival:
        return f"this repeats what the owner corrected on {doubt.place}"
    act = f'corrected "{doubt.rival}" to "{doubt.passage}"'
    act = act if doubt.passage else f'struck out "{doubt.rival}"'
    return f"on {doubt.place} the owner {act}: {doubt.reason}"


CHECK = Check(
    NAME,
    "error",
    reason=__doc__,
    example={
        "kb/Town.md": "In 1950 the zoo was opened.\n",
        "work/corrections/20260301-3f9c0a17.md": _EXAMPLE_RECORD,
    },
    find=find,
    message=message,
    action=lambda doubt: "say what the owner says, or remove the claim; only they may vouch for it",
    needs_a_source=False,
)
