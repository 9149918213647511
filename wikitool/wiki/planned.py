"""A state of a wiki that exists only in memory: another state, with some files changed."""

import hashlib
from bisect import bisect_left, insort
from collections.abc import Collection, Iterator, Mapping

from wikitool.lazy import lazy
from wikitool.store.blobs import TooLarge, blob_id
from wikitool.wiki.path_index import PathIndex
from wikitool.wiki.roles import Roles, assign_roles
from wikitool.wiki.snapshot import TOO_LARGE, Snapshot, folded_names, squashed_names


def with_changes(snapshot: Snapshot, changes: Mapping[str, bytes | None]) -> Snapshot:
    """The state with these files written or, where the value is None, removed."""
    if not changes:
        return snapshot
    limit = snapshot.settings.limits.page_bytes
    blobs = {
        path: blob_id(data) if len(data) <= limit else TOO_LARGE
        for path, data in changes.items()
        if data is not None
    }
    if not isinstance(snapshot, _Planned):
        return _Planned(snapshot, dict(changes), blobs)
    # A batch plans hundreds of states. Each lies directly on the first, and shares its indexes.
    return _Planned(snapshot.base, {**snapshot.changes, **changes}, snapshot.blobs | blobs)


def without(snapshot: Snapshot, paths: Collection[str]) -> Snapshot:
    return with_changes(snapshot, dict.fromkeys(paths))


class _Files(Collection[str]):
    """Another state's files with changes made, without copying them."""

    def __init__(self, base: Collection[str], changes: Mapping[str, bytes | None]) -> None:
        self._base = base
        self._changes = changes

    def __contains__(self, path: object) -> bool:
        if isinstance(path, str) and path in self._changes:
            return self._changes[path] is not None
        return path in self._base

    def __iter__(self) -> Iterator[str]:
        kept = [path for path in self._base if path not in self._changes]
        return iter(kept + [path for path, data in self._changes.items() if data is not None])

    def __len__(self) -> int:
        return sum(1 for _ in self)


class _Planned(Snapshot):
    def __init__(
        self, base: Snapshot, changes: dict[str, bytes | None], blobs: dict[str, str]
    ) -> None:
        super().__init__(base.settings, base.catalog)
        self.base = base
        self.changes = changes
        self.blobs = blobs
        self._written = {path: data for path, data in changes.items() if data is not None}

    @lazy
    def files(self) -> Collection[str]:
        return _Files(self.base.files, self.changes)

    @property
    def symlinks(self) -> Collection[str]:
        return self.base.symlinks

    def read(self, path: str) -> bytes:
        return self._written[path] if path in self._written else self.base.read(path)

    def read_within(self, path: str, limit: int) -> bytes:
        if path not in self._written:
            return self.base.read_within(path, limit)
        if (size := len(self._written[path])) > limit:
            raise TooLarge(size)
        return self._written[path]

    def is_marked(self, path: str) -> bool:
        return super().is_marked(path) if path in self._written else self.base.is_marked(path)

    def blob_ids(self, paths: list[str]) -> dict[str, str]:
        unchanged = self.base.blob_ids([path for path in paths if path not in self._written])
        return unchanged | {path: self.blobs[path] for path in paths if path in self._written}

    def sha256s(self, paths: list[str]) -> dict[str, str]:
        digests = self.base.sha256s([path for path in paths if path not in self._written])
        for path in self._written.keys() & paths:
            digests[path] = hashlib.sha256(self._written[path]).hexdigest()
        return digests

    @lazy
    def _own_roles(self) -> Roles:
        return assign_roles(self._written, self.symlinks, self.settings, self.is_marked)

    @lazy
    def roles(self) -> Roles:
        # Most changes are edits of a page, and leave every role as it was.
        recast = {p for p in self.changes if not (p in self._own_pages and self.base.is_page(p))}

        def joined(inherited: list[str], own: list[str]) -> list[str]:
            paths = list(inherited)
            for path in recast:
                if paths[(at := bisect_left(paths, path)) : at + 1] == [path]:
                    del paths[at]
            for path in recast.intersection(own):
                insort(paths, path)
            return paths

        return Roles(*map(joined, self.base.roles, self._own_roles))

    def is_page(self, path: str) -> bool:
        return path in self._own_pages if path in self.changes else self.base.is_page(path)

    @lazy
    def _own_pages(self) -> set[str]:
        return set(self._own_roles.pages)

    @lazy
    def revisions(self) -> dict[str, str]:
        revisions = dict(self.base.revisions)
        for path in self.changes:
            revisions.pop(path, None)
        revisions.update((path, self.blobs[path]) for path in self._own_roles.pages)
        return revisions

    def origin(self) -> tuple[Snapshot, Collection[str]]:
        return self.base, self._own_roles.pages

    def adopt_revision(self, path: str, blob: str) -> None:
        super().adopt_revision(path, blob)
        if path not in self.changes:
            self.base.adopt_revision(path, blob)

    @lazy
    def by_name(self) -> PathIndex:
        own = self._written
        return PathIndex(folded_names(own), own, self.base.by_name, self.changes)

    @lazy
    def by_loose_name(self) -> PathIndex:
        own = self._own_roles.pages
        return PathIndex(squashed_names(own), own, self.base.by_loose_name, self.changes)

    @lazy
    def by_blob(self) -> PathIndex:
        own = self._own_roles.pages
        return PathIndex([self.blobs[path] for path in own], own, self.base.by_blob, self.changes)
