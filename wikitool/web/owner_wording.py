"""Wording for the owner in a browser. Unlike the terminal's, it names no flags or hashes."""

from datetime import date, datetime
from typing import NamedTuple

from wikitool.errors import WikiError
from wikitool.git_publish.gate.summary import GateSummary
from wikitool.git_publish.review.concern import KINDS
from wikitool.git_publish.review.files import Part
from wikitool.page.names import stem
from wikitool.page.secrets import redact
from wikitool.web.remote_watch import Trouble, trouble_in

PARTS = {
    Part.CHANGED: "Changes to what was there",
    Part.NEW: "New",
    Part.CONFIRMED: "Additions that a second reader confirmed",
    Part.SOURCES: "New sources",
    Part.APPROVED: "Approved already",
}
TROUBLES = {
    Trouble.SILENT: "The remote has not answered yet",
    Trouble.SIGN_IN: "The remote asks you to sign in",
    Trouble.UNREACHABLE: "The remote is out of reach",
    Trouble.REFUSED: "The remote refused",
}
# The fields in which a person types. A form that comes back has them filled in again.
TYPED = {
    "message": "What changed",
    "reason": "Why (the agent reads this)",
    "note": "What is wrong",
    "new": "The right words",
}


class Problem(NamedTuple):
    heading: str
    advice: str
    may_try_again: bool = True
    said: str = ""  # By git.
    steps: str = ""  # The terminal's hint, if the remedy needs a terminal.
    trouble: Trouble = Trouble.NONE


_PROBLEMS = {
    "no-reason": Problem("Say why", "The agent reads your words when it next works."),
    "no-message": Problem("Say what changed", "Your words go into the wiki's log."),
    "too-large": Problem("That is too long", "Shorten it, and send it again."),
    "lint-failed": Problem("The checks found errors", "Nothing was published. They are below."),
    "signature-needed": Problem("This must be signed", "Nothing was published yet.", False),
    "wrong-token": Problem(
        "These changes are no longer waiting",
        "They were published or taken back after you opened the review.",
        False,
    ),
    "proposal-closed": Problem(
        "This proposal is decided already", "Catch up shows what is published.", False
    ),
    "no-such-proposal": Problem(
        "There is no such proposal", "Review lists those that wait for you.", False
    ),
    "nothing-published": Problem(
        "Nothing is published yet", "Review has what waits to be published.", False
    ),
}


def problem_of(error: WikiError) -> Problem:
    message, hint = redact(error.message), redact(error.hint)
    headline, _, rest = message.partition("\n")
    if error.code in ("push-failed", "fetch-failed"):
        trouble = trouble_in(message)
        advice = "Nothing is lost. You can try again now, or come back later."
        # The first line of the hint says to run the command again, which the button does.
        steps = "\n".join(line.strip() for line in hint.splitlines()[1:])
        return Problem(TROUBLES[trouble], advice, True, rest or headline, steps, trouble)
    if error.code == "conflict":
        advice = f"{_sentence(headline)}. Ask your agent to settle it, or follow the steps below."
        return Problem("Both sides changed the same lines", advice, steps=hint)
    other = Problem(_sentence(headline), _sentence(hint), error.exit_code == 5, rest)
    return _PROBLEMS.get(error.code, other)


def why_approval(gate: GateSummary) -> list[str]:
    """The reasons why a publish needs approval; none if the agent may publish it alone."""
    reasons = [f"It {reason}." for reason in gate.loosenings]
    if len(gate.counted) >= gate.threshold:
        files = counted(len(gate.counted), "file")
        reasons.insert(0, f"It changes {files}, and {gate.threshold} or more need approval.")
    if gate.counted and gate.unreviewed and gate.unreviewed.is_reached:
        files, limit = counted(gate.unreviewed.files, "file"), gate.unreviewed.limit
        reasons.append(
            f"With it, {files} would be published that nobody has read, and this wiki stops the "
            f"agent at {limit}. Catching up starts that count again."
        )
    return reasons


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}" if number == 1 else f"{number:,} {noun}s"


def publishes(number: int) -> str:
    return "1 publish" if number == 1 else f"{number:,} publishes"


def percent(share: float) -> str:
    """A rounded percentage that is 0% only for none, and 100% only for all."""
    rounded = round(100 * share)
    if 0 < share < 1 and rounded in (0, 100):
        return ">99%" if rounded else "<1%"
    return f"{rounded}%"


def label(kind: str) -> str:
    return KINDS[kind].label


def name(path: str) -> str:
    """A page goes by its name, and any other file by its path."""
    return stem(path) if path.endswith(".md") else path


def day(text: str) -> str:
    """As in `3 March 2026`, from an ISO date or time. Other text stays as it is."""
    try:
        found = date.fromisoformat(text[:10])
    except ValueError:
        return text
    return f"{found.day} {found:%B %Y}"


def moment(time: datetime | str) -> str:
    """A date and time in this computer's time zone."""
    local = (datetime.fromisoformat(time) if isinstance(time, str) else time).astimezone()
    return f"{day(local.isoformat())}, {local:%H:%M}"


def _sentence(text: str) -> str:
    return text[:1].upper() + text[1:]
