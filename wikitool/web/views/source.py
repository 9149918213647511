"""The Source view: a source's outline and text, what is quoted of it, and by which pages."""

from typing import NamedTuple

from wikitool.claims.citations import citing_pages, source_at
from wikitool.claims.rows import Quotation
from wikitool.claims.source_sections import progress_of, section_rows
from wikitool.claims.verdicts import quotations_of
from wikitool.errors import WikiError
from wikitool.page.model import parse, parse_text
from wikitool.page.names import stem
from wikitool.web import addresses
from wikitool.web.cards import Card
from wikitool.web.render.links import SiteLinks
from wikitool.web.render.marks import Marks, Stretch
from wikitool.web.render.pages import Rendered, anchor_point, render
from wikitool.web.site import Site
from wikitool.web.source_text import ShownSource, Span, paragraph_id
from wikitool.web.view import View
from wikitool.web.views.page import MOST_BACKLINKS, notice_line
from wikitool.web.views.source_layout import Layout

_MOST_SECTIONS = 500
_MOST_PASSAGES = 100


class Quoted(NamedTuple):
    span: Span
    words: str
    link: tuple[str, str]
    pages: list[Card]


class OutlineEntry(NamedTuple):
    title: str
    state: str
    link: tuple[str, str]


def source_view(site: Site, raw: str, number: int = 1) -> View:
    snapshot, address = site.snapshot, addresses.source(raw, number)
    source = site.source_text(raw)
    if not 1 <= number <= source.part_count:
        raise WikiError("no-such-view", f"{raw} has no part {number}", "open it from its start")
    record = source_at(snapshot, raw)[0]
    part, quoted = source.part(number), _quoted(site, source, record)
    marked = _joined([each.span for each in quoted], part)
    is_markdown = source.extracted and source.extracted.kind == "markdown"
    links = SiteLinks(site, raw, addresses.top_from(address))
    citing = snapshot.view(citing_pages).get(record, [])
    # Quotations from this part come first, since there may be more than are shown.
    quoted.sort(key=lambda each: not part.start <= each.span.start < part.end)
    outline = _outline(site, source, record)
    values = {
        "raw": raw,
        "title": (source.extracted and source.extracted.title) or stem(raw),
        "record": next(iter(site.cards_of([record])), None),
        "notice": notice_line(site, raw),
        "source": source,
        "number": number,
        "file": site.file_address(raw),
        "markdown": _markdown(source, part, marked, links) if is_markdown else None,
        "blocks": [] if is_markdown else Layout(source, marked).blocks(part),
        "outline": _around(outline, address),
        "section_count": len(outline),
        "quoted": quoted[:_MOST_PASSAGES],
        "quoted_count": len(quoted),
        "citing": site.by_title(citing)[:MOST_BACKLINKS],
        "citing_count": len(citing),
    }
    return View(address, "source", values)


def quotations_with_places(site: Site, record: str) -> list[tuple[Quotation, str]]:
    """The verified quotations from a source, each with the place that its citation names."""
    found = [each for each in quotations_of(site.snapshot, [record]) if each.status == "verified"]
    anchors = {
        (path, cited.line, text): cited.anchor
        for path, outline in site.snapshot.outlines({each.path for each in found})
        for cited in outline.citations
        for text in cited.quotations
    }
    return [(each, anchors.get((each.path, each.line, each.text), "")) for each in found]


def _quoted(site: Site, source: ShownSource, record: str) -> list[Quoted]:
    pages: dict[Span, set[str]] = {}
    for each, anchor in quotations_with_places(site, record):
        if span := source.span_cited(anchor, each.text, each.passage, each.position):
            pages.setdefault(span, set()).add(each.path)
    return [
        Quoted(span, source.text[slice(*span)], source.place_of(span.start), site.by_title(paths))
        for span, paths in sorted(pages.items())
    ]


def _outline(site: Site, source: ShownSource, record: str) -> list[OutlineEntry]:
    if not source.extracted:
        return []
    rows, _ = section_rows(site.snapshot, record, source.extracted)
    starts = {row.address: row.first for row in rows}
    progress = progress_of(site.snapshot, record, source.extracted)
    # A short source is read in one go, so none of its sections is left to do.
    return [
        OutlineEntry(
            title,
            state if progress.is_long or state != "open" else "",
            source.place_of(starts[address]),
        )
        for title, address, _, state in progress.sections
    ]


def _around(outline: list[OutlineEntry], address: str) -> list[OutlineEntry]:
    """The slice of a very long outline that lies around the part at `address`."""
    first = next((n for n, entry in enumerate(outline) if entry.link[0] == address), 0)
    start = max(0, min(first - _MOST_SECTIONS // 10, len(outline) - _MOST_SECTIONS))
    return outline[start : start + _MOST_SECTIONS]


def _joined(spans: list[Span], part: Span) -> list[Span]:
    """Clip sorted spans to a part, and merge those that overlap."""
    joined: list[Span] = []
    for span in spans:
        start, end = max(span.start, part.start), min(span.end, part.end)
        if start < end and joined and start <= joined[-1].end:
            joined[-1] = Span(joined[-1].start, max(end, joined[-1].end))
        elif start < end:
            joined.append(Span(start, end))
    return joined


def _markdown(
    source: ShownSource, part: Span, marked: list[Span], links: SiteLinks
) -> tuple[str, Rendered]:
    """The source's own fields, and its text without the heading that the view shows as title."""
    text, shift = source.text[part.start : part.end], part.start
    marks = Marks(
        [Stretch(start - shift, end - shift, "<mark>", "</mark>") for start, end in marked],
        [anchor_point(paragraph_id(start), start - shift) for start in source.starts_in(part)],
    )
    page = parse_text(text) if shift else parse(text)
    title = source.extracted and source.extracted.title
    title_starts = [each.start for each in page.sections[:1] if each.title == title]
    rendered = render(page, links, marks, lambda at, _: at not in title_starts)
    return text[: page.body_start].strip("\ufeff-\r\n"), rendered
