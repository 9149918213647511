"""Words for `todo`."""

from __future__ import annotations

from typing import TYPE_CHECKING

from wikitool.result import plural, some
from wikitool.status.todo.phrases import NOTHING, counted, headline, place, shortened
from wikitool.wording import Wording
from wikitool.wording.escaping import one_line
from wikitool.wording.lines import DO_IT, next_lines

if TYPE_CHECKING:
    from wikitool.status.todo.agenda import Task
    from wikitool.status.todo.listing import DeclinedItem, Todo


def _todo(result: Todo) -> str:
    lines = []
    if result.recorded:
        lines.append(f"{'would write' if result.dry_run else 'wrote'} {some(result.recorded)}")
    kinds = ", ".join(counted(*each) for each in result.counts.items())
    lines.append(f"{plural(result.total, 'task')}: {kinds}" if result.total else NOTHING)
    for number, task in enumerate(result.tasks, 1):
        lines += _task_lines(number, task)
    if result.tasks and (more := result.total - len(result.tasks)):
        lines.append(f"and {more} more; `wikitool todo --kind KIND` lists one kind")
    if result.in_proposals:
        lines.append(f"left out until a proposal is decided: {result.in_proposals}")
    if result.declined_items is not None:
        lines += _declined_lines(result.declined_items, result.declined)
    elif result.declined:
        lines.append(f"declined: {result.declined}; `wikitool todo --declined` says why")
    if result.tasks:
        lines.append('what cannot be done: `wikitool todo --decline ID --reason "WHY"`')
    return "\n".join([*lines, *next_lines(_after_todo(result))])


def _task_lines(number: int, task: Task) -> list[str]:
    opening = f"{number}. [{task.id}] {task.kind}:"
    if task.items[0].id == task.id:
        item = task.items[0]
        found = f"{place(item.path, item.line)}: {item.text}"
        lines = [f"{opening} {headline(task.kind, task.amount)}: {found}"]
    elif task.items[1:]:
        lines = [f"{opening} {headline(task.kind, task.amount)}"]
        lines += [
            f"   [{item.id}] {place(item.path, item.line)}: {item.text}" for item in task.items
        ]
    else:
        lines = [f"{opening} {task.detail}"]
    # The first task's command is the next step.
    return lines if number == 1 else [*lines, f"   {one_line(task.command)}"]


def _declined_lines(items: list[DeclinedItem], total: int) -> list[str]:
    lines, record = [f"declined: {total}"], ""
    for item in items:
        if item.record != record:
            record = item.record
            lines.append(f"{one_line(record)}: {shortened(item.reason)}")
        lines.append(f"   {item.kind} {place(item.path, item.line)}: {item.text}")
    if total > len(items):
        lines.append(f"and {total - len(items)} more; `--limit 0` lists all")
    return [*lines, "deleting a record brings its tasks back"] if items else lines


def _after_todo(result: Todo) -> str | None:
    if result.dry_run:
        return DO_IT
    if result.tasks:
        return one_line(result.tasks[0].command)
    return 'wikitool publish -m "Decline tasks"' if result.recorded else None


WORDINGS = {"Todo": Wording(_todo, _after_todo, lambda result: bool(result.tasks))}
