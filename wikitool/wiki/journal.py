"""Replace many files so that, whenever the process dies, all or none of them end up changed.

The journal is one file, which holds the old bytes. Its name says how far the operation got:

    preparing   drafts are being written beside their targets; no target has changed
    applying    drafts are being renamed over their targets
    reverting   the old bytes are being put back, after a crash or for `undo`
    done/N      finished, and kept for `undo`

An editor does not take wikitool's lock. So each file is read once more right before it is replaced
or removed, in either direction, and one that someone has just edited is left as they saved it.
"""

import hashlib
import json
import os
import time
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from wikitool.errors import ChecksFailed, WikiError
from wikitool.layout import has_marker
from wikitool.wiki.state import replace_file, write_new

_PHASES = ("preparing", "applying", "reverting")
_KEPT_FOR_UNDO = 20


class _EditedMeanwhile(Exception):
    def __init__(self, path: str) -> None:
        self.path = path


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
    """A file's bytes, or None. `check_case` tells `otter.md` from `Otter.md` on any disk."""
    try:
        if check_case and place.name not in os.listdir(place.parent):
            return None
        return place.read_bytes()
    except (FileNotFoundError, NotADirectoryError):
        return None


def case_twins(paths: list[str]) -> set[str]:
    uses = Counter(map(str.casefold, paths))
    return {path for path in paths if uses[path.casefold()] > 1}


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
            self._roll_forward(record, undoable, stop_at_an_edit=True)
        except _EditedMeanwhile as stop:
            raise changed_meanwhile(stop.path, is_finished=self._recover("applying")) from None
        except BaseException:
            with suppress(OSError):  # What cannot be undone now, the next command undoes.
                self.recover()
            raise

    def recover(self) -> None:
        """Take back an interrupted operation. A file edited by hand since is left alone."""
        for phase in _PHASES:
            if (self._folder / phase).exists():
                self._recover(phase)

    def last(self) -> Record | None:
        done = self._done()
        return self._load(done[-1])[0] if done else None

    def revert_last(self) -> list[str]:
        """Undo the last operation, and return the files left alone because of an edit by hand."""
        os.replace(self._done()[-1], self._folder / "reverting")
        return self._roll_back(self._load(self._folder / "reverting")[0])

    def edited_since(self, record: Record) -> list[str]:
        """The files that are not as the operation left them."""
        read = self._reader(record)
        return [entry.path for entry in record.entries if digest(read(entry)) != entry.after]

    def _recover(self, phase: str) -> bool:
        """True if the operation had to be finished rather than taken back."""
        record, undoable = self._load(self._folder / phase)
        if phase == "preparing":
            self._clean_up(record)
            (self._folder / phase).unlink()
        elif phase == "applying" and self._was_edited_after_replacement(record):
            self._roll_forward(record, undoable, stop_at_an_edit=False)
            return True
        else:
            self._rename(phase, "reverting")
            self._roll_back(record)
        return False

    def _was_edited_after_replacement(self, record: Record) -> bool:
        """An edit to a replaced file builds on the operation, which must then be finished."""
        read = self._reader(record)
        return any(
            entry.after
            and not self._draft(number, entry).exists()
            and _is_hand_edit(entry, read(entry))
            for number, entry in enumerate(record.entries)
        )

    def _roll_forward(self, record: Record, undoable: bool, stop_at_an_edit: bool) -> None:
        read = self._reader(record)
        # Removals come first, so that a change of case works on a disk that folds case.
        numbered = sorted(enumerate(record.entries), key=lambda pair: pair[1].after is not None)
        for number, entry in numbered:
            place, draft = self._root / entry.path, self._draft(number, entry)
            if entry.after and not draft.exists():  # It was replaced before a crash.
                continue
            now = read(entry)
            if _is_hand_edit(entry, now):
                if stop_at_an_edit:
                    raise _EditedMeanwhile(entry.path)
            elif entry.after:
                os.replace(draft, place)
            elif now is not None:
                place.unlink()
        self._clean_up(record)
        if undoable:
            self._rename("applying", f"done/{time.time_ns():020}")
            with suppress(OSError):
                for old in self._done()[:-_KEPT_FOR_UNDO]:
                    old.unlink()
        else:
            (self._folder / "applying").unlink()

    def _roll_back(self, record: Record) -> list[str]:
        """Put the old bytes back, and return the files left alone because of an edit by hand."""
        read, left_alone = self._reader(record), []
        numbered = sorted(enumerate(record.entries), key=lambda pair: pair[1].before is not None)
        for number, entry in numbered:
            place = safe_path(self._root, entry.path)
            if read(entry) == entry.before:
                continue
            if entry.before is not None:  # Writing is slow, so it precedes the last check.
                self._write_draft(number, entry, entry.before)
            if _is_hand_edit(entry, read(entry)):
                left_alone.append(entry.path)
            elif entry.before is None:
                place.unlink(missing_ok=True)
            else:
                os.replace(self._draft(number, entry), place)
        self._clean_up(record)
        (self._folder / "reverting").unlink()
        return left_alone

    def _reader(self, record: Record) -> Callable[[Entry], bytes | None]:
        twins = case_twins([entry.path for entry in record.entries])
        return lambda entry: read_exactly(self._root / entry.path, entry.path in twins)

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


def _is_hand_edit(entry: Entry, now: bytes | None) -> bool:
    """Whether a file holds neither its old nor its new bytes. A generated file never counts."""
    return now != entry.before and digest(now) != entry.after and not has_marker(now or b"")


def changed_meanwhile(path: str, is_finished: bool) -> WikiError:
    message = f"{path} changed while wikitool was editing it"
    if is_finished:
        message += "; the edit was made in the other files, and that one was left as it was saved"
        hint = "make the change there by hand; `wikitool lint --new` finds links that it broke"
        return ChecksFailed("changed-meanwhile", message, hint)
    return WikiError(
        "changed-meanwhile", f"{message}; nothing was written", "run the command again"
    )
