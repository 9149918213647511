"""Query the judge's verdicts. Lint, status, reviews, search and the app all read these rows."""

import sqlite3
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

from wikitool.claims import rows
from wikitool.claims.citations import leads_of, reaches_a_source
from wikitool.claims.verdict import Backing, Judged, Reading, Rulings, Support
from wikitool.claims.versions import Lineage
from wikitool.layout import is_correction_record
from wikitool.wiki.catalog.packing import Unpacker
from wikitool.wiki.catalog.page_table import Derivation
from wikitool.wiki.catalog.sql import ANY, listed
from wikitool.wiki.snapshot import Snapshot
from wikitool.wiki.tables import FindingRow

if TYPE_CHECKING:
    from wikitool.claims.claim import Claim

Counts = dict[str, int]  # How many claims have each support.

_unpack_details = Unpacker(rows.Details)


class Tally(NamedTuple):
    verified: int = 0
    quotations: int = 0


class Verdicts:
    """The verdicts on the claims of some pages. No other page is judged for them."""

    def __init__(self, snapshot: Snapshot, paths: Collection[str]) -> None:
        self._rows = {(row.path, row.ordinal): row for row in snapshot.table(CLAIMS).at(paths)}
        self._whole_page: dict[str, list[Backing]] = {}
        for each in snapshot.table(_PAGE_SOURCES).at(paths) if self._rows else ():
            self._whole_page.setdefault(each.path, []).append(
                Backing(each.source, each.raw, each.anchor)
            )

    def on(self, path: str, claim: "Claim") -> Judged:
        row = self._rows.get((path, claim.ordinal))
        if row is None:
            return Judged(path, claim, Support.UNCITED, [], [])
        details = _unpack_details(row.details)
        own = details.backing
        cited = {each.raw for each in own}
        backing = own + [each for each in self._whole_page.get(path, ()) if each.raw not in cited]
        return Judged(path, claim, Support(row.support), backing, *details[1:], own)


def judged_claims(snapshot: Snapshot, paths: Collection[str]) -> Iterator[Judged]:
    """All claims of these pages, in order."""
    from wikitool.claims.claim import claims_in

    verdicts = Verdicts(snapshot, paths)
    return (verdicts.on(path, claim) for path in paths for claim in claims_in(snapshot.page(path)))


def total_supports(snapshot: Snapshot) -> Counts:
    query = "SELECT support, sum(claims) FROM page_supports GROUP BY support"
    return _all_supports(dict(snapshot.table(_PAGE_SUPPORTS).select(query)))


def page_supports(snapshot: Snapshot, paths: Collection[str] | None = None) -> dict[str, Counts]:
    """The counts of each page that has claims: of these pages, or of all."""
    return _grouped(snapshot.table(_PAGE_SUPPORTS).at(paths))


def supports_from(snapshot: Snapshot, source: str) -> dict[str, Counts]:
    """For each page, the counts of the claims that this source covers."""
    found = snapshot.table(_SOURCE_SUPPORTS).where("source = ?", source)
    return _grouped((row.path, row.support, row.claims) for row in found)


def source_supports(snapshot: Snapshot) -> dict[str, Counts]:
    """For each source, the counts of the claims that it covers."""
    query = "SELECT source, support, sum(claims) FROM source_supports GROUP BY source, support"
    return _grouped(snapshot.table(_SOURCE_SUPPORTS).select(query))


def summed(counts: Iterable[Counts]) -> Counts:
    total: Counter[str] = Counter()
    for each in counts:
        total.update(each)
    return _all_supports(total)


def counted(supports: Iterable[Support]) -> Counts:
    return _all_supports(Counter(support.value for support in supports))


def verdict_rows(snapshot: Snapshot) -> list[tuple[Any, ...]]:
    """All rows that `Verdicts` reads, for detecting changes. Each starts with its page's path."""
    return [*snapshot.rows(CLAIMS), *snapshot.rows(_PAGE_SOURCES)]


def pages_read_in(snapshot: Snapshot, records: Collection[str]) -> list[str]:
    """The pages on whose claims these files under `work/audit/` have a verdict, sorted."""
    query = f"SELECT DISTINCT path FROM consulted WHERE file IN {ANY} ORDER BY path"
    return [path for (path,) in snapshot.table(_CONSULTED).select(query, records)]


def readings_with(snapshot: Snapshot, verdict: str) -> Iterator[tuple[rows.ClaimRow, Reading]]:
    """The claims to which a second reader gave this verdict."""
    for row in snapshot.table(CLAIMS).where("turn = 0 AND verdict = ?", verdict):
        if reading := _unpack_details(row.details).reading:
            yield row, reading


