"""Words for `status`."""

from __future__ import annotations

import shlex
from typing import TYPE_CHECKING

from wikitool.result import plural, some
from wikitool.wording import Wording, text_of
from wikitool.wording.escaping import one_line
from wikitool.wording.lines import PUBLISH, counted_list, next_lines, support_counts

if TYPE_CHECKING:
    from wikitool.status.status import Status

_MOST_OPEN_SOURCES = 3
_MOST_FEEDBACK = 5


def _status(status: Status) -> str:
    lines = [
        f"{plural(status.pages, 'page')}, {plural(status.sources, 'source')}; "
        f"{status.verified} of {status.quotations} quotations verified"
    ]
    if status.claims and any(status.claims.values()):
        lines.append(support_counts(status.claims))
    if status.pages_per_source:
        uses = [f"{pages} {source}" for source, pages in status.pages_per_source.items()]
        lines.append(f"pages per source: {some(uses)}")
    lines.append(_changes(status))
    if status.gate and (unread := status.gate.unreviewed):
        lines.append(f"{plural(unread.files, 'unreviewed file')}; the gate stops at {unread.limit}")
    if status.unpushed:
        lines.append(f"{plural(status.unpushed, 'commit')} not pushed to {status.destination}")
    if status.unfinished:
        lines.append(f"unfinished ingests, cited by no page: {some(status.unfinished)}")
    for source in status.open_sources[:_MOST_OPEN_SOURCES]:
        lines.append(f"{source.open} of {source.sections} sections open, from {source.next}")
    if (more := status.open_source_count - _MOST_OPEN_SOURCES) > 0:
        lines.append(f"and {plural(more, 'more source')} with open sections")
    if status.unregistered:
        names = counted_list(status.unregistered[:5], status.unregistered_count)
        lines.append(f"without a source page: {names}")
    if status.proposals:
        lines.append(f"proposals that wait for a person: {some([p.id for p in status.proposals])}")
    if waiting := [each.id for each in status.proposals if each.is_waiting]:
        lines.append(f"proposals not pushed yet: {some(waiting)}")
    shown = dict(status.feedback[:_MOST_FEEDBACK])
    lines += [f"feedback in {one_line(path)}: {text}" for path, text in shown.items()]
    if notes := [path for path in status.notes if path not in shown]:
        lines.append(f"notes, newest first: {some(notes)}")
    if status.session:
        lines.append(text_of(status.session))
    return "\n".join([*lines, *next_lines(_after_status(status))])


def _changes(status: Status) -> str:
    gate = status.gate
    if gate is None:
        return "not in a git repository"
    if not gate.counted and not gate.work:
        return "nothing unpublished"
    room = gate.threshold - 1 - len(gate.counted)
    if gate.unreviewed:
        left = gate.unreviewed.limit - 1 - gate.unreviewed.files
        room = min(room, left if gate.counted else max(left, 0))
    if room < 0 or gate.loosenings:
        distance = "a person must approve"
    else:
        distance = f"{room} more pass the gate"
    names = f": {some(gate.counted)}" if gate.counted else ""
    counts = f"{len(gate.counted)} counted and {gate.work} under work/"
    return f"unpublished: {counts} ({distance}){names}"


def _after_status(status: Status) -> str:
    if status.gate is None:
        return "wikitool init"
    if status.unfinished and status.gate.counted:
        starts = {source.id: source.next for source in status.open_sources}
        return shlex.join(
            ["wikitool", "show", starts.get(status.unfinished[0], status.unfinished[0])]
        )
    if status.gate.counted or status.gate.work or status.unpushed:
        return PUBLISH
    if any(each.is_waiting for each in status.proposals):
        return "wikitool publish"
    if status.feedback:
        return f"act on {one_line(status.feedback[0].path)}, then delete it"
    if status.open_sources:
        return shlex.join(["wikitool", "show", status.open_sources[0].next])
    return "wikitool ingest FILE, or wikitool search WORDS"


# The title of an open section is a source's own text.
WORDINGS = {"Status": Wording(_status, _after_status, lambda status: bool(status.open_sources))}
