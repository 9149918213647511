"""Space new text like the text round it: below a heading, and after a run of single lines."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from wikitool.edit.house.majority import usual
from wikitool.edit.house.samples import stands_for_a_source
from wikitool.lazy import regex
from wikitool.page.model import Page, parse_text
from wikitool.page.splice import apply_edits
from wikitool.wiki.snapshot import Snapshot

_TEXT_BELOW = regex(r"((?:[ \t]*\r?\n)*)[^#\r\n].*")
_ONE_BLANK_LINE = regex(r"(\r?\n)(\r?\n)(?=\S)")
_HEADING = regex(r"#+ .*")
_SENTENCE = regex(r"(?!\d+[.)] )[\w`\[][^^]*[.!?。！？]")  # One with `^` may hold a citation.
_SHORTEST_RUN = 3


class _Gap(NamedTuple):
    """The blank lines, if any, between a heading and its text."""

    start: int
    end: int
    level: int  # Of the heading.
    context: str  # From the heading to the end of the text's first line.


def _gaps(page: Page) -> Iterator[_Gap]:
    for section in page.sections:
        below = _TEXT_BELOW.match(page.text, section.text_start)
        if section.level > 1 and below and below[0].strip():
            yield _Gap(*below.span(1), section.level, page.text[section.start : below.end()])


def with_headings_spaced(page: Page, models: Iterable[Page], old_text: str = "") -> Page:
    """Give headings a blank line or none, as most of their level in `models` have.

    The headings of `old_text` stay as they are.
    """
    known, edits = [gap for model in models for gap in _gaps(model)], []
    levels = {gap.level for gap in known}
    habits = {n: usual([gap.start < gap.end for gap in known if gap.level == n]) for n in levels}
    for gap in _gaps(page):
        is_spaced = habits.get(gap.level)
        if is_spaced not in (None, gap.start < gap.end) and gap.context not in old_text:
            edits.append((gap.start, gap.end, page.newline if is_spaced else ""))
    return page.with_text(apply_edits(page.text, edits)) if edits else page


def with_run_continued(snapshot: Snapshot, path: str, page: Page, at: int, added: str) -> Page:
    """Remove the blank line at `at`, if `added` follows a run of sentences or headings, one a line.

    A sentence that cites stays apart, since its citation would cover the lines above it too.
    """
    above = page.text[:at].replace("\r", "").rpartition("\n\n")[2].split("\n")[-_SHORTEST_RUN:]
    first = added.strip("\r\n").partition("\n\n")[0]
    rows = [*above, *first.split("\n")]
    is_a_run = any(all(map(form.fullmatch, rows)) for form in (_HEADING, _SENTENCE))
    gap = _ONE_BLANK_LINE.match(page.text, at)
    if not (gap and is_a_run and len(above) == _SHORTEST_RUN):
        return page
    linked = (snapshot.resolver.resolve(link.target, path).path for link in parse_text(first).links)
    if any(snapshot.is_raw(each) or stands_for_a_source(snapshot, each) for each in linked):
        return page
    return page.with_text(apply_edits(page.text, [(*gap.span(2), "")]))
