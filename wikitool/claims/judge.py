"""The one judge: it runs every check on each claim that a stored source covers.

Only `verdicts` calls it, to fill the catalog's rows. Everything else reads those.
"""

from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import groupby
from typing import Any, NamedTuple

from wikitool.claims import rows
from wikitool.claims.check import Case
from wikitool.claims.checks import CHECKS
from wikitool.claims.citations import Citation, Leads, resolved
from wikitool.claims.claim import empty_claim
from wikitool.claims.contexts import Context, contexts_of
from wikitool.claims.coverage import Coverage, Covered, coverage_of
from wikitool.claims.disclaimers import disclaimed
from wikitool.claims.library import Library
from wikitool.claims.quotations import NOT_ATTRIBUTED, QuoteResult, check_all
from wikitool.claims.readings import Readings
from wikitool.claims.verdict import Backing, Doubt, Rulings, Support
from wikitool.page.model import Page
from wikitool.page.outline import DERIVED
from wikitool.wiki.snapshot import Snapshot
from wikitool.wiki.tables import FindingRow

_Results = Mapping[tuple[str, str], QuoteResult]
# Of several sources that may hold some words, one that cannot be read beats one that lacks them.
_BEST_FIRST = ("verified", "unchecked", "not-found")


class _Quote(NamedTuple):
    """Quoted words, and the citations of which one should hold them."""

    text: str
    line: int
    among: list[Citation]
    is_attributed: bool = True  # Otherwise they may be scare quotes, and must not block.


class _Docket(NamedTuple):
    """One page, ready to be judged."""

    path: str
    page: Page
    coverage: Coverage
    noted: list[_Quote]  # The quotations of all its footnotes, whether a claim uses them or not.

    def quotes(self) -> Iterator[_Quote]:
        yield from self.noted
        for covered in self.coverage.claims:
            yield from _quoted_in_claim(covered, self.coverage)


def judge(
    snapshot: Snapshot,
    leads: Mapping[str, Leads],
    readings: Readings,
    rulings_on: Callable[[str, Page], Rulings] = lambda path, page: Rulings(),
) -> Iterator[tuple[Any, ...]]:
    """The rows of these pages. Each source is searched once, for the quotations of them all."""
    dockets = [_docket(path, snapshot.reread(path), own) for path, own in leads.items()]
    quotes = (quote for docket in dockets for quote in docket.quotes())
    results = check_all(snapshot, ((each.raw, q.text) for q in quotes for each in q.among))
    for docket in dockets:
        rulings = rulings_on(docket.path, docket.page)
        yield from _PageJudge(snapshot.view(Library), docket, results, readings, rulings).all_rows()


def _docket(path: str, page: Page, leads: Leads) -> _Docket:
    noted = _quoted_in_notes(resolved(leads, page.citations))
    return _Docket(path, page, coverage_of(page, leads), noted)


def _quoted_in_notes(citations: Iterable[Citation]) -> list[_Quote]:
    # A citation of a summary page has become one for each of its raw files.
    by_link = groupby(_stored(citations), key=lambda citation: citation.cited)
    groups = [(cited, list(among)) for cited, among in by_link if cited.quotations]
    return [_Quote(text, cited.line, among) for cited, among in groups for text in cited.quotations]


def _quoted_in_claim(covered: Covered, coverage: Coverage) -> list[_Quote]:
    claim = covered.claim
    if not (covered.nearby or coverage.whole_page) or not claim.quotations:
        return []
    covering = [*covered.nearby, *coverage.whole_page]
    among = _stored(covering)
    are_all_stored = len(among) == len(covering)  # Or the words may be those of the missing one.
    return [
        _Quote(text, claim.line_of(text), among, is_attributed and are_all_stored)
        for text, is_attributed in (claim.quotations.items() if among else ())
    ]


def _stored(citations: Iterable[Citation]) -> list[Citation]:
    return [each for each in citations if each.raw]


