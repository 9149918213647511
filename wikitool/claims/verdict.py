"""What the judge says of a claim."""

from collections.abc import Collection, Mapping, Sequence
from enum import StrEnum
from typing import TYPE_CHECKING, NamedTuple

from wikitool.claims.quotations import QuoteResult

if TYPE_CHECKING:
    from wikitool.claims.claim import Claim


class Support(StrEnum):
    CONFIRMED = "confirmed"
    STATED = "stated"
    QUOTED = "quoted"
    CITED = "cited"
    DOUBTFUL = "doubtful"
    UNCITED = "uncited"


class Backing(NamedTuple):
    """A source that covers a claim, with one of the claim's quotations from it, if it has any."""

    source: str  # The source page, or the raw file if it has none.
    raw: str
    anchor: str = ""
    quotation: str = ""
    check: QuoteResult | None = None
    line: int = 0  # Where the quotation is written.


class Doubt(NamedTuple):
    """What a check found against a claim."""

    kind: str  # The check's name.
    subject: str  # The figure or the quotation, as the page has it.
    source: str  # The raw file that it was looked for in.
    passage: str = ""  # What that file says instead.
    place: str = ""
    rival: str = ""  # The few words of the passage that make the difference.
    reason: str = ""  # Whatever else the check's message needs to say.
    line: int = 0  # Where to mend it. The judge fills in the subject's own line.


class Reading(NamedTuple):
    """What a second reader said of a claim."""

    verdict: str  # "supported", "partly", "unsupported" or "contradicted"
    reason: str
    quotation: str
    source: str  # The raw file that the quotation is from, or else the first that was read.
    reader: str
    date: str  # In ISO form, with the time in UTC.
    record: str  # The file that keeps it.

    @property
    def doubt_kind(self) -> str:
        """The name of the check that reports this verdict, if one does."""
        return f"claim-{self.verdict}"


class OwnersWord(NamedTuple):
    """A correction, as it is shown with a claim."""

    old: str  # Empty if the owner only vouched.
    new: str  # Empty if they struck the claim out.
    reason: str
    by: str
    date: str  # In ISO form, with the time in UTC.
    record: str


class Rulings(NamedTuple):
    """What the owner's corrections say of one page's claims, each by its ordinal."""

    stated: Mapping[int, OwnersWord] = {}
    repeating: Mapping[int, OwnersWord] = {}
    # The date of the newest correction whose mistake a claim may repeat in other words.
    near: Mapping[int, str] = {}
    agreeing: Collection[int] = ()  # They say what the owner says, but are not the owner's claims.

    def holding(self, ordinal: int, reading: Reading | None) -> Reading | None:
        """Drop a "supported" that is older than a correction near the claim, to have it reread."""
        if reading and reading.verdict == "supported" and reading.date < self.near.get(ordinal, ""):
            return None
        return reading


class Judged(NamedTuple):
    """A claim with its verdict."""

    path: str
    claim: "Claim"
    support: Support
    backing: list[Backing]
    doubts: list[Doubt]
    is_derived: bool = False
    reading: Reading | None = None
    correction: OwnersWord | None = None  # The one that makes it `stated`.
    lacks_sources: bool = False  # It may rest on a source that is not stored.
    own: Sequence[Backing] = ()  # Its backing without the sources of the whole page.
