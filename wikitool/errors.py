"""Expected failures. Each names its cause, a next step and an exit code."""


class WikiError(Exception):
    """Bad usage or input; nothing was written."""

    exit_code = 2

    def __init__(self, code: str, message: str, hint: str) -> None:
        super().__init__(code, message, hint)
        self.code = code
        self.message = message
        self.hint = hint

    def __str__(self) -> str:
        return self.message

    def as_json(self) -> dict[str, str]:
        return {"code": self.code, "message": self.message, "hint": self.hint}


class ChecksFailed(WikiError):
    """Checks found errors, or part of a batch failed."""

    exit_code = 1


class ApprovalNeeded(WikiError):
    """A person must approve; nothing was pushed."""

    exit_code = 3


class BudgetSpent(WikiError):
    """The session has used all its calls."""

    exit_code = 4


class GitError(WikiError):
    """Git needs attention."""

    exit_code = 5


class Bug(WikiError):
    """An exception that wikitool did not expect."""

    exit_code = 70
