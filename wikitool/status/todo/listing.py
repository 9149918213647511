"""`todo`: list the tasks, or decline some."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from wikitool.defaults import LISTED_TASKS
from wikitool.errors import GitError, WikiError
from wikitool.git.position import locate
from wikitool.lint.published import scope_for
from wikitool.lint.runner import active_rules
from wikitool.page.secrets import redact
from wikitool.result import Result, some
from wikitool.status.todo.agenda import KINDS, Agenda, Task, described
from wikitool.status.todo.declined import write_record
from wikitool.status.todo.kind import digest
from wikitool.status.waiting import parked_in
from wikitool.wiki.handle import WikiHandle
from wikitool.wiki.snapshot import Snapshot


class DeclinedItem(NamedTuple):
    kind: str
    path: str
    line: int
    text: str
    reason: str
    date: str
    record: str


@dataclass
class Todo(Result):
    total: int  # How many tasks there are.
    counts: dict[str, int]  # How many claims, errors, sources or the like there are of each kind.
    tasks: list[Task]
    declined: int  # How many items are left out for that reason,
    in_proposals: int  # and how many because a proposal changes their files.
    declined_items: list[DeclinedItem] | None = None  # If they were asked for.
    recorded: list[str] = field(default_factory=list)  # The records that this call wrote.
    dry_run: bool = False


def todo(
    wiki: WikiHandle,
    *,
    kinds: Sequence[str] = (),
    limit: int = LISTED_TASKS,
    declined: bool = False,
) -> Todo:
    """List the tasks. The first comes with all its items; with a limit of 0, every task does."""
    names = _kind_names(kinds)
    with _agenda(wiki, wiki.snapshot()) as agenda:
        return _listed(agenda, names, limit, declined)


def decline(
    wiki: WikiHandle,
    ids: Sequence[str],
    reason: str,
    *,
    kinds: Sequence[str] = (),
    limit: int = LISTED_TASKS,
    dry_run: bool = False,
) -> Todo:
    """Put tasks, or single items, aside until their facts change, and list what is left."""
    from wikitool.git_publish.feedback import checked_reason

    names = _kind_names(kinds)
    if not reason.strip():
        raise WikiError("no-reason", "a task is declined with a reason", "say why, for the owner")
    reason = redact(checked_reason(reason))
    with wiki.writing(dry_run) as plan:
        with _agenda(wiki, plan.before) as agenda:
            chosen = _chosen(agenda, {word for each in ids for word in _words(each)})
        for name, facts_by_item in chosen.items():
            write_record(plan, name, facts_by_item, reason)
        recorded = plan.commit("todo --decline")
        with _agenda(wiki, plan.after) as agenda:
            result = _listed(agenda, names, limit, with_declined=False)
    result.recorded, result.dry_run = recorded, dry_run
    return result


@contextmanager
def _agenda(wiki: WikiHandle, snapshot: Snapshot) -> Iterator[Agenda]:
    parked = None
    with suppress(GitError):  # Without a repository there are no proposals.
        parked = parked_in(wiki, locate(wiki.git))
    with scope_for(wiki, snapshot, active_rules(snapshot.settings, only_errors=True)) as scope:
        yield Agenda(wiki, scope, parked)


def _listed(agenda: Agenda, names: list[str], limit: int, with_declined: bool) -> Todo:
    batches = list(agenda.batches(names))
    counts: Counter[str] = Counter()
    for kind, items in batches:
        counts[kind.name] += kind.amount(items)
    shown = [] if with_declined else batches[: limit or None]
    tasks = [batch.as_task(in_full=at == 0 or not limit) for at, batch in enumerate(shown)]
    result = Todo(len(batches), dict(counts), tasks, len(agenda.declined), agenda.in_proposals)
    if with_declined:
        result.declined_items = [
            DeclinedItem(kind.name, *described(kind, item)[1:], *record)
            for kind, item, record in agenda.declined[: limit or None]
        ]
    if damaged := agenda.declines.damaged:
        result.warnings.append(f"not a record of a declined task, so ignored: {some(damaged)}")
    return result


def _chosen(agenda: Agenda, ids: set[str]) -> dict[str, dict[str, str]]:
    """For each kind, the digest of each chosen item's facts by the item's id."""
    chosen: dict[str, dict[str, str]] = {}
    found = set()
    for batch in agenda.batches():
        kind, is_whole = batch.kind, batch.id in ids
        found.add(batch.id)
        for item in batch.items:
            found.add(name := kind.id_of(item))
            if is_whole or name in ids:
                chosen.setdefault(kind.name, {})[name] = digest(kind.facts(item))
    found.update(kind.id_of(item) for kind, item, _ in agenda.declined)
    if not ids or ids - found:
        unknown = some([repr(each[:40]) for each in sorted(ids - found or [""])])
        hint = "a task's id changes with its items: take it from `wikitool todo` again"
        raise WikiError("no-such-task", f"no task has the id {unknown}; nothing was declined", hint)
    return chosen


def _kind_names(kinds: Sequence[str]) -> list[str]:
    names, known = [word for each in kinds for word in _words(each)], [k.name for k in KINDS]
    for name in names:
        if name not in known:
            message = f"{name[:60]!r} is not a kind of task"
            raise WikiError("bad-usage", message, f"use one of {', '.join(known)}")
    return names


def _words(text: str) -> list[str]:
    return [word.strip("[]") for word in text.lower().replace(",", " ").split()]
