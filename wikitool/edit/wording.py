"""Words for the edits."""

from __future__ import annotations

from typing import TYPE_CHECKING

from wikitool.lint.wording import finding_lines, quote_a_source
from wikitool.result import plural
from wikitool.wording import Wording
from wikitool.wording.lines import PUBLISH, after_writing, diff_lines, next_lines, note_lines

if TYPE_CHECKING:
    from wikitool.edit.batch import Applied
    from wikitool.edit.outcome import Edited
    from wikitool.edit.same_figure import Revised

_MOST_LISTED = 20
_MOST_SAME_FIGURES = 8


def _edited(result: Edited) -> str:
    lines = [*diff_lines(result.diff), *result.summary[:_MOST_LISTED]]
    if len(result.summary) > _MOST_LISTED:
        lines.append(f"and {plural(len(result.summary) - _MOST_LISTED, 'more edit')}")
    lines += note_lines(result.notes)
    if result.dry_run:
        lines.append(f"dry run: {plural(len(result.changed), 'file')} would change")
    return "\n".join(lines)


def _after_edit(result: Edited) -> str | None:
    return after_writing(result.changed, result.dry_run)


def _revised(result: Revised) -> str:
    return "\n".join([_edited(result), *_same_figure_lines(result)])


def _applied(result: Applied) -> str:
    lines = [_edited(result), *finding_lines(result.findings)]
    if more := sum(result.counts.values()) - len(result.findings):
        lines.append(f"and {more} more findings")
    lines += _same_figure_lines(result)
    if not result.dry_run:
        lines += next_lines(_after_apply(result))
    return "\n".join(lines)


def _same_figure_lines(result: Revised) -> list[str]:
    shown = result.same_figure[:_MOST_SAME_FIGURES]
    lines = [
        f"{path}:{line}: still says {figure}: {text[:200]}" for path, line, text, figure in shown
    ]
    if more := result.same_figure_count - len(shown):
        lines.append(f"and {more} more; `wikitool claims --matching FIGURE` lists all")
    return lines


def _after_apply(result: Applied) -> str | None:
    if result.dry_run:
        return _after_edit(result)
    if any(finding.severity == "error" for finding in result.findings):
        return "the edits are written; mend the errors with another `wikitool apply`"
    return PUBLISH


WORDINGS = {
    # The diff of an undo, a revert, or a source's removal or restoring can hold that source.
    "Edited": Wording(_edited, _after_edit, lambda result: bool(result.diff)),
    "Revised": Wording(_revised, _after_edit, lambda result: bool(result.diff)),
    "Applied": Wording(_applied, _after_apply, lambda result: quote_a_source(result.findings)),
}
