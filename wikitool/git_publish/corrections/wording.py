"""Words for `correct`."""

from __future__ import annotations

from typing import TYPE_CHECKING

from wikitool.git_publish.owner_wording import after_delivery, outcome
from wikitool.lint.wording import finding_lines
from wikitool.result import plural
from wikitool.search.rival_wording import claim_line
from wikitool.wording import Wording
from wikitool.wording.escaping import one_line
from wikitool.wording.lines import next_lines

if TYPE_CHECKING:
    from wikitool.git_publish.corrections.correct import Corrected

_MOST_NAMED = 20
_ACTS = {
    "replaced": ("corrected", "would correct"),
    "struck out": ("struck out a claim of", "would strike out a claim of"),
    "vouched": ("vouched for", "would vouch for"),
    "added": ("added a claim to", "would add a claim to"),
    "settled": ("settled the dispute at", "would settle the dispute at"),
}


def _corrected(result: Corrected) -> str:
    if result.error:
        return "\n".join(finding_lines(result.findings))
    if result.was_recorded:
        lines = [f"{result.record} says that already"]
    else:
        lines = [f"{_ACTS[result.act][result.dry_run]} {one_line(result.path)}:{result.line}"]
        lines += [f"  - {each}" for each in result.old]
        lines += [f"  + {result.new}"] if result.new else []
        lines.append(outcome(result))
    if result.is_unpublished:
        lines.append("the claim is in unpublished work, and will be published with it")
    if others := result.still_saying:
        verb = "says" if len(others) == 1 else "say"
        lines.append(f"{plural(len(others), 'other claim')} still {verb} the old thing:")
        lines += [f"  {claim_line(each)}" for each in others[:_MOST_NAMED]]
        lines += ["  and more, listed by --json"] if len(others) > _MOST_NAMED else []
    return "\n".join([*lines, *next_lines(_next_step(result))])


def _next_step(result: Corrected) -> str | None:
    step = "correct those too, or have the agent mend them: `wikitool lint` lists them"
    return step if result.still_saying else after_delivery(result)


WORDINGS = {"Corrected": Wording(_corrected, _next_step, lambda result: bool(result.findings))}
