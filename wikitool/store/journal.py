"""Replace many files so that, whenever the process dies, all or none of them end up changed.

The journal is one file, which holds the old bytes. Its name says how far the operation got:

    preparing   drafts are being written beside their targets; no target has changed
    applying    drafts are being renamed over their targets
    reverting   the old bytes are being put back, after a crash or for `undo`
    done/N      finished, and kept for `undo`
"""

import hashlib
import json
import os
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from wikitool.errors import WikiError
from wikitool.layout import has_marker
from wikitool.store.state import replace_file, write_new

_PHASES = ("preparing", "applying", "reverting")
_KEPT_FOR_UNDO = 20


class Entry(NamedTuple):
    path: str
    before: bytes | None
    after: str | None  # A SHA-256.
    mode: int | None


class Record(NamedTuple):
    label: str
    entries: list[Entry]


def digest(data: bytes | None) -> str | None:
    return None if data is None else hashlib.sha256(data).hexdigest()


def safe_path(root: Path, path: str) -> Path:
    """Where `path` lies, unless `..` or a symlink would lead a write astray."""
    place = root / path
    parts = path.replace("\\", "/").lower().split("/")
    if {"..", ".git", ""} & set(parts) or Path(os.path.realpath(place)) != place:
        message = f"{path} is not a plain path inside the wiki"
        raise WikiError("outside-wiki", message, "use a path without `..` and without symlinks")
    return place


def read_exactly(place: Path, check_case: bool = False) -> bytes | None:
    """`check_case` tells `otter.md` from `Otter.md` on a disk that does not."""
    try:
        if check_case and place.name not in os.listdir(place.parent):
            return None
        return place.read_bytes()
    except (FileNotFoundError, NotADirectoryError):
        return None


def case_twins(paths: list[str]) -> set[str]:
    by_fold: dict[str, list[str]] = {}
    for path in paths:
        by_fold.setdefault(path.casefold(), []).append(path)
    return {path for twins in by_fold.values() if len(twins) > 1 for path in twins}


