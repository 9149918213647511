"""`Site`: one state of a wiki, and how much of it a reader is given."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field

from wikitool import layout
from wikitool.lazy import lazy
from wikitool.page.names import fold, stem
from wikitool.page.targets import Target
from wikitool.web import addresses
from wikitool.web.cards import CARDS, Card
from wikitool.wiki.resolver import OUTSIDE, Resolution
from wikitool.wiki.snapshot import Snapshot


@dataclass(eq=False)
class Site:
    snapshot: Snapshot
    name: str
    is_served: bool = False  # Else it is being exported.
    can_write: bool = False
    with_sources: bool = True  # Without them, only quoted passages are shown.
    withheld: Collection[str] = ()  # Files that are not shown even so.
    # Each page's links to pages that the snapshot leaves out.
    private_links: Mapping[str, Collection[Target]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.linked_files: dict[str, None] = {}  # Those that views have linked to, in that order.

    @lazy
    def cards(self) -> dict[str, Card]:
        return {card.path: card for card in self.snapshot.rows(CARDS)}

    def title_of(self, path: str) -> str:
        return self.cards[path].title if path in self.cards else stem(path)

    def by_title(self, paths: Iterable[str]) -> list[Card]:
        cards = (self.cards[path] for path in paths if path in self.cards)
        return sorted(cards, key=lambda card: (fold(card.title), card.path))

    def resolve(self, target: Target, page: str) -> Resolution:
        """A link to a private page leads nowhere, and never to another file of that name."""
        if target in self.private_links.get(page, ()):
            return OUTSIDE
        return self.snapshot.resolver.resolve(target, page)

    def shows_source(self, path: str) -> bool:
        return self.with_sources and self.snapshot.is_raw(path) and self._is_plain_file(path)

    def shows_file(self, path: str) -> bool:
        """Whether its bytes may be handed out: nothing beyond the page and source roots is."""
        if self.snapshot.is_raw(path):
            return self.shows_source(path)
        roots = tuple(map(layout.prefix_of, self.snapshot.settings.pages))
        own = (layout.WORK_PREFIX, layout.SETTINGS_FILE)
        return path.startswith(roots) and not path.startswith(own) and self._is_plain_file(path)

    def file_address(self, path: str) -> str:
        self.linked_files[path] = None
        return addresses.file(path)

    def address_of(self, path: str) -> str | None:
        """Where a link to any file leads, if the reader may follow it."""
        if self.snapshot.is_page(path):
            return addresses.page(path)
        if path in self.snapshot.roles.generated:
            return addresses.BROWSE
        if not self.shows_file(path):
            return None
        is_picture = addresses.suffix_of(path) in addresses.PICTURES
        if self.snapshot.is_raw(path) and not is_picture:
            return addresses.source(path)
        return self.file_address(path)

    def _is_plain_file(self, path: str) -> bool:
        snapshot = self.snapshot
        return (
            path in snapshot.files and path not in snapshot.symlinks and path not in self.withheld
        )
