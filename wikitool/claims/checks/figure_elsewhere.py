"""A claim cites certain lines of a file, and its figure stands only in other lines of it.

Then the lines are wrong, or the figure counts something else there.
"""

from collections.abc import Iterator

from wikitool.claims.check import Case, Check
from wikitool.claims.verdict import Doubt
from wikitool.page.paragraphs import Kind

NAME = "figure-elsewhere"


def find(case: Case) -> Iterator[Doubt]:
    if not any(each.cited.is_in_prose and each.cited.anchor for each in case.nearby):
        return
    # A row's unit or scale may stand in a header far above it, and a date at the file's top.
    figures = [each for each in case.claim.figures if not each.is_date]
    if not figures or case.claim.kind is Kind.ROW or not all(each.raw for each in case.nearby):
        return
    places = [(case.library.source(each.raw), each.cited.anchor) for each in case.nearby]
    cited = [source.values_in_lines(anchor) for source, anchor in places]
    for figure in () if case.is_derived else figures:
        if not any(values.give(figure) for values in cited if values):
            for source, anchor in places:
                if source.values and source.values.give(figure):
                    yield Doubt(NAME, figure.text, source.path, place=anchor)
                    break


CHECK = Check(
    NAME,
    "warning",
    reason=__doc__,
    example={
        "raw/census.txt": "The north has 120 otters.\nThe south has 450 otters.\n",
        "kb/Otter.md": "The north has 450 otters. ^[census.txt:1]\n",
    },
    find=find,
    message=lambda d: f"{d.subject} is in {d.source}, but not in {d.place}",
    action=lambda doubt: "correct the figure, or cite the lines that say it",
)
