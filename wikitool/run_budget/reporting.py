"""`budget report`: a Markdown digest of the call log."""

from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

from wikitool.errors import ApprovalNeeded
from wikitool.result import Result
from wikitool.run_budget.call_log import CallLog, Event, ago
from wikitool.run_budget.ledger import DEFAULT_KIND
from wikitool.wiki.handle import WikiHandle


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
