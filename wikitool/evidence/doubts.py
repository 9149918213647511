"""Why a claim is doubtful."""

from enum import StrEnum
from typing import NamedTuple


class DoubtKind(StrEnum):
    """Those that have a lint rule bear its name."""

    FIGURE_MISMATCH = "figure-mismatch"
    FIGURE_NOT_FOUND = "figure-not-found"
    FIGURE_UNCHECKED = "figure-unchecked"  # A source that covers it has no readable text.
    QUOTE_NOT_FOUND = "quote-not-found"
    QUOTE_UNCHECKED = "quote-unchecked"


class Doubt(NamedTuple):
    kind: DoubtKind
    subject: str  # The figure or the quotation, as the page has it.
    source: str  # The file that it was looked for in.
    passage: str = ""  # What that file says instead.
    place: str = ""
    rival: str = ""  # The figure that the quotation gives.
