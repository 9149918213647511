"""Words for `sources refresh`, `diff` and `retract`."""

from __future__ import annotations

import shlex
from collections import Counter
from typing import TYPE_CHECKING

from wikitool.result import clipped, plural, some
from wikitool.search.rival_wording import bearing_lines
from wikitool.wording import Wording
from wikitool.wording.escaping import fenced
from wikitool.wording.lines import DO_IT, next_lines

if TYPE_CHECKING:
    from wikitool.edit.ingest.diff import Differences, SourceDiff
    from wikitool.edit.ingest.new_versions import Outdated
    from wikitool.edit.ingest.refresh import Checked, Refreshed
    from wikitool.edit.ingest.retract import Retracted

_MOST_SOURCES = 30
_MOST_CLAIMS = 30
_MOST_PAGES = 10
_LONGEST_TEXT = 300
_ORDER = ("failed", "changed", "new", "gone", "unchanged")
DRY_RUN = "dry run: nothing was written"
MEND = (
    "an outdated claim now cites the old version, as [[ID v1]] or by its raw file; "
    "reword or remove it, and cite the new version again with words of its text"
)


def _short(text: str) -> str:
    return clipped(text, _LONGEST_TEXT)


def outdated_lines(claims: list[Outdated], most: int = _MOST_CLAIMS) -> list[str]:
    lines = []
    for claim in claims[:most]:
        lines.append(f"  outdated {claim.path}:{claim.line} {claim.id}: {_short(claim.text)}")
        lines += [f'    the source now has: "{_short(claim.passage)}"'] if claim.passage else []
    if len(claims) > most:
        lines.append(f"  and {len(claims) - most} more: `wikitool claims --support doubtful`")
    return lines


def _refreshed(result: Refreshed) -> str:
    notable = [each for each in result.sources if each.status != "unchanged" or each.proposal]
    notable.sort(key=lambda each: (_ORDER.index(each.status), not each.outdated))
    gone = [f"[[{each.id}]]" for each in notable if each.status == "gone"]
    notable = [each for each in notable if each.status != "gone"]
    lines, room = [], _MOST_CLAIMS
    for each in notable[:_MOST_SOURCES]:
        lines += _checked_lines(each, max(room, 1))
        room -= len(each.outdated)
    if len(notable) > _MOST_SOURCES:
        lines.append(f"and {len(notable) - _MOST_SOURCES} more, listed by --json")
    lines += [f"gone from their origin, and kept: {some(gone)}"] if gone else []
    counts = Counter(each.status for each in result.sources)
    total = ", ".join(f"{counts[status]} {status}" for status in _ORDER if counts[status])
    outdated = sum(len(each.outdated) for each in result.sources)
    lines.append(f"{total}; {plural(outdated, 'claim')} outdated" if total else "nothing to read")
    if result.still_outdated:
        lines.append(f"outdated before this refresh: {plural(result.still_outdated, 'claim')}")
    if result.not_followed:
        names = some([f"[[{name}]]" for name in result.not_followed], 3)
        lines.append(f"no origin in this clone: {names}; ingest their folder or address here")
    if result.dry_run:
        return "\n".join([*lines, DRY_RUN])
    return "\n".join([*lines, *[MEND] * bool(outdated), *next_lines(_after_refresh(result))])


def _checked_lines(source: Checked, most_claims: int) -> list[str]:
    name = f"[[{source.id}]] {source.origin}" if source.id else source.origin
    if source.error:
        return [f"failed {name}: {source.error.message} -> {source.error.hint}"]
    if source.proposal:
        return [f"left alone {name}: proposal {source.proposal} holds this version"]
    offers = [f"  {line}" for line in bearing_lines(source.bears_on, 2)]
    return [f"{source.status} {name}", *outdated_lines(source.outdated, most_claims), *offers]


def _after_refresh(result: Refreshed) -> str | None:
    if result.dry_run:
        return DO_IT if any(each.status in ("changed", "new") for each in result.sources) else None
    if result.next or not result.still_outdated:
        return result.next or None
    return "wikitool claims --support doubtful"


def _differences(result: Differences) -> str:
    parts = [_source_diff(each) for each in result.sources]
    parts += [f"cut: {plural(result.left, 'change')}; next: {result.next}"] if result.left else []
    return "\n".join(parts) or "no source has an unpublished version; name one"


def _source_diff(source: SourceDiff) -> str:
    heading = f"=== [[{source.id}]] " + (f"since [[{source.since}]]" if source.since else "is new")
    lines = []
    for place, after, dropped, added in source.changes:
        lines += [f"@ {place}, after: {after}" if after else f"@ {place}"] if place else []
        lines += [f"{mark} {text}" for mark, text in (("-", dropped), ("+", added)) if text]
    return heading + "\n" + (fenced("\n".join(lines)) if lines else "no sentence differs")


def _retracted(result: Retracted) -> str:
    claims, verb = result.claims, "would retract" if result.dry_run else "retracted"
    lines = [f"{verb} [[{result.id}]]; resting on it alone: {plural(len(claims), 'claim')}"]
    lines += [f"  {c.path}:{c.line} {c.id}: {_short(c.text)}" for c in claims[:_MOST_CLAIMS]]
    if len(claims) > _MOST_CLAIMS:
        lines.append(f"  and {len(claims) - _MOST_CLAIMS} more, listed by --json")
    lines += [f"cited by: {some(result.pages, _MOST_PAGES)}"] if result.pages else []
    lines += [f"built on those: {some(result.linking, _MOST_PAGES)}"] if result.linking else []
    ending = [DRY_RUN] if result.dry_run else next_lines(_after_retraction(result))
    return "\n".join([*lines, *ending])


def _after_retraction(result: Retracted) -> str | None:
    paths = list(dict.fromkeys(claim.path for claim in result.claims))[:_MOST_PAGES]
    if result.dry_run or not paths:
        return DO_IT if result.dry_run else None
    return shlex.join(["wikitool", "show", *paths])


VERSION_WORDINGS = {
    "Refreshed": Wording(
        _refreshed, _after_refresh, lambda r: any(s.outdated or s.bears_on for s in r.sources)
    ),
    "Differences": Wording(_differences, holds_source_text=lambda result: bool(result.sources)),
    "Retracted": Wording(_retracted, _after_retraction),
}
