"""`budget report`: a Markdown digest of the call log."""

from collections import Counter, defaultdict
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
    totals = _Totals()
    for event in CallLog(wiki.state).events(since=ago(days=days)):
        totals.add(event)
    settings = wiki.settings
    return Digest(
        days=days,
        band=settings.bands[DEFAULT_KIND],
        ceiling=settings.ceiling,
        threshold=settings.threshold,
        sessions=dict(totals.sessions),
        commands=totals.uses(),
        failed_calls=sum(each.failed for each in totals.commands.values()),
        refusals=totals.refusals,
        gate_stops=totals.gate_stops,
        approvals=totals.approvals,
        extensions=dict(totals.extensions),
        past_threshold=totals.sliced(settings.threshold),
    )


@dataclass
class _CommandTotals:
    calls: int = 0
    results: int = 0
    failed: int = 0
    all_bytes: int = 0
    most_bytes: int = 0


class _Totals:
    """Sums over the log. They grow with its sessions and commands, not with its calls."""

    def __init__(self) -> None:
        self.sessions: Counter[str] = Counter()
        self.commands: defaultdict[str, _CommandTotals] = defaultdict(_CommandTotals)
        self.extensions: Counter[str] = Counter()
        self.refusals = 0
        self.gate_stops = 0
        self.approvals = 0
        self._conversation_of: dict[str, str] = {}
        self._unapproved: dict[str, Slicing] = {}

    def add(self, event: Event) -> None:
        session = event["session"]
        match event["event"]:
            case "call":
                self.sessions[session] += 1
                self.commands[str(event.get("command"))].calls += 1
                self._conversation_of[session] = str(event.get("caller", session))
            case "result":
                self._add_result(event)
            case "refusal":
                self.refusals += 1
            case "extension":
                self.extensions[session] += event.get("calls", 0)

    def uses(self) -> list[Use]:
        uses = []
        for command, each in self.commands.items():
            if each.calls:
                mean_bytes = each.all_bytes // max(each.results, 1)
                uses.append(Use(command, each.calls, each.failed, mean_bytes, each.most_bytes))
        return sorted(uses, key=lambda use: -use.calls)

    def sliced(self, threshold: int) -> list[Slicing]:
        """The conversations whose unapproved publishes add up to a mass update."""
        large = (each for each in self._unapproved.values() if each.counted >= threshold)
        return sorted(large, key=lambda each: -each.counted)

    def _add_result(self, result: Event) -> None:
        command = self.commands[str(result.get("command"))]
        command.results += 1
        command.all_bytes += result.get("bytes", 0)
        command.most_bytes = max(command.most_bytes, result.get("bytes", 0))
        if result.get("exit") == ApprovalNeeded.exit_code:
            self.gate_stops += 1  # That is the gate at work, and no failure.
        elif result.get("exit"):
            command.failed += 1
        if result.get("approved"):
            self.approvals += 1
        elif result.get("counted"):
            self._add_unapproved(result)

    def _add_unapproved(self, publish: Event) -> None:
        name = self._conversation_of.get(publish["session"]) or publish["session"]
        if name in ("local", "person"):  # These have no conversation; a day stands in for one.
            name = f"{name} on {publish['time'][:10]}"
        _, publishes, counted = self._unapproved.get(name, Slicing(name, 0, 0))
        self._unapproved[name] = Slicing(name, publishes + 1, counted + publish["counted"])
