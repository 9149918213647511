"""Git's blob id of a file's bytes, and placeholder ids for files that were not read."""

import hashlib

TOO_LARGE = "unread:too-large"


class TooLarge(Exception):
    """A file is past the size that its reader allows, and was not read."""

    def __init__(self, size: int) -> None:
        self.size = size


def blob_id(data: bytes) -> str:
    return hashlib.sha1(b"blob %d\0" % len(data) + data, usedforsecurity=False).hexdigest()


def unread_id(error: OSError) -> str:
    return f"unread:{error.errno}"


def revision(blob: str) -> str:
    """The short form of a blob id, which `show` prints and `apply` checks."""
    return blob[:10]
