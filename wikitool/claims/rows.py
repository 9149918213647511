"""The rows in which the catalog keeps what the judge found."""

from typing import NamedTuple

from wikitool.claims.verdict import Backing, Doubt, OwnersWord, Reading


class Details(NamedTuple):
    backing: list[Backing]  # Without the sources of the whole page.
    doubts: list[Doubt]
    is_derived: bool
    reading: Reading | None
    correction: OwnersWord | None = None


class ClaimRow(NamedTuple):
    """The verdict on one claim. A claim without a row is uncited."""

    path: str
    ordinal: int  # Its place among the page's claims.
    support: str
    details: bytes
    key: str  # By which a second reader's verdict finds it.
    # When the audit should hand it out, from 1; 0 once it has such a verdict; -1 if it never will.
    turn: int
    verdict: str  # That verdict, or empty.


class Consulted(NamedTuple):
    """A page's rows depend on a reader's or the owner's record, or on the page that one names."""

    path: str
    file: str


class PageSource(NamedTuple):
    """A source that covers every claim of a page."""

    path: str
    source: str
    raw: str
    anchor: str


class PageSupport(NamedTuple):
    """How many of a page's claims have one support."""

    path: str
    support: str
    claims: int


class SourceSupport(NamedTuple):
    """How many of a page's claims that one source covers have one support."""

    path: str
    source: str
    support: str
    claims: int


class Quotation(NamedTuple):
    """A footnote's quotation, followed by the fields of its `QuoteResult`."""

    path: str
    line: int
    source: str
    raw: str
    text: str
    status: str
    passage: str
    place: str
    left_out: str
    position: int  # At the place that its citation names, if the words stand there.
    problem: str
