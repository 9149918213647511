"""A state of a wiki that exists only in memory: another state, with some files changed."""

import hashlib
from collections.abc import Collection, Mapping

from wikitool.lazy import lazy
from wikitool.store.blobs import blob_id
from wikitool.wiki.path_index import PathIndex
from wikitool.wiki.roles import Roles, assign_roles
from wikitool.wiki.snapshot import Snapshot, folded_names, squashed_names


def with_changes(snapshot: Snapshot, changes: Mapping[str, bytes | None]) -> Snapshot:
    """The state with these files written or, where the value is None, removed."""
    if not changes:
        return snapshot
    blobs = {path: blob_id(data) for path, data in changes.items() if data is not None}
    if not isinstance(snapshot, _Planned):
        return _Planned(snapshot, dict(changes), blobs)
    # A batch plans hundreds of states. Each lies directly on the first, and shares its indexes.
    return _Planned(snapshot.base, {**snapshot.changes, **changes}, snapshot.blobs | blobs)


def without(snapshot: Snapshot, paths: Collection[str]) -> Snapshot:
    return with_changes(snapshot, dict.fromkeys(paths))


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
        files = dict.fromkeys(self.base.files) | dict.fromkeys(self._written)
        for path in self.changes.keys() - self._written.keys():
            files.pop(path, None)
        return files

    @property
    def symlinks(self) -> Collection[str]:
        return self.base.symlinks

    def read(self, path: str) -> bytes:
        return self._written[path] if path in self._written else self.base.read(path)

    def read_within(self, path: str, limit: int) -> bytes:
        return self._written[path] if path in self._written else self.base.read_within(path, limit)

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
        def joined(inherited: list[str], own: list[str]) -> list[str]:
            return sorted([path for path in inherited if path not in self.changes] + own)

        return Roles(*map(joined, self.base.roles, self._own_roles))

    @lazy
    def _page_set(self) -> Collection[str]:
        return self.revisions

    @lazy
    def revisions(self) -> dict[str, str]:
        revisions = dict(self.base.revisions)
        for path in self.changes:
            revisions.pop(path, None)
        return revisions | {path: self.blobs[path] for path in self._own_roles.pages}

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
