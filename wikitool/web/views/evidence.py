"""The Evidence view: for each claim, the passages that bear it out or put it in doubt."""

import re
from typing import NamedTuple

from markupsafe import Markup

from wikitool.claims.checks import CHECKS
from wikitool.claims.citations import source_at
from wikitool.claims.claim import claims_in
from wikitool.claims.library import Library
from wikitool.claims.source_sentences import best_matches
from wikitool.claims.surroundings import occurrences
from wikitool.claims.verdict import Backing, Doubt, Judged
from wikitool.errors import WikiError
from wikitool.lazy import regex
from wikitool.page.model import Page
from wikitool.web import addresses
from wikitool.web.render.links import SiteLinks
from wikitool.web.render.pages import render_line
from wikitool.web.site import Site
from wikitool.web.view import View
from wikitool.web.views.page import judged_claims
from wikitool.web.views.source_text import SourceText, SourceTexts, Span, flowing

_SURROUNDINGS = 260
_BETWEEN_PARAGRAPHS = regex(r"\n[ \t\r]*\n|\f")
_MOST_SOURCES = 8
_MOST_SEARCHED_SOURCES = 3


class Passage(NamedTuple):
    """Words of a source, with what stands around them if the reader may see that."""

    words: str
    before: str = ""
    after: str = ""
    place: str = ""
    link: tuple[str, str] | None = None  # To it in the Source view.
    pdf_page: int | None = None
    span: Span | None = None


class Exhibit(NamedTuple):
    """One source's part in a claim."""

    backing: Backing
    title: str
    address: str | None
    status: str  # A check's status, or "nearest" for a passage that only resembles the claim.
    passage: Passage | None


class Case(NamedTuple):
    number: int
    judged: Judged
    text: Markup
    doubts: list[str]
    exhibits: list[Exhibit]
    more_sources: int


def evidence_view(site: Site, path: str, only: int | None = None, revision: str = "") -> View:
    """Of every claim that cites something, or `only` of one, in the `revision` that was read."""
    address = addresses.evidence(path)
    links = SiteLinks(site, path, addresses.top_from(address))
    blob, page = site.snapshot.read_revision(path)
    if only is not None:
        check_unchanged(blob, page, revision, only)
    claims = judged_claims(site, path, page)
    numbers = [n for n, each in enumerate(claims) if each.backing] if only is None else [only]
    cases = [_case(site, links, number, claims[number], only is not None) for number in numbers]
    return View(address, "evidence", {"card": site.cards[path], "cases": cases, "revision": blob})


def check_unchanged(blob: str, page: Page, revision: str, number: int) -> None:
    """A claim's number means something only in the revision of the page that the reader saw."""
    if not blob.startswith(revision) or not 0 <= number < len(claims_in(page)):
        raise WikiError("page-changed", "the page has changed since you opened it", "reload it")


def _case(site: Site, links: SiteLinks, number: int, judged: Judged, looks_closely: bool) -> Case:
    shown = judged.backing[:_MOST_SOURCES]
    exhibits = [
        _exhibit(site, judged, backing, looks_closely and rank < _MOST_SEARCHED_SOURCES)
        for rank, backing in enumerate(shown)
    ]
    doubts = [_worded(site, doubt) for doubt in judged.doubts]
    text = render_line(judged.claim.text.replace(" | ", " · "), links)
    return Case(number, judged, text, doubts, exhibits, len(judged.backing) - len(shown))


def _worded(site: Site, doubt: Doubt) -> str:
    """The exhibits show the passage. Of a source that is kept back, no word is given."""
    rival = doubt.rival if site.shows_source(doubt.source) else ""
    title = site.title_of(source_at(site.snapshot, doubt.source)[0] or doubt.source)
    message = CHECKS[doubt.kind].message(doubt._replace(source=title, passage="", rival=rival))
    return f"{message[:1].upper()}{message[1:]}."


def _exhibit(site: Site, judged: Judged, backing: Backing, looks_closely: bool) -> Exhibit:
    check, is_shown = backing.check, site.shows_source(backing.raw)
    status, passage = check.status if check else "", None
    if check and check.passage and is_shown:
        source = site.snapshot.view(SourceTexts).of(backing.raw)
        span = source.span_of(check.passage, check.position)
        passage = _in_place(source, span) if span else Passage(check.passage)
        passage = passage._replace(place=check.place)
    elif check and status == "verified":
        # The page's own words: the source's could hold what a gap in the quotation leaves out.
        passage = Passage(backing.quotation, place=check.place)
    elif not check and looks_closely and is_shown:
        status, passage = "nearest", _nearest(site, judged, backing.raw)
    title = site.title_of(backing.source)
    return Exhibit(backing, title, site.address_of(backing.source), status, passage)


def _nearest(site: Site, judged: Judged, raw: str) -> Passage | None:
    sentences = site.snapshot.view(Library).source(raw).sentences
    matches = best_matches({raw: sentences}, judged.claim.searched_words, 1)
    if not matches:
        return None
    best = matches[0].number
    source = site.snapshot.view(SourceTexts).of(raw)
    found = next(occurrences(source.text, sentences[best]), None)
    passage = _in_place(source, Span(*found)) if found else Passage(sentences[best])
    return passage._replace(place=sentences.place(best))


def _in_place(source: SourceText, span: Span) -> Passage:
    text = source.text
    before = _BETWEEN_PARAGRAPHS.split(text[max(0, span.start - _SURROUNDINGS) : span.start])[-1]
    after = _BETWEEN_PARAGRAPHS.split(text[span.end : span.end + _SURROUNDINGS])[0]
    if len(before) == _SURROUNDINGS:
        before = "…" + re.sub(r"^\S{0,30}\s", "", before)
    if len(after) == _SURROUNDINGS:
        after = re.sub(r"\s\S{0,30}$", "", after) + "…"
    is_pdf = source.extracted and source.extracted.kind == "pdf"
    return Passage(
        words=flowing(text[span.start : span.end]),
        before=flowing(before.lstrip()),
        after=flowing(after.rstrip()),
        link=source.place_of(span.start),
        pdf_page=source.page_at(span.start) if is_pdf else None,
        span=span,
    )