def grounds_of(snapshot: Snapshot, path: str, check: str, subject: str) -> list[tuple[str, ...]]:
    """What a finding rests on: its claims, and what the source says instead. No page is read."""
    doubted = snapshot.table(CLAIMS).where("path = ? AND support = 'doubtful'", path)
    return sorted(
        (row.key, snapshot.raw_hashes.get(doubt.source, ""), doubt.passage, doubt.reason)
        for row in doubted
        for doubt in _unpack_details(row.details).doubts
        if (doubt.kind, doubt.subject) == (check, subject)
    )


def quotations_in(snapshot: Snapshot, paths: Collection[str]) -> list[rows.Quotation]:
    return snapshot.table(_QUOTATIONS).at(paths)


def quotations_of(snapshot: Snapshot, sources: Collection[str]) -> list[rows.Quotation]:
    return snapshot.table(_QUOTATIONS).where(f"source IN {ANY}", sources)


def tallies(snapshot: Snapshot) -> dict[str, Tally]:
    """How many of the footnotes' quotations from each source are verified."""
    table = snapshot.table(_QUOTATIONS)
    failed = Counter(row.source for row in table.where("status IN ('not-found', 'unchecked')"))
    return {source: Tally(n - failed[source], n) for source, n in table.counts().items()}


def _all_supports(counts: Mapping[str, int]) -> Counts:
    return {support.value: counts.get(support.value, 0) for support in Support}


def _grouped(found: Iterable[tuple[str, str, int]]) -> dict[str, Counts]:
    groups: dict[str, Counts] = {}
    for key, support, claims in found:
        if key not in groups:
            groups[key] = _all_supports({})
        groups[key][support] = claims
    return groups


def _judged_rows(snapshot: Snapshot, paths: list[str]) -> Iterator[tuple[Any, ...]]:
    """Judge these pages. One that cites no source is skipped, unless a correction concerns it."""
    leads, rulings = {}, {}
    if snapshot.correction_records:
        from wikitool.claims.corrections.standing import Corrections

        for path, own, files in snapshot.in_parallel(snapshot.view(Corrections).rulings, paths):
            rulings[path] = own
            yield from (rows.Consulted(path, file) for file in files)
    for path, outline in snapshot.outlines(paths):
        own = rulings.get(path, Rulings())
        if own.stated or own.repeating or reaches_a_source(snapshot, path, outline):
            leads[path] = leads_of(snapshot, path, outline)
        elif outline.claim_count and not snapshot.is_an_index(path):
            yield rows.PageSupport(path, Support.UNCITED.value, outline.claim_count)
    if leads:
        from wikitool.claims.judge import judge

        snapshot.view(Lineage)  # Built before the fork, since a worker cannot use the catalog.
        readings = None
        if snapshot.audit_records:
            from wikitool.claims.readings import Readings

            readings = Readings(snapshot, leads)
        yield from snapshot.in_parallel(
            lambda part: judge(snapshot, {path: leads[path] for path in part}, readings, rulings),
            list(leads),
        )


def _reached_by_verdicts(
    db: sqlite3.Connection, snapshot: Snapshot, stale: Collection[str]
) -> list[str]:
    """The pages to judge again: those that used a stale file, or that a new record concerns."""
    query = f"SELECT path FROM consulted WHERE file IN {ANY}"
    reached = db.execute(query, [listed(stale)]).fetchall()
    if records := [path for path in stale if path in snapshot.audit_records]:
        from wikitool.claims.records import JUDGEMENTS

        keys = [row.claim for row in snapshot.table(JUDGEMENTS).at(records)]
        reached += db.execute(f"SELECT path FROM claims WHERE key IN {ANY}", [listed(keys)])
    if snapshot.correction_records and (changed := set(filter(is_correction_record, stale))):
        from wikitool.claims.corrections.standing import Corrections

        reached += zip(snapshot.view(Corrections).concerned_by(changed))
    return [path for (path,) in reached]


_JUDGED = Derivation(_judged_rows, also_reached=_reached_by_verdicts)
CLAIMS = _JUDGED.table("claims", rows.ClaimRow, indexed=("key", "turn"))
_CONSULTED = _JUDGED.table("consulted", rows.Consulted, indexed=("file",))
_PAGE_SOURCES = _JUDGED.table("page_sources", rows.PageSource)
_PAGE_SUPPORTS = _JUDGED.table("page_supports", rows.PageSupport)
_SOURCE_SUPPORTS = _JUDGED.table("source_supports", rows.SourceSupport, indexed=("source",))
_QUOTATIONS = _JUDGED.table(
    "quotations", rows.Quotation, indexed=("status", "source"), counted="source"
)
CLAIM_FINDINGS = _JUDGED.table("claim_findings", FindingRow, indexed=("rule",), counted="rule")
