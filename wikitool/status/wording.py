"""Words for `status`."""

from __future__ import annotations

import shlex
from typing import TYPE_CHECKING

from wikitool.result import plural, some
from wikitool.status.todo.phrases import NOTHING
from wikitool.wording import Wording, text_of
from wikitool.wording.escaping import one_line
from wikitool.wording.lines import PUBLISH, counted_list, next_lines, support_counts

if TYPE_CHECKING:
    from wikitool.status.first_report import FirstReport
    from wikitool.status.status import Status

_MOST_OPEN_SOURCES = 3
_MOST_FEEDBACK = 5
_MENDED_BEFORE_PUBLISHING = ("contradicted", "outdated")


def _status(status: Status) -> str:
    lines = _first_lines(status, status.first_report) if status.first_report else [_sizes(status)]
    if status.claims and any(status.claims.values()):
        lines.append(support_counts(status.claims))
    if status.estimate:
        from wikitool.claims.audit.wording import estimate_line

        lines.append(estimate_line(status.estimate))
    if status.first_report:
        lines += _what_is_wrong(status, status.first_report)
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
    if status.unregistered and not status.first_report:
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
    if status.task:
        lines.append(f"first in `wikitool todo`: {status.task.detail}")
    elif status.claims is not None:
        lines.append("nothing else to do" if _has_work(status) else NOTHING)
    opening = [f"purpose: {status.purpose}"] if status.purpose else []
    return "\n".join([*opening, *lines, *next_lines(_after_status(status))])


def _sizes(status: Status) -> str:
    """The first line. A wiki without quotations in footnotes gets its share of cited claims."""
    parts = [f"{plural(status.pages, 'page')}, {plural(status.sources, 'source')}"]
    if status.quotations:
        parts.append(f"{status.verified} of {status.quotations} quotations verified")
    elif share := _share_with_a_source(status):
        parts.append(share)
    return "; ".join(parts)


def _share_with_a_source(status: Status) -> str:
    if not (claims := sum((status.claims or {}).values())):
        return ""
    return f"{100 * _with_a_source(status) // claims}% of the claims have a stored source"


def _first_lines(status: Status, report: FirstReport) -> list[str]:
    pages = f"{plural(status.pages, 'page')} in {', '.join(report.page_roots)}"
    if not report.source_roots:
        return [f"{pages}; found no folder of sources: name one as `raw` in wikitool.toml"]
    lines = [f"{pages}; {plural(report.raw_files, 'source')} in {', '.join(report.source_roots)}"]
    if share := _share_with_a_source(status):
        lines.append(f"{share}, on {plural(report.pages_with_a_source, 'page')}")
    return lines


def _what_is_wrong(status: Status, report: FirstReport) -> list[str]:
    from wikitool.lint.wording import finding_lines, habit_line

    counts = ", ".join(f"{number} {rule}" for rule, number in report.counts.items())
    lines = [f"`wikitool lint` finds {counts}; for example:"] if counts else []
    lines += [f"  {line}" for line in finding_lines(report.worst)]
    lines += map(habit_line, report.habits)
    if _can_be_sampled(status):
        lines.append("an audit of a random sample will measure how many claims are wrong")
    return lines


def _with_a_source(status: Status) -> int:
    return sum(number for support, number in (status.claims or {}).items() if support != "uncited")


def _can_be_sampled(status: Status) -> bool:
    return bool(status.first_report and _with_a_source(status) and not status.estimate)


def _quotes_a_source(status: Status) -> bool:
    """Whether the output may hold a source's text: in a task, a section's title or a finding."""
    if status.task or status.open_sources:
        return True
    if status.first_report:
        from wikitool.lint.wording import quote_a_source

        return quote_a_source(status.first_report.worst)
    return False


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


def _has_work(status: Status) -> bool:
    """Whether anything waits to be published."""
    return bool(status.gate and (status.gate.counted or status.gate.work or status.unpushed))


def _after_status(status: Status) -> str:
    is_mid_ingest = status.gate and (status.gate.counted or status.unpushed) and status.unfinished
    if _can_be_sampled(status) and not is_mid_ingest:
        return "wikitool audit --sample 50"
    if status.gate is None or (status.first_report and status.estimate):
        return "wikitool init"
    task = status.task
    if task and task.kind in _MENDED_BEFORE_PUBLISHING and task.path in status.gate.counted:
        return one_line(task.command)
    if status.unfinished and status.gate.counted:
        starts = {source.id: source.next for source in status.open_sources}
        first = status.unfinished[0]
        return shlex.join(["wikitool", "show", starts.get(first, first)])
    if _has_work(status):
        return PUBLISH
    if any(each.is_waiting for each in status.proposals):
        return "wikitool publish"
    if task:
        return one_line(task.command)
    if status.claims is None and status.pages:  # The tasks were not looked for.
        return "wikitool todo"
    return "wikitool ingest FILE, or wikitool search WORDS"


WORDINGS = {"Status": Wording(_status, _after_status, _quotes_a_source)}
