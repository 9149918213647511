"""The disputes that a change opens, or gives a further side."""

from collections.abc import Iterator
from itertools import groupby

from wikitool.git_publish.review.concern import Concern, Sentence, and_others, excerpt, whole
from wikitool.git_publish.review.pairs import Pairing
from wikitool.git_publish.review.statements import Statement
from wikitool.page.secrets import redact


def new_disputes(pairing: Pairing, new: list[Statement]) -> Iterator[Concern]:
    known = {now for was, now in (*pairing.same, *pairing.edited) if was.claim.dispute}
    for (path, callout), group in groupby(new, lambda each: (each.page, each.claim.dispute)):
        sides = list(group)
        if callout and not known.issuperset(sides):
            first = sides[0].claim
            detail = f"line {first.line}: {excerpt(first.text)}{and_others(len(sides) - 1)}"
            yield Concern("dispute", path, detail, list(map(_sentence, sides)))


def _sentence(side: Statement) -> Sentence:
    source, quotation = side.evidence
    return Sentence(side.claim.line, whole(side.claim), "", source, redact(quotation))
