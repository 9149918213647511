"""What the catalog keeps of claims: how many have each support, and which figures are in doubt."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from wikitool.evidence.doubts import DoubtKind
from wikitool.evidence.support import Support, cites_a_source, explained, judge
from wikitool.store.contents import Measure
from wikitool.store.page_tables import PageTable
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
    return snapshot.rows_with(_SUPPORTS, "source", [source])


def source_supports(snapshot: Snapshot) -> dict[str, dict[str, int]]:
    """For each source page, the counts of the claims that it covers."""
    rows = sorted(snapshot.rows_with(_SUPPORTS, "source", snapshot.sources), key=lambda r: r.source)
    return {source: summed(own) for source, own in groupby(rows, key=lambda row: row.source)}


def summed(rows: Iterable[SupportRow]) -> dict[str, int]:
    columns = list(zip(*rows, strict=True))[2:] or [()] * len(Support)
    return {support.value: sum(column) for support, column in zip(Support, columns, strict=True)}


def counted(supports: Iterable[Support]) -> dict[str, int]:
    counts = Counter(supports)
    return {support.value: counts[support] for support in Support}


def doubted_figures(snapshot: Snapshot, kinds: Collection[DoubtKind]) -> list[FigureRow]:
    return snapshot.rows_with(_FIGURES, "kind", [kind.value for kind in kinds])


def _support_rows(snapshot: Snapshot, paths: list[str]) -> Iterator[SupportRow]:
    citing = [p for p, outline in snapshot.outlines(paths) if cites_a_source(snapshot, p, outline)]
    others = sorted(set(paths).difference(citing))
    for path, count in snapshot.measures(CLAIM_COUNT, others).items():
        if int(count):
            yield SupportRow(path, _WHOLE_PAGE, 0, 0, 0, int(count))
    for path, claims in groupby(judge(snapshot, citing), key=lambda each: each.path):
        by_source: dict[str, list[Support]] = {}
        for each in claims:
            for source in dict.fromkeys([_WHOLE_PAGE, *(b.source for b in each.backing)]):
                by_source.setdefault(source, []).append(each.support)
        for source, own in by_source.items():
            yield SupportRow(path, source, **counted(own))


def _figure_rows(snapshot: Snapshot, paths: list[str]) -> Iterator[FigureRow]:
    with_figures = [
        path
        for path, outline in snapshot.outlines(paths)
        if outline.may_state_figures and cites_a_source(snapshot, path, outline)
    ]
    for each in judge(snapshot, with_figures, only_figures=True):
        others = len({backing.holder for backing in each.backing}) - 1
        for kind, *details in explained(snapshot, each):
            if kind in (DoubtKind.FIGURE_MISMATCH, DoubtKind.FIGURE_NOT_FOUND):
                subject, source, passage, place, rival = map(str, details)
                line = each.claim.line_of(subject)
                yield FigureRow(
                    each.path, line, kind.value, subject, source, passage, place, rival, others
                )


_SUPPORTS = PageTable("supports", SupportRow, _support_rows, indexed=("source",))
_FIGURES = PageTable("figures", FigureRow, _figure_rows, indexed=("kind",))
