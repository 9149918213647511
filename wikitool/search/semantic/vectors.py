"""The vectors of one model, by the hash of their text: a file of records that only grows.

It is no `Database`, since those are dropped with every upgrade and after a kill, and these can
take an hour to make again. Each record has its own checksum, so damage costs only what it hit.
"""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from wikitool.search.semantic.model import Vector
from wikitool.wiki.state import locked, replace_file

Keys = NDArray[np.uint64]

_ROWS_A_STEP = 4096  # So that the whole file is never held as floats.


class Vectors:
    def __init__(self, path: Path, dimensions: int) -> None:
        self._path = path
        self._lock = path.with_name("vectors.lock")
        # Eight bits a dimension rank as 32 do. A scale of 0 marks text that the model cannot read.
        self._record = np.dtype(
            [("key", "<u8"), ("scale", "<f4"), ("vector", "i1", (dimensions,)), ("check", "<u4")]
        )
        self._records = self._read()

    def rows_of(self, keys: Keys) -> NDArray[np.intp]:
        """Where each key's vector is among the `cosines`, or -1."""
        if not len(self._records):
            return np.full(len(keys), -1)
        order = np.argsort(self._records["key"])
        held = self._records["key"][order]
        places = np.searchsorted(held, keys).clip(max=len(held) - 1)
        return np.where(held[places] == keys, order[places], -1)

    def cosines(self, query: Vector) -> Vector:
        """The query's cosine with every vector. NaN stands for text that the model cannot read."""
        cosines = np.empty(len(self._records), np.float32)
        for start in range(0, len(cosines), _ROWS_A_STEP):
            some = self._records[start : start + _ROWS_A_STEP]
            products = np.einsum("ij,j->i", some["vector"].astype(np.float32), query)
            cosines[start : start + _ROWS_A_STEP] = products * some["scale"]
        cosines[self._records["scale"] == 0] = np.nan
        return cosines

    def save(self, vectors: Mapping[int, Vector | None]) -> None:
        """Add them to the file. This object sees them after `reload`."""
        records = np.zeros(len(vectors), self._record)
        records["key"] = list(vectors)
        for row, vector in enumerate(vectors.values()):
            if vector is not None and vector.any():
                records["scale"][row] = scale = np.abs(vector).max() / 127
                records["vector"][row] = np.rint(vector / scale)
        records["check"] = self._checks(records)
        self._path.parent.mkdir(exist_ok=True)
        with locked(self._lock), self._path.open("ab") as file:
            # A writer that was killed may have left half a record.
            file.truncate(file.tell() // self._record.itemsize * self._record.itemsize)
            file.write(records.tobytes())

    def reload(self) -> None:
        self._records = self._read()

    def drop_unused(self, keys: Keys) -> None:
        """Drop other keys' vectors once they are most of the file. A branch may bring text back."""
        with locked(self._lock):
            self.reload()
            rows = np.unique(self.rows_of(keys))
            used = self._records[rows[rows >= 0]]
            if len(self._records) > 2 * len(used):
                replace_file(self._path, used.tobytes(), durable=False)
                self._records = used

    def _read(self) -> NDArray[np.void]:
        try:
            data = self._path.read_bytes()
        except OSError:
            data = b""
        records = np.frombuffer(data, self._record, len(data) // self._record.itemsize)
        is_sound = records["check"] == self._checks(records)
        return records if is_sound.all() else records[is_sound]

    def _checks(self, records: NDArray[np.void]) -> NDArray[np.uint32]:
        as_bytes = records.view(np.uint8).reshape(len(records), self._record.itemsize)
        sums: NDArray[np.uint32] = as_bytes[:, :-4].sum(axis=1, dtype=np.uint32)
        return sums
