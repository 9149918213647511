"""`Desk`: what the owner's views and decisions share while the server runs."""

import threading
from collections.abc import Mapping
from typing import NamedTuple

from wikitool.git_publish.review.files import Version
from wikitool.git_publish.review.model import Review
from wikitool.git_publish.review.word_diff import Hunk, word_diff
from wikitool.web.remote_watch import RemoteWatch, without_a_terminal
from wikitool.web.watched_wiki import WatchedWiki
from wikitool.wiki.handle import WikiHandle

_MOST_REVIEWS_KEPT = 8


class Revision(NamedTuple):
    """A file that has changed since a person read a review."""

    path: str
    is_new: bool  # It was not in the review that they read.
    is_gone: bool  # It is not in the present review.
    hunks: list[Hunk]  # From the text that was read to the present one.


class Desk:
    def __init__(self, watched: WatchedWiki) -> None:
        self.remote = RemoteWatch(watched.root)
        self._watched = watched
        self._lock = threading.Lock()
        self._shown: dict[str, Mapping[str, Version]] = {}  # By token, oldest first.

    def wiki(self) -> WikiHandle:
        """A new handle. It needs no lock shared with readers, so a slow git delays no page."""
        return without_a_terminal(self._watched.root)

    def page_at(self, name: str) -> str:
        with self._watched.turn:
            return self._watched.look().page_at(name)

    def note_as_shown(self, review: Review) -> None:
        if token := review.gate.token:
            with self._lock:
                self._shown.pop(token, None)
                self._shown[token] = review.versions
                for old in list(self._shown)[:-_MOST_REVIEWS_KEPT]:
                    del self._shown[old]

    def revisions_since(self, token: str, review: Review) -> list[Revision]:
        """What has changed since a person read that token's review. Empty if it is forgotten."""
        now = review.versions
        read, found = self._shown.get(token, now), []
        for path in sorted(read.keys() | now.keys()):
            old, new = read.get(path), now.get(path)
            if old != new:
                hunks = word_diff(old.new if old else new.old, new.new) if new else []
                found.append(Revision(path, is_new=not old, is_gone=not new, hunks=hunks))
        return found
