"""Make a record's change to a page.

It depends on nothing but the page and the record, so that the same change can be made again to a
version of the page that holds unpublished work.
"""

import posixpath
from collections.abc import Set
from itertools import groupby
from typing import NamedTuple

from wikitool.claims.claim import Claim, claims_in
from wikitool.claims.contexts import contexts_of, key_of, readable
from wikitool.claims.corrections.record import Correction
from wikitool.edit.documents import line_start, spliced, with_body, with_footnote
from wikitool.errors import WikiError
from wikitool.lazy import regex
from wikitool.page import body as body_edits
from wikitool.page.claim_spans import MARKUP
from wikitool.page.footnotes import REFERENCE
from wikitool.page.model import Page
from wikitool.page.paragraphs import Kind

_ROW_START = regex(r"\|?[ \t]*")
_EMPTY_LINE = regex(r"[ \t>]*\r?\n")


class Rewritten(NamedTuple):
    page: Page
    keys: list[str]  # Of the claims that now cite the record.
    line: int


def words_key(markdown: str) -> str:
    """A key that is equal for texts which differ only in markup and wrapping."""
    return key_of(readable(markdown), "")


def find_run(page: Page, texts: list[str], section: str) -> list[Claim]:
    """The claims, one after another, that have these words; by preference under that heading."""
    claims = claims_in(page)
    contexts, wanted = contexts_of(page, claims), "".join(map(readable, texts))
    wanted_key, runs = words_key(" ".join(texts)), []
    for first, context in enumerate(contexts if wanted else ()):
        run, words = [], []
        for claim in claims[first : first + len(wanted)]:
            run.append(claim)
            words.append(contexts[claim.ordinal].text)
            if claim.paragraph != run[0].paragraph or sum(map(len, words)) > 2 * len(wanted):
                break
            if key_of(" ".join(words), "") == wanted_key:
                runs.append((context.heading != section, first, list(run)))
    return min(runs)[2] if runs else []


def sides_of(page: Page, claim: Claim) -> list[list[Claim]]:
    """The sides of the dispute that holds this claim."""
    held = [each for each in claims_in(page) if claim.dispute and each.dispute == claim.dispute]
    return [list(side) for _, side in groupby(held, lambda each: each.paragraph)]


def marks_in(page: Page, run: list[Claim]) -> set[str]:
    """The labels of these claims' footnotes."""
    marks = REFERENCE.findall(page.text, run[0].start, run[-1].end) if run else []
    return {label.casefold() for label in marks}


def rewritten(
    page: Page, path: str, correction: Correction, old_marks: Set[str] = frozenset()
) -> Rewritten | None:
    """The page with the correction made; None if it has neither the old words nor the new.

    Where the new words were put in by hand, they lose the old claim's footnotes, the `old_marks`.
    """
    record = correction.record
    old = [] if record.dispute else find_run(page, record.old, record.section)
    present = [] if old else find_run(page, [record.new], record.section)
    if old_marks and marks_in(page, present) == old_marks:
        old = present
    gone = old
    if old and record.new:
        edited = _replaced(page, old, record.new)
    elif old:
        edited = _struck(page, old)
    elif present and record.dispute and present[0].dispute:
        gone = [claim for side in sides_of(page, present[0]) for claim in side]
        edited = _settled(page, present[0])
    elif present:
        edited, gone = page, present
    elif record.new and not record.old:
        edited = _added(page, record.new, record.section)
    else:
        return None
    run = _new_claims(page, edited, gone, record.new)
    edited = _without_released_notes(page, _marked(edited, run, path, correction))
    if old:
        edited = _with_the_lent_citation(page, old, edited)
    contexts = contexts_of(edited, claims_in(edited))
    line = (run or gone)[0].line
    return Rewritten(edited, [contexts[claim.ordinal].key for claim in run], line)


def _new_claims(before: Page, after: Page, gone: list[Claim], new: str) -> list[Claim]:
    """Raises unless the new words are claims of their own, and every other claim is as it was."""
    was, now = claims_in(before), claims_in(after)
    old_keys, keys = ([words_key(claim.text) for claim in claims] for claims in (was, now))
    if gone:
        first = gone[0].ordinal
        kept = old_keys[:first] + old_keys[gone[-1].ordinal + 1 :]
    else:
        pairs = enumerate(zip(old_keys, keys, strict=False))
        first, kept = next((n for n, (a, b) in pairs if a != b), len(was)), old_keys
    end = first + len(now) - len(kept)
    run = now[first:end]
    is_whole = words_key(" ".join(claim.text for claim in run)) == words_key(new)
    keeps_the_others = first <= end and keys[:first] + keys[end:] == kept
    if not (is_whole and keeps_the_others and after.problem == before.problem):
        message = "those words would not stand as a claim of their own there; nothing was changed"
        hint = "give whole sentences, from a capital to a full stop, and no heading or list marker"
        raise WikiError("cannot-edit", message, hint)
    return run


