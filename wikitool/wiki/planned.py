"""A state of a wiki that exists only in memory: another state, with some files changed."""

import hashlib
from bisect import bisect_left, insort
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import filterfalse

from wikitool.layout import has_marker
from wikitool.lazy import lazy
from wikitool.wiki.blobs import TOO_LARGE, TooLarge, blob_id
from wikitool.wiki.catalog.records import by_folded_name
from wikitool.wiki.roles import Roles, assign_roles
from wikitool.wiki.snapshot import Snapshot


def with_changes(snapshot: Snapshot, changes: Mapping[str, bytes | None]) -> Snapshot:
    """The state with these files written or, where the value is None, removed."""
    if not changes:
        return snapshot
    if not isinstance(snapshot, _Planned):
        snapshot = _Planned(snapshot, {}, {}, set())
    return snapshot.changed(changes)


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
        kept = list(filterfalse(self._changes.__contains__, self._base))
        return iter(kept + [path for path, data in self._changes.items() if data is not None])

    def __len__(self) -> int:
        gained = ((path in self) - (path in self._base) for path in self._changes)
        return len(self._base) + sum(gained)


class _Planned(Snapshot):
    """Each of a batch's many states refers directly to the base, and shares its indexes."""

    def __init__(
        self,
        base: Snapshot,
        changes: dict[str, bytes | None],
        pages: dict[str, str],
        structural: set[str],
    ) -> None:
        """`pages` has the blob id of each page that is written.

        `structural` has the changed paths, except edited pages, which keep their name and role.
        """
        super().__init__(base.settings, base.catalog)
        self._base = base
        self._changes = changes
        self._pages = pages
        self._structural = structural

    def changed(self, changes: Mapping[str, bytes | None]) -> "_Planned":
        base, written = self._base, _written(changes, changes)
        roles = assign_roles(
            written, base.symlinks, self.settings, lambda p: has_marker(written[p])
        )
        pages = dict(self._pages)
        for path in changes:
            pages.pop(path, None)
        pages |= {path: self._blob_id(written[path]) for path in roles.pages}
        edited = {path for path in roles.pages if base.is_page(path)}
        structural = self._structural.union(changes) - edited
        return _Planned(base, {**self._changes, **changes}, pages, structural)

    def _blob_id(self, data: bytes) -> str:
        return blob_id(data) if len(data) <= self.settings.limits.page_bytes else TOO_LARGE

    @lazy
    def files(self) -> Collection[str]:
        return _Files(self._base.files, self._changes)

    @property
    def symlinks(self) -> Collection[str]:
        return self._base.symlinks

    def read(self, path: str) -> bytes:
        data = self._changes.get(path)
        return self._base.read(path) if data is None else data

    def read_within(self, path: str, limit: int) -> bytes:
        data = self._changes.get(path)
        if data is None:
            return self._base.read_within(path, limit)
        if len(data) > limit:
            raise TooLarge(len(data))
        return data

    def is_marked(self, path: str) -> bool:
        is_written = self._changes.get(path) is not None
        return super().is_marked(path) if is_written else self._base.is_marked(path)

    def blob_ids(self, paths: list[str]) -> dict[str, str]:
        written = _written(self._changes, paths)
        unchanged = self._base.blob_ids([path for path in paths if path not in written])
        return unchanged | {path: self._blob_id(data) for path, data in written.items()}

    def sha256s(self, paths: list[str]) -> dict[str, str]:
        written = _written(self._changes, paths)
        unchanged = self._base.sha256s([path for path in paths if path not in written])
        hashes = {path: hashlib.sha256(data).hexdigest() for path, data in written.items()}
        return unchanged | hashes

    @lazy
    def _new_roles(self) -> Roles:
        """The roles of the files that are new, or that may have a new role."""
        written = _written(self._changes, self._structural)
        return assign_roles(written, self.symlinks, self.settings, self.is_marked)

    @lazy
    def roles(self) -> Roles:
        def joined(inherited: list[str], own: list[str]) -> list[str]:
            paths = list(inherited)
            for path in self._structural:
                if paths[(at := bisect_left(paths, path)) : at + 1] == [path]:
                    del paths[at]
            for path in own:
                insort(paths, path)
            return paths

        return Roles(*map(joined, self._base.roles, self._new_roles))

    def is_page(self, path: str) -> bool:
        return path in self._pages if path in self._changes else self._base.is_page(path)

    @lazy
    def revisions(self) -> dict[str, str]:
        revisions = dict(self._base.revisions)
        for path in self._structural:
            revisions.pop(path, None)
        revisions.update(self._pages)
        return revisions

    def origin(self) -> tuple[Snapshot, Mapping[str, str]]:
        return self._base, self._pages

    def note_version(self, path: str, version: str) -> None:
        super().note_version(path, version)
        if path not in self._changes:
            self._base.note_version(path, version)

    def files_named(self, folded_name: str) -> Sequence[str]:
        kept = list(filterfalse(self._structural.__contains__, self._base.files_named(folded_name)))
        return sorted(kept + self._own_files_by_name.get(folded_name, []))

    @lazy
    def _own_files_by_name(self) -> dict[str, list[str]]:
        return by_folded_name(_written(self._changes, self._structural))


def _written(changes: Mapping[str, bytes | None], paths: Iterable[str]) -> dict[str, bytes]:
    """The new bytes of those `paths` that are written, and not removed or unchanged."""
    return {path: data for path in paths if (data := changes.get(path)) is not None}
