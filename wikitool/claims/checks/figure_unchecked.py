"""A claim's figure was not found, and a source that covers it has no readable text."""

from collections.abc import Iterator

from wikitool.claims.check import Case, Check
from wikitool.claims.verdict import Doubt

NAME = "figure-unchecked"


def find(case: Case) -> Iterator[Doubt]:
    for each in () if case.is_derived else case.figures:
        if each.outcome == "unreadable":
            yield Doubt(NAME, each.text, each.source)


CHECK = Check(
    NAME,
    "warning",
    reason=__doc__,
    example={
        "raw/census.pdf": "%PDF-1.4 and nothing more\n",
        "kb/Otter.md": "They grew by 41% ([[census.pdf]]).\n",
    },
    find=find,
    message=lambda doubt: f"{doubt.subject} cannot be checked: {doubt.source} has no readable text",
    action=lambda doubt: "ingest a readable version of the source with --supersedes",
)
