"""The one judge: it runs every check on each claim that a stored source covers.

Only `verdicts` calls it, to fill the catalog's rows. Everything else reads those.
"""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, groupby
from typing import TYPE_CHECKING, Any, NamedTuple

from wikitool.claims import rows
from wikitool.claims.check import Case
from wikitool.claims.checks import CHECKS, figure_mismatch, figure_not_found
from wikitool.claims.citations import Citation, Leads, resolved
from wikitool.claims.claim import claims_in, empty_claim
from wikitool.claims.contexts import contexts_of
from wikitool.claims.coverage import Covered, coverage_of
from wikitool.claims.library import Library, SourceGroup
from wikitool.claims.quotations import NOT_ATTRIBUTED, QuoteResult, check_all
from wikitool.claims.verdict import Backing, Doubt, Rulings, Support
from wikitool.claims.vocabulary import content_of
from wikitool.page.model import parse
from wikitool.wiki.catalog.packing import pack
from wikitool.wiki.snapshot import Snapshot
from wikitool.wiki.tables import FindingRow

if TYPE_CHECKING:
    from wikitool.claims.readings import Readings

_Rows = Iterator[tuple[Any, ...]]
# Where several sources may hold a quotation, an unreadable one beats one that lacks it.
_BEST_FIRST = ("verified", "unchecked", "not-found")


class _Quote(NamedTuple):
    """Quoted words, and the citations of which one should hold them."""

    text: str
    line: int
    among: list[Citation]
    is_attributed: bool = True  # Otherwise they may be scare quotes, and must not block.


def judge(
    snapshot: Snapshot,
    leads: Mapping[str, Leads],
    readings: "Readings | None",
    rulings: Mapping[str, Rulings],
) -> _Rows:
    """The rows of these pages. Each source is searched once, for the quotations of them all."""
    judges = [
        _PageJudge(snapshot, path, own, readings, rulings.get(path, Rulings()))
        for path, own in reversed(list(leads.items()))
    ]
    quotes = (quote for each in judges for quote in each.quotes())
    results = check_all(snapshot, ((each.raw, q.text) for q in quotes for each in q.among))
    while judges:  # Dropping each finished judge frees its sources' texts.
        yield from judges.pop().all_rows(results)


