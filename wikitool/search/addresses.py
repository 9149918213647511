"""Which part of which file `PAGE#HEADING` or `PATH:LINE` means."""

import re
from itertools import count

from wikitool.errors import WikiError
from wikitool.page.footnotes import REFERENCE
from wikitool.page.model import parse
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


def part_of(path: str, text: str, heading: str) -> str:
    """All of a text, or a section, a PDF's page, or the rest from the line of a search hit."""
    numbers = count(1)
    if "\f" in text and not path.endswith(".md"):
        text = re.sub(r"^|\f", lambda start: f"{start[0]}[page {next(numbers)}] ", text)
        pages = text.split("\f")
        if wanted := re.fullmatch(r"page[ =]([0-9]{1,9})(?:, OCR)?", heading):
            if not 0 < int(wanted[1]) <= len(pages):
                raise WikiError(
                    "no-such-section", f"{path} has no {heading}", f"it has {len(pages)} pages"
                )
            return pages[int(wanted[1]) - 1]
    if line := re.fullmatch(r"L([0-9]{1,9})", heading):
        text = "\n".join(text.split("\n")[max(0, int(line[1]) - 1 - _LINES_BEFORE) :])
    elif heading:
        text = _section(path, text, heading)
    return text.replace("\f", "\n")


def _section(path: str, text: str, heading: str) -> str:
    """A section, with the footnotes that it refers to."""
    page = parse(text)
    if not (found := find_sections(page.sections, heading, loosely=True)):
        titles = [section.title[:40] for section in page.sections]
        hint = f"it has: {some(titles, 15) or 'no headings'}"
        raise WikiError("no-such-section", f"{path} has no section {heading!r}", hint)
    start, end = found[0].start, found[0].end
    labels = set(REFERENCE.findall(page.prose, start - page.body_start, end - page.body_start))
    notes = [
        text[note.start : note.end]
        for note in page.footnotes
        if note.label in labels and not start <= note.start < end
    ]
    return "\n".join([text[start:end].rstrip("\n") + "\n", *notes])
