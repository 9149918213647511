"""Words for a session's budget, and the Markdown digest of the call log."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable
from typing import TYPE_CHECKING

from wikitool.result import plural
from wikitool.wording import Wording

if TYPE_CHECKING:
    from wikitool.run_budget.budget import BudgetStatus
    from wikitool.run_budget.report import Digest

_CALLS_PER_ROW = 5
_LONGEST_BAR = 30
_MOST_ROWS = 10


def _status(status: BudgetStatus) -> str:
    task = f"{status.kind} task {status.name!r}" if status.name else f"{status.kind} task"
    limit = f"ceiling {status.ceiling}" if status.enforced else "a person is never refused"
    return (
        f"session {status.session} ({task}): {plural(status.calls, 'call')}; "
        f"band {status.band[0]}–{status.band[1]}, {limit}"
    )


def _digest(digest: Digest) -> str:
    calls = sum(digest.sessions.values())
    failing = sorted((use for use in digest.commands if use.failed), key=lambda use: -use.failed)
    parts = [
        f"# Call budget, last {plural(digest.days, 'day')}",
        f"{plural(calls, 'call')} in {plural(len(digest.sessions), 'session')}. "
        f"{digest.failed_calls} ({digest.failed_calls / max(calls, 1):.0%}) were spent on "
        f"failures, and {digest.refusals} more refused at the ceiling.",
        "## Calls per session",
        "\n".join(["```", *_histogram(digest), "```"]),
        "## Longest sessions",
        _table(("Session", "Calls"), digest.sessions.most_common(5)),
        "## Most used commands",
        _table(("Command", "Calls", "Failed", "Mean output (bytes)", "Largest"), digest.commands),
        "## Most failing commands",
        _table(("Command", "Calls", "Failed"), (use[:3] for use in failing)),
        "## Gate",
        f"{plural(digest.gate_stops, 'stop')}, {plural(digest.approvals, 'approval')}.",
        f"## Conversations whose unapproved publishes add up to {digest.threshold} files or more",
        _table(("Conversation", "Publishes", "Counted files"), digest.past_threshold),
        "## Extensions",
        _table(("Session", "Calls added"), digest.extensions.items()),
    ]
    return "\n\n".join(parts)


def _histogram(digest: Digest) -> list[str]:
    ceiling, (band_low, band_high) = digest.ceiling, digest.band
    width = _CALLS_PER_ROW * (1 + ceiling // 150)
    past_ceiling = (ceiling - 1) // width + 1  # The last row.
    sessions = Counter(
        past_ceiling if calls > ceiling else (calls - 1) // width
        for calls in digest.sessions.values()
    )
    tallest = max([_LONGEST_BAR, *sessions.values()])
    lines = []
    for row in range(past_ceiling + 1):
        low, high = row * width + 1, min((row + 1) * width, ceiling)
        label = f">{ceiling}" if row == past_ceiling else f"{low}-{high}"
        marks = []
        if row < past_ceiling and low <= band_high and high >= band_low:
            marks.append(f"band {band_low}–{band_high}")
        if row == past_ceiling - 1:
            marks.append(f"ceiling {ceiling}")
        bar = "#" * math.ceil(sessions[row] * _LONGEST_BAR / tallest)
        line = f"{label:>7} {sessions[row]:4} {bar:{_LONGEST_BAR}} {', '.join(marks)}"
        lines.append(line.rstrip())
    return lines


def _table(heads: tuple[str, ...], rows: Iterable[tuple[object, ...]]) -> str:
    from wikitool.lint.generated.markup import escape  # `budget status` need not load it.

    cells = [
        [escape(str(cell)).replace("|", "\\|") for cell in row] for row in list(rows)[:_MOST_ROWS]
    ]
    if not cells:
        return "None."
    rule = ["---"] * len(heads)
    return "\n".join(f"| {' | '.join(row)} |" for row in [list(heads), rule, *cells])


WORDINGS = {"BudgetStatus": Wording(_status), "Digest": Wording(_digest)}
