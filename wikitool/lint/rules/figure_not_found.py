"""A claim's figure is in none of the sources that cover it. The finding shows the closest sentence.

Figures are compared by value, so another spelling or a rounding is no finding. If the figure was
worked out from the source, end the footnote with `(derived)`.
"""

from collections import defaultdict
from collections.abc import Iterator

from wikitool.evidence.claim_tables import FigureRow, doubted_figures, nearest_sentences
from wikitool.evidence.doubts import DoubtKind
from wikitool.lint.rule import Flaw, Rule, Scope
from wikitool.result import plural
from wikitool.wiki.snapshot import Snapshot

_ACTION = "correct the figure, or cite its source; if worked out, end the footnote with (derived)"


def check(scope: Scope) -> Iterator[Flaw]:
    return map(_flaw, doubted_figures(scope.snapshot, DoubtKind.FIGURE_NOT_FOUND, scope.paths))


def with_nearest_sentences(snapshot: Snapshot, flaws: list[Flaw]) -> list[Flaw]:
    fuller: defaultdict[tuple[str, int, str], list[Flaw]] = defaultdict(list)
    for row in reversed(nearest_sentences(snapshot, {flaw.path for flaw in flaws})):
        fuller[row.path, row.line, row.subject].append(_flaw(row))
    return [(fuller[flaw.path, flaw.line, flaw.subject] or [flaw]).pop() for flaw in flaws]


def _flaw(row: FigureRow) -> Flaw:
    message = f"{row.subject} is not in {row.source}"
    if row.other_sources:
        message += f" or {plural(row.other_sources, 'other cited source')}"
    if row.passage:
        message += f'; closest, at {row.place}: "{row.passage}"'
    return Flaw(row.line, message, _ACTION, row.subject, path=row.path)


RULE = Rule(
    "figure-not-found",
    "warning",
    reason=__doc__,
    example={
        "raw/census.txt": "Otters grew by 14% in the north.\n",
        "kb/Otter.md": "They grew by 41% ([[census.txt]]).\n",
    },
    check_wiki=check,
    explained=with_nearest_sentences,
    moves_with_its_line=True,
)
