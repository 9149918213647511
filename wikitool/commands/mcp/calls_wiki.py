"""Hand the catalog on from one call of the server to the next, with what it holds in memory."""

from wikitool.lazy import lazy
from wikitool.wiki.catalog.catalog import Catalog
from wikitool.wiki.handle import WikiHandle


class CallsWiki(WikiHandle):
    """The wiki for one call. It reads the settings, the files and git's state anew.

    It takes its catalog out of `idle`, if that was made for the same folder and settings. So a
    call on another thread finds none there, and opens its own.
    """

    def __init__(self, root: str, idle: dict[str, Catalog]) -> None:
        super().__init__(root)
        self._idle = idle
        self.used: dict[str, Catalog] = {}  # What the next call may take.

    @lazy
    def catalog(self) -> Catalog:
        key = repr((self.own_state, self.settings))
        try:
            self.used = {key: self._idle.pop(key)}
        except KeyError:
            self.used = {key: super().catalog}
        return self.used[key]
