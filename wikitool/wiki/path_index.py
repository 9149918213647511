"""Look paths up by a key, such as a name."""

from collections.abc import Container, Iterable, Sequence


class PathIndex:
    """An index can lie over a `base`, so that a few changes do not rebuild a large one."""

    def __init__(
        self,
        keys: Iterable[str],
        paths: Iterable[str],
        base: "PathIndex | None" = None,
        replaced: Container[str] = (),
    ) -> None:
        """`keys` and `paths` go in pairs. The paths of `base` that are `replaced` are left out."""
        keys, paths = list(keys), list(paths)
        # Nearly every key has one path, and a list for each would take most of the time.
        self._one = dict(zip(keys, paths, strict=True))
        self._several: dict[str, list[str]] = {}
        if len(self._one) < len(keys):
            for key, path in zip(keys, paths, strict=True):
                if self._one[key] is not path:
                    self._several.setdefault(key, [self._one[key]]).append(path)
        self._base = base
        self._replaced = replaced

    def get(self, key: str) -> Sequence[str]:
        """The paths with this key, sorted."""
        found = self._several.get(key) or ([self._one[key]] if key in self._one else [])
        if self._base:
            found = found + [path for path in self._base.get(key) if path not in self._replaced]
        return sorted(found)

    def namesakes(self) -> list[str]:
        """The paths that share their key with another, sorted."""
        keys = {*self._several, *self._one, *self._base._several} if self._base else self._several
        groups = (self.get(key) for key in keys)
        return sorted(path for group in groups if len(group) > 1 for path in group)