def _replaced(page: Page, old: list[Claim], new: str) -> Page:
    opening = _ROW_START.match(page.text, old[0].start)
    start = opening.end() if opening and old[0].kind is Kind.ROW else old[0].start
    return spliced(page, start, old[-1].end, new)


def _struck(page: Page, old: list[Claim]) -> Page:
    text, start, end = page.text, old[0].start, old[-1].end
    fellows = [each for each in claims_in(page) if each.paragraph == old[0].paragraph]
    if later := [each for each in fellows if each.start >= end]:
        return spliced(page, start, later[0].start, "")
    if earlier := [each for each in fellows if each.start < start]:
        return spliced(page, earlier[-1].end, end, "")
    start, end = line_start(page, start), text.find("\n", end) + 1 or len(text)
    is_apart = start == page.body_start or _EMPTY_LINE.match(text, line_start(page, start - 1))
    if is_apart and (empty := _EMPTY_LINE.match(text, end)):
        end = empty.end()
    return spliced(page, start, end, "")


def _settled(page: Page, winner: Claim) -> Page:
    """Replace the dispute's callout with the winner's side. A row keeps its table's header."""
    callout = winner.dispute
    assert callout
    side = next(each for each in sides_of(page, winner) if each[0].paragraph == winner.paragraph)
    margin = callout.margin.rstrip().removesuffix(">")
    if winner.kind is Kind.ROW:
        end = page.text.find("\n", winner.end, callout.end)
        above = page.text[callout.start : end if end >= 0 else callout.end].splitlines()
        top = max(number for number, line in enumerate(above) if "|" not in line or not number)
        lines = [*above[top + 1 : -1][:2], above[-1]]
    else:
        lines = page.text[side[0].start : side[-1].end].splitlines()
    kept = page.newline.join(margin + line.lstrip(" \t>") for line in lines)
    return spliced(page, callout.start, callout.end, kept)


def _added(page: Page, new: str, section: str) -> Page:
    start, end = 0, len(page.body)
    starts = [each.start for each in page.sections] + [len(page.text)]
    for number, each in enumerate(page.sections):
        if section and readable(each.title) == section:
            start, end = each.start - page.body_start, starts[number + 1] - page.body_start
            break
    return with_body(page, body_edits.append(page.body, new, start, end, page.newline, False))


def _marked(page: Page, run: list[Claim], path: str, correction: Correction) -> Page:
    """Cite the record. The footnote shows on the site, so it has no old words and no reason."""
    if not run:
        return page
    link = posixpath.relpath(f"/{correction.path}", posixpath.dirname(f"/{path}"))
    note = f"[Stated by the wiki's owner]({link}) on {correction.record.date[:10]}."
    label = f"owner-{correction.name.rpartition('-')[2]}"
    return with_footnote(page, [claim.end for claim in run], note, label)


def _without_released_notes(before: Page, page: Page) -> Page:
    released = body_edits.unused_labels(page.body) - body_edits.unused_labels(before.body)
    return with_body(page, body_edits.without_footnotes(page.body, released)) if released else page


def _with_the_lent_citation(before: Page, old: list[Claim], page: Page) -> Page:
    """A sentence without a footnote rests on the next one's. It keeps those sources.

    Their quotations stay behind, since they were chosen to bear out the wrong claim.
    """
    earlier = claims_in(before)[old[0].ordinal - 1]
    if not old[0].ordinal or earlier.paragraph != old[0].paragraph or earlier.citations:
        return page
    labels = {label for label in marks_in(before, old) if not label.startswith("owner-")}
    links = [
        markup[0]
        for note in before.footnotes
        if note.label.casefold() in labels
        for markup in MARKUP.finditer(before.text, note.text_start, note.end)
        if not (markup["mark"] or markup["tag"])
    ]
    if not links:
        return page
    at = claims_in(page)[earlier.ordinal].end - page.body_start
    words = f"[^1]\n\n[^1]: {', '.join(dict.fromkeys(links))}"
    return with_body(page, body_edits.insert(page.body, words, at, at, page.newline))