class _PageJudge:
    def __init__(
        self,
        snapshot: Snapshot,
        path: str,
        leads: Leads,
        readings: "Readings | None",
        rulings: Rulings,
    ) -> None:
        self._library = snapshot.view(Library)
        self._path, self._page = path, snapshot.reread(path)
        self._readings, self._rulings = readings, rulings
        self._claims, self._page_wide = coverage_of(self._page, leads)
        self._contexts = contexts_of(self._page, [each.claim for each in self._claims])
        self._whole_page = _by_raw(self._page_wide)
        # A footnote's quotation is checked even if no claim uses the footnote.
        self._noted = _quoted_in_notes(resolved(leads, self._page.citations))
        self._consulted: set[str] = set()
        self._quoted_cases: list[Case] = []
        # Claims that share a footnote share its doubts. Each has its claim's unstored sources.
        self._findings: dict[Doubt, Sequence[str]] = {}

    def quotes(self) -> Iterator[_Quote]:
        return chain(self._noted, *map(self._quoted_in_claim, self._claims))

    def all_rows(self, results: Mapping[tuple[str, str], QuoteResult]) -> _Rows:
        """The page's rows. `results` must hold a result for each of `quotes()`."""
        path, self._results = self._path, results
        yield from self._claim_rows()
        yield from (rows.PageSource(path, *each[:3]) for each in self._whole_page.values())
        yield from (rows.Consulted(path, file) for file in sorted(self._consulted))
        self._check_headings()
        yield from self._quotation_rows()
        for doubt, unstored in self._findings.items():
            check = CHECKS[doubt.kind]
            said = check.message(doubt), check.advice(doubt, unstored)
            lacks_sources = check.may_be_settled_by(doubt, unstored)
            yield FindingRow(path, doubt.kind, doubt.line, *said, doubt.subject, "", lacks_sources)

    def _claim_rows(self) -> _Rows:
        """A row for each claim's verdict, and then the rows that count them."""
        path, page_sources = self._path, self._library.group(self._whole_page)
        page_wide = {each.source for each in self._whole_page.values()}
        ruled = {*self._rulings.stated, *self._rulings.repeating}
        of_the_page: Counter[str] = Counter()
        by_source: Counter[tuple[str, str]] = Counter()
        for covered, context in zip(self._claims, self._contexts, strict=True):
            ordinal, support = covered.claim.ordinal, Support.UNCITED
            is_judged = covered.has_a_source or ordinal in ruled
            if is_judged and (found := self._verdict(covered, page_sources)):
                support, details = found
                turn = _audit_turn(support, details, context.text) if covered.has_a_source else -1
                verdict = details.reading.verdict if details.reading else ""
                yield rows.ClaimRow(
                    path, ordinal, support.value, pack(details), context.key, turn, verdict
                )
                sources = {each.source for each in details.backing} - page_wide
                by_source.update((source, support.value) for source in sources)
            of_the_page[support.value] += 1
        for name, count in of_the_page.items():
            yield rows.PageSupport(path, name, count)
            if name != Support.UNCITED:
                by_source.update({(source, name): count for source in page_wide})
        for (source, name), count in by_source.items():
            yield rows.SourceSupport(path, source, name, count)

    def _verdict(
        self, covered: Covered, page_sources: SourceGroup
    ) -> tuple[Support, rows.Details] | None:
        """None if the claim follows the owner against its sources, and so rests on none of them."""
        ordinal = covered.claim.ordinal
        context = self._contexts[ordinal]
        if word := self._rulings.stated.get(ordinal):  # It overrules every check and reader.
            own = list(_by_raw(covered.own).values())
            return Support.STATED, rows.Details(own, [], False, None, word)
        quoted, nearby = self._quotations(covered), _by_raw(covered.nearby)
        own = quoted + [nearby[raw] for raw in nearby if all(each.raw != raw for each in quoted)]
        sources = page_sources.after(raw for raw in nearby if raw not in self._whole_page)
        case = Case(covered, quoted, sources, self._page_wide, context.frame)
        self._quoted_cases += [case] if quoted else []
        if self._readings:  # None in a wiki that was never audited.
            reading, files = self._readings.find(self._path, context, own, self._whole_page)
            self._consulted |= files
            case.reading = self._rulings.holding(ordinal, reading)
        case.corrected_by = self._rulings.repeating.get(ordinal)
        found = self._run_checks(case)
        doubts = [each for each in found if CHECKS[each.kind].makes_doubtful]
        if doubts and ordinal in self._rulings.agreeing:
            return None
        self._findings |= {d: case.unstored for d in found if not CHECKS[d.kind].is_excused(case)}
        details = rows.Details(
            own, doubts, case.is_derived, case.reading, None, bool(case.unstored)
        )
        if doubts:
            return Support.DOUBTFUL, details
        if case.reading and case.reading.verdict == "supported":
            return Support.CONFIRMED, details
        return Support.QUOTED if case.is_quoted else Support.CITED, details

    def _run_checks(self, case: Case) -> list[Doubt]:
        checks = [c for c in CHECKS.values() if case.sources.sources or not c.needs_a_source]
        found = dict.fromkeys(
            doubt if doubt.line else doubt._replace(line=case.claim.line_of(doubt.subject))
            for check in checks
            for doubt in check.find(case)
        )
        return list(found)

    def _quotations(self, covered: Covered) -> list[Backing]:
        """The quotations of the claim's own footnotes, then the words that it quotes itself."""
        noted = map(self._best_result, _quoted_in_notes(covered.own))
        in_claim = map(self._best_result, self._quoted_in_claim(covered))
        found: dict[tuple[str, str], Backing] = {}
        # A quotation in the claim's own text is ignored if it has a short gap: it proves nothing.
        for each, _ in (*noted, *(pair for pair in in_claim if not pair[1].left_out)):
            found.setdefault((each.raw, each.quotation), each)
        return list(found.values())

    def _quoted_in_claim(self, covered: Covered) -> list[_Quote]:
        claim = covered.claim
        if not (covered.nearby or self._page_wide) or not claim.quotations:
            return []
        covering = [*covered.nearby, *self._page_wide]
        among = [each for each in covering if each.raw]
        # Or the words may be those of the missing one.
        are_all_stored = among == covering and not covered.unstored
        return [
            _Quote(text, claim.line_of(text), among, is_attributed and are_all_stored)
            for text, is_attributed in (claim.quotations.items() if among else ())
        ]

    def _best_result(self, quote: _Quote) -> tuple[Backing, QuoteResult]:
        tries = [(each, self._results[each.raw, quote.text]) for each in quote.among]
        best, result = min(tries, key=lambda pair: _BEST_FIRST.index(pair[1].status))
        if result.status == "not-found" and not quote.is_attributed:
            result = result._replace(status="unchecked", problem=NOT_ATTRIBUTED)
        backing = Backing(best.source, best.raw, best.cited.anchor, quote.text, result, quote.line)
        return backing, result

    def _quotation_rows(self) -> _Rows:
        """A row for each footnote's quotation. Their doubts join the page's findings."""
        noted = list(map(self._best_result, self._noted))
        texts, no_claim = {each.text for each in self._noted}, Covered(empty_claim(self._page))
        case = Case(no_claim, [each for each, _ in noted], self._library.group(()))
        for check in CHECKS.values() if noted else ():
            self._findings |= {d: () for d in check.find(case) if d.subject in texts}
        for (source, raw, anchor, text, _, line), result in noted:
            is_placed = anchor and result.status == "verified"
            if is_placed and (places := self._library.source(raw).places):
                position = places.position_cited(anchor, text, result.position)
                result = result._replace(position=position)
            yield rows.Quotation(self._path, line, source, raw, text, *result)

    def _check_headings(self) -> None:
        """A heading is no claim, but its figures must not contradict the quotations below it."""
        starts = [section.start for section in self._page.sections]
        under = groupby(self._quoted_cases, key=lambda case: bisect_right(starts, case.claim.start))
        for number, cases in under:
            if number and any(map(str.isdecimal, title := self._page.sections[number - 1].title)):
                line = self._page.line_at(starts[number - 1])
                doubts = _doubts_of_heading(title, list(cases), self._library)
                self._findings |= {each._replace(line=line): () for each in doubts}


