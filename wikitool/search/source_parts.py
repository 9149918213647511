"""The part of a source that `ID#Section`, `ID#page 9` or `ID#pages 3-7` means."""

import re

from wikitool.errors import WikiError
from wikitool.page.model import Page
from wikitool.page.sections import find_sections
from wikitool.result import plural, some
from wikitool.search.addresses import from_line, with_its_footnotes
from wikitool.sources.formats import Extracted
from wikitool.sources.sections import Sectioning, name_key

_MOST_OFFERED = 12


def source_part(path: str, source: Extracted, page: Page, name: str) -> str:
    """The named part of a source, whose parsed text is `page`. PDF pages get their numbers."""
    if not name or re.fullmatch(r"L[0-9]{1,9}", name):
        text = from_line(source.text, int(name[1:])) if name else source.text
        if "\f" not in source.text:
            return text
        return _with_page_numbers(text, source.text.count("\f") - text.count("\f") + 1)
    sectioning = Sectioning(source)
    start, end = _span(path, sectioning, page, name)
    if sectioning.is_paged:
        text = source.text[start:end].removesuffix("\f")
        return _with_page_numbers(text, sectioning.page_at(start))
    if source.kind == "markdown":
        return with_its_footnotes(page, start, end)
    return source.text[start:end]


def _span(path: str, sectioning: Sectioning, page: Page, name: str) -> tuple[int, int]:
    sections = sectioning.sections()
    for section in sections:
        if name_key(section.title) == name_key(name):
            return section.start, section.end
    if span := sectioning.span_of_range(name) or sectioning.span_of_heading(name):
        return span
    if not sectioning.is_paged:
        for heading in find_sections(page.sections, name, loosely=True):
            return heading.start, heading.end
    if re.match(r"pages?[ =][0-9]", name) and sectioning.is_paged:
        hint = f"it has {plural(sectioning.page_at(len(page.text)), 'page')}"
        raise WikiError("no-such-section", f"{path} has no {name}", hint)
    # A section is often asked for without its number.
    alike = [section for section in sections if name_key(name) in name_key(section.title)]
    titles = [section.title[:60] for section in alike or sections]
    hint = f"it has: {some(titles, _MOST_OFFERED)}; `wikitool sources outline` lists all"
    raise WikiError("no-such-section", f"{path} has no section {name!r}", hint)


def _with_page_numbers(text: str, first: int) -> str:
    pages = enumerate(text.split("\f"), first)
    return "\n".join(f"[page {number}] {page}" for number, page in pages)
