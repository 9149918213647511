"""How much of the wiki is wrong, as far as random samples of its claims can say."""

import math
from itertools import takewhile
from typing import NamedTuple

from wikitool.claims.records import DRAWN, WRONG
from wikitool.claims.verdicts import CLAIMS
from wikitool.wiki.catalog.sql import ANY
from wikitool.wiki.snapshot import Snapshot

_Z = 1.96
_SAMPLES_SHOWN = 24
# With the verdict that each had when it was drawn, or else the first that it got afterwards.
_DRAWN_WITH_VERDICTS = """
SELECT date, claim, page, lacks_sources, coalesce(verdict, (
    SELECT verdict FROM judgements AS j
    WHERE j.claim = drawn.claim AND j.page = drawn.page AND j.date >= drawn.date
    ORDER BY j.date LIMIT 1))
FROM drawn WHERE date IN (SELECT DISTINCT date FROM drawn ORDER BY date DESC LIMIT ?)
ORDER BY date, place
"""


class Estimate(NamedTuple):
    sample: int  # How many claims it rests on.
    wrong: int  # Unsupported or contradicted.
    partly: int
    low: float  # The share of all claims with a source that is wrong, with 95% confidence.
    high: float
    date: str  # Of the draw.
    drawn: int
    lost: int = 0  # They changed or went before they were read, and may be right or wrong.
    unsettled: int = 0  # Their stored sources do not support them, but others are not stored.


class _Member(NamedTuple):
    claim: str
    page: str
    verdict: str | None
    is_waiting: bool  # False without a verdict: it changed or went before it was read.
    lacks_sources: bool


def estimates(snapshot: Snapshot, most: int = _SAMPLES_SHOWN) -> list[Estimate]:
    """An estimate for each of the last samples that has any verdict, oldest first."""
    found = []
    for date, members in _samples(snapshot, most).items():
        # Stop at the first unread claim. Later verdicts are biased: wrong claims take longer.
        settled = list(takewhile(lambda each: not each.is_waiting, members))
        if verdicts := [each.verdict for each in settled if each.verdict]:
            unsettled = sum(e.lacks_sources and e.verdict == "unsupported" for e in settled)
            size, wrong = len(verdicts), sum(each in WRONG for each in verdicts) - unsettled
            partly, lost = verdicts.count("partly"), len(settled) - size
            # Wrong claims are the likeliest to be mended unread, so dropping those would flatter.
            low = _wilson(wrong, size + lost)[0]
            high = _wilson(wrong + unsettled + lost, size + lost)[1]
            drawn = date[:10], len(members)
            found.append(Estimate(size, wrong, partly, low, high, *drawn, lost, unsettled))
    return found


def latest_estimate(snapshot: Snapshot) -> Estimate | None:
    found = estimates(snapshot, 1) or estimates(snapshot)
    return found[-1] if found else None


def waiting_in_the_sample(snapshot: Snapshot, of_size: int = 0) -> list[tuple[str, str]]:
    """The key and page of each claim of the newest sample that has yet to be read."""
    members = next(iter(_samples(snapshot, 1).values()), [])
    is_meant = of_size in (0, len(members))
    return [(each.claim, each.page) for each in members if each.is_waiting and is_meant]


def _samples(snapshot: Snapshot, most: int) -> dict[str, list[_Member]]:
    if not snapshot.audit_records:
        return {}
    rows = snapshot.table(DRAWN).select(_DRAWN_WITH_VERDICTS, most)
    unread = [claim for _, claim, *_, verdict in rows if not verdict]
    waiting = set(unread_places(snapshot, unread)) if unread else set()
    samples: dict[str, list[_Member]] = {}
    for date, claim, page, lacks_sources, verdict in rows:
        is_waiting = not verdict and (claim, page) in waiting
        member = _Member(claim, page, verdict, is_waiting, lacks_sources)
        samples.setdefault(date, []).append(member)
    return samples


def unread_places(snapshot: Snapshot, keys: list[str]) -> list[tuple[str, str]]:
    """The key and page of each claim with one of these keys that has no verdict."""
    query = f"SELECT key, path FROM claims WHERE key IN {ANY} AND +turn > 0"
    return snapshot.table(CLAIMS).select(query, keys)


def _wilson(wrong: int, size: int) -> tuple[float, float]:
    """The Wilson interval, rounded outwards. It holds for small samples, and for none wrong."""
    centre = (wrong + _Z**2 / 2) / (size + _Z**2)
    spread = _Z * math.sqrt(wrong * (size - wrong) / size + _Z**2 / 4) / (size + _Z**2)
    low, high = math.floor((centre - spread) * 1000), math.ceil((centre + spread) * 1000)
    return max(low, 0) / 1000, min(high, 1000) / 1000
