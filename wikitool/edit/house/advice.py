"""What `ingest` tells the writer in a wiki that has a style of its own."""

import posixpath
from collections.abc import Iterator

from wikitool.edit.house.habits import hand_written_log
from wikitool.edit.house.lines import example
from wikitool.edit.house.majority import spread
from wikitool.edit.house.names import lacks_a_number
from wikitool.lazy import regex
from wikitool.page.echoes import PLACEHOLDER_START
from wikitool.page.model import Page
from wikitool.result import some
from wikitool.wiki.snapshot import Snapshot

_LOG_ENTRY = regex(r"(?m)^(?:#+|[-*|]) \W{0,4}(\d{4}-\d\d-\d\d).*")


def ingest_notes(
    snapshot: Snapshot, raw: str, page: Page | None, page_notes: tuple[str, ...]
) -> Iterator[str]:
    if page and (at := page.text.find(PLACEHOLDER_START)) >= 0:
        titles = [each.title for each in page.sections if each.level == 2 and each.start < at]
        way = f"`replace`, in the section: {titles[-1]}" if titles else "`append`, in no section"
        yield f"write its summary with {way}"
    yield from page_notes
    raws = spread(snapshot.raw_files, 200)
    if lacks_a_number(raw, raws):
        yield f"the other sources have a number in their names, as {raws[-1]}; `move` can rename it"
    folders = sorted(set(map(posixpath.dirname, raws)))
    inner = [each for each in folders if each.startswith(f"{posixpath.dirname(raw)}/")]
    if inner and posixpath.dirname(raw) not in folders:
        yield f"the other sources lie in folders, to which `move` can take it: {some(inner)}"
    if len(roots := snapshot.settings.pages) > 1:
        yield f"new pages go to {roots[0]}; for another root, `create` {roots[1]}/FOLDER/NAME.md"
    if log := hand_written_log(snapshot):
        yield f"{log} is written by hand; add an entry {_log_habit(snapshot.page(log))}"


def _log_habit(log: Page) -> str:
    if not (entries := list(_LOG_ENTRY.finditer(log.text))):
        return "like its others"
    if entries[0][1] > entries[-1][1]:
        return f"above its newest, {example(entries[0][0].rstrip())}"
    return f"at its end, like {example(entries[-1][0].rstrip())}"
