"""Take a section out of one page and put it into another. These work on text, and mend no link."""

from typing import NamedTuple

from wikitool.lazy import regex
from wikitool.page import body as body_edits
from wikitool.page.model import Page, parse_text
from wikitool.page.sections import Section
from wikitool.page.splice import Edit, apply_edits

_DEEPEST_LEVEL = 6
# What ends a heading and is no part of its words: footnote marks, and ids that links may name.
_TRAILER = regex(r"(?:\s*\[\^[^\[\]\s]+\]|\s+\{#[\w-]+\}|\s+\^[A-Za-z0-9-]+)+$")
_CONTAINER_TAG = regex(r"<(/?)(details|div|table|section|aside)(?:\s[^<>]*)?(?<!/)>")


class Destination(NamedTuple):
    """Where in a page a section goes."""

    offset: int
    level: int
    joins: int | None = None  # The number of the section that it joins, giving up its heading.


def renamed(page: Page, section: Section, title: str) -> str:
    """The page's text with this section's heading changed to `title`."""
    old = _TRAILER.sub("", section.title)
    heading = page.text[section.start : section.text_start]
    marks = len(heading) - len(heading.lstrip(" ").lstrip("#"))
    start = page.text.index(old, section.start + marks * (not heading.startswith(old)))
    return apply_edits(page.text, [(start, start + len(old), title)])


def without_section(page: Page, section: Section) -> str:
    """The page's body without the section, and without the footnotes that only it used."""
    start, end = section.start - page.body_start, section.end - page.body_start
    body = body_edits.replace(page.body, "", start, end, page.newline)
    ending = page.body[len(page.body.rstrip("\r\n")) :]
    return body.rstrip("\r\n") + ending if body.strip() else ""


def element_cut_by(page: Page, section: Section) -> str | None:
    """The name of an HTML element that has just one of its two tags in the section, if any."""
    opened: dict[str, list[bool]] = {}
    for tag in _CONTAINER_TAG.finditer(page.prose):
        is_inside = section.start <= page.body_start + tag.start() < section.end
        if not tag[1]:
            opened.setdefault(tag[2], []).append(is_inside)
        elif opened.get(tag[2]) and opened[tag[2]].pop() != is_inside:
            return tag[2]
    return None


def destination_in(page: Page, section: Section, joins: int | None) -> Destination:
    sections = page.sections
    if joins is not None:
        joined = sections[joins]
        return Destination(body_edits.own_text_end(page, joined), joined.level, joins)
    chapters = sum(each.level == 1 for each in sections)
    level = 1 if chapters > 1 or (not sections and section.level == 1) else 2
    return Destination(body_edits.closing_start(page, level), level)


def with_section(target: Page, place: Destination, source: Page, number: int, title: str) -> str:
    """The body of `target`, with a section of `source` and all that the section refers to."""
    if title:
        source = source.with_text(renamed(source, source.sections[number], title))
    section = source.sections[number]
    start, end = section.start - source.body_start, section.end - source.body_start
    excerpt = parse_text(body_edits.excerpt(source.body, start, end, target.body))
    edits = [
        _at_level(excerpt, each, each.level + place.level - section.level)
        for each in excerpt.sections
    ]
    joined_at = 0
    if place.joins is not None:
        trailer = _TRAILER.search(section.title)
        edits[0] = (0, excerpt.sections[0].text_start, f"{trailer[0].strip()}\n" if trailer else "")
        joined_at = target.sections[place.joins].text_start - target.body_start
    text, at = apply_edits(excerpt.text, edits), place.offset - target.body_start
    return body_edits.append(target.body, text, joined_at, at, target.newline, continues=False)


def as_section(page: Page, title: str) -> str:
    """A page's body as one section. Its own top heading is kept, since links may name it."""
    whole = parse_text(page.body.lstrip("\r\n"))
    if whole.text.strip() and [(s.level, s.start) for s in whole.sections[:1]] != [(1, 0)]:
        whole = parse_text(f"# {title}\n\n{whole.text}")
    shift = 3 - min((each.level for each in whole.sections[1:]), default=0)
    edits = [_at_level(whole, each, each.level + shift) for each in whole.sections[1:]]
    return apply_edits(whole.text, edits + [_at_level(whole, top, 2) for top in whole.sections[:1]])


def _at_level(page: Page, section: Section, level: int) -> Edit:
    if level == section.level:
        return section.start, section.start, ""
    heading = f"{'#' * min(level, _DEEPEST_LEVEL)} {section.title}\n"
    return section.start, section.text_start, heading
