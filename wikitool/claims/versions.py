"""Which sources are versions of one another, and which were retracted."""

from wikitool.claims.citations import source_pages, successors
from wikitool.page.outline import Source
from wikitool.wiki.snapshot import Snapshot


class Lineage:
    """Ask for it with `snapshot.view(Lineage)`. Once made, it no longer asks the catalog.

    A version is named by its raw file, since an old one need not have a page.
    """

    def __init__(self, snapshot: Snapshot) -> None:
        sources = snapshot.sources
        self._files = {each.raw: each.files for each in sources.values()}
        self.newest: dict[str, str] = {}  # For each superseded version.
        self.earlier: dict[str, list[str]] = {}  # For each newest version that has any.
        # Why each was retracted. What goes for the newest version goes for those before it.
        self.retracted = {each.raw: each.retracted for each in sources.values() if each.retracted}
        for old, new in snapshot.view(successors).items():
            raw, newest = sources[old].raw if old in sources else old, sources[new]
            if snapshot.is_raw(raw) and raw != newest.raw:
                self.newest[raw] = newest.raw
                self.earlier.setdefault(newest.raw, []).append(raw)
                if newest.retracted:
                    self.retracted.setdefault(raw, newest.retracted)

    def has_kept(self, old: Source, raw: str) -> bool:
        """Whether that record still stands as it was, as one of an earlier version of `raw`."""
        newest = self.newest.get(raw, raw)
        return (
            self.newest.get(old.raw) == newest
            and old.raw != raw
            and (self._files.get(old.raw) == old.files)
        )


def withdrawn_files(snapshot: Snapshot) -> set[str]:
    """The pages and raw files of all superseded and retracted sources."""
    lineage = snapshot.view(Lineage)
    raws = {*lineage.newest, *lineage.retracted}
    pages = {page: each for page, each in snapshot.sources.items() if each.raw in raws}
    return raws.union(pages, *(each.files for each in pages.values()))


def versions_before(snapshot: Snapshot, page: str) -> list[str]:
    """The source pages, or raw files without one, that led up to a source; the latest first."""
    found = [page]
    while (source := snapshot.sources.get(found[-1])) and source.supersedes:
        older = snapshot.resolver.resolve(source.supersedes, found[-1]).path
        older = snapshot.view(source_pages).get(older, older)
        if older in found or not (older in snapshot.sources or snapshot.is_raw(older)):
            break
        found.append(older)
    return found[1:]


def raw_of(snapshot: Snapshot, source: str) -> str:
    return snapshot.sources[source].raw if source in snapshot.sources else source
