"""Read a list of sources that wait to be ingested: a checklist, a table, or one to a line."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from wikitool.lazy import regex
from wikitool.page.model import Page

_LINE = regex(r"[ \t>]*+(?P<marker>(?:[-*+]|\d{1,9}[.)])[ \t]++|\|)?(?:\[(?P<box>.)\][ \t]+)?")
_DONE_WORDS = (
    "done|ingested|processed|completed?|finished|skipped|rejected|declined|archived?|erledigt|"
    "已完成|已处理"
)
_DONE_HEADING = regex(rf"[\W\d]*(?:already )?(?:{_DONE_WORDS})\b", re.IGNORECASE)
_DONE_ENTRY = regex(rf"^~~|[✅✓✔]|\| *(?:{_DONE_WORDS}|\[x\]) *(?:\||$)", re.IGNORECASE)
_URL = regex(r"""https?://(?:[^\s<>()\[\]|"`，。；）]|\([^\s()]*\))+""", re.IGNORECASE)
_MARKED_NAME = regex(r"`([^`]+)`|\[\[([^\[\]|#]+)|\]\(<?([^()<>]+)")


class QueueEntry(NamedTuple):
    line: int
    text: str
    url: str  # The first in its text.
    names: list[str]  # The parts of its text that may be a file's path.
    is_a_task: bool  # It has an empty checkbox, so it waits even if it names nothing.


def queue_entries(page: Page) -> Iterator[QueueEntry]:
    """The entries not ticked, struck out, commented out or under a heading such as "Done"."""
    done = [each for each in page.sections if _DONE_HEADING.match(each.title)]
    done_until, upcoming = 0, done[::-1]
    start, first_line = page.body_start, page.line_at(page.body_start)
    lines = zip(page.body.split("\n"), page.prose.split("\n"), strict=True)
    for number, (line, prose) in enumerate(lines, first_line):
        while upcoming and upcoming[-1].start <= start:
            done_until = max(done_until, upcoming.pop().end)
        is_done, start = start < done_until, start + len(line) + 1
        opening = _LINE.match(line)
        assert opening  # Each of its parts is optional.
        text = line[opening.end() :].strip()
        is_hidden = not prose.strip("\x1a \t\r") or text.startswith("#")
        if is_done or is_hidden or opening["box"] not in (None, " ") or _DONE_ENTRY.search(text):
            continue
        url = _URL.search(text)
        # A paragraph about the queue may mention an address too.
        if opening["marker"] or not url or url.start() == 0:
            marked = ["".join(groups) for groups in _MARKED_NAME.findall(text)]
            names = [text, *text.split()[:1], *(marked if opening["marker"] else ())]
            address = url[0].rstrip(".,;:!?*'") if url else ""
            yield QueueEntry(number, text.strip("| "), address, names, opening["box"] == " ")
