"""Judge claims: whether the quotations and figures of each hold in the sources that cover it."""

from collections.abc import Callable, Iterable, Iterator
from enum import StrEnum
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from wikitool.evidence.citations import Citation
from wikitool.evidence.coverage import Covered, covered_claims
from wikitool.evidence.doubts import Doubt, DoubtKind
from wikitool.evidence.library import Library
from wikitool.evidence.quotations import Check, check_all
from wikitool.page.outline import DERIVED
from wikitool.wiki.snapshot import Snapshot

if TYPE_CHECKING:
    from wikitool.page.claims import Claim

_PAGES_AT_ONCE = 500
_MOST_EXPLAINED = 10  # Of one claim's doubts.
_NO_RAW_FILE = Check("unchecked", problem="it has no raw file")

_Checks = dict[tuple[str, str], Check]


class Support(StrEnum):
    QUOTED = "quoted"
    CITED = "cited"
    DOUBTFUL = "doubtful"
    UNCITED = "uncited"


class Backing(NamedTuple):
    """A source that covers a claim, with one of the claim's quotations from it, if it has any."""

    source: str  # The source page, or the raw file if it has none.
    holder: str  # The file that holds its text.
    quotation: str = ""
    check: Check | None = None
    anchor: str = ""


class Judged(NamedTuple):
    path: str
    claim: "Claim"
    support: Support
    backing: list[Backing]
    doubts: list[Doubt]
    is_derived: bool = False


def judge(
    snapshot: Snapshot,
    paths: Iterable[str],
    claims_of: Callable[[Snapshot, str], list[Covered]] = covered_claims,
) -> Iterator[Judged]:
    """The claims of these pages, in order: all, or those that `claims_of` chooses."""
    remaining = iter(paths)
    while some := list(islice(remaining, _PAGES_AT_ONCE)):
        covered = [each for path in some for each in claims_of(snapshot, path)]
        yield from judge_covered(snapshot, covered)


def judge_covered(snapshot: Snapshot, covered: list[Covered]) -> Iterator[Judged]:
    checks = check_all(snapshot, (pair for each in covered for pair in _quoted_pairs(each)))
    return (_judged(snapshot.view(Library), each, checks) for each in covered)


def explained(snapshot: Snapshot, judged: Judged) -> list[Doubt]:
    """Its doubts, each with the source's own words. It takes time to find those."""
    if not judged.doubts:
        return []
    from wikitool.evidence.figure_check import with_nearest_sentence, with_whole_sentence

    library = snapshot.view(Library)
    sources = [library.source(holder) for holder in dict.fromkeys(b.holder for b in judged.backing)]
    doubts = list(judged.doubts)
    for number, doubt in enumerate(doubts[:_MOST_EXPLAINED]):
        if doubt.kind == DoubtKind.FIGURE_NOT_FOUND:
            doubts[number] = with_nearest_sentence(doubt, judged.claim, sources)
        elif doubt.kind == DoubtKind.FIGURE_MISMATCH:
            doubts[number] = with_whole_sentence(doubt, library.source(doubt.source))
    return doubts


def _quoted_pairs(covered: Covered) -> Iterator[tuple[str, str]]:
    for citation in covered.own:
        if citation.raw:
            for text in (*citation.cited.quotations, *covered.claim.quotations):
                yield citation.raw, text


def _judged(library: Library, covered: Covered, checks: _Checks) -> Judged:
    path, claim, own, inherited = covered
    if not own and not inherited:
        return Judged(path, claim, Support.UNCITED, [], [])
    backing = _backing(covered, checks)
    quoted = [(each, each.check) for each in backing if each.check]
    doubts = [_doubt(each, check) for each, check in quoted if check.status != "verified"]
    is_derived = any(DERIVED in citation.cited.remarks for citation in own or inherited)
    unproved = []
    if claim.figures:
        from wikitool.evidence.figure_check import Quoted, figure_doubts

        verified = [
            Quoted(library.source(each.holder), each.quotation, check.passage, check.place)
            for each, check in quoted
            if check.status == "verified"
        ]
        holders = dict.fromkeys(each.holder for each in backing)
        unproved = list(figure_doubts(claim, verified, list(map(library.source, holders))))
    if not is_derived:
        doubts += dict.fromkeys(unproved)
    if doubts:
        support = Support.DOUBTFUL
    else:
        support = Support.QUOTED if quoted and not unproved else Support.CITED
    return Judged(path, claim, support, backing, doubts, is_derived)


def _backing(covered: Covered, checks: _Checks) -> list[Backing]:
    def backed(citation: Citation, text: str = "") -> Backing:
        check = checks.get((citation.raw, text), _NO_RAW_FILE) if text else None
        source = citation.source or citation.stand_in
        return Backing(source, citation.holder, text, check, citation.cited.anchor)

    own = covered.own
    found = {(c.holder, text): backed(c, text) for c in own for text in c.cited.quotations}
    for text in covered.claim.quotations if own else ():  # These may be from any of its sources.
        tries = [backed(citation, text) for citation in own]
        best = next((t for t in tries if t.check and t.check.status == "verified"), tries[0])
        if not (best.check and best.check.left_out):  # A short gap proves nothing either way.
            found.setdefault((best.holder, text), best)
    holders = {holder for holder, _ in found}
    for citation in (*own, *covered.inherited):
        if citation.holder not in holders:
            found.setdefault((citation.holder, ""), backed(citation))
    return list(found.values())


def _doubt(backing: Backing, check: Check) -> Doubt:
    kind = DoubtKind.QUOTE_NOT_FOUND if check.status == "not-found" else DoubtKind.QUOTE_UNCHECKED
    return Doubt(kind, backing.quotation, backing.holder, check.passage, check.place)
