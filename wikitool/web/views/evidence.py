"""The Evidence view: for each claim, the passages that bear it out or put it in doubt."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from markupsafe import Markup

from wikitool.claims.checks import CHECKS, corrected_claim
from wikitool.claims.citations import source_at
from wikitool.claims.claim import Claim, claims_in
from wikitool.claims.contexts import contexts_of
from wikitool.claims.library import Library
from wikitool.claims.occurrences import occurrences
from wikitool.claims.quotations import QuoteResult
from wikitool.claims.source_sentences import Sentences, best_matches
from wikitool.claims.verdict import Backing, Doubt, Judged, Reading, Support
from wikitool.errors import WikiError
from wikitool.lazy import regex
from wikitool.page.model import Page
from wikitool.sources.formats.ocr import OCR_LABEL
from wikitool.sources.quotes.prose import prose
from wikitool.web import addresses
from wikitool.web.render.links import SiteLinks
from wikitool.web.render.marks import judged_claims
from wikitool.web.render.pages import render_line
from wikitool.web.site import Site
from wikitool.web.source_text import ShownSource, Span, unwrapped
from wikitool.web.view import View

_SURROUNDINGS = 260
_BETWEEN_PARAGRAPHS = regex(r"\n[ \t\r]*\n|\f")
_MOST_SOURCES = 8
_MOST_SEARCHED_SOURCES = 3


class ShownPassage(NamedTuple):
    """Words of a source, with the text around them if the reader may see that."""

    words: str
    before: str = ""
    after: str = ""
    place: str = ""
    link: tuple[str, str] | None = None  # Its address and id in the Source view.
    pdf_page: int | None = None
    span: Span | None = None
    is_ocr: bool = False


class Exhibit(NamedTuple):
    """What one cited source shows for a claim."""

    backing: Backing
    # A check's status; "nearest" for a passage that only resembles the claim; or "named" for the
    # start of the place that the citation names.
    status: str
    passage: ShownPassage | None
    is_elsewhere: bool  # The quotation is not at the place that the citation names.


class EvidenceCase(NamedTuple):
    number: int
    judged: Judged
    text: Markup
    doubts: list[str]
    reading: Reading | None
    exhibits: list[Exhibit]
    more_sources: int


def evidence_view(site: Site, path: str, only: int | None = None, revision: str = "") -> View:
    """The evidence for a page's cited claims, or `only` for one claim of that `revision`."""
    address = addresses.evidence(path)
    links = SiteLinks(site, path, addresses.top_from(address))
    blob, page = site.read_page(path)
    if only is not None:
        check_unchanged(blob, page, revision, only)
    claims = judged_claims(site, path, page)
    supported = [n for n, each in enumerate(claims) if each.support is not Support.UNCITED]
    numbers = supported if only is None else [only]
    cases = [_case(site, links, number, claims[number], only is not None) for number in numbers]
    values: dict[str, object] = {"card": site.cards[path], "cases": cases, "revision": blob}
    if site.can_write:
        values["choices"] = dict(_choices(page, [each.claim for each in claims], numbers))
    return View(address, "evidence", values)


def _choices(
    page: Page, claims: list[Claim], numbers: list[int]
) -> Iterator[tuple[int, tuple[str, list[str]]]]:
    """What each claim's forms need: a heading if its words occur twice, and its rival claims."""
    contexts = contexts_of(page, claims)
    uses = Counter(context.text for context in contexts)
    disputed = [claim for claim in claims if claim.dispute]
    for number in numbers:
        own, context = claims[number], contexts[number]
        rivals = [c for c in disputed if c.dispute == own.dispute and c.paragraph != own.paragraph]
        section = context.heading if uses[context.text] > 1 else ""
        yield number, (section, [each.shown_words for each in rivals])


def check_unchanged(blob: str, page: Page, revision: str, number: int) -> None:
    """Refuse a claim's number unless the page is still at the revision that the reader saw."""
    if not blob.startswith(revision) or not 0 <= number < len(claims_in(page)):
        raise WikiError("page-changed", "the page has changed since you opened it", "reload it")


def _case(
    site: Site, links: SiteLinks, number: int, judged: Judged, looks_closely: bool
) -> EvidenceCase:
    if judged.correction and not site.is_served:
        # An export omits the correction's details, and the passages, which may hold the old words.
        redacted = judged.correction._replace(old="", reason="", by="")
        judged = judged._replace(backing=[], correction=redacted)
    shown = judged.backing[:_MOST_SOURCES]
    exhibits = [
        _exhibit(site, judged, backing, looks_closely and rank < _MOST_SEARCHED_SOURCES)
        for rank, backing in enumerate(shown)
    ]
    reading = _reading(site, judged)
    shown_as_reading = reading and reading.doubt_kind
    doubts = [_worded(site, each) for each in judged.doubts if each.kind != shown_as_reading]
    text = render_line(judged.claim.text.replace(" | ", " · "), links)
    return EvidenceCase(
        number, judged, text, doubts, reading, exhibits, len(judged.backing) - len(shown)
    )


