"""Check quotations against their sources, each only once."""

import hashlib
import json
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from wikitool.evidence.citations import citations_of, is_listed
from wikitool.evidence.texts import read_source, text_key
from wikitool.store.page_table import PageTable
from wikitool.wiki.snapshot import Snapshot


class Check(NamedTuple):
    status: str  # "verified", "unchecked" or "not-found"
    passage: str = ""
    place: str = ""
    left_out: str = ""
    position: int = 0  # Where the passage starts in the source's text.
    problem: str = ""  # Why the source has no text.


class Quotation(NamedTuple):
    """A quotation in a page, followed by the fields of its `Check`."""

    path: str
    line: int
    source: str
    raw: str
    text: str
    is_listed: bool  # In `provenance.md`.
    status: str
    passage: str
    place: str
    left_out: str
    position: int
    problem: str


class Tally(NamedTuple):
    verified: int = 0
    quotations: int = 0


def quotations_of(snapshot: Snapshot, sources: Collection[str]) -> list[Quotation]:
    return snapshot.table(_QUOTATIONS).with_any("source", sources)


def quotations_with_status(snapshot: Snapshot, *statuses: str) -> list[Quotation]:
    return snapshot.table(_QUOTATIONS).with_any("status", statuses)


def tallies(snapshot: Snapshot) -> dict[str, Tally]:
    """How many of each source's quotations are verified."""
    failed = Counter(q.source for q in quotations_with_status(snapshot, "unchecked", "not-found"))
    totals = snapshot.table(_QUOTATIONS).counts("source")
    return {source: Tally(total - failed[source], total) for source, total in totals.items()}


def listed_tallies(snapshot: Snapshot) -> dict[str, Tally]:
    """Likewise, without those of inline footnotes."""
    listed = dict(snapshot.view(tallies))
    for quotation in snapshot.table(_QUOTATIONS).with_any("is_listed", [False]):
        verified, total = listed[quotation.source]
        listed[quotation.source] = Tally(verified - (quotation.status == "verified"), total - 1)
    return listed


def brief(quotation: str) -> str:
    """In quote marks, and short enough for a message."""
    return f'"{quotation}"' if len(quotation) <= 80 else f'"{quotation[:79]}…"'


def quotation_rows(snapshot: Snapshot, paths: list[str]) -> Iterator[Quotation]:
    """Those of a few pages, without bringing the whole wiki's table up to date."""
    quoted = [
        (path, citation, text)
        for path, outline in snapshot.outlines(paths)
        for citation in citations_of(snapshot, path, outline)
        if citation.raw
        for text in citation.cited.quotations
    ]
    checks = check_all(snapshot, ((citation.raw, text) for _, citation, text in quoted))
    for path, (cited, _, source, raw, _), text in quoted:
        yield Quotation(path, cited.line, source, raw, text, is_listed(cited), *checks[raw, text])


_QUOTATIONS = PageTable(
    "quotations", Quotation, quotation_rows, indexed=("status", "source", "is_listed")
)


def check_all(snapshot: Snapshot, pairs: Iterable[tuple[str, str]]) -> dict[tuple[str, str], Check]:
    """Check each pair of raw file and quotation."""
    wanted: dict[str, set[str]] = {}
    for raw, text in pairs:
        wanted.setdefault(raw, set()).add(text)
    if not wanted:
        return {}
    # Without a hash no verdict is remembered, so none stands in for bytes that are not there.
    hashes = snapshot.sha256s(list(filter(snapshot.has_bytes, wanted)))
    fresh = {}
    checks = {}
    for raw, texts in wanted.items():
        source = text_key(snapshot, raw, hashes.get(raw, ""))
        keys = {text: _key(source, text) for text in texts}
        known = snapshot.catalog.memos("quotation", keys.values())
        unseen = [text for text, key in keys.items() if key not in known]
        for text in texts.difference(unseen):
            checks[raw, text] = Check(*json.loads(known[keys[text]]))
        checked = _check(snapshot, raw, hashes.get(raw, ""), unseen)
        for text, check in zip(unseen, checked, strict=True):
            checks[raw, text] = check
            if not check.problem:
                fresh[keys[text]] = json.dumps(check)
    if fresh:
        snapshot.catalog.save_memos("quotation", fresh)
    return checks


def _check(snapshot: Snapshot, raw: str, sha256: str, texts: list[str]) -> list[Check]:
    if not texts:
        return []
    from wikitool.evidence.quoting.quotes import SourceText

    source = read_source(snapshot, raw, sha256)
    if not source.extracted:
        return [Check("unchecked", problem=source.problem)] * len(texts)
    prepared = SourceText(source.extracted, texts)
    return [Check(*prepared.check(text)) for text in texts]


def _key(source: str, text: str) -> str:
    return hashlib.sha256(f"{source}\n{text}".encode(errors="replace")).hexdigest()[:32]
