"""The claims that a change adds to a page or alters, each beside its evidence."""

from collections import Counter
from typing import NamedTuple

from wikitool.evidence.doubts import Doubt
from wikitool.evidence.support import Support, explained, judge
from wikitool.page.claims import Claim
from wikitool.page.model import Page
from wikitool.page.secrets import redact
from wikitool.wiki.snapshot import Snapshot


class NewClaim(NamedTuple):
    line: int
    text: str
    support: Support
    derived: bool
    quotations: list[str]
    doubts: list[Doubt]


def new_claims(snapshot: Snapshot, path: str, old: Page) -> list[NewClaim]:
    """`old` is the page as it was. A claim is not new if only a link in it was renamed."""
    known = Counter(map(_substance, old.claims))
    found = []
    for judged in judge(snapshot, [path]):
        claim, substance = judged.claim, _substance(judged.claim)
        known[substance] -= 1
        if known[substance] >= 0:
            continue
        quotations = [backing.quotation for backing in judged.backing if backing.quotation]
        doubts = [
            doubt._replace(subject=redact(doubt.subject), passage=redact(doubt.passage))
            for doubt in explained(snapshot, judged)
        ]
        text, quotations = redact(claim.text), list(map(redact, quotations))
        found.append(
            NewClaim(claim.line, text, judged.support, judged.is_derived, quotations, doubts)
        )
    return found


def _substance(claim: Claim) -> tuple[str, ...]:
    """Its words and figures, with what its footnotes quote and remark."""
    noted = [text for cited in claim.citations for text in (*cited.quotations, *cited.remarks)]
    return claim.identity(lambda target: ""), *sorted(noted)
