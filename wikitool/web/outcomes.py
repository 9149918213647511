"""Carry out each form's decision once, and show what came of it."""

import shlex
import threading
from collections.abc import Callable, Sequence
from typing import NamedTuple

from werkzeug.datastructures import MultiDict

from wikitool.errors import WikiError
from wikitool.git_publish.push.loop import Delivered
from wikitool.result import Result
from wikitool.web.owner_wording import problem_of
from wikitool.web.view import View

Form = MultiDict[str, str]


class Outcome(NamedTuple):
    result: Result
    # These three are shown if the result has no error.
    heading: str = ""
    account: str = ""
    left_out: Sequence[str] = ()
    command: Sequence[str] = ()  # The same decision in a terminal, where git can ask a password.
    page: str = ""  # The page to go back to.


class Outcomes:
    """A double click or a reload sends a form again, and gets the outcome of the first sending.

    Each rendered form holds a random `form_id`, so the same words on a fresh page are a new
    decision. A failure is not remembered, so that the form can be tried again.
    """

    def __init__(self) -> None:
        self._lock = threading.Lock()  # A second click waits here for the first to finish.
        self._succeeded: dict[object, Outcome] = {}

    def decide_once(self, address: str, form: Form, decide: Callable[[], Outcome]) -> Outcome:
        key = address, *form.items(multi=True)
        with self._lock:
            try:
                outcome = self._succeeded.get(key) or decide()
            except WikiError as error:
                return Outcome(Result(error=error))
            if not outcome.result.error:
                self._succeeded[key] = outcome
            return outcome


def outcome_view(address: str, outcome: Outcome, form: Form, **overrides: object) -> View:
    """The view of a decision's result. A refusal says why and what to do, and keeps the input."""
    result = outcome.result
    values = {
        "outcome": outcome,
        "problem": result.error and problem_of(result.error),
        "findings": result.findings if isinstance(result, Delivered) else [],
        "command": outcome.command and shlex.join(["wikitool", *outcome.command]),
        "signing": None,
        "typed": form,
    }
    return View(address, "outcome", values | overrides)


def as_typed(form: Form) -> Form:
    """Turn the CRLF that a browser sends for each line break back into LF."""
    return MultiDict(
        [(name, value.replace("\r\n", "\n")) for name, value in form.items(multi=True)]
    )
