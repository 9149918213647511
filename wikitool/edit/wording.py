"""Words for the edits."""

from __future__ import annotations

from collections.abc import Collection
from typing import TYPE_CHECKING

from wikitool.lint.wording import finding_lines, quote_a_source
from wikitool.result import plural
from wikitool.search.rival_wording import claim_line
from wikitool.wording import Wording
from wikitool.wording.lines import PUBLISH, after_writing, diff_lines, next_lines, note_lines

if TYPE_CHECKING:
    from wikitool.edit.batch import Applied
    from wikitool.edit.outcome import Edited
    from wikitool.edit.same_figure import Revised

_MOST_LISTED = 20
_MOST_SAME_FIGURES = _MOST_PAIRS = 8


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
    if result.old_errors:
        old = plural(result.old_errors, "older error")
        lines.append(f"{old} on these pages, published already; `wikitool lint` lists them")
    lines += _pair_lines(result)
    named = {(each.path, each.line) for each in (*result.rivals, *result.same_claim)}
    lines += _same_figure_lines(result, named)
    if not result.dry_run:
        lines += next_lines(_after_apply(result))
    return "\n".join(lines)


def _pair_lines(result: Applied) -> list[str]:
    """A copy of a changed claim is mostly a rival of the new one too, and is named once."""
    copies = {(each.path, each.line, each.id) for each in result.same_claim}
    rivals = [each for each in result.rivals if (each.path, each.line, each.id) not in copies]
    lines = [f"same claim, not changed: {claim_line(each)}" for each in result.same_claim]
    lines += [
        f"rival of {each.of.path}:{each.of.line} ({', '.join(each.differs)}): {claim_line(each)}"
        for each in rivals
    ]
    more = len(lines) - _MOST_PAIRS
    return lines[:_MOST_PAIRS] + [f"and {more} more, listed by --json"] * (more > 0)


def _same_figure_lines(result: Revised, named: Collection[tuple[str, int]] = ()) -> list[str]:
    """A line for each claim that still has the figure, unless it is `named` already."""
    others = [each for each in result.same_figure if (each.path, each.line) not in named]
    shown = others[:_MOST_SAME_FIGURES]
    lines = [
        f"{path}:{line}: still says {figure}: {text[:200]}" for path, line, text, figure in shown
    ]
    if more := result.same_figure_count - len(result.same_figure) + len(others) - len(shown):
        lines.append(f"and {more} more; `wikitool claims --matching FIGURE` lists all")
    return lines


def _after_apply(result: Applied) -> str | None:
    if result.dry_run:
        return _after_edit(result)
    if any(finding.severity == "error" for finding in result.findings):
        return "the edits are written; mend the errors with another `wikitool apply`"
    if result.rivals or result.same_claim:
        return f"edit or `dispute` each of those that really conflicts; then {PUBLISH}"
    return PUBLISH


WORDINGS = {
    # The diff of an undo, a revert, or a source's removal or restoring can hold that source.
    "Edited": Wording(_edited, _after_edit, lambda result: bool(result.diff)),
    "Revised": Wording(_revised, _after_edit, lambda result: bool(result.diff)),
    "Applied": Wording(_applied, _after_apply, lambda result: quote_a_source(result.findings)),
}
