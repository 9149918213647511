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
        self._paths: dict[str, list[str]] = {}
        for key, path in zip(keys, paths, strict=True):
            if key in self._paths:
                self._paths[key].append(path)
            else:
                self._paths[key] = [path]
        self._base = base
        self._replaced = replaced

    def get(self, key: str) -> Sequence[str]:
        """The paths with this key, sorted."""
        found = self._paths.get(key, [])
        if self._base:
            found = found + [path for path in self._base.get(key) if path not in self._replaced]
        return sorted(found)