def _reading(site: Site, judged: Judged) -> Reading | None:
    """The second reader's verdict. Its reason and quotation show only where the sources do."""
    reading = judged.reading
    if not reading or site.is_served:
        return reading
    if all(map(site.shows_source, [reading.source, *(each.raw for each in judged.backing)])):
        return reading
    return reading._replace(reason="", quotation="")


def _worded(site: Site, doubt: Doubt) -> str:
    """A doubt as a sentence, without its passage (an exhibit has it) or withheld sources' words."""
    rival = doubt.rival if site.shows_source(doubt.source) else ""
    title = site.title_of(source_at(site.snapshot, doubt.source)[0] or doubt.source)
    if not (site.is_served and doubt.kind == corrected_claim.NAME):
        doubt = doubt._replace(source=title, passage="", rival=rival)
    message = CHECKS[doubt.kind].message(doubt).removesuffix(".")
    return f"{message[:1].upper()}{message[1:]}."


def _exhibit(site: Site, judged: Judged, backing: Backing, looks_closely: bool) -> Exhibit:
    check, is_shown = backing.check, site.shows_source(backing.raw)
    status, passage, is_elsewhere = check.status if check else "", None, False
    if check and check.passage and (is_shown or status == "verified"):
        passage, is_elsewhere = _quoted(site, backing, check)
    elif not check and is_shown and (looks_closely or backing.anchor):
        status, passage = _unquoted(site, judged, backing, looks_closely)
    return Exhibit(backing, status, passage, is_elsewhere)


def _quoted(site: Site, backing: Backing, check: QuoteResult) -> tuple[ShownPassage, bool]:
    """Return the passage, and whether it lies outside the place that the citation names."""
    is_shown = site.shows_source(backing.raw)
    # For a withheld source, show the page's quotation: the source's passage would also hold what
    # an ellipsis in the quotation leaves out.
    passage = ShownPassage(check.passage if is_shown else backing.quotation, place=check.place)
    if not (is_shown or backing.anchor):
        return passage, False
    source = site.source_text(backing.raw)
    span = source.span_cited(backing.anchor, backing.quotation, check.passage, check.position)
    if not span:
        return passage, False
    named, found = source.span_named(backing.anchor), _passage_at(source, span)
    is_elsewhere = bool(named and not span.touches(named))
    return found if is_shown else passage._replace(place=found.place), is_elsewhere


def _unquoted(
    site: Site, judged: Judged, backing: Backing, may_search_all: bool
) -> tuple[str, ShownPassage | None]:
    """The sentence that is most like the claim, within the place that the citation names."""
    source, library = site.source_text(backing.raw), site.snapshot.view(Library)
    named = source.span_named(backing.anchor)
    if not (named or may_search_all):
        return "", None
    start, end = named or (0, len(source.text))
    text = source.text[start:end]
    sentences = (
        Sentences(text, prose(text), library.analyser)
        if named
        else library.source(source.raw).sentences
    )
    for match in best_matches({source.raw: sentences}, judged.claim.searched_words, 1):
        words = sentences[match.number]
        if found := next(occurrences(text, words), None):
            return "nearest", _passage_at(source, Span(start + found[0], start + found[1]))
        if not named:
            return "nearest", ShownPassage(words, place=sentences.place(match.number))
    if not named:
        return "", None
    opening = start + len(text) - len(text.lstrip())
    return "named", _passage_at(source, Span(opening, opening))


def _passage_at(source: ShownSource, span: Span) -> ShownPassage:
    text = source.text
    before = _BETWEEN_PARAGRAPHS.split(text[max(0, span.start - _SURROUNDINGS) : span.start])[-1]
    after = _BETWEEN_PARAGRAPHS.split(text[span.end : span.end + _SURROUNDINGS])[0]
    if len(before) == _SURROUNDINGS:
        before = "…" + re.sub(r"^\S{0,30}\s", "", before)
    if len(after) == _SURROUNDINGS:
        after = re.sub(r"\s\S{0,30}$", "", after) + "…"
    is_pdf = source.extracted and source.extracted.kind == "pdf"
    return ShownPassage(
        words=unwrapped(text[span.start : span.end]),
        before=unwrapped(before.replace(OCR_LABEL, "").lstrip()),
        after=unwrapped(after.replace(OCR_LABEL, "").rstrip()),
        place=source.name_of_place(span.start),
        link=source.place_of(span.start),
        pdf_page=source.page_at(span.start) if is_pdf else None,
        span=span,
        is_ocr=source.is_scanned(source.page_at(span.start)),
    )
