"""Work out a page's outline: all that the catalog records of it, in one reading."""

import re

from wikitool.layout import lies_in_a_raw_folder
from wikitool.lazy import regex
from wikitool.page import footnotes, sections
from wikitool.page.claim_spans import count_claims
from wikitool.page.echoes import echoes, unfilled
from wikitool.page.model import Page
from wikitool.page.outline import Echo, Face, FootnoteMark, Form, Occurrence, Outline
from wikitool.page.secrets import find_secrets
from wikitool.page.sketch import sketch
from wikitool.page.targets import Target

_MOST_OF_A_KIND = 100
_CONFLICT_MARKER = regex(r"^(?:<{7}|>{7}) ", re.MULTILINE)


def outline_of(page: Page) -> Outline:
    face = Face(
        title=page.text_of("title"),
        aliases=page.aliases,
        type=page.text_of("type"),
        anchors=frozenset(sections.anchors(page.sections, page.body, page.prose)),
        source=page.source,
        is_readable=not page.unreadable,
        is_summary=page.is_summary,
        summarised=_summarised(page),
        retraction=page.retraction,
    )
    return Outline(
        face=face,
        size=len(page.text.encode(errors="replace")),
        fields=page.fields,
        tags=page.tags,
        links=[
            *(Occurrence(link.target, link.line, link.anchor) for link in page.links),
            *(Occurrence(u.target, u.line, u.anchor, False) for u in page.unchecked_links),
        ],
        body_line=page.line_at(page.body_start),
        citations=page.citations,
        claim_count=count_claims(page),
        dispute_count=len(page.disputes),
        undefined_marks=_undefined_marks(page),
        cites_the_web=_cites_the_web(page),
        unreadable=page.unreadable,
        problem=page.problem,
        secrets=find_secrets(page.text),
        conflict_line=0 if page.unreadable else _conflict_line(page),
        echoes=[] if page.unreadable else _echoes(page),
        # Source pages share a template, but are never duplicates of each other.
        sketch=b"" if page.has_a_record else sketch(page.body),
    )


def _summarised(page: Page) -> list[Target]:
    """The sources that a page names, and the raw files that it links anywhere."""
    own = (each for each in page.citations if each.form != Form.CELL)  # That is only a row's.
    named = [each.target for each in own if each.covers_the_page or each.is_in_prose]
    linked = [link.target for link in page.links if "/" in link.name]
    return list(dict.fromkeys([*named, *(t for t in linked if lies_in_a_raw_folder(t.name))]))


def _undefined_marks(page: Page) -> list[FootnoteMark]:
    # Only numbers: `[^a-z]` outside code is more often a pattern than a footnote.
    marks = footnotes.REFERENCE.finditer(page.prose) if "^" in page.prose else ()
    places = {mark[1]: page.body_start + mark.start() for mark in marks if mark[1].isdigit()}
    undefined = sorted(places.keys() - {note.label for note in page.footnotes})
    return [FootnoteMark(each, page.line_at(places[each])) for each in undefined[:_MOST_OF_A_KIND]]


def _cites_the_web(page: Page) -> bool:
    notes = [page.text[note.start : note.end] for note in page.footnotes]
    return any("://" in text for text in (str(page.fields.get("sources", "")), *notes))


def _conflict_line(page: Page) -> int:
    if not any(sign in page.text and sign * 7 in page.text for sign in "<>"):
        return 0
    marker = _CONFLICT_MARKER.search(page.text[: page.body_start] + page.prose)
    return page.line_at(marker.start()) if marker else 0


def _echoes(page: Page) -> list[Echo]:
    spans = echoes(page.body)[:_MOST_OF_A_KIND]
    waiting = set(unfilled(page.body) if spans else ())
    lines = {span: page.line_at(page.body_start + span[0]) for span in spans}
    return [Echo(line, page.body[span[0]] == "<", span in waiting) for span, line in lines.items()]
