"""`budget measure`: recommend bands from the sessions that really happened."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path
from statistics import median_low
from typing import NamedTuple

from wikitool.agents.transcripts import Call, read_transcripts
from wikitool.errors import WikiError
from wikitool.operations.table import is_free
from wikitool.result import Result, plural, some
from wikitool.run_budget.ledger import DEFAULT_KIND, open_ledger
from wikitool.run_budget.recommend import FEWEST_CALLS, FEWEST_SESSIONS, recommend_band
from wikitool.wiki.handle import WikiHandle


class Sample(NamedTuple):
    sessions: int
    min: int | None
    median: int | None
    max: int | None
    band: tuple[int, int]
    above_band: float  # The share of sessions.
    recommended: tuple[int, int] | None


@dataclass
class Measured(Result):
    kinds: dict[str, Sample]
    damaged_lines: int = 0
    applied: list[str] = field(default_factory=list)
    dry_run: bool = False


def measure(
    wiki: WikiHandle, transcripts: Sequence[Path] = (), apply: bool = False, dry_run: bool = False
) -> Measured:
    result = Measured({}, dry_run=dry_run)
    sessions = _recorded(wiki)
    if transcripts:
        sessions |= _from_transcripts(transcripts, sessions, result)
    settings = wiki.settings
    for kind, band in settings.bands.items():
        calls = [n for own, n in sessions.values() if own == kind and n >= FEWEST_CALLS]
        least, median, most = (pick(calls) if calls else None for pick in (min, median_low, max))
        above = round(sum(n > band[1] for n in calls) / max(len(calls), 1), 3)
        result.kinds[kind] = Sample(
            len(calls), least, median, most, band, above, recommend_band(calls, settings.ceiling)
        )
    if apply:
        result.applied = _apply(wiki, result.kinds, dry_run)
    return result


def _recorded(wiki: WikiHandle) -> dict[str, tuple[str, int]]:
    """Each session's kind and calls. A person's calls say nothing of what an agent needs."""
    with open_ledger(wiki.state) as ledger:
        known, log = ledger.sessions, ledger.log
    logged = Counter(
        e["session"] for e in log.events() if e["event"] == "call" and e.get("caller") != "person"
    )
    sessions = {name: (DEFAULT_KIND, calls) for name, calls in logged.items()}
    for name, session in known.items():
        if session.get("caller") != "person":
            sessions[name] = (
                session.get("kind", DEFAULT_KIND),
                max(session["calls"], logged[name]),
            )
    return sessions


def _from_transcripts(
    paths: Sequence[Path], recorded: dict[str, tuple[str, int]], result: Measured
) -> dict[str, tuple[str, int]]:
    """The sessions that the wiki's own records do not hold already."""
    read = read_transcripts(paths)
    sessions: dict[str, tuple[str, int]] = {}
    for conversation, calls in read.conversations.items():
        for call in calls:
            name = call.session or conversation
            kind, count = sessions.get(name, (DEFAULT_KIND, 0))
            if name not in recorded:
                sessions[name] = (call.kind or kind, count + _is_counted(call))
    result.damaged_lines = read.damaged
    remarks = {
        f"skipped {plural(read.damaged, 'damaged line')}": read.damaged,
        f"not read: {some(read.skipped, 3)}": read.skipped,
        f"loops or code mode may hide calls in: {some(read.uncertain, 3)}": read.uncertain,
    }
    result.warnings += [remark for remark, applies in remarks.items() if applies]
    return sessions


def _is_counted(call: Call) -> bool:
    asks_for_help = call.command.partition(" ")[0] in ("help", "--help", "-h", "--version")
    return not asks_for_help and not is_free(call.command)


def _apply(wiki: WikiHandle, kinds: dict[str, Sample], dry_run: bool) -> list[str]:
    from wikitool.setup.bands import write_bands

    bands = {}
    for kind, sample in kinds.items():
        if sample.recommended:
            basis = f"{sample.sessions} sessions of {sample.min} to {sample.max} calls"
            bands[kind] = (
                sample.recommended,
                f"measured in this wiki on {date.today()}, from {basis}",
            )
    if not bands:
        message = (
            f"no kind has {FEWEST_SESSIONS} sessions of {FEWEST_CALLS} calls or more; "
            "nothing was written"
        )
        raise WikiError("too-few-sessions", message, "work some more, or add --transcripts PATH")
    return write_bands(wiki, bands, dry_run)
