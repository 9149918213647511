"""Name a file's bytes as git does."""

import hashlib

TOO_LARGE = "unread:too-large"  # In place of a blob id, for a file whose bytes were not read.


class TooLarge(Exception):
    """A file is past the size that its reader allows, and was not read."""

    def __init__(self, size: int) -> None:
        self.size = size


def blob_id(data: bytes) -> str:
    return hashlib.sha1(b"blob %d\0" % len(data) + data, usedforsecurity=False).hexdigest()


def unread_id(error: OSError) -> str:
    return f"unread:{error.errno}"


def revision(blob: str) -> str:
    """What `show` prints and `apply` checks."""
    return blob[:10]
