"""One entry of what needs a person's attention, and the table of its kinds."""

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from wikitool.claims.claim import Claim
from wikitool.git_publish.review.word_diff import Piece
from wikitool.page.secrets import redact
from wikitool.result import clipped, plural

_LONGEST_EXCERPT = 160


class Kind(NamedTuple):
    is_grave: bool
    label: str  # What the web app calls it.


# In the order of a review. To add a kind, add a row, and yield its `Concern` from `compare`, if it
# is about claims, or from `concerns_about`, if it is about a file.
KINDS = {
    "conflict": Kind(True, "In conflict with newer work"),
    "loosens a guard": Kind(True, "Loosens a guard"),
    "figure changed": Kind(True, "Figure changed"),
    "meaning changed": Kind(True, "Meaning changed"),
    "audit finding": Kind(True, "The second reader objects"),
    "doubtful claim": Kind(True, "Doubtful claim"),
    "claim removed": Kind(True, "Cited claim removed"),
    "citation dropped": Kind(True, "Citation dropped"),
    "dispute": Kind(True, "Sources disagree"),
    "deleted": Kind(True, "Deleted"),
    "lost much text": Kind(True, "Lost much text"),
    "settings": Kind(True, "Settings changed"),
    "instructions": Kind(True, "The agent's instructions changed"),
    "not a page": Kind(False, "No check reads this file"),
    "unverified quotation": Kind(False, "Quotation not verified"),
    "uncited figure changed": Kind(True, "Uncited figure changed"),
    "reworded": Kind(False, "Reworded"),  # Only in `Review.edits`.
    "derived figure": Kind(False, "Derived figure"),
    "no citation": Kind(False, "No citation"),
}
_RANKS = {kind: rank for rank, kind in enumerate(KINDS)}
_GRAVE_TURNS_FOR_A_MILD_ONE = 5


class Sentence(NamedTuple):
    """A claim that a concern is about, in full."""

    line: int  # 0 if it is gone.
    pieces: list[Piece]
    remark: str = ""
    source: str = ""  # By its name.
    quotation: str = ""  # What the page quotes from that source.
    passage: str = ""  # What a check or a second reader found there.


@dataclass(frozen=True)
class Concern:
    kind: str
    path: str
    detail: str  # One bounded line.
    sentences: list[Sentence] = field(default_factory=list, repr=False)


def ranked(concerns: list[Concern]) -> list[Concern]:
    return sorted(concerns, key=lambda concern: _RANKS[concern.kind])


def fair_share(concerns: list[Concern], limit: int) -> list[Concern]:
    """Choose `limit` concerns from each kind in turn, so that a flood of one hides no other."""
    seen: Counter[str] = Counter()
    turns = []
    for number, concern in enumerate(concerns):
        seen[concern.kind] += 1
        wait = 1 if KINDS[concern.kind].is_grave else _GRAVE_TURNS_FOR_A_MILD_ONE
        turns.append((seen[concern.kind] * wait, number))
    chosen = sorted(number for _, number in sorted(turns)[: limit or None])
    return [concerns[number] for number in chosen]


def as_pieces(claim: Claim, kind: str = "same") -> list[Piece]:
    return [Piece(kind, redact(claim.shown_words))]


def excerpt(text: str, longest: int = _LONGEST_EXCERPT) -> str:
    return f'"{clipped(redact(text), longest)}"'


def and_others(number: int) -> str:
    return f", and {plural(number, 'other claim')}" if number else ""
