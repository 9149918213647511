"""The call log: JSON lines, a file for each UTC day. It holds no page text and no query."""

import json
import os
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

KEPT_DAYS = 90

Event = dict[str, Any]


def now() -> str:
    return ago(seconds=0)


def ago(**span: float) -> str:
    return f"{datetime.now(UTC) - timedelta(**span):%Y-%m-%dT%H:%M:%SZ}"


class CallLog:
    def __init__(self, state: Path) -> None:
        self._state = state

    def append(self, event: Event) -> None:
        path = self._state / f"calls-{event['time'][:10]}.jsonl"
        if not path.exists():
            self._drop_old_days()
        # One write to a file opened for appending does not mix with another process's.
        with path.open("a+b", buffering=0) as file:
            is_torn = False
            if file.seek(0, os.SEEK_END):
                file.seek(-1, os.SEEK_END)
                is_torn = file.read(1) != b"\n"
            file.write(b"\n" * is_torn + json.dumps(event).encode() + b"\n")

    def events(self, since: str = "") -> Iterator[Event]:
        """The events since a time, oldest first. Damaged lines are skipped."""
        for path in sorted(self._state.glob("calls-*.jsonl")):
            if path.name < f"calls-{since[:10]}":
                continue
            with path.open("rb") as file:
                for line in file:
                    with suppress(ValueError, RecursionError):
                        event = json.loads(line)
                        if _is_event(event) and event["time"] >= since:
                            yield event

    def _drop_old_days(self) -> None:
        for path in self._state.glob("calls-*.jsonl"):
            if path.name < f"calls-{ago(days=KEPT_DAYS)[:10]}":
                path.unlink(missing_ok=True)


def _is_event(event: Any) -> bool:
    if not isinstance(event, dict):
        return False
    texts = (event.get(key) for key in ("time", "event", "session"))
    numbers = (event.get(key, 0) for key in ("calls", "exit", "bytes", "counted"))
    return all(isinstance(each, str) for each in texts) and all(type(n) is int for n in numbers)
