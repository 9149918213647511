"""Local state: the folder that holds it, OS locks, and files that are replaced whole."""

import os
import sys
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from threading import Timer
from typing import BinaryIO

from wikitool.errors import WikiError
from wikitool.layout import HELD_LOCK_VARIABLE, STATE_FOLDER

if sys.platform == "win32":
    import msvcrt
else:
    import fcntl

_SHARED_MEMORY = "/dev/shm"

# A front end sets this to be told of a long wait for a lock. It is called from another thread.
on_long_wait: ContextVar[Callable[[], None] | None] = ContextVar("on_long_wait", default=None)
_LONG_WAIT_SECONDS = 1.0


def state_folder(root: Path) -> Path:
    """Make the folder for local state. A read-only wiki gets one among the temporary files.

    If nothing at all can be written, as in a read-only sandbox, the usual folder is returned, which
    may not exist. Commands that only read then do without their caches.
    """
    if chosen := os.environ.get("WIKITOOL_STATE_DIR"):
        folder = Path(chosen).resolve()
        if not _prepare(folder, hide=not root.is_relative_to(folder)):
            hint = "point WIKITOOL_STATE_DIR at a folder that you can write to"
            raise WikiError("no-state", f"cannot write to {chosen}", hint)
        return folder
    folder = root / STATE_FOLDER
    if folder.resolve() == folder and _prepare(folder, hide=True):
        return folder
    try:
        return _temporary_folder(root)
    except OSError:
        if folder.resolve() != folder:
            raise
        return folder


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
    user = os.getuid() if hasattr(os, "getuid") else 0
    folder = Path(_temporary_files(), f"wikitool-{user}-{root_key(root)}")
    folder.mkdir(mode=0o700, exist_ok=True)
    if folder.lstat().st_uid != user:
        hint = "set WIKITOOL_STATE_DIR to a folder that you can write to"
        raise WikiError("no-state", f"the wiki is read-only, and {folder} is someone else's", hint)
    return folder


def _temporary_files() -> str:
    import tempfile

    try:
        return tempfile.gettempdir()
    except FileNotFoundError:
        # A read-only sandbox closes the usual folders, yet may have shared memory of its own.
        if not os.access(_SHARED_MEMORY, os.W_OK):
            raise
    tempfile.tempdir = _SHARED_MEMORY  # Git's temporary index goes there too.
    return _SHARED_MEMORY


def is_held_for_us(path: Path) -> bool:
    """Whether this process runs in a git hook, under a wikitool command that holds this lock.

    The variable alone proves nothing: anyone can set it, and it can outlive the command.
    """
    if os.environ.get(HELD_LOCK_VARIABLE) != str(path):
        return False
    with path.open("ab") as file:
        return not _try_lock(file)


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Hold an OS lock on `path`. The lock never expires, and is released if the process dies."""
    if is_held_for_us(path):
        yield
        return
    if not os.access(os.path.dirname(path), os.W_OK):
        yield  # Without write access to the state folder, we cannot change what its locks guard.
        return
    with open(path, "ab", buffering=0) as file:
        if not _try_lock(file):
            _wait_for_lock(file)
        yield


def _try_lock(file: BinaryIO) -> bool:
    try:
        if sys.platform == "win32":
            msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
        else:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError:
        return False
    return True


def _wait_for_lock(file: BinaryIO) -> None:
    notice = Timer(_LONG_WAIT_SECONDS, on_long_wait.get() or (lambda: None))
    notice.start()
    try:
        if sys.platform == "win32":
            while True:
                with suppress(OSError):  # It gives up after ten seconds.
                    msvcrt.locking(file.fileno(), msvcrt.LK_LOCK, 1)
                    break
        else:
            fcntl.flock(file, fcntl.LOCK_EX)
    finally:
        notice.cancel()
        notice.join()  # `parallel` does not fork while a second thread lives.


def write_new(path: Path, chunks: list[bytes], durable: bool = True) -> None:
    path.unlink(missing_ok=True)  # Never write through a link that was left at this name.
    with path.open("xb") as file:
        file.writelines(chunks)
        if durable:
            file.flush()
            os.fsync(file.fileno())


def replace_file(path: Path, *chunks: bytes, durable: bool = True) -> None:
    """Replace a file atomically. The caller must hold a lock, since the draft's name is fixed."""
    draft = path.with_name(f".{path.name}.draft")
    write_new(draft, list(chunks), durable)
    os.replace(draft, path)
