"""Write a person's note to the agent in `work/feedback/`, where `status` shows it."""

import os
from dataclasses import dataclass
from datetime import UTC, datetime

from wikitool.errors import WikiError
from wikitool.git_publish.push.decision import Addition, push_one_commit
from wikitool.git_publish.push.loop import Delivered
from wikitool.layout import FEEDBACK_PREFIX
from wikitool.wiki.handle import WikiHandle

LONGEST_REASON = 4000


@dataclass
class Flagged(Delivered):
    note: str = ""  # Its path.


def flag(wiki: WikiHandle, page: str, reason: str, dry_run: bool = False) -> Flagged:
    """Push a reader's remark on a page, given by its path."""
    page = " ".join(page.split())
    name = f"flag-{datetime.now(UTC):%Y%m%d}-{os.urandom(3).hex()}"
    notes = note(name, f"A reader flagged {page}: {checked_reason(reason)}")
    result = Flagged(dry_run=dry_run, note=next(iter(notes)))
    push_one_commit(wiki, lambda newest: Addition(f"Flag {page}", notes=notes), result)
    return result


def note(name: str, gist: str, *details: str) -> dict[str, bytes]:
    """A note's path and content. `status` shows the first line, so that holds the gist."""
    text = "\n\n".join([gist, *details, "Delete this note when it is dealt with."])
    return {f"{FEEDBACK_PREFIX}{name}.md": f"{text}\n".encode(errors="replace")}


def checked_reason(reason: str) -> str:
    """The reason on one line. An empty or overlong one is refused."""
    reason = " ".join(reason.split())
    if not reason:
        raise WikiError("no-reason", "the reason is empty", "say what the agent should know")
    if len(reason) > LONGEST_REASON:
        message = f"the reason is longer than {LONGEST_REASON} characters"
        raise WikiError("too-large", message, "shorten it, or put the rest in a file under work/")
    return reason
