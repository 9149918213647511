"""What came of a decision. A refusal says why, keeps what was typed, and offers the way on."""

import shlex

from wikitool.git_publish.push.loop import Delivered
from wikitool.page.secrets import redact
from wikitool.web import owner_wording as words
from wikitool.web.outcomes import Form, Outcome
from wikitool.web.view import View


def outcome_view(address: str, outcome: Outcome, form: Form) -> View:
    result, error = outcome.result, outcome.result.error
    if error:
        error = type(error)(error.code, redact(error.message), redact(error.hint))
    values = {
        "words": words,
        "outcome": outcome,
        "problem": error and words.problem_of(error),
        "findings": result.findings if isinstance(result, Delivered) else [],
        "command": outcome.command and shlex.join(["wikitool", *outcome.command]),
        "typed": form,
    }
    return View(address, "outcome", values)