class _PageJudge:
    def __init__(
        self,
        library: Library,
        docket: _Docket,
        results: _Results,
        readings: Readings,
        rulings: Rulings,
    ) -> None:
        self._rulings = rulings
        self._readings = readings
        self._consulted: set[str] = set()
        self._library = library
        self._docket = docket
        self._results = results
        self._whole_page = _by_raw(docket.coverage.whole_page)
        self._page_sources = library.group(self._whole_page)
        self._quoted_cases: list[Case] = []
        self._findings: dict[Doubt, None] = {}  # Claims that share a footnote share its doubts.

    def all_rows(self) -> Iterator[tuple[Any, ...]]:
        yield from self._claim_rows()
        path = self._docket.path
        for each in self._whole_page.values():
            yield rows.PageSource(path, each.source, each.raw, each.anchor)
        for quote in self._docket.noted:
            best, result = self._looked_up(quote)
            is_placed = best.anchor and result.status == "verified"
            if is_placed and (places := self._library.source(best.raw).places):
                position = places.position_cited(best.anchor, quote.text, result.position)
                result = result._replace(position=position)
            yield rows.Quotation(path, quote.line, best.source, best.raw, quote.text, *result)
        yield from (rows.Consulted(path, file) for file in sorted(self._consulted))
        self._check_headings()
        yield from self._finding_rows()

    def _claim_rows(self) -> Iterator[tuple[Any, ...]]:
        """Each verdict, and then their counts."""
        path = self._docket.path
        page_wide = {each.source for each in self._whole_page.values()}
        of_the_page: Counter[str] = Counter()
        by_source: Counter[tuple[str, str]] = Counter()
        claims = self._docket.coverage.claims
        contexts = contexts_of(self._docket.page, [each.claim for each in claims])
        exempt = disclaimed(self._docket.page, [each.claim for each in claims])
        for covered, context in zip(claims, contexts, strict=True):
            support = Support.UNCITED
            ordinal = covered.claim.ordinal
            has_a_source = bool(
                _stored(covered.nearby) or (self._whole_page and ordinal not in exempt)
            )
            if (
                has_a_source
                or ordinal in self._rulings.stated
                or ordinal in self._rulings.repeating
            ):
                support, details = self._verdict(covered, context)
                yield rows.claim_row(path, ordinal, context, support, details, has_a_source)
                sources = {each.source for each in details.backing} - page_wide
                by_source.update((source, support.value) for source in sources)
            of_the_page[support.value] += 1
        for name, count in of_the_page.items():
            yield rows.PageSupport(path, name, count)
            if name != Support.UNCITED:
                by_source.update({(source, name): count for source in page_wide})
        for (source, name), count in by_source.items():
            yield rows.SourceSupport(path, source, name, count)

    def _verdict(self, covered: Covered, context: Context) -> tuple[Support, rows.Details]:
        ordinal = covered.claim.ordinal
        if word := self._rulings.stated.get(ordinal):  # It overrules every check and reader.
            return Support.STATED, rows.Details(
                [*_by_raw(covered.own).values()], [], False, None, word
            )
        quoted, nearby = self._quotations(covered), _by_raw(covered.nearby)
        near = self._library.group(raw for raw in nearby if raw not in self._whole_page)
        is_derived = any(DERIVED in each.cited.remarks for each in covered.nearby)
        case = Case(covered.claim, quoted, [near, self._page_sources], is_derived, self._library)
        case.frame, case.cited = context.frame, [each.cited.target for each in covered.own]
        case.nearby, case.page_wide = covered.nearby, self._docket.coverage.whole_page
        case.fields = self._docket.page.fields
        self._quoted_cases += [case] if quoted else []
        own = quoted + [nearby[raw] for raw in nearby if all(each.raw != raw for each in quoted)]
        case.reading, files = self._readings.on(self._docket.path, context, own, self._whole_page)
        self._consulted |= files
        case.reading = self._rulings.holding(ordinal, case.reading)
        case.corrected_by = self._rulings.repeating.get(ordinal)
        doubts = [each for each in self._found(case) if CHECKS[each.kind].makes_doubtful]
        details = rows.Details(own, doubts, is_derived, case.reading)
        if doubts:
            return Support.DOUBTFUL, details
        if case.reading and case.reading.verdict == "supported":
            return Support.CONFIRMED, details
        return Support.QUOTED if case.is_quoted else Support.CITED, details

    def _quotations(self, covered: Covered) -> list[Backing]:
        """Those of its own footnotes, then the words that it quotes itself."""
        noted = map(self._looked_up, _quoted_in_notes(covered.own))
        in_claim = map(self._looked_up, _quoted_in_claim(covered, self._docket.coverage))
        found: dict[tuple[str, str], Backing] = {}
        # In running prose, a short gap proves nothing either way.
        for each, _ in (*noted, *(pair for pair in in_claim if not pair[1].left_out)):
            found.setdefault((each.raw, each.quotation), each)
        return list(found.values())

    def _found(self, case: Case) -> list[Doubt]:
        has_a_source = any(group.sources for group in case.sources)
        checks = [each for each in CHECKS.values() if has_a_source or not each.needs_a_source]
        found = [doubt for check in checks for doubt in check.find(case)]
        placed = dict.fromkeys(
            doubt if doubt.line else doubt._replace(line=case.claim.line_of(doubt.subject))
            for doubt in found
        )
        self._findings |= placed
        return list(placed)

    def _check_headings(self) -> None:
        page = self._docket.page
        starts = [section.start for section in page.sections]
        under = groupby(self._quoted_cases, key=lambda case: bisect_right(starts, case.claim.start))
        for number, cases in under:
            if number and any(map(str.isdecimal, title := page.sections[number - 1].title)):
                from wikitool.claims.headings import doubts_of_heading

                line = page.line_at(starts[number - 1])
                doubts = doubts_of_heading(title, list(cases))
                self._findings |= dict.fromkeys(each._replace(line=line) for each in doubts)

    def _finding_rows(self) -> Iterator[FindingRow]:
        """A footnote's quotation is checked even if no claim uses the footnote."""
        quoted = [self._looked_up(quote)[0] for quote in self._docket.noted]
        texts = {each.quotation for each in quoted}
        case = Case(empty_claim(self._docket.page), quoted, [], False, self._library)
        for check in CHECKS.values() if quoted else ():
            self._findings |= dict.fromkeys(d for d in check.find(case) if d.subject in texts)
        for doubt in self._findings:
            check = CHECKS[doubt.kind]
            said = check.message(doubt), check.action(doubt)
            yield FindingRow(self._docket.path, doubt.kind, doubt.line, *said, doubt.subject, "")

    def _looked_up(self, quote: _Quote) -> tuple[Backing, QuoteResult]:
        tries = [(each, self._results[each.raw, quote.text]) for each in quote.among]
        best, result = min(tries, key=lambda pair: _BEST_FIRST.index(pair[1].status))
        if result.status == "not-found" and not quote.is_attributed:
            result = result._replace(status="unchecked", problem=NOT_ATTRIBUTED)
        return _backing(best)._replace(quotation=quote.text, check=result, line=quote.line), result


def _by_raw(citations: Iterable[Citation]) -> dict[str, Backing]:
    found: dict[str, Backing] = {}
    for each in _stored(citations):
        found.setdefault(each.raw, _backing(each))
    return found


def _backing(citation: Citation) -> Backing:
    return Backing(citation.source, citation.raw, citation.cited.anchor)
