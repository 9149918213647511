"""A page cites a source that has a newer version. The finding says if its quotation holds.

A claim is outdated, and so doubtful, if the new version dropped or changed the sentence that it
rests on. `--fix` moves all other citations to the new version. To cite an old version on purpose,
end the footnote with `(historical)`, or give the whole page the field `historical: true`.
"""

from collections.abc import Iterator, Mapping

from wikitool.claims.check import Case, Check, with_closest
from wikitool.claims.verdict import Doubt
from wikitool.claims.versions import Lineage
from wikitool.page.fields import text_of
from wikitool.page.outline import HISTORICAL

NAME = "superseded-source"


def is_historical(fields: Mapping[str, object]) -> bool:
    return text_of(fields, HISTORICAL).lower() in ("true", "yes")


def find(case: Case) -> Iterator[Doubt]:
    lineage = case.library.snapshot.view(Lineage)
    if not lineage.newest or is_historical(case.claim.page.fields):
        return
    # An old version's own page speaks of that version.
    its_own = {each.raw for each in case.page_wide if not each.cited.target.name}
    newer = {
        each.raw: lineage.newest[each.raw]
        for each in (*case.nearby, *case.page_wide)
        if each.raw in lineage.newest and not (each.raw in lineage.retracted or each.raw in its_own)
    }
    for each in case.nearby:
        if HISTORICAL in each.cited.remarks:
            newer.pop(each.raw, None)
    if not newer:
        return
    from wikitool.claims.footing import footing_of

    footing = footing_of(case)
    for new, loss in {newer[each.raw]: each for each in reversed(footing.losses(newer))}.items():
        passage, place = footing.nearest_in(new, loss)
        what = "the quotation" if loss.line else "the passage that it rests on"
        yield case.doubt(NAME, new, passage, place=place, reason=f"{what} {loss.how}")


CHECK = Check(
    NAME,
    "warning",
    reason=__doc__,
    example={
        "wikitool.toml": "format = 1\n",
        "raw/2024.txt": "We counted 12 otters.\n",
        "raw/2025.txt": "We counted 12 otters. Later we saw two more.\n",
        "kb/Census.md": "---\ntype: source\nraw: raw/2025.txt\nsupersedes: raw/2024.txt\n---\n",
        "kb/Otter.md": "We counted 12 otters.[^1]\n\n[^1]: [[2024.txt]]\n",
    },
    find=find,
    message=lambda doubt: with_closest(
        f"the claim is outdated, since its source is superseded by {doubt.source}; {doubt.reason}",
        doubt,
    ),
    action=lambda doubt: (
        "check the claim against the new version and cite that, or end the note (historical)"
    ),
)
