"""`budget report`: a Markdown digest of the call log."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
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
    """One conversation's unapproved publishes, which may be a mass update cut into slices."""

    conversation: str
    publishes: int
    counted: int


@dataclass
class Digest(Result):
    days: int
    band: tuple[int, int]
    ceiling: int
    threshold: int
    sessions: Counter[str] = field(default_factory=Counter)
    commands: list[Use] = field(default_factory=list)
    failed_calls: int = 0
    refusals: int = 0
    gate_stops: int = 0
    approvals: int = 0
    extensions: Counter[str] = field(default_factory=Counter)
    past_threshold: list[Slicing] = field(default_factory=list)


def report(wiki: WikiHandle, days: int) -> Digest:
    """Digest the last `days` of the log in one pass. Only sums are kept, since it can be huge."""
    settings = wiki.settings
    digest = Digest(days, settings.bands[DEFAULT_KIND], settings.ceiling, settings.threshold)
    commands: defaultdict[str, _Totals] = defaultdict(_Totals)
    conversations: dict[str, str] = {}  # By session.
    unapproved: dict[str, Slicing] = {}
    for event in CallLog(wiki.state).events(since=ago(days=days)):
        session, command = event["session"], str(event.get("command"))
        match event["event"]:
            case "call":
                digest.sessions[session] += 1
                commands[command].calls += 1
                conversations[session] = str(event.get("caller", session))
            case "refusal":
                digest.refusals += 1
            case "extension":
                digest.extensions[session] += event.get("calls", 0)
            case "result":
                commands[command].add(event)
                digest.gate_stops += event.get("exit") == ApprovalNeeded.exit_code
                if event.get("approved"):
                    digest.approvals += 1
                elif event.get("counted"):
                    _add_publish(unapproved, conversations.get(session) or session, event)
    uses = (totals.use(command) for command, totals in commands.items() if totals.calls)
    digest.commands = sorted(uses, key=lambda use: -use.calls)
    digest.failed_calls = sum(totals.failed for totals in commands.values())
    sliced = (each for each in unapproved.values() if each.counted >= settings.threshold)
    digest.past_threshold = sorted(sliced, key=lambda each: -each.counted)
    return digest


@dataclass
class _Totals:
    """Sums over one command's calls."""

    calls: int = 0
    results: int = 0
    failed: int = 0
    all_bytes: int = 0
    most_bytes: int = 0

    def add(self, result: Event) -> None:
        self.results += 1
        self.all_bytes += result.get("bytes", 0)
        self.most_bytes = max(self.most_bytes, result.get("bytes", 0))
        # A stop at the gate is the gate at work, and no failure.
        self.failed += result.get("exit", 0) not in (0, ApprovalNeeded.exit_code)

    def use(self, command: str) -> Use:
        mean_bytes = self.all_bytes // max(self.results, 1)
        return Use(command, self.calls, self.failed, mean_bytes, self.most_bytes)


def _add_publish(unapproved: dict[str, Slicing], conversation: str, result: Event) -> None:
    if conversation in ("local", "person"):  # These have no conversation id: group them by day.
        conversation = f"{conversation} on {result['time'][:10]}"
    _, publishes, counted = unapproved.get(conversation, Slicing(conversation, 0, 0))
    unapproved[conversation] = Slicing(conversation, publishes + 1, counted + result["counted"])
