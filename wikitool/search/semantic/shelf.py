"""The passages of all pages, or of all sources, and their vectors."""

from bisect import bisect_left
from collections.abc import Callable, Iterator
from itertools import islice
from math import isnan
from pathlib import Path
from typing import NamedTuple

import numpy as np

from wikitool.search.documents import load
from wikitool.search.semantic.model import Model, Vector
from wikitool.search.semantic.passages import passages_of
from wikitool.search.semantic.vectors import Vectors
from wikitool.wiki.parallel import map_unordered
from wikitool.wiki.snapshot import Snapshot

# A passage: the hash of its text, and its lines.
_PLACE = np.dtype([("key", "<u8"), ("start", "<u4"), ("stop", "<u4")])
_PASSAGES_A_WRITE = 16

Progress = Callable[[int, int, str], None]


class Shelf:
    """A snapshot's passages with their vectors. Deleted text has no passage, so never ranks."""

    def __init__(
        self, snapshot: Snapshot, versions: dict[str, str], model: Model, file: Path
    ) -> None:
        self._snapshot = snapshot
        self._model = model
        self._vectors = Vectors(file, model.dimensions)
        packed = _packed_places(snapshot, versions)
        self._paths = sorted(path for path, places in packed.items() if places)
        joined = "".join(packed[path] for path in self._paths)
        self._places = np.frombuffer(bytes.fromhex(joined), _PLACE)
        # The passages of file `n` are those from `bounds[n]` up to `bounds[n + 1]`.
        counts = [len(packed[path]) // (2 * _PLACE.itemsize) for path in self._paths]
        self._bounds = np.cumsum([0, *counts])
        self._rows = self._vectors.rows_of(self._places["key"])

    @property
    def passages(self) -> int:
        return len(self._places)

    def missing_keys(self) -> set[int]:
        return set(self._places["key"][self._rows < 0].tolist())

    def waiting(self) -> list[str]:
        """The files with a passage that has no vector."""
        numbers = np.searchsorted(self._bounds, np.flatnonzero(self._rows < 0), side="right") - 1
        return [self._paths[number] for number in dict.fromkeys(numbers.tolist())]

    def embed(self, progress: Progress) -> int:
        """Embed what is missing, and say how many passages that was. A kill loses only a few."""
        done = 0
        new = self._new_vectors(progress)
        while some := dict(islice(new, _PASSAGES_A_WRITE)):
            self._vectors.save(some)
            done += len(some)
        if done:
            self._vectors.reload()
            self._rows = self._vectors.rows_of(self._places["key"])
        return done

    def drop_unused(self) -> None:
        self._vectors.drop_unused(self._places["key"])
        self._rows = self._vectors.rows_of(self._places["key"])

    def nearest(self, query: Vector) -> "Nearest":
        # The last value is for row -1, a passage without a vector.
        cosines = np.append(self._vectors.cosines(query), np.float32("nan"))[self._rows]
        best = np.fmax.reduceat(cosines, self._bounds[:-1]).tolist() if self._paths else []
        pairs = zip(self._paths, best, strict=True)
        by_path = {path: cosine for path, cosine in pairs if not isnan(cosine)}

        def lines_of(path: str) -> range:
            number = bisect_left(self._paths, path)
            start, stop = self._bounds[number : number + 2]
            place = self._places[start + np.nanargmax(cosines[start:stop])]
            return range(int(place["start"]), int(place["stop"]))

        return Nearest(by_path, lines_of)

    def _new_vectors(self, progress: Progress) -> Iterator[tuple[int, Vector | None]]:
        missing = self.missing_keys()
        total = len(missing)
        for path in self.waiting():
            for passage in passages_of(load(self._snapshot, path)):
                if passage.key in missing:
                    progress(total - len(missing), total, path)
                    missing.remove(passage.key)
                    yield passage.key, self._model.of_passage(passage.text)
        progress(total, total, "")


class Nearest(NamedTuple):
    cosines: dict[str, float]  # Of each file's best passage, if the model could read any.
    lines_of: Callable[[str], range]  # That passage's lines.


def _packed_places(snapshot: Snapshot, versions: dict[str, str]) -> dict[str, str]:
    """Each file's `_PLACE`s, in hexadecimal. They are remembered, so only new files are read."""

    def read(path: str) -> tuple[str, str, str]:
        text = load(snapshot, path)
        places = [(each.key, each.lines.start, each.lines.stop) for each in passages_of(text)]
        return path, text.blob or versions[path], np.array(places, _PLACE).tobytes().hex()

    kind = f"passages {snapshot.settings.summary_field}"
    known = snapshot.catalog.memos(kind, versions.values())
    packed = {path: known[version] for path, version in versions.items() if version in known}
    if new := list(map_unordered(read, [path for path in versions if path not in packed])):
        snapshot.catalog.save_memos(kind, {version: places for _, version, places in new})
    return packed | {path: places for path, _, places in new}
