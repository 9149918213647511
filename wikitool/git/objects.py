"""Read objects through one long-lived `git cat-file`, since a process for each is too slow."""

import threading
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

from wikitool.git.process import Location, start_query

if TYPE_CHECKING:
    from subprocess import Popen


class GitObject(NamedTuple):
    id: str
    kind: str  # "blob", "tree", "commit" or "tag"
    data: bytes


class ObjectTooLarge(Exception):
    """An object is larger than the caller is willing to read."""

    def __init__(self, size: int) -> None:
        self.size = size


class ObjectReader:
    """One `git cat-file --batch`, started when first needed. A lock lets threads share it."""

    def __init__(self, location: Location) -> None:
        self._location = location
        self._process: Popen[bytes] | None = None
        self._lock = threading.RLock()

    def read(self, name: str, limit: int) -> GitObject | None:
        with self._lock:
            try:
                return self._read(name, limit)
            except BaseException:
                self.close()  # The rest of this answer would be taken for the next one.
                raise

    def close(self) -> None:
        with self._lock:
            process, self._process = self._process, None
            if process:
                with suppress(BrokenPipeError), process:  # Closes its pipes, and waits.
                    process.kill()

    def _read(self, name: str, limit: int) -> GitObject | None:
        if self._process is None:
            self._process = start_query(self._location, ("cat-file", "--batch"))
        requests, replies = self._process.stdin, self._process.stdout
        assert requests and replies
        requests.write(name.encode(errors="surrogateescape") + b"\n")
        requests.flush()
        header = replies.readline()
        if header.endswith((b" missing\n", b" ambiguous\n")):
            return None
        if not header:
            raise BrokenPipeError
        object_id, kind, size = header.decode().split()
        if int(size) > limit:
            raise ObjectTooLarge(int(size))
        data = replies.read(int(size))
        if replies.read(1) != b"\n":
            raise BrokenPipeError
        return GitObject(object_id, kind, data)
