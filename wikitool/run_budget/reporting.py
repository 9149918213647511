"""`budget report`: a Markdown digest of the call log."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from wikitool.errors import ApprovalNeeded
from wikitool.generated.markup import escape
from wikitool.result import Result, plural
from wikitool.run_budget.call_log import CallLog, Event, ago
from wikitool.run_budget.ledger import DEFAULT_KIND
from wikitool.wiki.handle import WikiHandle

_BIN = 5
_BAR = 30
_MOST_ROWS = 10


class Use(NamedTuple):
    command: str
    calls: int
    failed: int
    mean_bytes: int
    most_bytes: int


class Slicing(NamedTuple):
    conversation: str
    publishes: int
    counted: int


@dataclass
class Digest(Result):
    days: int
    band: tuple[int, int]
    ceiling: int
    threshold: int
    sessions: dict[str, int]
    commands: list[Use]
    failed_calls: int
    refusals: int
    gate_stops: int
    approvals: int
    extensions: dict[str, int]
    past_threshold: list[Slicing]

    def as_text(self) -> str:
        calls = sum(self.sessions.values())
        failing = sorted((use for use in self.commands if use.failed), key=lambda use: -use.failed)
        parts = [
            f"# Call budget, last {plural(self.days, 'day')}",
            f"{plural(calls, 'call')} in {plural(len(self.sessions), 'session')}. "
            f"{self.failed_calls} ({self.failed_calls / max(calls, 1):.0%}) were spent on "
            "failures, "
            f"and {self.refusals} more refused at the ceiling.",
            "## Calls per session",
            "```\n" + "\n".join(self._histogram()) + "\n```",
            "## Longest sessions",
            _table(("Session", "Calls"), Counter(self.sessions).most_common(5)),
            "## Most used commands",
            _table(("Command", "Calls", "Failed", "Mean output (bytes)", "Largest"), self.commands),
            "## Most failing commands",
            _table(("Command", "Calls", "Failed"), (use[:3] for use in failing)),
            "## Gate",
            f"{plural(self.gate_stops, 'stop')}, {plural(self.approvals, 'approval')}.",
            f"## Conversations whose unapproved publishes add up to {self.threshold} files or more",
            _table(("Conversation", "Publishes", "Counted files"), self.past_threshold),
            "## Extensions",
            _table(("Session", "Calls added"), self.extensions.items()),
        ]
        return "\n\n".join(parts)

    def _histogram(self) -> list[str]:
        width = _BIN * (1 + self.ceiling // 150)
        last = (self.ceiling - 1) // width + 1  # The row for sessions past the ceiling.
        bins = Counter(
            last if n > self.ceiling else (n - 1) // width for n in self.sessions.values()
        )
        tallest = max(_BAR, *bins.values(), 0)
        lines = []
        for row in range(last + 1):
            low, high = row * width + 1, min((row + 1) * width, self.ceiling)
            label = f">{self.ceiling}" if row == last else f"{low}-{high}"
            marks = [f"band {self.band[0]}–{self.band[1]}"] * (
                row < last and low <= self.band[1] and high >= self.band[0]
            )
            marks += [f"ceiling {self.ceiling}"] * (row == last - 1)
            bar = "#" * -(-bins[row] * _BAR // tallest)
            lines.append(f"{label:>7} {bins[row]:4} {bar:{_BAR}} {', '.join(marks)}".rstrip())
        return lines


def report(wiki: WikiHandle, days: int) -> Digest:
    events: dict[str, list[Event]] = {}
    for event in CallLog(wiki.state).events(since=ago(days=days)):
        events.setdefault(event["event"], []).append(event)
    calls, results = events.get("call", []), events.get("result", [])
    extensions: Counter[str] = Counter()
    for event in events.get("extension", []):
        extensions[event["session"]] += event.get("calls", 0)
    settings = wiki.settings
    return Digest(
        days=days,
        band=settings.bands[DEFAULT_KIND],
        ceiling=settings.ceiling,
        threshold=settings.threshold,
        sessions=dict(Counter(call["session"] for call in calls)),
        commands=_uses(calls, results),
        failed_calls=sum(map(_is_failure, results)),
        refusals=len(events.get("refusal", [])),
        gate_stops=sum(result.get("exit") == ApprovalNeeded.exit_code for result in results),
        approvals=sum(bool(result.get("approved")) for result in results),
        extensions=dict(extensions),
        past_threshold=_sliced(calls, results, settings.threshold),
    )


def _is_failure(result: Event) -> bool:
    """A stop at the gate is the gate at work."""
    return result.get("exit", 0) not in (0, ApprovalNeeded.exit_code)


def _uses(calls: list[Event], results: list[Event]) -> list[Use]:
    uses = []
    for command, count in Counter(str(call.get("command")) for call in calls).most_common():
        own = [result for result in results if result.get("command") == command]
        sizes = [result.get("bytes", 0) for result in own] or [0]
        uses.append(
            Use(command, count, sum(map(_is_failure, own)), sum(sizes) // len(sizes), max(sizes))
        )
    return uses


def _sliced(calls: list[Event], results: list[Event], threshold: int) -> list[Slicing]:
    """A mass update can pass the gate in slices; this is where that shows."""
    # Local sessions have no conversation; a day of them stands in for one.
    conversation_of = {call["session"]: str(call.get("caller", call["session"])) for call in calls}
    counts: dict[str, list[int]] = {}
    for result in results:
        if result.get("counted") and not result.get("approved"):
            name = conversation_of.get(result["session"]) or str(result["session"])
            name = f"{name} on {result['time'][:10]}" if name in ("local", "person") else name
            counts.setdefault(name, []).append(result["counted"])
    sliced = (Slicing(name, len(each), sum(each)) for name, each in counts.items())
    return sorted(
        (each for each in sliced if each.counted >= threshold), key=lambda each: -each.counted
    )


def _table(heads: tuple[str, ...], rows: Iterable[tuple[object, ...]]) -> str:
    lines = [
        [escape(str(cell)).replace("|", "\\|") for cell in row] for row in list(rows)[:_MOST_ROWS]
    ]
    if not lines:
        return "None."
    return "\n".join(
        f"| {' | '.join(line)} |" for line in [list(heads), ["---"] * len(heads), *lines]
    )
