"""`budget.json`. Every change is an event that is logged too, so the log can rebuild the file."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any

import msgspec

from wikitool.errors import WikiError
from wikitool.run_budget.call_log import KEPT_DAYS, CallLog, Event, ago, now
from wikitool.run_budget.sessions import Caller
from wikitool.wiki.state import locked, replace_file

FORMAT = 1
DEFAULT_KIND = "complex"
_IDLE_MINUTES = 30

Session = dict[str, Any]


class _StoredSession(msgspec.Struct):
    calls: Annotated[int, msgspec.Meta(ge=0)]
    kind: str = DEFAULT_KIND
    name: str = ""
    last: str = ""
    caller: str = ""
    extra: int = 0
    failures: dict[str, Any] = {}


class _Stored(msgspec.Struct):
    """The schema of a valid file. The ledger edits the raw JSON, so that unknown keys survive."""

    sessions: dict[str, _StoredSession]


class Ledger:
    def __init__(self, state: Path) -> None:
        self.log = CallLog(state)
        self.warnings: list[str] = []
        self._file = state / "budget.json"
        self.data = self._load()

    @property
    def sessions(self) -> dict[str, Session]:
        sessions: dict[str, Session] = self.data["sessions"]
        return sessions

    def session_of(self, caller: Caller) -> str:
        """The entry that this caller's next call is counted in."""
        if caller.kind == "named":
            return caller.id
        own = [name for name, each in self.sessions.items() if each.get("caller") == caller.id]
        if not own:
            return caller.id
        name, latest = own[-1], self.sessions[own[-1]]
        is_idle = caller.kind != "client" and latest.get("last", "") < ago(minutes=_IDLE_MINUTES)
        if not latest.get("ended") and not is_idle:
            return name
        suffix = name.removeprefix(f"{caller.id}.")
        number = int(suffix) + 1 if name != caller.id and suffix.isdecimal() else 2
        while f"{caller.id}.{number}" in self.sessions:
            number += 1
        return f"{caller.id}.{number}"

    def record(self, event: str, session: str, dry_run: bool = False, /, **details: Any) -> None:
        entry = {"time": now(), "event": event, "session": session, **details}
        if not dry_run:
            self.log.append(entry)
        _apply_event(self.sessions, entry)

    def save(self) -> None:
        oldest = ago(days=KEPT_DAYS)
        self.data["sessions"] = {
            n: s for n, s in self.sessions.items() if s.get("last", oldest) >= oldest
        }
        # Every event reaches the log first, so this file needs no fsync.
        replace_file(self._file, json.dumps(self.data).encode(), b"\n", durable=False)

    def _load(self) -> dict[str, Any]:
        try:
            data = json.loads(self._file.read_bytes())
            _validate(data)
        except FileNotFoundError:
            return self._rebuilt_from_log()
        except (ValueError, RecursionError):
            aside = self._file.with_name(f"budget.damaged-{now().replace(':', '')}.json")
            os.replace(self._file, aside)
            self.warnings.append(
                f"budget.json was damaged: kept as {aside.name}, rebuilt from the call log"
            )
            self.data = self._rebuilt_from_log()
            self.save()
            return self.data
        return dict(data)

    def _rebuilt_from_log(self) -> dict[str, Any]:
        sessions: dict[str, Session] = {}
        for event in self.log.events():
            _apply_event(sessions, event)
        return {"format": FORMAT, "sessions": sessions}


@contextmanager
def open_ledger(state: Path) -> Iterator[Ledger]:
    """Open the ledger under its own short-lived lock, so that no slow command delays a count."""
    with locked(state / "budget.lock"):
        yield Ledger(state)


def _apply_event(sessions: dict[str, Session], event: Event) -> None:
    if event["event"] == "result":
        return
    session = sessions.setdefault(event["session"], {"calls": 0, "kind": DEFAULT_KIND})
    session["last"] = event["time"]
    session.update(
        {k: event[k] for k in ("caller", "name", "kind") if isinstance(event.get(k), str)}
    )
    match event["event"]:
        case "call":
            session["calls"] += 1
            session.pop("refused", None)
        case "refusal":
            session["refused"] = True
        case "extension":
            session["extra"] = session.get("extra", 0) + event.get("calls", 0)
        case "end":
            session["ended"] = True


def _validate(data: Any) -> None:
    if isinstance(data, dict) and type(data.get("format")) is int and data["format"] > FORMAT:
        message = "budget.json was written by a newer wikitool"
        raise WikiError("newer-format", message, "upgrade wikitool")
    msgspec.convert(data, _Stored)  # Its error is a ValueError.
