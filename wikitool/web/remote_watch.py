"""Fetch in the background, so that no view waits for a remote that hangs."""

import os
import threading
import time
from datetime import datetime
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from wikitool.errors import WikiError
from wikitool.git import remotes
from wikitool.git.position import locate
from wikitool.wiki.handle import WikiHandle

_SECONDS_A_VIEW_WAITS = 3
_SECONDS_FOR_A_FETCH = 60
_SECONDS_FOR_A_DECISION = 120


class Trouble(StrEnum):
    NONE = ""
    SILENT = "silent"  # It has been asked, and has not answered yet.
    SIGN_IN = "sign-in"
    UNREACHABLE = "unreachable"
    REFUSED = "refused"


# Git and ssh exit with the same status whatever went wrong, so only their messages tell the cause.
_SIGNS = {
    Trouble.SIGN_IN: (
        "could not read Username",
        "could not read Password",
        "Authentication failed",
        "Permission denied (",
        "Host key verification failed",
    ),
    Trouble.UNREACHABLE: ("Could not read from remote", "unable to access", "gave no answer"),
}


class Contact(NamedTuple):
    """The result of the last attempt to reach the remote."""

    trouble: Trouble = Trouble.NONE
    said: str = ""  # By git.
    last_answer: datetime | None = None


def trouble_in(said: str) -> Trouble:
    fitting = (kind for kind, signs in _SIGNS.items() if any(sign in said for sign in signs))
    return next(fitting, Trouble.REFUSED)


def without_a_terminal(root: Path, patience: float = _SECONDS_FOR_A_DECISION) -> WikiHandle:
    """A handle whose git asks nothing in the server's terminal, where nobody is looking.

    A credential helper, an ssh agent and a program that asks in a window all still work.
    """
    wiki = WikiHandle(root)
    wiki.git.patience = patience
    wiki.git.variables = {
        "GIT_TERMINAL_PROMPT": "0",
        "SSH_ASKPASS_REQUIRE": "force",
        "SSH_ASKPASS": os.environ.get("SSH_ASKPASS", "ssh-askpass"),
    }
    return wiki


class RemoteWatch:
    """One fetch runs at a time, and only while a browser asks."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._lock = threading.Lock()
        self._contact = Contact()
        self._fetch: threading.Thread | None = None
        self._started = self._ended = float("-inf")

    def contact(self, fresh_for: float = 0) -> Contact:
        """Fetch, unless that was done in the last `fresh_for` seconds, and wait a little for it."""
        with self._lock:
            is_running = self._fetch and self._fetch.is_alive()
            if not is_running and time.monotonic() - self._ended >= fresh_for:
                self._started = time.monotonic()
                self._fetch = threading.Thread(target=self._fetch_now, daemon=True)
                self._fetch.start()
            fetch, deadline = self._fetch, self._started + _SECONDS_A_VIEW_WAITS
        if fetch:
            fetch.join(max(0, deadline - time.monotonic()))
            if fetch.is_alive() and not self._contact.trouble:
                return self._contact._replace(trouble=Trouble.SILENT)
        return self._contact

    @property
    def needs_sign_in(self) -> bool:
        return self._contact.trouble == Trouble.SIGN_IN

    def _fetch_now(self) -> None:
        git = without_a_terminal(self._root, _SECONDS_FOR_A_FETCH).git
        try:
            position = locate(git) if git.repository else None
            has_a_remote = position and position.remote and position.branch
            said = remotes.fetch(git, position) if position and has_a_remote else None
        except WikiError as error:
            said = error.message
        if said is None:
            self._contact = Contact(last_answer=datetime.now())
        else:
            self._contact = self._contact._replace(trouble=trouble_in(said), said=said)
        self._ended = time.monotonic()
