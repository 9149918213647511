"""`Wiki`, for programs."""

from wikitool.wiki.handle import WikiHandle


class Wiki(WikiHandle):
    """A wiki on disk. It reads its settings once, so open a new one after changing them."""
