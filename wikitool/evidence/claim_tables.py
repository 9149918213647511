"""What the catalog keeps of claims: how many have each support, and which figures are in doubt."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from wikitool.evidence.coverage import citing_lines, claims_near_citations, covered_figures
from wikitool.evidence.doubts import Doubt, DoubtKind
from wikitool.evidence.support import (
    Judged,
    Support,
    explained,
    judge,
)
from wikitool.store.contents import Measure
from wikitool.store.page_table import PageTable
from wikitool.wiki.snapshot import Snapshot

_WHOLE_PAGE = ""

# Say `snapshot.expect([CLAIM_COUNT])` first, and a page that is new to the catalog is read once.
CLAIM_COUNT = Measure("claim count", lambda page: str(len(page.claims)).encode())


class SupportRow(NamedTuple):
    """How many of a page's claims have each support: of all, or of those that a source covers."""

    path: str
    source: str
    quoted: int
    cited: int
    doubtful: int
    uncited: int


class FigureRow(NamedTuple):
    """A claim's place, followed by the fields of a `Doubt`."""

    path: str
    line: int
    kind: str
    subject: str
    source: str
    passage: str
    place: str
    rival: str
    other_sources: int


def page_supports(snapshot: Snapshot, source: str = _WHOLE_PAGE) -> list[SupportRow]:
    """A row for each page that has claims, or that has claims which this source covers."""
    return snapshot.table(_SUPPORTS).with_any("source", [source])


def total_supports(snapshot: Snapshot) -> dict[str, int]:
    """How many claims of the whole wiki have each support."""
    return snapshot.table(_SUPPORTS).sums(
        [support.value for support in Support], "source", _WHOLE_PAGE
    )


def source_supports(snapshot: Snapshot) -> dict[str, dict[str, int]]:
    """For each source page, the counts of the claims that it covers."""
    rows = sorted(
        snapshot.table(_SUPPORTS).with_any("source", snapshot.sources), key=lambda r: r.source
    )
    return {source: summed(own) for source, own in groupby(rows, key=lambda row: row.source)}


def summed(rows: Iterable[SupportRow]) -> dict[str, int]:
    columns = list(zip(*rows, strict=True))[2:] or [()] * len(Support)
    return {support.value: sum(column) for support, column in zip(Support, columns, strict=True)}


def counted(supports: Iterable[Support]) -> dict[str, int]:
    counts = Counter(supports)
    return {support.value: counts[support] for support in Support}


def doubted_figures(
    snapshot: Snapshot, kind: DoubtKind, paths: Collection[str] | None = None
) -> list[FigureRow]:
    """Those of these pages, or of all. One that was not found comes without a `passage`."""
    if paths is None:
        return snapshot.table(_FIGURES).with_any("kind", [kind.value])
    return [row for row in snapshot.table(_FIGURES).at(paths) if row.kind == kind]


def nearest_sentences(snapshot: Snapshot, paths: Collection[str]) -> list[FigureRow]:
    """The figures of these pages that were not found, each with the likeliest `passage`."""
    return snapshot.table(_NEAREST_SENTENCES).at(paths)


def _support_rows(snapshot: Snapshot, paths: list[str]) -> Iterator[SupportRow]:
    """Claims that no citation can cover are only counted, which is remembered for any bytes."""
    lines = {path: citing_lines(snapshot, path) for path, _ in snapshot.outlines(paths)}
    counts = snapshot.measures(CLAIM_COUNT, [path for path in paths if lines[path] is not None])
    citing = [path for path in paths if lines[path] is None or lines[path]]
    for row in snapshot.spread(_judged_supports, citing):
        if row.source == _WHOLE_PAGE and row.path in counts:
            covered = row.quoted + row.cited + row.doubtful
            row = row._replace(uncited=int(counts.pop(row.path)) - covered)
        yield row
    for path, count in counts.items():
        if int(count):
            yield SupportRow(path, _WHOLE_PAGE, 0, 0, 0, int(count))


def _judged_supports(snapshot: Snapshot, paths: list[str]) -> Iterator[SupportRow]:
    judged = judge(snapshot, paths, claims_near_citations)
    for path, claims in groupby(judged, key=lambda each: each.path):
        by_source: dict[str, list[Support]] = {}
        for each in claims:
            for source in dict.fromkeys([_WHOLE_PAGE, *(b.source for b in each.backing)]):
                by_source.setdefault(source, []).append(each.support)
        for source, own in by_source.items():
            yield SupportRow(path, source, **counted(own))


def _figure_rows(snapshot: Snapshot, paths: list[str]) -> Iterable[FigureRow]:
    return snapshot.spread(_judged_figures, paths)


def _judged_figures(snapshot: Snapshot, paths: list[str]) -> Iterator[FigureRow]:
    for each in judge(snapshot, paths, covered_figures):
        is_mismatch = any(doubt.kind == DoubtKind.FIGURE_MISMATCH for doubt in each.doubts)
        doubts = explained(snapshot, each) if is_mismatch else each.doubts
        yield from _rows_of(each, doubts, DoubtKind.FIGURE_MISMATCH)
        yield from _rows_of(each, each.doubts, DoubtKind.FIGURE_NOT_FOUND)


def _nearest_sentence_rows(snapshot: Snapshot, paths: list[str]) -> Iterator[FigureRow]:
    for each in judge(snapshot, paths, covered_figures):
        yield from _rows_of(each, explained(snapshot, each), DoubtKind.FIGURE_NOT_FOUND)


def _rows_of(judged: Judged, doubts: list[Doubt], kind: DoubtKind) -> Iterator[FigureRow]:
    others = len({backing.holder for backing in judged.backing}) - 1
    for doubt in doubts:
        if doubt.kind == kind:
            line = judged.claim.line_of(doubt.subject)
            yield FigureRow(judged.path, line, kind.value, *doubt[1:], others)


_SUPPORTS = PageTable("supports", SupportRow, _support_rows, indexed=("source",))
_FIGURES = PageTable("figures", FigureRow, _figure_rows, indexed=("kind",))
_NEAREST_SENTENCES = PageTable("nearest_sentences", FigureRow, _nearest_sentence_rows)
