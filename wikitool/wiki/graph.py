"""Which page links to which."""

from collections import Counter
from collections.abc import Mapping
from functools import cached_property
from itertools import chain

from wikitool.page.facts import Facts, lines
from wikitool.wiki.resolver import Resolution, Resolver


class Graph:
    def __init__(self, pages: Mapping[str, Facts], resolver: Resolver) -> None:
        self.targets: dict[str, tuple[str, ...]] = {}
        # For each page that has them, its links that are loose, ambiguous or missing.
        self.doubtful: dict[str, dict[str, Resolution]] = {}
        keys: set[str] = set()
        for facts in pages.values():
            keys.update(lines(facts.links))
        plain = resolver.plain_answers(keys)
        for path, facts in pages.items():
            own_keys = lines(facts.links)
            reached = set(map(plain.get, own_keys))
            if None in reached:
                for key in own_keys:
                    if key not in plain:
                        reached.add(self._resolve(resolver, key, path))
                reached -= {None, ""}
            reached.discard(path)
            self.targets[path] = tuple(reached)  # type: ignore[arg-type]

    @cached_property
    def inbound(self) -> Counter[str]:
        """How many other pages link to each file."""
        return Counter(chain.from_iterable(self.targets.values()))

    def backlinks(self, target: str) -> list[str]:
        return [path for path, reached in self.targets.items() if target in reached]

    def _resolve(self, resolver: Resolver, key: str, path: str) -> str:
        resolution = resolver.resolve(key, path)
        if resolution.answer not in ("found", "outside"):
            self.doubtful.setdefault(path, {})[key] = resolution
        return resolution.path
