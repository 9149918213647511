"""Count each call before it runs, and refuse the one past the ceiling."""

import os
import shlex
import time
from dataclasses import dataclass
from typing import Any

from wikitool.errors import BudgetSpent, WikiError
from wikitool.result import Result
from wikitool.run_budget.call_log import CallLog, now
from wikitool.run_budget.ledger import DEFAULT_KIND, Ledger, open_ledger
from wikitool.run_budget.sessions import Caller
from wikitool.wiki.handle import WikiHandle
from wikitool.wiki.settings import DEFAULT_CEILING, Settings, read_settings
from wikitool.wiki.state import is_held_for_us

_FAILURES_REMEMBERED = 10


@dataclass
class BudgetStatus(Result):
    session: str
    calls: int
    band: tuple[int, int]
    ceiling: int
    kind: str
    name: str | None
    enforced: bool

    @property
    def is_spent(self) -> bool:
        return self.enforced and self.calls >= self.ceiling

    @property
    def notice(self) -> str | None:
        if self.calls <= self.band[1] or not self.enforced:
            return None
        band = f"{self.band[0]}–{self.band[1]}"
        return (
            f"call {self.calls} of {self.ceiling}, past the usual {band}; finish up, "
            "or write a hand-off in work/"
        )


class Budget:
    """One caller's view of a wiki's budget."""

    def __init__(self, wiki: WikiHandle, caller: Caller) -> None:
        self._wiki = wiki
        self._caller = caller
        # An unnamed caller gets a new entry for each task, and finds its latest by this field.
        self._owner = {} if caller.kind == "named" else {"caller": caller.id}
        self._call: dict[str, str] = {}
        self._started = time.monotonic()
        self.latest: BudgetStatus | None = None

    def count(self, command: str) -> BudgetStatus:
        """Count a call, or raise `BudgetSpent`. A refused call is logged, but not counted.

        A call that a git hook makes during wikitool's own commit or push is part of that call.
        """
        if is_held_for_us(self._wiki.lock_file):
            return self.uncounted()
        with open_ledger(self._wiki.state) as ledger:
            status = self._status(ledger, settings_or_defaults(self._wiki))
            if not os.access(self._wiki.state, os.W_OK):  # As in a read-only sandbox.
                if status.is_spent:
                    raise _spent_error(status)
                status.warnings.append("nothing can be written here, so this call is not counted")
                return status
            if status.is_spent:
                ledger.record("refusal", status.session, command=command, **self._owner)
                ledger.save()
                raise _spent_error(status)
            self._call = {"session": status.session, "id": os.urandom(6).hex(), "command": command}
            ledger.record("call", status.session, **self._call, **self._owner)
            ledger.save()
            status.calls += 1
            return status

    def finish(self, exit_code: int, output_bytes: int, **details: Any) -> None:
        """Log the result of the call that was counted."""
        if self._call:
            spent = round(1000 * (time.monotonic() - self._started))
            result = {"exit": exit_code, "ms": spent, "bytes": output_bytes, **details}
            CallLog(self._wiki.state).append(
                {"time": now(), "event": "result", **self._call, **result}
            )

    def end_task(self) -> None:
        """Close the caller's entry, so that its next call opens a new one: a band is per task."""
        if self._call and self._caller.kind != "named":
            with open_ledger(self._wiki.state) as ledger:
                ledger.record("end", self._call["session"])
                ledger.save()

    def note_failure(self, fingerprint: str) -> int:
        """Record a failure, and return how often this call has failed on this state of the wiki."""
        if not self._call:
            return 0
        with open_ledger(self._wiki.state) as ledger:
            session = ledger.sessions.get(self._call["session"], {})
            failures = session.get("failures", {})
            before = failures.pop(fingerprint, 0)
            times = failures[fingerprint] = before + 1 if type(before) is int else 1
            session["failures"] = dict(list(failures.items())[-_FAILURES_REMEMBERED:])
            ledger.save()
        return times

    def status(self) -> BudgetStatus:
        """The caller's status. Like `start` and `extend`, it raises on unreadable settings."""
        settings = self._wiki.settings
        with open_ledger(self._wiki.state) as ledger:
            return self._status(ledger, settings)

    def uncounted(self) -> BudgetStatus:
        """The status for a free call, which goes ahead even if the settings are unreadable."""
        with open_ledger(self._wiki.state) as ledger:
            return self._status(ledger, settings_or_defaults(self._wiki))

    def start(self, name: str, kind: str, dry_run: bool = False) -> BudgetStatus:
        """Name the current task and choose its band. Its count stays."""
        settings = self._wiki.settings
        with open_ledger(self._wiki.state) as ledger:
            session = ledger.session_of(self._caller)
            ledger.record("start", session, dry_run, name=name[:200], kind=kind, **self._owner)
            return self._save_and_report(ledger, settings, session, dry_run)

    def extend(self, calls: int, dry_run: bool = False) -> BudgetStatus:
        """Raise a session's ceiling. If a person names none, it is the one refused last."""
        settings = self._wiki.settings
        with open_ledger(self._wiki.state) as ledger:
            session = ledger.session_of(self._caller)
            refused = {n: s.get("last", "") for n, s in ledger.sessions.items() if s.get("refused")}
            if self._caller.kind in ("person", "local") and refused and session not in refused:
                session = max(refused, key=lambda name: (refused[name], name))
            elif session not in ledger.sessions and self._caller.kind == "person":
                hint = "name one with --session ID; `wikitool budget report` lists them"
                raise WikiError("no-session", "no session has been refused", hint)
            owner = self._owner if session not in ledger.sessions else {}
            ledger.record("extension", session, dry_run, calls=calls, **owner)
            return self._save_and_report(ledger, settings, session, dry_run)

    def _save_and_report(
        self, ledger: Ledger, settings: Settings, session: str, dry_run: bool
    ) -> BudgetStatus:
        if not dry_run:
            ledger.save()
        return self._status(ledger, settings, session)

    def _status(self, ledger: Ledger, settings: Settings, name: str = "") -> BudgetStatus:
        name = name or ledger.session_of(self._caller)
        session = ledger.sessions.get(name, {})
        kind = session.get("kind", DEFAULT_KIND)
        self.latest = BudgetStatus(
            session=name,
            calls=session.get("calls", 0),
            band=settings.bands.get(kind, settings.bands[DEFAULT_KIND]),
            ceiling=self._ceiling(ledger, settings) + session.get("extra", 0),
            kind=kind,
            name=session.get("name"),
            enforced=self._caller.kind != "person" or name != ledger.session_of(self._caller),
            warnings=ledger.warnings,
        )
        return self.latest

    def _ceiling(self, ledger: Ledger, settings: Settings) -> int:
        """The ceiling in force. Lowering it takes effect at once, raising it once published.

        The ledger caches it, so that git is asked only about a rise.
        """
        known = ledger.data.get("ceiling")
        if type(known) is not int or settings.ceiling > known:
            known = min(settings.ceiling, _published_ceiling(self._wiki))
        ledger.data["ceiling"] = ceiling = min(settings.ceiling, known)
        return ceiling


def settings_or_defaults(wiki: WikiHandle) -> Settings:
    """The settings, or the defaults if they are unreadable: a failing call is still counted."""
    try:
        return wiki.settings
    except WikiError:
        return read_settings(None, ())


def _published_ceiling(wiki: WikiHandle) -> int:
    from wikitool.git.position import locate

    try:
        if wiki.git.repository is None:
            return wiki.settings.ceiling
        return wiki.tree(locate(wiki.git).published).settings.ceiling
    except WikiError:
        return DEFAULT_CEILING


def _spent_error(status: BudgetStatus) -> BudgetSpent:
    message = (
        f"call {status.calls + 1} is refused: the ceiling is {status.ceiling}, "
        "and this session seems stuck"
    )
    extend = f"wikitool budget extend 20 --session {shlex.quote(status.session)}"
    hint = (
        "write a hand-off in work/ (done, left, what failed) and ask a person, "
        f"who can run `{extend}`"
    )
    return BudgetSpent("budget-spent", message, hint)
