"""The one write path: plan in memory, check that files are as they were read, then journal."""

import stat
from contextlib import suppress
from pathlib import Path

from wikitool.errors import WikiError
from wikitool.wiki.journal import (
    Entry,
    Journal,
    Record,
    case_twins,
    changed_meanwhile,
    digest,
    read_exactly,
    safe_path,
)
from wikitool.wiki.planned import with_changes
from wikitool.wiki.snapshot import Snapshot

# An edit compares the states before and after it. Older ones are freed, since each is large.
_STATES_IN_USE = 3


class Plan:
    def __init__(self, root: Path, before: Snapshot, journal: Journal, dry_run: bool) -> None:
        self.before = before
        self.dry_run = dry_run
        self.root = root
        self._journal = journal
        self._originals: dict[str, bytes | None] = {}
        self._contents: dict[str, bytes | None] = {}
        self._origins: dict[str, str] = {}
        self._states: list[Snapshot] = []  # The last few that were planned.
        self._pending: dict[str, bytes | None] = {}  # Writes that no state includes yet.
        self._rearranged = before

    @property
    def after(self) -> Snapshot:
        """The wiki as it will be."""
        self._apply_pending()
        return self._states[-1] if self._states else self.before

    @property
    def rearranged(self) -> Snapshot:
        """The wiki just after the last move or removal, or else before any edit.

        Whole-wiki values are derived from this state, and so not again after every other edit.
        """
        self._apply_pending()
        return self._rearranged

    def _apply_pending(self) -> None:
        latest = self._states[-1] if self._states else self.before
        if self._pending:
            latest = with_changes(latest, self._pending)
            if None in self._pending.values():
                self._rearranged = latest
            self._pending = {}
            self._states.append(latest)
            if len(self._states) > _STATES_IN_USE:
                self._states.pop(0).forget_derived()

    @property
    def changes(self) -> dict[str, bytes | None]:
        return {p: data for p, data in self._contents.items() if data != self._originals[p]}

    def read(self, path: str) -> bytes | None:
        return self._contents[path] if path in self._contents else self.original(path)

    def size(self, path: str) -> int:
        """A file's size, without reading it: it may be too large."""
        if path in self._contents:
            return len(self._contents[path] or b"")
        return (self.root / path).lstat().st_size

    def original(self, path: str) -> bytes | None:
        if path not in self._originals:
            place = safe_path(self.root, path)
            if place.is_dir():
                raise WikiError("name-taken", f"{path} is a folder", "choose another name")
            self._originals[path] = read_exactly(place)
        return self._originals[path]

    def write(self, path: str, data: bytes | None) -> None:
        """Plan a file's new bytes; None removes it."""
        if data != self.read(path):
            self._pending[path] = data
        self._contents[path] = data

    def move(self, old: str, new: str) -> None:
        if old.casefold() == new.casefold():
            self._originals.setdefault(new, read_exactly(safe_path(self.root, new), True))
        if self.read(new) is not None:
            raise WikiError("name-taken", f"{new} exists already", "choose another name")
        self._origins[new] = self.origin_of(old)
        self.write(new, self.read(old))
        self.write(old, None)

    def origin_of(self, path: str) -> str:
        """Where a file lay before the planned moves."""
        return self._origins.get(path, path)

    def commit(self, label: str, undoable: bool = True) -> list[str]:
        """Write everything or nothing, and return the paths that changed."""
        changes = dict(sorted(self.changes.items()))
        if changes and not self.dry_run:
            twins = case_twins(list(changes))
            for path in changes:
                if read_exactly(safe_path(self.root, path), path in twins) != self._originals[path]:
                    raise changed_meanwhile(path, is_finished=False)
            entries = [
                Entry(path, self._originals[path], digest(data), self._mode(path))
                for path, data in changes.items()
            ]
            self._journal.apply(Record(label, entries), list(changes.values()), undoable)
        return list(changes)

    def _mode(self, path: str) -> int | None:
        with suppress(OSError):
            return stat.S_IMODE((self.root / self.origin_of(path)).stat().st_mode)
        return None
