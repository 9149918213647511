"""Words for `agent setup` and `budget measure`."""

from __future__ import annotations

from typing import TYPE_CHECKING

from wikitool.result import plural, some
from wikitool.run_budget.recommend import FEWEST_SESSIONS
from wikitool.wording import Wording
from wikitool.wording.lines import diff_lines, next_lines

if TYPE_CHECKING:
    from wikitool.agents.measure import Measured, Sample
    from wikitool.agents.setup import SetUp


def _set_up(result: SetUp) -> str:
    lines = diff_lines(result.diff)
    if result.changed:
        verb = "would write" if result.dry_run else "wrote"
        lines.append(f"{verb} {some(result.changed, 20)}")
    else:
        lines.append(f"{result.client} is set up already")
    if result.edited:
        lines.append(f"left as you edited them: {some(result.edited, 20)}")
    lines.append(f"what {result.client} cannot enforce:")
    lines += [f"- {limit}" for limit in result.limits]
    return "\n".join(lines)


def _measured(result: Measured) -> str:
    nothing = "unknown, since some transcripts were not read" if result.unread else "no sessions"
    lines = [
        f"{kind}: {_sample(sample) if sample.sessions else nothing}"
        for kind, sample in result.kinds.items()
    ]
    if result.applied:
        verb = "would write" if result.dry_run else "wrote"
        lines.append(f"{verb} {some(result.applied, 10)}")
    return "\n".join([*lines, *next_lines(_after_measuring(result))])


def _after_measuring(result: Measured) -> str | None:
    differs = any(each.recommended not in (None, each.band) for each in result.kinds.values())
    if differs and not result.applied:
        return "`wikitool budget measure --apply` writes the recommended bands"
    return None


def _sample(sample: Sample) -> str:
    spread = f"{sample.min} to {sample.max} calls (median {sample.median})"
    above = f"{sample.above_band:.0%} above {sample.band[0]}–{sample.band[1]}"
    if sample.recommended:
        advice = f"{sample.recommended[0]}–{sample.recommended[1]}"
    else:
        advice = f"nothing, under {FEWEST_SESSIONS} sessions"
    return f"{plural(sample.sessions, 'session')}, {spread}; {above}; recommended: {advice}"


WORDINGS = {"SetUp": Wording(_set_up), "Measured": Wording(_measured, _after_measuring)}
