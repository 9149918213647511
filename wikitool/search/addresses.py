"""Which part of which file `PAGE#HEADING` or `PATH:LINE` means."""

import re

from wikitool.errors import WikiError
from wikitool.page.footnotes import REFERENCE
from wikitool.page.model import Page
from wikitool.page.names import file_name
from wikitool.page.sections import find_sections
from wikitool.result import some
from wikitool.wiki.lookup import find_file
from wikitool.wiki.snapshot import Snapshot

_LINES_BEFORE = 3


def address_of(snapshot: Snapshot, name: str) -> tuple[str, str]:
    target, _, heading = (name, "", "") if _is_whole_name(snapshot, name) else name.partition("#")
    place = re.fullmatch(r"(.+):([0-9]{1,9})", target)
    if place and place[1] in snapshot.files:
        target, heading = place[1], f"L{place[2]}"
    return find_file(snapshot, target), heading


def _is_whole_name(snapshot: Snapshot, name: str) -> bool:
    """`C# notes` may be a page's name or title, and not a heading in the page `C`."""
    if "#" not in name or name in snapshot.files or snapshot.resolver.pages_named(name):
        return True
    return bool(snapshot.resolver.pages_named(file_name(name)))


def page_part(path: str, page: Page, heading: str) -> str:
    """All of a page, or a section, or the rest from the line of a search hit."""
    if not heading:
        return page.text
    if line := re.fullmatch(r"L([0-9]{1,9})", heading):
        return from_line(page.text, int(line[1]))
    if not (found := find_sections(page.sections, heading, loosely=True)):
        titles = [section.title[:40] for section in page.sections]
        hint = f"it has: {some(titles, 15) or 'no headings'}"
        raise WikiError("no-such-section", f"{path} has no section {heading!r}", hint)
    return with_its_footnotes(page, found[0].start, found[0].end)


def from_line(text: str, line: int) -> str:
    return "\n".join(text.split("\n")[max(0, line - 1 - _LINES_BEFORE) :])


def with_its_footnotes(page: Page, start: int, end: int) -> str:
    """A span of a page, followed by the footnotes that it refers to."""
    labels = set(REFERENCE.findall(page.prose, start - page.body_start, end - page.body_start))
    notes = [
        page.text[note.start : note.end]
        for note in page.footnotes
        if note.label in labels and not start <= note.start < end
    ]
    return "\n".join([page.text[start:end].rstrip("\r\n") + "\n", *notes])
