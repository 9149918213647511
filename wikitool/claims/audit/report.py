"""`audit --report`: what is known."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, date, datetime
from itertools import islice

from wikitool.claims.audit.estimate import Estimate, estimates, waiting_in_the_sample
from wikitool.claims.audit.grade import AuditFinding
from wikitool.claims.claim import claims_in
from wikitool.claims.records import GRAVEST_FIRST, WRONG
from wikitool.claims.verdicts import CLAIMS, readings_with, total_supports
from wikitool.page.secrets import redact
from wikitool.result import Result
from wikitool.wiki.handle import WikiHandle
from wikitool.wiki.snapshot import Snapshot

_MOST_LISTED = 20


@dataclass
class AuditReport(Result):
    estimate: Estimate | None
    days_old: int | None  # Of the estimate.
    unsourced: float  # The share of all claims that have no source, and lie outside the estimate.
    trend: list[Estimate]
    claims: dict[str, int]  # How many have each support.
    verdicts: dict[str, int]
    left: int
    left_in_sample: int
    findings: list[AuditFinding]  # The first few.


def report(wiki: WikiHandle) -> AuditReport:
    snapshot = wiki.snapshot()
    supports, trend = total_supports(snapshot), estimates(snapshot)
    query = "SELECT verdict, count(*) FROM claims WHERE verdict != '' OR turn > 0 GROUP BY verdict"
    verdicts = dict(snapshot.table(CLAIMS).select(query))
    return AuditReport(
        estimate=trend[-1] if trend else None,
        days_old=_days_since(trend[-1].date) if trend else None,
        unsourced=round(supports["uncited"] / (sum(supports.values()) or 1), 3),
        trend=trend,
        claims=supports,
        verdicts={name: verdicts.get(name, 0) for name in reversed(GRAVEST_FIRST)},
        left=verdicts.get("", 0),
        left_in_sample=len(waiting_in_the_sample(snapshot)),
        findings=list(islice(_findings(snapshot), _MOST_LISTED)),
    )


def _days_since(day: str) -> int | None:
    try:
        return (datetime.now(UTC).date() - date.fromisoformat(day)).days
    except ValueError:  # A record that was edited by hand.
        return None


def _findings(snapshot: Snapshot) -> Iterator[AuditFinding]:
    for verdict in WRONG:
        for row, reading in readings_with(snapshot, verdict):
            claim = claims_in(snapshot.page(row.path))[row.ordinal]
            yield AuditFinding(row.path, claim.line, redact(claim.text), verdict, reading.reason)
