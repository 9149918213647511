"""Which page links to which."""

from collections import Counter
from collections.abc import Mapping
from functools import cached_property
from itertools import chain, filterfalse
from typing import Any

from wikitool.page.facts import Facts, lines
from wikitool.wiki.resolver import Resolution, Resolver


class _PlainAnswers(dict[str, str | None]):
    def __init__(self, resolver: Resolver) -> None:
        self._resolver = resolver

    def __missing__(self, key: str) -> str | None:
        self[key] = answer = self._resolver.plain_answer(key)
        return answer


class Graph:
    def __init__(self, pages: Mapping[str, Facts], resolver: Resolver) -> None:
        self.targets: dict[str, tuple[str, ...]] = {}
        # For each page that has them, its links that are loose, ambiguous or missing.
        self.doubtful: dict[str, dict[str, Resolution]] = {}
        plain = _PlainAnswers(resolver).__getitem__
        for path, facts in pages.items():
            keys = lines(facts.links)
            reached: set[Any] = set(map(plain, keys))
            if None in reached:
                reached.update(
                    [self._resolve(resolver, key, path) for key in filterfalse(plain, keys)]
                )
                reached -= {None, ""}
            reached.discard(path)
            self.targets[path] = tuple(reached)

    @cached_property
    def inbound(self) -> Counter[str]:
        """How many other pages link to each file."""
        return Counter(chain.from_iterable(self.targets.values()))

    def _resolve(self, resolver: Resolver, key: str, path: str) -> str:
        resolution = resolver.resolve(key, path)
        if resolution.answer not in ("found", "outside"):
            self.doubtful.setdefault(path, {})[key] = resolution
        return resolution.path
