"""One call from start to end, the same for the CLI and MCP: count, run, answer, log."""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple, TypeVar

from wikitool.errors import WikiError
from wikitool.operations import is_free
from wikitool.page.secrets import redact
from wikitool.result import Result
from wikitool.run_budget.budget import Budget, BudgetStatus, settings_or_defaults
from wikitool.run_budget.sessions import Caller, with_announced_id
from wikitool.wiki.handle import WikiHandle
from wikitool.wiki.settings import DEFAULT_CEILING
from wikitool.wording import json_of

_Words = TypeVar("_Words", bound=tuple[Any, ...])

_FAILURES_TO_SAY_SO = 3
_MOST_WARNINGS = 20


class Reply(NamedTuple):
    """All that a front end has to say about one call."""

    result: Result | None
    error: WikiError | None
    warnings: list[str]
    budget: BudgetStatus | None

    @property
    def exit_code(self) -> int:
        return self.error.exit_code if self.error else 0

    def as_json(self) -> dict[str, Any]:
        """The one object of `--json`, which is also an MCP tool's structured content."""
        data: dict[str, Any] = {"ok": self.error is None}
        if self.result:
            data |= json_of(self.result)
        data["budget"] = {"calls": 0, "ceiling": DEFAULT_CEILING}
        if self.budget:
            data["budget"] = {"calls": self.budget.calls, "ceiling": self.budget.ceiling}
            data["budget"] |= {"notice": self.budget.notice} if self.budget.notice else {}
        if self.warnings:
            data["warnings"] = self.warnings
        if self.error:
            data["error"] = self.error.as_json()
            data["next"] = data.get("next") or self.error.hint
        return data

    def remarks(self) -> str:
        """What goes with the result's text: warnings, the error and the budget's notice."""
        lines = [f"warning: {warning}" for warning in self.warnings[:_MOST_WARNINGS]]
        if (more := len(self.warnings) - _MOST_WARNINGS) > 0:
            lines.append(f"warning: and {more} more, listed by --json")
        if self.error:
            lines += [f"error: {self.error.message}", f"hint: {self.error.hint}"]
        if self.budget and self.budget.notice:
            lines.append(f"budget: {self.budget.notice}")
        return "\n".join(lines)


class Call:
    """One use of a command, which the budget counts and the call log records."""

    def __init__(
        self, command: str, find_wiki: Callable[[], WikiHandle], find_caller: Callable[[], Caller]
    ) -> None:
        self._command = command
        self._find_wiki = find_wiki
        self._find_caller = find_caller
        self._identity = hashlib.sha256(command.encode())
        self._wiki: WikiHandle | None = None
        self._budget: Budget | None = None

    @property
    def wiki(self) -> WikiHandle:
        self._wiki = self._wiki or self._find_wiki()
        return self._wiki

    @property
    def budget(self) -> Budget:
        if self._budget is None:
            caller = with_announced_id(self._find_caller(), self.wiki.state, self._command)
            self._budget = Budget(self.wiki, caller)
        return self._budget

    def depends_on(self, data: bytes) -> None:
        """Add arguments or input to what tells one call from another. Only their hash is kept."""
        self._identity.update(data)

    def answer(
        self,
        operation: Callable[[], Result],
        word: Callable[[Reply], _Words],
        needs_wiki: bool = True,
    ) -> tuple[Reply, _Words]:
        """Count the call, run it, put its reply into words, and log it with their size."""
        reply = self._run(operation, needs_wiki)
        try:
            words = word(reply)
        except Exception as raised:  # A bug in the wording is reported like any other.
            warnings = [*reply.warnings, "the command has run; only its output failed"]
            reply = Reply(None, _redacted(self._explained(raised)), warnings, reply.budget)
            words = word(reply)
        text = "".join(each for each in words if isinstance(each, str))
        self._log(reply, len(text.encode(errors="replace")))
        return reply, words

    def _run(self, operation: Callable[[], Result], needs_wiki: bool) -> Reply:
        result, error = None, None
        try:
            self._count(needs_wiki)
            result = operation()
            error = result.error
        except WikiError as raised:
            error = raised
        except Exception as raised:
            error = self._explained(raised)
        warnings = list(result.warnings) if result else []
        # From here on the work is done, and its answer must get out whatever the bookkeeping does.
        with suppress(Exception):
            if self._budget and self._budget.latest:
                of_settings = settings_or_defaults(self.wiki).warnings
                warnings = [*self._budget.latest.warnings, *of_settings, *warnings]
            if error and self._is_repeated():
                warnings.append(
                    "this call has now failed three times on an unchanged wiki; "
                    "change something, or ask a person"
                )
        status = self._budget.latest if self._budget else None
        return Reply(result, error and _redacted(error), list(dict.fromkeys(warnings)), status)

    def _log(self, reply: Reply, output_bytes: int) -> None:
        if self._budget is None:
            return
        details = reply.result.for_the_log() if reply.result else {}
        details |= {"error": reply.error.code} if reply.error else {}
        with suppress(WikiError, OSError):
            self._budget.finish(reply.exit_code, output_bytes, **details)
            if details.get("counted") or details.get("proposed"):
                self._budget.end_task()

    def _count(self, needs_wiki: bool) -> None:
        try:
            budget = self.budget if needs_wiki or self.wiki.settings.configured else None
        except WikiError:
            if needs_wiki:
                raise
            return
        if budget and is_free(self._command):
            budget.uncounted()
        elif budget:
            budget.count(self._command)

    def _is_repeated(self) -> bool:
        if self._budget is None or is_free(self._command):
            return False
        with suppress(WikiError):
            self.depends_on(str(self.wiki.fingerprint()).encode())
        return self._budget.note_failure(self._identity.hexdigest()[:12]) >= _FAILURES_TO_SAY_SO

    def _explained(self, raised: Exception) -> WikiError:
        if isinstance(raised, OSError):
            place = f"{raised.filename}: " if raised.filename else ""
            advice = "check the path, its permissions and the free space, then try again"
            hint = f"nothing is half written; {advice}"
            return WikiError("os-error", f"{place}{raised.strerror or raised}", hint)
        if isinstance(raised, MemoryError):
            hint = "lower the sizes in [limits]"
            return WikiError("out-of-memory", "there is not enough memory", hint)
        from wikitool.wiki.bug_reports import report_bug

        # Without a budget there is no wiki, and so no state folder.
        return report_bug(raised, self._command, self._wiki if self._budget else None)


def _redacted(error: WikiError) -> WikiError:
    return type(error)(error.code, redact(error.message), redact(error.hint))
