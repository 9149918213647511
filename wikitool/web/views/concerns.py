"""What needs attention, as a browser lists it: each sentence once, the likeliest faults first."""

from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

from wikitool.git_publish.review.concern import KINDS, Concern, Sentence, fair_share, ranked
from wikitool.git_publish.review.model import Review

_READ_FIRST = 10


class Group(NamedTuple):
    kind: str
    is_grave: bool
    concerns: list[Concern]


class Listed(NamedTuple):
    first: list[Concern]
    rest: list[Group]


def listed(review: Review) -> Listed:
    concerns = _each_sentence_once(ranked([*review.attention, *review.edits]))
    # A rewording can change a meaning unseen by any check. Other mild kinds only fill spare places.
    likely = [each for each in concerns if KINDS[each.kind].is_grave or each.kind == "reworded"]
    first = fair_share(likely if len(likely) >= _READ_FIRST else concerns, _READ_FIRST)
    taken = set(map(id, first))
    rest = groupby((each for each in concerns if id(each) not in taken), lambda each: each.kind)
    return Listed(first, [Group(kind, KINDS[kind].is_grave, list(same)) for kind, same in rest])


def _each_sentence_once(concerns: list[Concern]) -> list[Concern]:
    """Keep each sentence under its gravest concern only, and merge the others' remarks into it."""
    places: dict[tuple[str, int, str], tuple[list[Sentence], int]] = {}
    kept = []
    for concern in concerns:
        own: list[Sentence] = []
        for sentence in concern.sentences:
            text = "".join(piece.text for piece in sentence.pieces if piece.kind != "removed")
            others, at = places.setdefault((concern.path, sentence.line, text), (own, len(own)))
            if others is own or not text:
                own.append(sentence)
            else:
                others[at] = _joined(others[at], sentence)
        if own or not concern.sentences:
            kept.append(replace(concern, sentences=own))
    return kept


def _joined(first: Sentence, other: Sentence) -> Sentence:
    found = max(first, other, key=lambda each: bool(each.passage))
    return found._replace(
        pieces=max(first.pieces, other.pieces, key=len),
        remark=" ".join(filter(None, (first.remark, other.remark))),
        source=found.source or other.source,
        quotation=first.quotation or other.quotation,
    )
