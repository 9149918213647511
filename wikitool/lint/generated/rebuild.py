"""Bring the generated files on disk up to date."""

import os
from collections.abc import Mapping
from dataclasses import dataclass

from wikitool.errors import ChecksFailed, WikiError
from wikitool.layout import has_marker, kept_path
from wikitool.lint.generated.expected import hand_written, outdated, writable
from wikitool.lint.generated.log import LogEntry, log_entries
from wikitool.result import Result, plural
from wikitool.wiki.handle import WikiHandle
from wikitool.wiki.plan import Plan
from wikitool.wiki.planned import without
from wikitool.wiki.snapshot import Snapshot


@dataclass
class Rebuilt(Result):
    changed: list[str]
    written: bool
    hand_written: list[str]
    adopted: dict[str, str]


def rebuild(
    wiki: WikiHandle,
    *,
    check: bool = False,
    adopt: bool = False,
    only_provenance: bool = False,
    dry_run: bool = False,
) -> Rebuilt:
    """Write the indexes, provenance and log. `check` writes nothing, and fails if it would."""
    with wiki.writing(dry_run or check) as plan:
        adopted = _adopt(plan) if adopt else {}
        log = None if only_provenance else _log_entries(wiki)
        changes = outdated(committable(wiki, plan.after), log)
        if only_provenance:
            wanted = f"{wiki.settings.home}provenance.md"
            changes = {path: data for path, data in changes.items() if path == wanted}
        changed = write_generated(plan, changes)
        left = list(hand_written(plan.after).values())
        plan.commit("index rebuild --adopt", undoable=bool(adopted))
    result = Rebuilt(changed, not plan.dry_run, left, adopted)
    if check and changed:
        message = f"{plural(len(changed), 'generated file')} out of date"
        result.error = ChecksFailed("stale-index", message, "run `wikitool index rebuild`")
    return result


def write_generated(plan: Plan, changes: Mapping[str, bytes | None]) -> list[str]:
    """Plan these changes, and return the paths of those that are allowed."""
    allowed = writable(plan.after, changes)
    for path, data in allowed.items():
        plan.write(path, data)
    return list(allowed)


def write_unless_taken(plan: Plan, changes: Mapping[str, bytes | None]) -> None:
    """Like `write_generated`, for changes to a git tree, which lacks the files that git ignores.

    It looks only into the folders that it writes to.
    """
    for path, data in changes.items():
        place = plan.root / path
        siblings = os.listdir(place.parent) if place.parent.is_dir() else []
        namesakes = [name for name in siblings if name.casefold() == place.name.casefold()]
        is_one_file = namesakes == [place.name] and not place.is_symlink()
        if not namesakes or (is_one_file and has_marker(plan.read(path) or b"")):
            plan.write(path, data)


def refresh(wiki: WikiHandle, plan: Plan) -> None:
    """Rebuild the generated files, if the wiki has any, so that their links survive a move."""
    if plan.before.roles.generated:
        write_generated(plan, outdated(committable(wiki, plan.after), None))


def committable(wiki: WikiHandle, snapshot: Snapshot) -> Snapshot:
    """The snapshot without what git ignores."""
    from wikitool.git.work_tree import ignored_paths

    return without(snapshot, files_among(snapshot, ignored_paths(wiki.git)))


def files_among(snapshot: Snapshot, ignored_paths: list[str]) -> list[str]:
    """The wiki's files that git ignores. `ignored_paths` may name whole folders."""
    ignored = {p for p in ignored_paths if snapshot.is_raw(p) or not p.startswith(("tools/.", "."))}
    folders = tuple(path for path in ignored if path.endswith("/"))
    if folders:
        ignored.update(path for path in snapshot.files if path.startswith(folders))
    present = {path for path in ignored if path in snapshot.files}
    return sorted(present.difference(snapshot.roles.generated))


def _log_entries(wiki: WikiHandle) -> set[LogEntry]:
    from wikitool.git.history import commits_between
    from wikitool.git.position import locate

    if wiki.git.repository is None:
        return set()
    position = locate(wiki.git)
    since = commits_between(wiki.git, position.published, position.head)
    return log_entries(wiki.tree(position.published), since)


def _adopt(plan: Plan) -> dict[str, str]:
    adopted = {}
    for path in hand_written(plan.before).values():
        adopted[path] = kept_path(path)
        if plan.read(adopted[path]) is not None:
            hint = f"move the text of {path} into {adopted[path]}, then delete {path}"
            raise WikiError("name-taken", f"{adopted[path]} exists already", hint)
        plan.move(path, adopted[path])
    return adopted
