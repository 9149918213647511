"""Check quotations against their sources, each only once."""

import hashlib
import json
from collections.abc import Iterable
from typing import NamedTuple

from wikitool.sources.texts import read_source, text_key
from wikitool.wiki.snapshot import Snapshot

NOT_ATTRIBUTED = "not attributed"  # A `problem`: the words may be in scare quotes.


class QuoteResult(NamedTuple):
    status: str  # "verified", "unchecked" or "not-found"
    passage: str = ""
    place: str = ""
    left_out: str = ""
    position: int = 0  # Where the passage starts in the source's text.
    problem: str = ""  # Why the source has no text.


def brief(quotation: str) -> str:
    """The quotation in quote marks, short enough for a message."""
    return f'"{quotation}"' if len(quotation) <= 80 else f'"{quotation[:79]}…"'


def check_all(
    snapshot: Snapshot, pairs: Iterable[tuple[str, str]]
) -> dict[tuple[str, str], QuoteResult]:
    """Check each pair of raw file and quotation."""
    wanted: dict[str, set[str]] = {}
    for raw, text in pairs:
        wanted.setdefault(raw, set()).add(text)
    results: dict[tuple[str, str], QuoteResult] = {}
    fresh: dict[str, str] = {}
    for raw, texts in wanted.items():
        # Missing bytes get no hash, so that no cached result vouches for them.
        sha256 = snapshot.raw_hashes.get(raw, "") if snapshot.has_bytes(raw) else ""
        source = text_key(snapshot, raw, sha256)
        keys = {text: _key(source, text) for text in texts}
        known = snapshot.catalog.memos("quotation", keys.values())
        found = {text: QuoteResult(*json.loads(known[k])) for text, k in keys.items() if k in known}
        if unseen := [text for text in keys if text not in found]:
            found |= zip(unseen, _check(snapshot, raw, sha256, unseen), strict=True)
        fresh |= {keys[text]: json.dumps(found[text]) for text in unseen if not found[text].problem}
        results |= {(raw, text): result for text, result in found.items()}
    snapshot.catalog.save_memos("quotation", fresh)
    return results


def _check(snapshot: Snapshot, raw: str, sha256: str, texts: list[str]) -> list[QuoteResult]:
    from wikitool.claims.library import Library
    from wikitool.sources.quotes.quotes import SourceText

    source = read_source(snapshot, raw, sha256)
    if not source.extracted:
        return [QuoteResult("unchecked", problem=source.problem)] * len(texts)
    snapshot.view(Library).keep(raw, source.only_text())
    prepared = SourceText(source.extracted, texts)
    return [QuoteResult(*prepared.check(text)) for text in texts]


def _key(source: str, text: str) -> str:
    return hashlib.sha256(f"{source}\n{text}".encode(errors="replace")).hexdigest()[:32]
