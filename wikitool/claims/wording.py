"""Words for `claims`."""

from __future__ import annotations

from typing import TYPE_CHECKING

from wikitool.claims.checks import CHECKS
from wikitool.result import clipped, some
from wikitool.wording import Wording
from wikitool.wording.lines import next_lines, support_counts

if TYPE_CHECKING:
    from wikitool.claims.listing import Claims, ListedClaim, Passage
    from wikitool.claims.verdict import Doubt

_LONGEST_TEXT = 600


def _claims(result: Claims) -> str:
    lines = [f"{path}: {notice}" for path, notice in result.notices.items()]
    lines += [line for claim in result.claims for line in _claim_lines(claim)]
    lines.append(support_counts(result.counts))
    if len(result.claims) < result.total:
        lines.append(f"{len(result.claims)} of {result.total} are listed; --limit 0 lists all")
    return "\n".join([*lines, *next_lines(_after_claims(result))])


def _claim_lines(claim: ListedClaim) -> list[str]:
    support = f"{claim.support}, derived" if claim.derived else claim.support
    support += ", disputed" if claim.disputed else ""
    lines = [
        f"{claim.path}:{claim.line}: {claim.id} {support}: {clipped(claim.text, _LONGEST_TEXT)}"
    ]
    lines += [
        f"  cites {_passage(each)}" for each in claim.citations if each.quotation or each.place
    ]
    if bare := [_passage(c) for c in claim.citations if not c.quotation and not c.place]:
        lines.append(f"  cites {', '.join(bare[:5])}" + (", …" if bare[5:] else ""))
    if word := claim.correction:
        lines.append(f"  the owner's word, of {word.date[:10]}: {word.reason}")
    if claim.not_stored:
        lines.append(f"  its source is not stored: {some(claim.not_stored)}")
    reading = claim.reading
    of_the_reader = reading and reading.doubt_kind  # That one is shown as the reading.
    lines += [f"  {doubt_line(doubt)}" for doubt in claim.doubts if doubt.kind != of_the_reader]
    if reading:
        said = ": ".join(filter(None, [reading.verdict, " ".join(reading.reason.split())]))
        lines.append(f"  read by {reading.reader} on {reading.date[:10]}: {said}")
    return lines + [f"  try {_passage(each)}" for each in claim.suggestions or ()]


def _passage(passage: Passage) -> str:
    place = f", {passage.place}" if passage.place else ""
    quotation = f': "{passage.quotation}"' if passage.quotation else ""
    date = f" ({passage.published})" if passage.published else ""
    return f"[[{passage.source}]]{date}{place}{quotation}"


def doubt_line(doubt: Doubt) -> str:
    return f"{doubt.kind}: {CHECKS[doubt.kind].message(doubt)}"


def _after_claims(result: Claims) -> str | None:
    if any(claim.suggestions for claim in result.claims):
        return (
            "for each passage that bears its claim out, give `wikitool apply -` the edit "
            '{cite: CLAIM_ID, page: PATH, source: ID, quotation: "words"}'
        )
    lacking = [support for support in ("doubtful", "uncited") if result.counts[support]]
    if lacking and not result.was_asked_to_suggest:
        return f"wikitool claims --support {lacking[0]} --suggest"
    return None


WORDINGS = {"Claims": Wording(_claims, _after_claims, lambda result: bool(result.claims))}
