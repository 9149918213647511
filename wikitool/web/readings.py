"""Remember what each token's review showed, to say what has changed since a person read it."""

import threading
from collections.abc import Mapping
from typing import NamedTuple

from wikitool.git_publish.review.model import Review, Version
from wikitool.git_publish.review.word_diff import Hunk, word_diff

_MOST_KEPT = 8


class Revision(NamedTuple):
    """A file that is not as it was read."""

    path: str
    is_new: bool  # It was no part of the review.
    is_gone: bool  # It is none now.
    hunks: list[Hunk]  # From the text that was read to the present one.


class Readings:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._versions: dict[str, Mapping[str, Version]] = {}  # By token, oldest first.

    def note(self, review: Review) -> None:
        if token := review.gate.token:
            with self._lock:
                self._versions.pop(token, None)
                self._versions[token] = review.versions
                for old in list(self._versions)[:-_MOST_KEPT]:
                    del self._versions[old]

    def since(self, token: str, review: Review) -> list[Revision]:
        """Empty if that token's review is forgotten."""
        read, now = self._versions.get(token), review.versions
        if read is None:
            return []
        paths = sorted(read.keys() | now.keys())
        changed = [path for path in paths if read.get(path) != now.get(path)]
        return [_revision(path, read.get(path), now.get(path)) for path in changed]


def _revision(path: str, read: Version | None, now: Version | None) -> Revision:
    if now is None:
        return Revision(path, is_new=False, is_gone=True, hunks=[])
    hunks = word_diff(read.new if read else now.old, now.new)
    return Revision(path, is_new=read is None, is_gone=False, hunks=hunks)
