"""`budget measure`: recommend bands from the sessions that really happened."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path
from statistics import median_low
from typing import NamedTuple

from wikitool.agents.permissions import HELP_WORDS
from wikitool.agents.transcripts import Call, read_transcripts
from wikitool.edit.setup.bands import write_bands
from wikitool.errors import WikiError
from wikitool.operations import is_free
from wikitool.result import Result, plural, some
from wikitool.run_budget.ledger import DEFAULT_KIND, open_ledger
from wikitool.run_budget.recommend import FEWEST_CALLS, FEWEST_SESSIONS, recommend_band
from wikitool.wiki.handle import WikiHandle

Band = tuple[int, int]


class Sample(NamedTuple):
    sessions: int
    min: int | None
    median: int | None
    max: int | None
    band: Band
    above_band: float  # The share of sessions.
    recommended: Band | None


@dataclass
class Measured(Result):
    kinds: dict[str, Sample]
    damaged_lines: int = 0
    applied: list[str] = field(default_factory=list)
    dry_run: bool = False
    unread: list[str] = field(default_factory=list)  # "PATH: reason"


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
        result.applied = _apply(wiki, result)
    return result


def _recorded(wiki: WikiHandle) -> dict[str, tuple[str, int]]:
    """Each session's kind and number of calls. A person's are left out: bands are for agents."""
    with open_ledger(wiki.state) as ledger:
        known, log = ledger.sessions, ledger.log
    logged = Counter(
        e["session"] for e in log.events() if e["event"] == "call" and e.get("caller") != "person"
    )
    sessions = {name: (DEFAULT_KIND, calls) for name, calls in logged.items()}
    for name, session in known.items():
        if session.get("caller") != "person":
            sessions[name] = session.get("kind", DEFAULT_KIND), max(session["calls"], logged[name])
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
    result.unread = read.skipped
    remarks = {
        f"skipped {plural(read.damaged, 'damaged line')}": read.damaged,
        f"not read: {some(read.skipped, 3)}": read.skipped,
        f"loops, `&&` or code mode blur the count in: {some(read.uncertain, 3)}": read.uncertain,
    }
    result.warnings += [remark for remark, applies in remarks.items() if applies]
    return sessions


def _is_counted(call: Call) -> bool:
    asks_for_help = call.command.partition(" ")[0] in HELP_WORDS
    return not asks_for_help and not is_free(call.command)


def _apply(wiki: WikiHandle, result: Measured) -> list[str]:
    bands = {}
    for kind, sample in result.kinds.items():
        if sample.recommended:
            basis = f"from {sample.sessions} sessions of {sample.min} to {sample.max} calls"
            bands[kind] = sample.recommended, f"measured in this wiki on {date.today()}, {basis}"
    if not bands:
        message = (
            f"no kind has {FEWEST_SESSIONS} sessions of {FEWEST_CALLS} calls or more; "
            "nothing was written"
        )
        if result.unread:
            message += f"; not read: {some(result.unread, 3)}"
        raise WikiError("too-few-sessions", message, "work some more, or add --transcripts PATH")
    if moved := _keep_in_order(bands, wiki.settings.bands):
        result.warnings.append(f"the {moved} band was {bands[moved][1]}")
    return write_bands(wiki, bands, result.dry_run)


def _keep_in_order(bands: dict[str, tuple[Band, str]], present: Mapping[str, Band]) -> str | None:
    """See that the complex band is not below the simple one; return the kind that had to move.

    A band that was just measured outweighs one that was not.
    """
    simple, complex_ = (
        bands[kind][0] if kind in bands else present[kind] for kind in ("simple", "complex")
    )
    lower = (min(simple[0], complex_[0]), min(simple[1], complex_[1]))
    upper = (max(simple[0], complex_[0]), max(simple[1], complex_[1]))
    if simple == lower:
        return None
    if "simple" in bands:
        bands["complex"] = (upper, f"raised on {date.today()} to reach the simple band")
        return "complex"
    bands["simple"] = (lower, f"lowered on {date.today()} to stay within the complex band")
    return "simple"
