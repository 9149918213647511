"""Run an edit through the write path, and report it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from wikitool.result import Result, some
from wikitool.wiki.handle import WikiHandle
from wikitool.wiki.plan import Plan


class Done(NamedTuple):
    """What one operation did."""

    summary: str
    path: str = ""
    notes: tuple[str, ...] = ()  # What the user should look at.
    restructured: bool = False


@dataclass
class Edited(Result):
    summary: list[str]
    path: str
    changed: list[str]
    notes: list[str]
    dry_run: bool
    diff: str


def run_edit(
    wiki: WikiHandle, label: str, dry_run: bool, edit: Callable[[Plan], list[Done]]
) -> Edited:
    with wiki.writing(dry_run) as plan:
        return finish(wiki, plan, label, edit(plan))


def finish(wiki: WikiHandle, plan: Plan, label: str, done: list[Done]) -> Edited:
    if any(step.restructured for step in done):
        from wikitool.generated.rebuild import refresh

        refresh(wiki, plan)
    return Edited(
        summary=[step.summary for step in done],
        path=done[0].path if done else "",
        notes=[note for step in done for note in step.notes],
        dry_run=plan.dry_run,
        diff=diff_of(plan) if plan.dry_run else "",
        changed=plan.commit(label),
    )


def diff_of(plan: Plan) -> str:
    return unified_diff({path: (plan.original(path), data) for path, data in plan.changes.items()})


def unified_diff(versions: Mapping[str, tuple[bytes | None, bytes | None]]) -> str:
    import difflib

    lines = []
    for path, (old, new) in sorted(versions.items()):
        names = (
            "/dev/null" if old is None else f"a/{path}",
            "/dev/null" if new is None else f"b/{path}",
        )
        if b"\0" in (old or b"") + (new or b""):
            lines.append(f"Binary files {names[0]} and {names[1]} differ\n")
            continue
        before, after = (
            [n.decode(errors="replace") for n in (d or b"").splitlines(True)] for d in (old, new)
        )
        for line in difflib.unified_diff(before, after, *names, n=1):
            lines.append(line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n")
    return "".join(lines)


def listed(label: str, paths: list[str]) -> tuple[str, ...]:
    return (f"{label}: {some(paths, 10)}",) if paths else ()
