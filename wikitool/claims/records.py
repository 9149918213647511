"""The files under `work/audit/`, which keep what a second reader said, and the tables of them.

Each is written once under a name of its own, so two clones never conflict. A line is one JSON
object: a verdict, or a claim that was drawn for a sample.
"""

import codecs
import hashlib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any, Literal, NamedTuple

import msgspec

from wikitool.wiki.blobs import TooLarge
from wikitool.wiki.catalog.packing import Unpacker, pack
from wikitool.wiki.catalog.page_table import Derivation
from wikitool.wiki.snapshot import Snapshot

Verdict = Literal["contradicted", "unsupported", "partly", "supported"]
GRAVEST_FIRST: tuple[Verdict, ...] = ("contradicted", "unsupported", "partly", "supported")
WRONG = GRAVEST_FIRST[:2]
_LARGEST_FILE = 16 * 2**20
_MOST_TWINS, _ANYWHERE = 40, "*"


class Judgement(msgspec.Struct, tag="verdict", frozen=True, omit_defaults=True):
    claim: str  # Its key.
    page: str
    heading: str
    text: str
    verdict: Verdict
    sources: list[str]  # The hashes of those that the reader saw; the quotation's comes first.
    citations: str  # A digest of the claim's own citations at the time.
    reader: str
    date: str
    reason: str = ""
    quotation: str = ""
    twins: tuple[str, ...] = ()  # See `twins_on`.
    antecedent: str | None = None  # The key of what the reader was told that its "it" refers to.

    def may_move_to(self, path: str) -> bool:
        """False if that page already had the same words: those are not the claim that was read."""
        return _ANYWHERE not in self.twins and _digest(path) not in self.twins


def twins_on(pages: Sequence[str]) -> tuple[str, ...]:
    """Encode the pages that have an unread copy of a claim. Hashes keep private paths secret."""
    return (_ANYWHERE,) if len(pages) > _MOST_TWINS else tuple(sorted(map(_digest, pages)))


def _digest(path: str) -> str:
    return hashlib.sha256(path.encode(errors="replace")).hexdigest()[:6]


class Drawn(msgspec.Struct, tag="drawn", frozen=True, omit_defaults=True):
    claim: str
    page: str
    date: str  # Of the draw. It tells one sample from another.
    number: int  # Its place in the draw.
    verdict: Verdict | None = None  # The verdict that it had when it was drawn.
    lacks_sources: bool = False  # Whether it then also named sources that were not stored.


Line = Judgement | Drawn


class JudgementRow(NamedTuple):
    path: str  # Of the file that holds it.
    claim: str
    page: str
    verdict: str
    date: str
    packed: bytes

    @property
    def judgement(self) -> Judgement:
        return _unpack(self.packed)


class DrawnRow(NamedTuple):
    path: str
    claim: str
    page: str
    date: str
    place: int
    verdict: str | None
    lacks_sources: bool


_unpack = Unpacker(Judgement)
_decode = msgspec.json.Decoder(Line).decode


def lines_in(data: bytes) -> Iterator[Line]:
    """Parse a record file, skipping each line that is damaged or that a later release wrote."""
    for line in data.removeprefix(codecs.BOM_UTF8).splitlines():
        with suppress(msgspec.DecodeError, UnicodeError, RecursionError):
            yield _decode(line)


def as_file(lines: Sequence[Line]) -> bytes:
    return msgspec.json.Encoder().encode_lines(lines)


def read_lines(snapshot: Snapshot, path: str) -> list[Line]:
    try:
        return list(lines_in(snapshot.read_within(path, _LARGEST_FILE)))
    except (TooLarge, OSError):
        return []


def _rows(snapshot: Snapshot, paths: list[str]) -> Iterator[tuple[Any, ...]]:
    for path in paths:
        for line in read_lines(snapshot, path):
            if isinstance(line, Judgement):
                yield JudgementRow(path, line.claim, line.page, line.verdict, line.date, pack(line))
            elif 0 <= line.number < 2**31:
                yield DrawnRow(path, *msgspec.structs.astuple(line))


_RECORDS = Derivation(_rows, files=lambda snapshot: snapshot.audit_records)
JUDGEMENTS = _RECORDS.table("judgements", JudgementRow, indexed=("claim", "verdict"))
DRAWN = _RECORDS.table("drawn", DrawnRow, indexed=("date",))