class Journal:
    """Every method but `is_pending` needs the write lock."""

    def __init__(self, root: Path, folder: Path) -> None:
        self._root = root
        self._folder = folder

    def is_pending(self) -> bool:
        return any((self._folder / phase).exists() for phase in _PHASES)

    def apply(self, record: Record, contents: list[bytes | None], undoable: bool) -> None:
        try:
            self._save(record, undoable)
            for number, (entry, data) in enumerate(zip(record.entries, contents, strict=True)):
                if data is not None:
                    self._write_draft(number, entry, data)
            self._rename("preparing", "applying")
            self._roll_forward(record, undoable, skip=set())
        except BaseException:
            with suppress(OSError):  # What cannot be undone now, the next command undoes.
                self.recover()
            raise

    def recover(self) -> None:
        """Take back an interrupted operation. A file edited by hand since is left alone."""
        for phase in _PHASES:
            if not (self._folder / phase).exists():
                continue
            record, undoable = self._load(self._folder / phase)
            edited = set(self.edited_since(record, or_before=True))
            edited -= {
                path for path in edited if has_marker(read_exactly(self._root / path) or b"")
            }
            if phase == "applying" and self._was_edited_after_its_turn(record, edited):
                self._roll_forward(record, undoable, skip=edited)
                return
            if phase != "preparing":
                self._rename(phase, "reverting")
            self._roll_back(record, restore=phase != "preparing", skip=edited)

    def last(self) -> Record | None:
        done = self._done()
        return self._load(done[-1])[0] if done else None

    def revert_last(self) -> None:
        os.replace(self._done()[-1], self._folder / "reverting")
        self.recover()

    def edited_since(self, record: Record, or_before: bool = False) -> list[str]:
        """The files that are not as the operation left them, nor, `or_before`, found them."""
        twins = case_twins([entry.path for entry in record.entries])
        edited = []
        for entry in record.entries:
            now = read_exactly(self._root / entry.path, entry.path in twins)
            if digest(now) != entry.after and not (or_before and now == entry.before):
                edited.append(entry.path)
        return edited

    def _was_edited_after_its_turn(self, record: Record, edited: set[str]) -> bool:
        """Such an edit builds on the operation, which must then be finished, not taken back."""
        return any(
            entry.path in edited and entry.after and not self._draft(number, entry).exists()
            for number, entry in enumerate(record.entries)
        )

    def _roll_forward(self, record: Record, undoable: bool, skip: set[str]) -> None:
        # Removals come first, so that a change of case works on a disk that folds case.
        twins = case_twins([entry.path for entry in record.entries])
        for entry in record.entries:
            place = self._root / entry.path
            is_removal = entry.after is None and entry.path not in skip
            if is_removal and read_exactly(place, entry.path in twins) is not None:
                place.unlink()
        for number, entry in enumerate(record.entries):
            if entry.path not in skip and self._draft(number, entry).exists():
                os.replace(self._draft(number, entry), self._root / entry.path)
        self._clean_up(record)
        if undoable:
            self._rename("applying", f"done/{time.time_ns():020}")
            with suppress(OSError):
                for old in self._done()[:-_KEPT_FOR_UNDO]:
                    old.unlink()
        else:
            (self._folder / "applying").unlink()

    def _roll_back(self, record: Record, restore: bool, skip: set[str]) -> None:
        twins = case_twins([entry.path for entry in record.entries])
        numbered = sorted(enumerate(record.entries), key=lambda pair: pair[1].before is not None)
        for number, entry in numbered if restore else ():
            place = safe_path(self._root, entry.path)
            if entry.path in skip or read_exactly(place, entry.path in twins) == entry.before:
                continue
            if entry.before is None:
                place.unlink()
            else:
                self._write_draft(number, entry, entry.before)
                os.replace(self._draft(number, entry), place)
        self._clean_up(record)
        (self._folder / ("reverting" if restore else "preparing")).unlink()

    def _clean_up(self, record: Record) -> None:
        """Remove leftover drafts, and the folders that the operation left empty."""
        for number, entry in enumerate(record.entries):
            draft = self._draft(number, entry)
            if draft.exists():
                draft.unlink()
            if not (self._root / entry.path).exists():
                with suppress(OSError):  # Stops at the first folder that holds something.
                    for folder in Path(entry.path).parents[:-2]:
                        (self._root / folder).rmdir()

    def _draft(self, number: int, entry: Entry) -> Path:
        return (self._root / entry.path).with_name(f".wikitool-{number}.draft")

    def _write_draft(self, number: int, entry: Entry, data: bytes) -> None:
        draft = self._draft(number, entry)
        draft.parent.mkdir(parents=True, exist_ok=True)
        write_new(draft, [data])
        if entry.mode is not None:
            draft.chmod(entry.mode)

    def _rename(self, old: str, new: str) -> None:
        os.replace(self._folder / old, self._folder / new)

    def _done(self) -> list[Path]:
        return sorted((self._folder / "done").glob("[0-9]*"))

    def _save(self, record: Record, undoable: bool) -> None:
        rows = [
            (path, None if before is None else len(before), after, mode)
            for path, before, after, mode in record.entries
        ]
        header = json.dumps({"label": record.label, "undoable": undoable, "files": rows})
        (self._folder / "done").mkdir(parents=True, exist_ok=True)
        old_bytes = (entry.before or b"" for entry in record.entries)
        replace_file(self._folder / "preparing", header.encode(), b"\n", *old_bytes)

    def _load(self, path: Path) -> tuple[Record, bool]:
        try:
            with path.open("rb") as file:
                header = json.loads(file.readline())
                entries = []
                for name, size, after, mode in header["files"]:
                    safe_path(self._root, name)
                    before = None if size is None else file.read(size)
                    if before is not None and len(before) != size:
                        raise ValueError(name)
                    entries.append(Entry(name, before, after, mode))
            return Record(header["label"], entries), header["undoable"]
        except (ValueError, KeyError, TypeError):
            hint = f"check the wiki with `git status`, then delete {path}"
            raise WikiError("damaged-journal", "the journal of an edit is damaged", hint) from None
