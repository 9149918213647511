"""Local state: the folder that holds it, OS locks, and files that are replaced whole."""

import os
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from wikitool.errors import WikiError
from wikitool.layout import STATE_FOLDER

# Set for git's hooks, so that one which calls wikitool does not wait for its own caller.
HELD_LOCK_VARIABLE = "WIKITOOL_HELD_LOCK"


def state_folder(root: Path) -> Path:
    """Make the folder for local state. A read-only wiki gets one among the temporary files."""
    if chosen := os.environ.get("WIKITOOL_STATE_DIR"):
        folder = Path(chosen).resolve()
        if not _prepare(folder, hide=not root.is_relative_to(folder)):
            hint = "point WIKITOOL_STATE_DIR at a folder that you can write to"
            raise WikiError("no-state", f"cannot write to {chosen}", hint)
        return folder
    folder = root / STATE_FOLDER
    if folder.resolve() == folder and _prepare(folder, hide=True):
        return folder
    return _temporary_folder(root)


def root_key(root: Path) -> str:
    return f"{zlib.crc32(os.fsencode(root)):08x}"


def _prepare(folder: Path, hide: bool) -> bool:
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
        ignore_file = folder / ".gitignore"
        if hide and not (ignore_file.exists() and ignore_file.stat().st_size):
            ignore_file.write_bytes(b"*\n")
        return os.access(folder, os.W_OK)
    return False


def _temporary_folder(root: Path) -> Path:
    import tempfile

    user = os.getuid() if hasattr(os, "getuid") else 0
    folder = Path(tempfile.gettempdir(), f"wikitool-{user}-{root_key(root)}")
    folder.mkdir(mode=0o700, exist_ok=True)
    if folder.lstat().st_uid != user:
        hint = "set WIKITOOL_STATE_DIR to a folder that you can write to"
        raise WikiError("no-state", f"the wiki is read-only, and {folder} is someone else's", hint)
    return folder


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Wait for an OS lock. It has no timeout to outlive, and dies with its process."""
    if os.environ.get(HELD_LOCK_VARIABLE) == str(path):
        yield
        return
    with path.open("ab") as file:
        if sys.platform == "win32":
            import msvcrt

            while True:
                with suppress(OSError):  # It gives up after ten seconds.
                    msvcrt.locking(file.fileno(), msvcrt.LK_LOCK, 1)
                    break
        else:
            import fcntl

            fcntl.flock(file, fcntl.LOCK_EX)
        yield


def write_new(path: Path, chunks: list[bytes], durable: bool = True) -> None:
    path.unlink(missing_ok=True)  # Never write through a link that was left at this name.
    with path.open("xb") as file:
        file.writelines(chunks)
        if durable:
            file.flush()
            os.fsync(file.fileno())


def replace_file(path: Path, *chunks: bytes, durable: bool = True) -> None:
    """Readers see the old or the new content. The caller's lock makes the draft's name ours."""
    draft = path.with_name(f".{path.name}.draft")
    write_new(draft, list(chunks), durable)
    os.replace(draft, path)
