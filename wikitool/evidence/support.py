"""Judge claims: which citations cover each, and whether its quotations and figures hold."""

from collections.abc import Callable, Iterable, Iterator
from enum import StrEnum
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from wikitool.evidence.citations import Citation, citations_of, inline_citations, resolved
from wikitool.evidence.doubts import Doubt, DoubtKind
from wikitool.evidence.library import Library
from wikitool.evidence.quotations import Check, check_all
from wikitool.page.outline import DERIVED, Cited, Form, Outline
from wikitool.page.targets import LinkKind, wikilink
from wikitool.wiki.resolver import Resolution
from wikitool.wiki.snapshot import Snapshot

if TYPE_CHECKING:
    from wikitool.page.claims import Claim
    from wikitool.page.model import Page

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


class Covered(NamedTuple):
    """A claim, and the citations that cover it."""

    path: str
    claim: "Claim"
    own: list[Citation]
    inherited: list[Citation]  # From a later claim of its paragraph, and from the page.


def cites_a_source(snapshot: Snapshot, path: str, outline: Outline) -> bool:
    """If not, all of a page's claims are uncited, and its text need not be read to know that."""
    return _cites_apart_from_links(snapshot, path, outline) or bool(
        inline_citations(snapshot, path, outline)
    )


def _cites_apart_from_links(snapshot: Snapshot, path: str, outline: Outline) -> bool:
    """In a footnote or a field, or as a source page cites its own source."""
    return bool(outline.face.source) or any(
        citation.holder for citation in citations_of(snapshot, path, outline)
    )


def judge(snapshot: Snapshot, paths: Iterable[str]) -> Iterator[Judged]:
    """The claims of these pages, in order."""
    return _judge_in_parts(snapshot, paths, covered_claims)


def judge_figures(snapshot: Snapshot, paths: Iterable[str]) -> Iterator[Judged]:
    """Only the claims that state a figure, and that a citation covers."""
    return _judge_in_parts(snapshot, paths, _covered_figures)


def _judge_in_parts(
    snapshot: Snapshot, paths: Iterable[str], claims_of: Callable[[Snapshot, str], list[Covered]]
) -> Iterator[Judged]:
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


def covered_claims(snapshot: Snapshot, path: str) -> list[Covered]:
    """A page's claims with their citations, for which no source is read."""
    page = snapshot.page(path)
    return _covered(snapshot, path, page, page.claims)


def _covered_figures(snapshot: Snapshot, path: str) -> list[Covered]:
    outline = snapshot.outline(path)
    if not outline.may_state_figures:
        return []
    lines = None
    if not _cites_apart_from_links(snapshot, path, outline):
        links = [citation.cited for citation in inline_citations(snapshot, path, outline)]
        if not links:
            return []
        # A Markdown link may be a definition, which claims on other lines refer to.
        if all(link.target.kind == LinkKind.WIKILINK for link in links):
            lines = {link.line for link in links}
    from wikitool.page.claim_finding import claims_near_figures

    page = snapshot.page(path)
    claims = claims_near_figures(page, lines)
    covered = _covered(snapshot, path, page, claims) if claims else []
    return [each for each in covered if (each.own or each.inherited) and each.claim.figures]


def _covered(snapshot: Snapshot, path: str, page: "Page", claims: "list[Claim]") -> list[Covered]:
    def to_sources(cited: Iterable[Cited]) -> list[Citation]:
        return [each for each in resolved(snapshot, path, cited) if each.holder]

    whole_page = to_sources(cited for cited in page.citations if cited.in_frontmatter)
    if source := snapshot.sources.get(path):
        itself = Cited(wikilink(""), 1, Form.FIELD)
        whole_page.insert(0, Citation(itself, Resolution("found", path), path, source.raw))
    covered = []
    later: list[Citation] = []
    paragraph = -1
    for claim in reversed(claims):
        own = to_sources(claim.citations)
        if own or claim.paragraph != paragraph:
            later, paragraph = own, claim.paragraph
        covered.append(Covered(path, claim, own, whole_page if own else later + whole_page))
    return covered[::-1]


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
