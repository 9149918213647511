"""A claim rests on nothing but a source that was retracted.

`wikitool sources retract` withdraws a source, and so does `status: retracted` on its page. To
report what it said, end the footnote with `(historical)`. On the source's own page such a claim is
doubtful too, but is not reported.
"""

from collections.abc import Iterator

from wikitool.claims.check import Case, Check
from wikitool.claims.verdict import Doubt
from wikitool.claims.versions import Lineage
from wikitool.page.outline import HISTORICAL

NAME = "retracted-source"


def find(case: Case) -> Iterator[Doubt]:
    retracted = case.library.snapshot.view(Lineage).retracted
    cited = [c for c in (*case.nearby, *case.page_wide) if c.raw in retracted] if retracted else []
    if not cited or any(HISTORICAL in each.cited.remarks for each in cited):
        return
    from wikitool.claims.footing import footing_of

    if footing_of(case).rests_only_on(retracted):
        yield case.doubt(NAME, cited[0].raw, reason=retracted[cited[0].raw])


def _is_on_its_own_page(case: Case) -> bool:
    """Whether the claim is on the source's own page or summary, which only reports what it said."""
    retracted = case.library.snapshot.view(Lineage).retracted
    its_own = [each.raw for each in case.page_wide if each.raw and not each.cited.target.name]
    return bool(its_own) and all(raw in retracted for raw in its_own)


CHECK = Check(
    NAME,
    "warning",
    reason=__doc__,
    example={
        "wikitool.toml": "format = 1\n",
        "raw/census.txt": "We counted 12 otters.\n",
        "kb/Census.md": "---\ntype: source\nraw: raw/census.txt\nstatus: retracted\n---\n",
        "kb/Otter.md": "We counted 12 otters.[^1]\n\n[^1]: [[Census]]\n",
    },
    find=find,
    message=lambda doubt: f"its source {doubt.source} was retracted: {doubt.reason}",
    action=lambda doubt: "cite another source, or remove the claim",
    is_excused=_is_on_its_own_page,
)
