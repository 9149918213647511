"""The claims that a change adds to a page or alters, each beside its evidence."""

from typing import NamedTuple

from wikitool.claims.explanations import explained
from wikitool.claims.verdict import Doubt, Judged, Support
from wikitool.page.secrets import redact
from wikitool.wiki.snapshot import Snapshot


class NewClaim(NamedTuple):
    line: int
    text: str
    support: Support
    derived: bool
    quotations: list[str]
    doubts: list[Doubt]


def as_new_claim(snapshot: Snapshot, judged: Judged, in_full: bool) -> NewClaim:
    """Only `in_full` finds what the source says in place of a doubtful figure, which is slow."""
    quotations = [redact(backing.quotation) for backing in judged.backing if backing.quotation]
    doubts = [
        doubt._replace(subject=redact(doubt.subject), passage=redact(doubt.passage))
        for doubt in (explained(snapshot, judged) if in_full else judged.doubts)
    ]
    claim = judged.claim
    text = redact(claim.text) if in_full else ""
    return NewClaim(claim.line, text, judged.support, judged.is_derived, quotations, doubts)
