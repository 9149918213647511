"""The parts of Home and of a page that ask git. They load after the rest, since git can be slow."""

from wikitool.errors import WikiError
from wikitool.git.position import Position, locate
from wikitool.git_publish.gate.unpublished import unpublished
from wikitool.git_publish.history import History, history
from wikitool.status.waiting import proposals_in
from wikitool.web import addresses
from wikitool.web.view import View
from wikitool.wiki.handle import WikiHandle

_MOST_PUBLISHES = 5


def desk_view(wiki: WikiHandle, fetches: bool) -> View:
    """What waits for the owner, and what is new since they last looked."""
    if not wiki.git.repository:
        return View(addresses.DESK, "desk", {"gate": None})
    news = _history(wiki, since="seen", fetches=fetches)
    position = locate(wiki.git)
    gate = unpublished(wiki, position).gate(wiki, position, wiki.snapshot())
    values = {
        "gate": gate,
        "proposals": proposals_in(wiki, position),
        "is_ahead": is_ahead(position),
        "news": news,
    }
    return View(addresses.DESK, "desk", values)


def is_ahead(position: Position) -> bool:
    """Whether some commits are not pushed yet, as after a failed push."""
    return bool(position.remote) and position.head != position.published


def history_view(wiki: WikiHandle, path: str) -> View:
    found = _history(wiki, page=path) if wiki.git.repository else None
    return View(addresses.history(path), "history", {"found": found})


def _history(wiki: WikiHandle, page: str = "", since: str = "", fetches: bool = False) -> History:
    try:
        return history(wiki, page, since, _MOST_PUBLISHES, fetches)
    except WikiError as error:
        if error.code in ("nothing-published", "no-such-page"):
            return History()
        raise
