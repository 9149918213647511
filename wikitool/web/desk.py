"""`Desk`: what the owner's views and decisions share while the server runs."""

from wikitool.web.readings import Readings
from wikitool.web.remote_watch import RemoteWatch, without_a_terminal
from wikitool.web.watched_wiki import WatchedWiki
from wikitool.wiki.handle import WikiHandle


class Desk:
    def __init__(self, watched: WatchedWiki) -> None:
        self.watched = watched
        self.remote = RemoteWatch(watched.root)
        self.readings = Readings()

    def wiki(self) -> WikiHandle:
        """A new handle. It works without the readers' lock, so that git holds up no page."""
        return without_a_terminal(self.watched.root)
