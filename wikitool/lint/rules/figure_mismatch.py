"""A claim gives one figure, and its quotation another of the same kind.

The claim's figure is neither in its quotations nor in the sentences next to them. If it was worked
out from the source, end the footnote with `(derived)`. `init` makes this an error in a new wiki.
"""

from collections.abc import Iterator

from wikitool.evidence.claim_tables import doubted_figures
from wikitool.evidence.doubts import DoubtKind
from wikitool.lint.rule import Flaw, Rule, Scope


def check(scope: Scope) -> Iterator[Flaw]:
    action = "correct the figure or quote its passage; if worked out, end the note with (derived)"
    for row in doubted_figures(scope.snapshot, DoubtKind.FIGURE_MISMATCH, scope.paths):
        message = (
            f"the claim says {row.subject}, but its quotation says {row.rival}; "
            f'{row.source}, {row.place}: "{row.passage}"'
        )
        yield Flaw(row.line, message, action, row.subject, path=row.path)


RULE = Rule(
    "figure-mismatch",
    "warning",
    reason=__doc__,
    example={
        "raw/report.txt": "The zoo had revenue of 12 million.\n",
        "kb/Zoo.md": 'It took 120 million.[^1]\n\n[^1]: [[report.txt]] "revenue of 12 million"\n',
    },
    check_wiki=check,
    moves_with_its_line=True,
)
