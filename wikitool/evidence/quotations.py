"""Check quotations against their sources, each only once."""

import hashlib
import json
from collections.abc import Iterable
from typing import NamedTuple

from wikitool.evidence.citations import Citation, citations
from wikitool.evidence.texts import raw_text, text_key
from wikitool.wiki.snapshot import Snapshot


class Check(NamedTuple):
    status: str  # "verified", "unchecked" or "not-found"
    passage: str = ""
    place: str = ""
    left_out: str = ""
    problem: str = ""  # Why the source has no text.


class Quotation(NamedTuple):
    citation: Citation
    text: str
    check: Check


class Tally(NamedTuple):
    verified: int = 0
    quotations: int = 0


def quotations(snapshot: Snapshot) -> list[Quotation]:
    quoted = [(c, text) for c in snapshot.view(citations) if c.raw for text in c.cited.quotations]
    checks = check_all(snapshot, ((citation.raw, text) for citation, text in quoted))
    return [Quotation(citation, text, checks[citation.raw, text]) for citation, text in quoted]


def tallies(snapshot: Snapshot) -> dict[str, Tally]:
    counted: dict[str, Tally] = {}
    for citation, _, check in snapshot.view(quotations):
        verified, total = counted.get(citation.source, Tally())
        counted[citation.source] = Tally(verified + (check.status == "verified"), total + 1)
    return counted


def check_all(snapshot: Snapshot, pairs: Iterable[tuple[str, str]]) -> dict[tuple[str, str], Check]:
    """Check each pair of raw file and quotation."""
    wanted: dict[str, set[str]] = {}
    for raw, text in pairs:
        wanted.setdefault(raw, set()).add(text)
    if not wanted:
        return {}
    hashes = snapshot.sha256s([raw for raw in wanted if raw in snapshot.files])
    known, fresh = snapshot.catalog.memos("quotation"), {}
    checks = {}
    for raw, texts in wanted.items():
        source = text_key(snapshot, raw, hashes.get(raw, ""))
        keys = {text: _key(source, text) for text in texts}
        unseen = [text for text, key in keys.items() if key not in known]
        for text in texts.difference(unseen):
            checks[raw, text] = Check(*json.loads(known[keys[text]]))
        for text, check in zip(unseen, _check(snapshot, raw, unseen), strict=True):
            checks[raw, text] = check
            if not check.problem:
                fresh[keys[text]] = json.dumps(check)
    if fresh:
        snapshot.catalog.save_memos("quotation", fresh)
    return checks


def _check(snapshot: Snapshot, raw: str, texts: list[str]) -> list[Check]:
    if not texts:
        return []
    from wikitool.evidence.quoting.quotes import SourceText

    source = raw_text(snapshot, raw)
    if source.problem:
        return [Check("unchecked", problem=source.problem)] * len(texts)
    prepared = SourceText(source.text)
    return [Check(*prepared.check(text)) for text in texts]


def _key(source: str, text: str) -> str:
    return hashlib.sha256(f"{source}\n{text}".encode(errors="replace")).hexdigest()[:32]