def _doubts_of_heading(title: str, below: list[Case], library: Library) -> Iterator[Doubt]:
    """Check a heading against the claims `below` it. A figure that a source has passes."""
    quotations = [backing for case in below for backing, _ in case.with_status("verified")]
    if not quotations or any(case.is_derived for case in below):
        return
    sources = library.group(each.path for case in below for each in case.sources.sources)
    quoted = content_of(" ".join(each.quotation for each in quotations), library.language)
    for claim in claims_in(parse(title)):
        case = Case(Covered(claim), quotations, sources)
        # "Top 20 tips" and "Update of 5 March" need not come from a source.
        is_on_their_matter = not quoted.isdisjoint(content_of(claim.words, library.language))
        for figure in claim.figures:
            is_a_measure = not (figure.is_bare or figure.is_date)
            if (is_a_measure or is_on_their_matter) and not sources.give(figure):
                missing = figure_not_found.NAME, figure.text
                for doubt in (*figure_mismatch.CHECK.find(case), *figure_not_found.find(case)):
                    if figure.text in doubt.subject:
                        yield Doubt(*missing, doubt.source) if figure.is_date else doubt


def _audit_turn(support: Support, details: rows.Details, text: str) -> int:
    """The claim's rank in the audit's queue: least checked first, and figures before words."""
    if support is Support.STATED:
        return -1
    if details.reading:
        return 0
    if details.lacks_sources:  # It goes last, since a reader may be unable to settle it.
        return 7
    turn = {Support.DOUBTFUL: 1, Support.CITED: 3, Support.QUOTED: 5}[support]
    return turn if any(map(str.isdigit, text)) else turn + 1


def _quoted_in_notes(citations: Iterable[Citation]) -> list[_Quote]:
    # A citation of a summary page has become one for each of its raw files.
    by_link = groupby((each for each in citations if each.raw), key=lambda each: each.cited)
    groups = [(cited, list(among)) for cited, among in by_link if cited.quotations]
    return [_Quote(text, cited.line, among) for cited, among in groups for text in cited.quotations]


def _by_raw(citations: Iterable[Citation]) -> dict[str, Backing]:
    found: dict[str, Backing] = {}
    for each in citations:
        if each.raw and each.raw not in found:
            found[each.raw] = Backing(each.source, each.raw, each.cited.anchor)
    return found
