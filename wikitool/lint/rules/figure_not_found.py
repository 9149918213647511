"""A claim's figure is in none of the sources that cover it. The finding shows the closest sentence.

Figures are compared by value, so another spelling or a rounding is no finding. If the figure was
worked out from the source, end the footnote with `(derived)`.
"""

from collections.abc import Iterator

from wikitool.evidence.claim_tables import doubted_figures
from wikitool.evidence.doubts import DoubtKind
from wikitool.lint.rule import Flaw, Rule, Scope
from wikitool.result import plural


def check(scope: Scope) -> Iterator[Flaw]:
    action = (
        "correct the figure, or cite its source; if worked out, end the footnote with (derived)"
    )
    for row in doubted_figures(scope.snapshot, [DoubtKind.FIGURE_NOT_FOUND]):
        message = f"{row.subject} is not in {row.source}"
        if row.other_sources:
            message += f" or {plural(row.other_sources, 'other cited source')}"
        if row.passage:
            message += f'; closest, at {row.place}: "{row.passage}"'
        yield Flaw(row.line, message, action, row.subject, path=row.path)


RULE = Rule(
    "figure-not-found",
    "warning",
    reason=__doc__,
    example={
        "raw/census.txt": "Otters grew by 14% in the north.\n",
        "kb/Otter.md": "They grew by 41% ([[census.txt]]).\n",
    },
    check_wiki=check,
    moves_with_its_line=True,
)
