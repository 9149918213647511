"""The parts of Home and of a page that ask git. They load after the rest, since git can be slow."""

import hashlib
import math
from typing import Any

from wikitool.errors import WikiError
from wikitool.git.history import commits_between
from wikitool.git.position import Position, locate
from wikitool.git.refs import BRANCHES, list_refs
from wikitool.git_publish.gate.unpublished import unpublished
from wikitool.git_publish.history import History, history
from wikitool.status.todo import phrases as task_words
from wikitool.status.todo.listing import todo
from wikitool.status.waiting import proposals_in
from wikitool.web import addresses
from wikitool.web.desk import Desk
from wikitool.web.remote_watch import Contact
from wikitool.web.view import View
from wikitool.wiki.handle import WikiHandle

_MOST_PUBLISHES = 5
_MOST_PUBLISHES_COUNTED = 100
# Home is filled in again after each edit, which is too often to fetch.
_FRESH_SECONDS_FOR_A_VIEW = 5
_FRESH_SECONDS_FOR_A_POLL = 15


def desk_view(desk: Desk) -> View:
    """What waits for the owner, and what is new since they last looked."""
    wiki = desk.wiki()
    values: dict[str, Any] = {"task_words": task_words}
    try:
        if wiki.git.repository:
            values |= _standing(desk, wiki)
            values |= _waiting(wiki)
        values["todo"] = todo(wiki)
    except WikiError as error:
        values["error"] = error
    return View(addresses.DESK, "desk", values)


def standing_view(desk: Desk) -> View:
    """Only the notice of whether this clone is behind, which may be why a page is missing."""
    wiki = desk.wiki()
    return View(addresses.STANDING, "desk", _standing(desk, wiki) if wiki.git.repository else {})


def polled_state(desk: Desk) -> str:
    """A hash that changes when these views are out of date although no file has changed."""
    wiki = desk.wiki()
    if not wiki.git.repository:
        return ""
    # Each try could open a window that asks for a password. A reload tries again.
    fresh_for = math.inf if desk.remote.needs_sign_in else _FRESH_SECONDS_FOR_A_POLL
    return _state(wiki, desk.remote.contact(fresh_for))


def is_ahead(position: Position) -> bool:
    """Whether some commits are not pushed yet, as after a failed push."""
    return bool(position.remote) and position.head != position.published


def history_view(desk: Desk, name: str) -> View:
    wiki, path = desk.wiki(), desk.page_at(name)
    found = _history(wiki, _MOST_PUBLISHES, page=path) if wiki.git.repository else None
    return View(addresses.history(path), "history", {"found": found})


def _standing(desk: Desk, wiki: WikiHandle) -> dict[str, Any]:
    contact = desk.remote.contact(_FRESH_SECONDS_FOR_A_VIEW)
    state = _state(wiki, contact)  # First, so that the tab notices a fetch that ends meanwhile.
    return {"standing": state, "contact": contact, "behind": _publishes_behind(wiki)}


def _state(wiki: WikiHandle, contact: Contact) -> str:
    refs = list_refs(wiki.git, BRANCHES, "refs/remotes/").commits
    return hashlib.sha256(repr((contact.trouble, refs)).encode(errors="replace")).hexdigest()


def _publishes_behind(wiki: WikiHandle) -> int:
    """How many publishes this clone lacks. Commits that only mark as seen leave it current."""
    position = locate(wiki.git)
    have, newest = position.published, position.upstream
    if newest in (None, have) or not wiki.tree(newest).changes_since(have):
        return 0
    commits = commits_between(wiki.git, position.head, newest)
    return sum(bool(commit.log_lines) for commit in commits) or len(commits)


def _waiting(wiki: WikiHandle) -> dict[str, Any]:
    position = locate(wiki.git)
    news = _history(wiki, _MOST_PUBLISHES_COUNTED, since="seen")
    unread = [each for each in news.publishes if not each.approved]
    work = unpublished(wiki, position, counts_generated=False)
    return {
        "gate": work.gate(wiki, position, wiki.snapshot()),
        "proposals": proposals_in(wiki, position),
        "is_ahead": is_ahead(position),
        "unread": unread[:_MOST_PUBLISHES],
        "earlier": len(unread[_MOST_PUBLISHES:]),
        "are_there_more": news.more,
    }


def _history(wiki: WikiHandle, limit: int, page: str = "", since: str = "") -> History:
    try:
        return history(wiki, page, since, limit, fetches=False)
    except WikiError as error:
        if error.code in ("nothing-published", "no-such-page"):
            return History()
        raise
