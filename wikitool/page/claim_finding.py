"""Cut a page into its claims: each sentence, list item and table row of its prose."""

import re
from collections.abc import Collection, Iterable

from wikitool.lazy import regex
from wikitool.page.claim_prose import LINK, MARKUP, QUOTE_MARKERS, WORD, Body, Parts
from wikitool.page.claims import Claim
from wikitool.page.figures.digits import UP_TO_A_DIGIT
from wikitool.page.paragraphs import Kind, Paragraph, paragraphs
from wikitool.page.sentences import sentence_spans

_LINKS_IN_BRACKETS = regex(rf"[(（](?:\w+:? )?{LINK}[{LINK},;\s]*+(?:pp?\. ?[\d–-]+)?[)）]")
_LABELLED_LINKS = regex(rf"[\W_]*+(?:[^\W\d_]++[ *_]*+){{1,3}}[:：](?=.*{LINK})[\W_]*+", re.DOTALL)
_BLOCK_ID = regex(r"\s\^[A-Za-z0-9-]+\s*\Z")


def claims(page: Parts) -> list[Claim]:
    body = Body(page)
    return _claims_in(body, enumerate(paragraphs(body.prose)))


def claims_of_some_paragraphs(
    page: Parts, lines: Collection[int] | None, only_with_digits: bool
) -> list[Claim]:
    """Those of the paragraphs that touch one of these lines; None stands for every line.

    A paragraph is taken whole, since its last claim may hold the citation that covers the first.
    """
    body = Body(page)
    chosen = []
    line, position = 1, 0
    for number, paragraph in enumerate(paragraphs(body.prose)):
        start, end = page.body_start + paragraph.start, page.body_start + paragraph.end
        line, position = line + page.text.count("\n", position, start), start
        own_lines = range(line, line + page.text.count("\n", start, end) + 1)
        if lines is not None and not any(each in lines for each in own_lines):
            continue
        if not only_with_digits or UP_TO_A_DIGIT.match(body.prose, paragraph.start, paragraph.end):
            chosen.append((number, paragraph))
    return _claims_in(body, chosen)


def _claims_in(body: Body, numbered: Iterable[tuple[int, Paragraph]]) -> list[Claim]:
    page = body.page
    found: list[Claim] = []
    line, position = 1, 0
    for number, (kind, start, end) in numbered:
        plain = _without_markup(body.prose[start:end])
        if "^" in plain:  # A block id after the last full stop is no sentence.
            plain = _BLOCK_ID.sub(lambda block_id: " " * len(block_id[0]), plain)
        spans = sentence_spans(plain) if kind is Kind.PARAGRAPH else [(0, len(plain))]
        for low, high in spans:
            written = body.prose[start + low : start + high].rstrip(" \t\r\n>")
            if kind is Kind.ROW:
                written = written.removesuffix("|").rstrip(" \t")
            first = page.body_start + start + low
            last = first + len(_BLOCK_ID.sub("", written) if "^" in written else written)
            if WORD.search(plain, low, high) and not _LABELLED_LINKS.fullmatch(plain, low, high):
                line, position = line + page.text.count("\n", position, first), first
                found.append(Claim(body, first, last, line, number, kind))
            elif found and found[-1].paragraph == number:  # Links after a full stop.
                found[-1].end = last
    return found


def _without_markup(text: str) -> str:
    """Marks become spaces, which stay with the sentence before them, and links become filler."""

    def filler(markup: re.Match[str]) -> str:
        return (" " if markup["mark"] or markup["tag"] else LINK) * len(markup[0])

    if "\n" in text:
        text = QUOTE_MARKERS.sub(lambda marker: "\n".ljust(len(marker[0])), text)
    text = MARKUP.sub(filler, text)
    return _LINKS_IN_BRACKETS.sub(lambda m: " " * len(m[0]), text) if LINK in text else text
