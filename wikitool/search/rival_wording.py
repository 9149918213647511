"""Words for `bears_on` and for rivals."""

from __future__ import annotations

from typing import TYPE_CHECKING

from wikitool.result import clipped, plural
from wikitool.wording import Wording
from wikitool.wording.escaping import fenced, one_line
from wikitool.wording.lines import next_lines

if TYPE_CHECKING:
    from wikitool.search.bearing import Bearing
    from wikitool.search.near_claims import NamedClaim
    from wikitool.search.rivals import Pair, Rivals

_LONGEST_TEXT = 200
_LONGEST_PASSAGE = 300
# The agent reads these pages and the source next, so what does not differ can be cut short.
_LONGEST_GLIMPSE = 70


def claim_line(claim: NamedClaim | Bearing | Pair, longest: int = _LONGEST_TEXT) -> str:
    return f"{one_line(claim.path)}:{claim.line} {claim.id}: {clipped(claim.text, longest)}"


def bearing_lines(claims: list[Bearing], most: int | None = None) -> list[str]:
    """Each of the source's sentences is given once, above the claims that it speaks of."""
    by_passage: dict[str, list[Bearing]] = {}
    for claim in claims[:most]:
        by_passage.setdefault(claim.passage, []).append(claim)
    lines = []
    for passage, own in by_passage.items():
        longest = _LONGEST_PASSAGE if own[0].differs or own[0].correction else _LONGEST_GLIMPSE
        lines += [f'"{clipped(passage, longest)}"', *map(_bearing_line, own)]
    if not lines:
        return []
    more = len(claims) - len(claims[:most])
    heading = f"bears on {plural(len(claims), 'claim')}" + f" ({more} only in --json)" * (more > 0)
    return [f"{heading}:", *fenced("\n".join(lines)).split("\n")]


def _bearing_line(claim: Bearing) -> str:
    if word := claim.correction:
        now = claim_line(claim) if claim.id else f"struck out of {one_line(claim.path)}"
        why = clipped(word.reason, _LONGEST_TEXT)
        return f"  the owner corrected this, so do not write it ({why}): {now}"
    remarks = [f"{kind} differs" for kind in claim.differs] + ["disputed"] * claim.disputed
    line = claim_line(claim, _LONGEST_TEXT if claim.differs else _LONGEST_GLIMPSE)
    return f"  {', '.join(remarks)}: {line}" if remarks else f"  {line}"


def _rivals(result: Rivals) -> str:
    lines = []
    for pair in result.rivals:
        lines += [claim_line(pair), f"  {' and '.join(pair.differs)}: {claim_line(pair.of)}"]
    lines.append(f"{plural(result.total, 'pair')} of claims may conflict, going by their words")
    if len(result.rivals) < result.total:
        lines.append(f"the surest {len(result.rivals)} are listed; --limit 0 lists all")
    return "\n".join([*lines, *next_lines(_after_rivals(result))])


def _after_rivals(result: Rivals) -> str | None:
    step = (
        "where two really conflict, `edit` the outdated one with `wikitool apply -`, or give it "
        "{dispute: CLAIM_ID, body: THE RIVAL WITH ITS FOOTNOTE}"
    )
    return step if result.rivals else None


RIVALS = Wording(_rivals, _after_rivals, lambda result: bool(result.rivals))
