"""Render a page: its blocks, then its footnotes, with what it embeds."""

from collections.abc import Iterator
from html import escape
from typing import NamedTuple

from markupsafe import Markup

from wikitool.page.claim_spans import QUOTE_MARKERS
from wikitool.page.model import Page, parse_text
from wikitool.page.names import stem
from wikitool.page.sections import Section, anchors, find_sections
from wikitool.web import addresses
from wikitool.web.render.events import Event, block_at
from wikitool.web.render.formulas import formula
from wikitool.web.render.links import Embedded, Links
from wikitool.web.render.markdown import Wanted, Writer
from wikitool.web.render.marks import Marks, Point
from wikitool.web.render.obsidian import Extra, Kind, block_ids, extras_in
from wikitool.web.render.sanitiser import element, sanitised, sanitised_line

# Pages can embed each other in a circle, or multiply. Past these, an embed is a link.
_DEEPEST_EMBED = 2
_MOST_EMBEDS = 30
_NO_MARKS = Marks()


class Rendered(NamedTuple):
    body: Markup
    notes: list[Markup]  # In the order of their numbers.


def render(
    page: Page, links: Links, marks: Marks = _NO_MARKS, is_wanted: Wanted = lambda start, end: True
) -> Rendered:
    """Render a page to safe HTML. `is_wanted` chooses top-level blocks by their offsets."""
    writer = _PageWriter(page, links, marks, embeds=[], depth=0)
    return Rendered(sanitised(writer.html(is_wanted)), list(map(sanitised, writer.notes())))


def render_line(text: str, links: Links) -> Markup:
    """Render inline Markdown, such as a heading or a field's value."""
    return sanitised_line(_line(text, links))


def plain_words(text: str, links: Links) -> str:
    """Inline Markdown as plain text, without its markup."""
    if not any(sign in text for sign in "[*_`<$\\&=~%"):
        return text
    return render_line(text, links).striptags()


def anchor_points(page: Page) -> Iterator[tuple[Section | None, str, int]]:
    """Every id that a link may name, with its heading, if it has one, and its offset."""
    seen: dict[str, int] = {}
    for section in page.sections:
        first, *others = anchors([section], "", section.title)
        seen[first] = repeats = seen.get(first, -1) + 1
        yield section, f"{first}{repeats or ''}", section.start
        for other in set(others) - {first}:
            yield None, addresses.element_id(other), section.start
    for offset, name in block_ids(page):
        yield None, addresses.element_id(name), offset


def anchor_point(name: str, offset: int) -> Point:
    return Point(offset, element("span", "anchor", "", id=name))


def _line(text: str, links: Links) -> str:
    if not text.strip():
        return ""
    # The invisible letter in front keeps `1.` or `#` from starting a block.
    page = parse_text("\u2060 " + " ".join(text.split()))
    html = _PageWriter(page, links, _NO_MARKS, embeds=[], depth=_DEEPEST_EMBED).html()
    return html.removeprefix("<p>\u2060 ").removesuffix("</p>")


class _PageWriter(Writer):
    """Adds wikilinks, embeds and numbered footnotes to plain Markdown."""

    def __init__(
        self, page: Page, links: Links, marks: Marks, embeds: list[str], depth: int
    ) -> None:
        super().__init__(page, links, marks)
        self._embeds = embeds  # Shared with the pages that this one embeds.
        self._depth = depth
        self._numbers: dict[str, int] = {}  # Of the footnotes, in the order of their first marks.

    def notes(self) -> list[str]:
        """The footnotes: first those that the text refers to, and then any others."""
        return [self._notes.get(label, "") for label in {**self._numbers, **self._notes}]

    def _note_mark(self, label: str) -> str:
        if self._depth:  # Its footnotes are on the page that it comes from.
            return ""
        number = self._numbers.setdefault(label, len(self._numbers) + 1)
        link = element("a", "", str(number), href=f"#note-{number}", data_note=number)
        return element("sup", "note-mark", link)

    def _extra(self, extra: Extra) -> str:
        match extra.kind:
            case Kind.WIKILINK:
                return self._wikilink(extra)
            case Kind.EMBED:
                return self._embed(extra) or self._wikilink(extra)
            case Kind.INLINE_NOTE:
                label = f" {extra.start}"  # No written label holds a space.
                text = self._page.text[extra.start + len("^[") : extra.end - len("]")]
                self._notes[label] = "" if self._depth else f"<p>{_line(text, self._links)}</p>"
                return self._note_mark(label)
            case Kind.FORMULA:
                written = self._page.text[extra.start : extra.end]
                return formula(QUOTE_MARKERS.sub("\n", written[2:-2]), is_block=written[1] == "[")
            case Kind.HIGHLIGHT_START:
                return "<mark>"
            case Kind.HIGHLIGHT_END:
                return "</mark>"
        return ""

    def _wikilink(self, extra: Extra) -> str:
        assert extra.link
        name, anchor = extra.link.name, extra.link.anchor
        shown = stem(name) if self._links.file_of(extra.link.target) else name
        label = extra.text or " › ".join(filter(None, [shown, anchor]))
        start, end = self._links.wikilink_tags(extra.link.target, anchor)
        return start + escape(label) + end

    def _embed(self, extra: Extra) -> str | None:
        assert extra.link
        path = self._links.file_of(extra.link.target)
        has_room = self._depth < _DEEPEST_EMBED and len(self._embeds) < _MOST_EMBEDS
        found = self._links.embedded(path) if has_room else None
        if found is None:
            return self._links.media(path, extra.text)
        self._embeds.append(path)
        html = self._part_of(found, extra.link.anchor)
        if html is None:
            return None
        origin = element("div", "embed-origin", self._wikilink(extra._replace(text="")))
        data = {"data_evidence": found.evidence, "data_revision": found.revision}
        return element("div", "embed", origin + html, **data)

    def _part_of(self, embedded: Embedded, anchor: str) -> str | None:
        """Render the section or block that an anchor names, or with no anchor the whole page."""
        page = embedded.page

        def writer(start: int, end: int) -> Writer:
            marks = embedded.marks.within(start, end)
            return _PageWriter(page, embedded.links, marks, self._embeds, self._depth + 1)

        if anchor.startswith("^"):
            block = _named_block(page, anchor)
            return block and writer(block.start, block.end).html_of(block)
        low, high = 0, len(page.text)
        if anchor:
            found = find_sections(page.sections, anchor.rpartition("#")[2], loosely=True)
            if not found:
                return None
            low, high = found[0].text_start, found[0].end
        return writer(low, high).html(lambda start, end: start < high and end > low)


def _named_block(page: Page, anchor: str) -> Event | None:
    for offset, name in block_ids(page):
        if name.lower() == anchor.lower():
            # On a line of its own, an id names the block above it, so a whole list and no item.
            last = len(page.text[:offset].rstrip())
            is_apart = page.text.count("\n", last, offset) > 1
            return block_at(page, extras_in(page), last - 1, takes_item=not is_apart)
    return None
