"""A claim's figure was not found, and a source that covers it has no readable text."""

from wikitool.claims.check import Check

NAME = "figure-unchecked"


CHECK = Check(
    NAME,
    "warning",
    reason=__doc__,
    example={
        "raw/census.pdf": "%PDF-1.4 and nothing more\n",
        "kb/Otter.md": "They grew by 41% ([[census.pdf]]).\n",
    },
    find=lambda case: case.doubted_figures(NAME),
    message=lambda doubt: f"{doubt.subject} cannot be checked: {doubt.source} has no readable text",
    action=lambda doubt: "ingest a readable version of the source with --supersedes",
)
