"""The rows in which the catalog keeps what the judge found."""

from typing import NamedTuple

from wikitool.claims.verdict import Backing, Doubt, OwnersWord, Reading


class Details(NamedTuple):
    backing: list[Backing]  # Without the sources of the whole page.
    doubts: list[Doubt]
    is_derived: bool
    reading: Reading | None
    correction: OwnersWord | None = None
    lacks_sources: bool = False  # It may rest on a source that is not stored.


class ClaimRow(NamedTuple):
    """The verdict on one claim. A claim without a row is uncited."""

    path: str
    ordinal: int  # Its place among the page's claims.
    support: str
    details: bytes
    key: str  # See `contexts.key_of`. A second reader's verdict is bound to it.
    # Its rank in the audit's queue, from 1; 0 if it has been read; -1 if it is never handed out.
    turn: int
    verdict: str  # The second reader's, or empty.


class Consulted(NamedTuple):
    """A file that a page's rows depend on: an audit or correction record, or its page."""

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
