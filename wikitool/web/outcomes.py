"""Carry out each form's decision once, and remember what came of it."""

import threading
from collections.abc import Callable
from typing import NamedTuple

from werkzeug.datastructures import MultiDict

from wikitool.git_publish.publication import Published
from wikitool.git_publish.push.loop import Delivered

Form = MultiDict[str, str]


class Outcome(NamedTuple):
    result: Published | Delivered
    heading: str  # It is shown if the result has no error.


class Outcomes:
    """A double click or a reload sends a form again, and gets the outcome of the first sending.

    Each rendered form holds a random `form_id`, so the same words on a fresh page are a new
    decision. A failure is not remembered, so that the form can be tried again.
    """

    def __init__(self) -> None:
        self._lock = threading.Lock()  # A second click waits here for the first to finish.
        self._succeeded: dict[object, Outcome] = {}

    def of(self, address: str, form: Form, decide: Callable[[], Outcome]) -> Outcome:
        key = address, *form.items(multi=True)
        with self._lock:
            outcome = self._succeeded.get(key) or decide()
            if not outcome.result.error:
                self._succeeded[key] = outcome
            return outcome


def as_typed(form: Form) -> Form:
    """A browser sends each line break as CRLF."""
    return MultiDict(
        [(name, value.replace("\r\n", "\n")) for name, value in form.items(multi=True)]
    )
