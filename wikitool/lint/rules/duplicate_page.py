"""A page shares about 70% or more of its word triples with another.

Source pages, and texts of under 27 words, are exempt. Where four or more pages are alike they share
a template, and only those that are all but identical are reported. The share is estimated from
MinHash sketches, so a pair near the limit may go either way.
"""

from collections.abc import Iterator

from wikitool.lint.rule import Flaw, Rule, Scope
from wikitool.page.sketch import overlap, sketch
from wikitool.store.contents import Measure

_DUPLICATE_OVERLAP = 0.7
_IDENTICAL_OVERLAP = 0.93
_TEMPLATE_FROM = 4
# Only pages whose sketches agree in a whole band are compared.
_BANDS = [slice(at, at + 3) for at in range(0, 24, 3)]
# A band that many pages share is boilerplate, and must not make the search quadratic.
_BUCKET_SIZE = 8
_SKETCH = Measure("sketch", lambda page: sketch(page.body))
_EXAMPLE = (
    "The sea otter lives along the coasts of the northern Pacific, where it dives for\n"
    "urchins and crabs, and breaks them open with a stone that it keeps under one arm.\n"
)


def check(scope: Scope) -> Iterator[Flaw]:
    snapshot = scope.snapshot
    sketches = snapshot.measures(_SKETCH)
    originals = _Originals()
    families: dict[str, list[tuple[str, float]]] = {}
    for path, own in sketches.items():
        if not own or path in snapshot.sources:
            continue
        if twin := originals.twin_of(own):
            families.setdefault(twin[0], []).append((path, twin[1]))
        else:
            originals.add(path, own)
    action = "read both; if they have one subject, `wikitool merge` them"
    for first, family in families.items():
        least = _IDENTICAL_OVERLAP if len(family) + 1 >= _TEMPLATE_FROM else _DUPLICATE_OVERLAP
        message = f"is nearly the same as {first}"
        yield from (Flaw(1, message, action, path=path) for path, share in family if share >= least)


class _Originals:
    """The pages that are like none before them, by each band of their sketches."""

    def __init__(self) -> None:
        self._bands: list[tuple[slice, dict[bytes, list[tuple[str, int]]]]] = [
            (band, {}) for band in _BANDS
        ]

    def twin_of(self, own: bytes) -> tuple[str, float] | None:
        number = int.from_bytes(own)
        for band, buckets in self._bands:
            for path, other in buckets.get(own[band], ()):
                if (share := overlap(number, other)) >= _DUPLICATE_OVERLAP:
                    return path, share
        return None

    def add(self, path: str, own: bytes) -> None:
        entry = (path, int.from_bytes(own))
        for band, buckets in self._bands:
            if len(bucket := buckets.setdefault(own[band], [])) < _BUCKET_SIZE:
                bucket.append(entry)


RULE = Rule(
    "duplicate-page",
    "warning",
    reason=__doc__,
    example={"kb/Otter.md": _EXAMPLE, "kb/Sea Otter.md": _EXAMPLE},
    check_wiki=check,
    measures=(_SKETCH,),
)
