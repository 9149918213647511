"""`Site`: one state of a wiki, and how much of it a reader is given."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache, partial

import msgspec

from wikitool import layout
from wikitool.errors import WikiError
from wikitool.lazy import lazy
from wikitool.page.model import Page
from wikitool.page.names import fold, stem
from wikitool.page.targets import Target
from wikitool.web import addresses
from wikitool.web.cards import CARDS, Card
from wikitool.web.source_text import ShownSource
from wikitool.wiki.lookup import near_name
from wikitool.wiki.resolver import OUTSIDE, Resolution
from wikitool.wiki.snapshot import Snapshot

_MOST_OPEN_SOURCES = 8


class Trail(msgspec.Struct, array_like=True):
    """The files and links that a view depends on, so that an export knows when to redo it."""

    links: set[tuple[Target, str]] = set()  # Each resolved link, with the file that it stands in.
    named: set[str] = set()  # Files whose title, headings or presence it used.
    read: set[str] = set()  # Files whose content it used.
    linked_files: set[str] = set()  # Files whose bytes the view links to.
    is_repeatable: bool = True  # Not if a file changed while it was read, or a program failed.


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
        # Views ask this class about other files, and not the snapshot, so that the trail is whole.
        self.trail = Trail()
        self._source_texts = lru_cache(_MOST_OPEN_SOURCES)(partial(ShownSource, self.snapshot))

    @lazy
    def cards(self) -> dict[str, Card]:
        return {card.path: card for card in self.snapshot.rows(CARDS)}

    def page_at(self, name: str) -> str:
        if self.snapshot.is_page(f"{name}.md"):
            return f"{name}.md"
        near = near_name(self.snapshot, name)
        hint = f"it may have moved; search for “{near or name.rpartition('/')[2]}”"
        raise WikiError("no-such-page", f"there is no page at {name}.md", hint)

    def title_of(self, path: str) -> str:
        self.trail.named.add(path)
        return self.cards[path].title if path in self.cards else stem(path)

    def published_of(self, source: str) -> str:
        self.trail.named.add(source)
        return self.cards[source].published if source in self.cards else ""

    def cards_of(self, paths: Collection[str]) -> list[Card]:
        self.trail.named.update(paths)
        return [self.cards[path] for path in paths if path in self.cards]

    def by_title(self, paths: Iterable[str]) -> list[Card]:
        return sorted(self.cards_of(list(paths)), key=lambda card: (fold(card.title), card.path))

    def read_page(self, path: str) -> tuple[str, Page]:
        """Return a page's revision and the parsed page."""
        revision, page = self.snapshot.read_revision(path)
        self.trail.read.add(path)
        self.trail.is_repeatable &= revision == self.snapshot.revisions[path]
        return revision, page

    def source_text(self, raw: str) -> ShownSource:
        source = self._source_texts(raw)
        self.trail.read.add(raw)
        self.trail.is_repeatable &= not source.problem
        return source

    def resolve(self, target: Target, page: str) -> Resolution:
        """A link to a private page leads nowhere, and never to another file of that name."""
        self.trail.links.add((target, page))
        if target in self.private_links.get(page, ()):
            return OUTSIDE
        resolution = self.snapshot.resolver.resolve(target, page)
        self.trail.named.add(resolution.path)
        return resolution

    def shows_source(self, path: str) -> bool:
        self.trail.named.add(path)
        return self.with_sources and self.snapshot.is_raw(path) and self._is_plain_file(path)

    def shows_file(self, path: str) -> bool:
        """Whether a file's bytes may be served. Only files in the page and source roots may."""
        self.trail.named.add(path)
        if self.snapshot.is_raw(path):
            return self.shows_source(path)
        roots = tuple(map(layout.prefix_of, self.snapshot.settings.pages))
        own = (layout.WORK_PREFIX, layout.SETTINGS_FILE)
        return path.startswith(roots) and not path.startswith(own) and self._is_plain_file(path)

    def file_address(self, path: str) -> str:
        self.trail.linked_files.add(path)
        return addresses.file(path)

    def address_of(self, path: str) -> str | None:
        """Where a link to any file leads, if the reader may follow it."""
        self.trail.named.add(path)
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
