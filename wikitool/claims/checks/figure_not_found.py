"""A claim's figure is in none of the sources that cover it. The finding shows the closest sentence.

Figures are compared by value, so another spelling or a rounding is no finding. If the figure was
worked out from the source, end the footnote with `(derived)`.
"""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from wikitool.claims.check import Case, Check, with_closest
from wikitool.claims.verdict import Doubt

if TYPE_CHECKING:
    from wikitool.claims.claim import Claim
    from wikitool.claims.library import OpenSource

NAME = "figure-not-found"


def find(case: Case) -> Iterator[Doubt]:
    for doubt in case.doubted_figures(NAME):
        others = " or the claim's other sources" if len(case.sources.sources) > 1 else ""
        yield doubt._replace(reason=others)


def explained(doubt: Doubt, claim: "Claim", sources: "list[OpenSource]") -> Doubt:
    from wikitool.claims.figure_check import with_nearest_sentence

    return with_nearest_sentence(doubt, claim, sources)


CHECK = Check(
    NAME,
    "warning",
    reason=__doc__,
    example={
        "raw/census.txt": "Otters grew by 14% in the north.\n",
        "kb/Otter.md": "They grew by 41% ([[census.txt]]).\n",
    },
    find=find,
    message=lambda d: with_closest(f"{d.subject} is not in {d.source}{d.reason}", d),
    action=lambda doubt: (
        "correct the figure, or cite its source; if worked out, end the footnote with (derived)"
    ),
    explained=explained,
    is_of_absence=lambda doubt: True,
)
