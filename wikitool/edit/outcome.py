"""Run an edit through the write path, and report it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from wikitool.edit.house.habits import link_style
from wikitool.errors import WikiError
from wikitool.page.echoes import unfilled
from wikitool.result import Result, plural, some
from wikitool.wiki.diffs import diff_of
from wikitool.wiki.handle import WikiHandle
from wikitool.wiki.plan import Plan
from wikitool.wiki.snapshot import Snapshot


class Done(NamedTuple):
    """What one operation did."""

    summary: str
    path: str = ""
    notes: tuple[str, ...] = ()  # What the user should look at.
    restructured: bool = False
    gone: tuple[str, ...] = ()  # The paths that it moved away or removed.
    is_new: bool = False  # Whether it made the page at `path`.
    description: str = ""  # Of that page, which may have no field for it.
    lacks: str = ""  # How that page still differs from those around it.
    changes_anchors: bool = False  # Whether it renamed, moved or removed a heading.
    # The footnotes whose last mark it removed: each page's path before the batch, and the label.
    released: tuple[tuple[str, str], ...] = ()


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
        done = edit(plan)
        write_in_link_style(plan, done)
        return finish(wiki, plan, label, done, list_new_pages(wiki, plan, done))


def write_in_link_style(plan: Plan, done: list[Done]) -> None:
    if link_style(plan.before) == "markdown":
        from wikitool.edit.link_style import convert_new_links

        convert_new_links(plan, [step.path for step in done])


def list_new_pages(wiki: WikiHandle, plan: Plan, done: list[Done]) -> list[str]:
    """Add the new pages to hand-written indexes. A source's page is new once it is summarised."""
    made = {step.path: "" for step in done if _was_begun(plan, step.path)}
    made |= {step.path: step.description for step in done if step.is_new}
    if not made:
        return []
    from wikitool.edit.indexes import list_in_indexes

    return list_in_indexes(wiki, plan, made)


def finish(
    wiki: WikiHandle, plan: Plan, label: str, done: list[Done], remarks: Sequence[str] = ()
) -> Edited:
    lacking: dict[str, list[str]] = {}  # The new pages of one folder mostly lack the same.
    for step in (step for step in done if step.lacks):
        lacking.setdefault(step.lacks, []).append(step.path)
    notes = [f"{some(paths, 10)}: {lacks}" for lacks, paths in lacking.items()]
    notes += [*(note for step in done for note in step.notes), *remarks]
    if any(step.gone or step.changes_anchors for step in done):
        from wikitool.edit.leftovers import unread_pages

        unread = unread_pages(plan.after)
        notes += listed("these pages cannot be read, so check their links yourself", unread)
    if gone := {path for step in done for path in step.gone}:
        from wikitool.edit.leftovers import lines_naming

        if lines := lines_naming(plan.after, gone):
            notes.append(f"these lines still name the old file; mend them: {some(lines, 200)}")
    if any(step.restructured for step in done):
        from wikitool.lint.generated.rebuild import refresh

        refresh(wiki, plan)
    return Edited(
        summary=[step.summary for step in done],
        path=done[0].path if done else "",
        notes=notes,
        dry_run=plan.dry_run,
        diff=diff_of(plan) if plan.dry_run else "",
        changed=plan.commit(label),
    )


def _was_begun(plan: Plan, path: str) -> bool:
    """Whether the page had a placeholder, which these edits have filled."""

    def is_waiting(state: Snapshot) -> bool:
        return bool(unfilled(state.page(path).body))  # An outline would stat every page.

    stays = plan.before.is_page(path) and plan.after.is_page(path)
    return stays and is_waiting(plan.before) and not is_waiting(plan.after)


def listed(label: str, paths: list[str]) -> tuple[str, ...]:
    return (f"{label}: {some(paths, 10)}",) if paths else ()


def still_linked(target: str, places: list[str], other_way: str) -> WikiError:
    message = f"{target} is still the target of {plural(len(places), 'link')}: {some(places, 50)}"
    return WikiError("still-linked", message, f"edit those links first, or {other_way}")
