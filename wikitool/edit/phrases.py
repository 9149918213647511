"""`edit`: replace one phrase of a page."""

import re
from unicodedata import category, normalize

from wikitool.claims.claim import claims_in
from wikitool.edit.addresses import existing_section
from wikitool.edit.anchor_links import with_anchors_mended
from wikitool.edit.documents import (
    check_closed,
    is_closed,
    open_page,
    save_page,
    spliced,
    with_body,
)
from wikitool.edit.kept_fields import own_dates, save_edited
from wikitool.edit.losses import dropped_text
from wikitool.edit.outcome import Done
from wikitool.edit.slips import check_no_elision
from wikitool.edit.text import broken_anchors
from wikitool.errors import WikiError
from wikitool.lazy import regex
from wikitool.page import body as body_edits
from wikitool.page.analyser import is_unspaced
from wikitool.page.continuation import for_a_cell, is_in_a_row
from wikitool.page.model import Page
from wikitool.page.secrets import redact
from wikitool.page.sections import plain_title
from wikitool.wiki.plan import Plan

_MARKS = regex(r"(?: ?\[\^[^\[\]\s]+\])+|\^\[.*\]")
_MOST_SHOWN = 10
_CONTEXT = 40
_LONGEST_COMPARED = 300
_NEAR_ENOUGH = 50
# `-1,234.5`, `.5`, `12 000`, `1/2`, `12:30` and `10^4` are one number each; `can't` is not `can`.
_UNBROKEN = regex(
    r"(?:(?<![\w%)\]-])[-−–+])?(?:(?<![\w.])\.)?"
    r"(?:\d{1,3}(?:[ \xa0\u2009\u202f]\d{3}(?!\d))+|\d+)(?:[.,:/'’]\d+)*"
    r"(?:[\^eE][-−+]?\d+)?|n['’]t\b"
)


def replace_phrase(plan: Plan, path: str, heading: str, old: str, new: str) -> Done:
    """`old` must occur once, as whole words, in the page or in the section with that heading."""
    page = open_page(plan, path, allow_invalid=True)
    if not old.strip():
        raise WikiError("bad-edit", "`old` is empty", "to add text, use `append`")
    check_no_elision(new, old)
    old, new = (text.replace("\r\n", "\n") for text in (old, new))
    start, end = _only_place(path, page, heading, old)
    if old == new:
        return Done(f"unchanged {path}", path)
    edited = _with_marks_in_place(page, start, end, new) or _with_phrase(page, start, end, new)
    if edited.problem or (page.header and not edited.header):
        problem = edited.problem.message if edited.problem else "would be lost"
        hint = "mend the whole line, or change a field with `touch`"
        raise WikiError("invalid-frontmatter", f"{path}: frontmatter: {problem}", hint)
    if is_closed(page.body):
        check_closed(f"the new text of {path}", edited.body)
    notes = dropped_text(plan, path, page, edited)
    if renames := _renames_a_heading(page, edited):
        edited, _ = with_anchors_mended(plan, path, page, edited)
    else:
        notes += broken_anchors(plan, path, page, edited)
    released = body_edits.unused_labels(edited.body) - body_edits.unused_labels(page.body)
    released &= {note.label.casefold() for note in page.footnotes}
    if own_dates(plan.before, edited) == own_dates(plan.before, page):
        save_edited(plan, path, edited)
    else:  # The phrase was its date.
        save_page(plan, path, edited.text)
    summary = f"edited {path}:{page.line_at(start)}"
    labels = tuple((plan.origin_of(path), label) for label in released)
    return Done(summary, path, notes, changes_anchors=renames, released=labels)


def drop_released_footnotes(plan: Plan, done: list[Done]) -> None:
    """Remove the footnotes whose last mark an `edit` took away.

    This comes after the last edit of a batch, since a later one may put the mark elsewhere.
    """
    labels: dict[str, set[str]] = {}
    for origin, label in (each for step in done for each in step.released):
        labels.setdefault(origin, set()).add(label)
    for path, data in list(plan.changes.items()):
        if data and (released := labels.get(plan.origin_of(path))):
            page = open_page(plan, path, allow_invalid=True)
            unused = released & body_edits.unused_labels(page.body)
            body = body_edits.without_footnotes(page.body, unused)
            save_page(plan, path, with_body(page, body).text)


def _only_place(path: str, page: Page, heading: str, old: str) -> tuple[int, int]:
    start, end = 0, len(page.text)
    if heading:
        section = page.sections[existing_section(path, page, heading)]
        start, end = section.start, section.end
    # A line break stands for either kind, since `show` does not let anyone see which it is.
    # Nor can anyone see whether an accent is stored as a character of its own.
    spellings = dict.fromkeys([old, normalize("NFC", old), normalize("NFD", old)])
    phrase = re.compile("|".join(map(re.escape, spellings)).replace("\\\n", r"\r?\n"))
    places: list[tuple[int, int]] = []
    fragment = None
    while len(places) <= _MOST_SHOWN and (found := phrase.search(page.text, start, end)):
        if any(splits_a_word(page.text, at) for at in found.span()):
            fragment = fragment or found.span()
        else:
            places.append(found.span())
        start = found.start() + 1 + found[0].startswith("\r\n")
    if len(places) == 1:
        return places[0]
    if fragment and not places:
        message = f"{path} holds that text only in a longer word or number:"
        hint = "give whole words and numbers in `old` and `new`"
        raise WikiError("no-such-text", message + _shown(page, *fragment), hint)
    if not places:
        message = f"{path} does not hold that text{_nearest(page, old)}"
        raise WikiError("no-such-text", message, "copy `old` exactly, from here or `wikitool show`")
    count = len(places) if len(places) <= _MOST_SHOWN else f"more than {_MOST_SHOWN}"
    shown = "".join(_shown(page, start, end) for start, end in places[:_MOST_SHOWN])
    hint = "add the words around it to `old`, or give a `section`"
    raise WikiError("ambiguous-text", f"{path} holds that text {count} times:{shown}", hint)


def splits_a_word(text: str, at: int) -> bool:
    """Whether this offset lies inside a word, or inside a number with its sign and separators."""
    if not 0 < at < len(text):
        return False
    before, after = text[at - 1], text[at]
    if category(after)[0] == "M":  # An accent or a vowel sign belongs to the letter before it.
        return True
    if all(category(each)[0] in "LMN" and not is_unspaced(each) for each in (before, after)):
        return True
    nearby = _UNBROKEN.finditer(text, max(0, at - _CONTEXT), at + _CONTEXT)
    return any(each.start() < at < each.end() for each in nearby)


def _nearest(page: Page, old: str) -> str:
    from rapidfuzz import fuzz

    start = old[:_LONGEST_COMPARED]
    if not (match := fuzz.partial_ratio_alignment(start, page.text, score_cutoff=_NEAR_ENOUGH)):
        return ""
    end = match.dest_end + min(max(len(old) - _LONGEST_COMPARED, 0), 4 * _LONGEST_COMPARED)
    return f"; the nearest is{_shown(page, match.dest_start, end)}"


def _shown(page: Page, start: int, end: int) -> str:
    """A span with its context. Whole lines are redacted, as half a secret may not be noticed."""
    text = page.text
    first = text.rfind("\n", 0, start) + 1
    last = found if (found := text.find("\n", max(start, end - 1))) >= 0 else len(text)
    lines = redact(text[first:last])[max(0, start - first - _CONTEXT) : end - first + _CONTEXT]
    return f"\n  line {page.line_at(start)}: {lines.replace(chr(13), '')}"


def _with_marks_in_place(page: Page, start: int, end: int, new: str) -> Page | None:
    """Marks right behind the phrase stay with their claim, or go with it, and cite no other.

    None if there are none, or if the claim is reworded, so that they belong where they are.
    """
    claims = claims_in(page) if _MARKS.match(page.text, end) else []
    cited = next((each for each in claims if each.start < end < each.end), None)
    if not cited or not (marks := _MARKS.fullmatch(page.text, end, cited.end)):
        return None
    bare = _with_phrase(page, start, cited.end, new)
    is_struck = start <= cited.start and new.strip() in page.text[start : cited.start]
    if is_struck or (marks[0] in new and "]:" not in new):
        return bare
    for claim in claims_in(bare):
        if claim.text == cited.text and start < claim.end and claim.start < start + len(new):
            return spliced(bare, claim.end, claim.end, marks[0])
    return None


def _with_phrase(page: Page, start: int, end: int, new: str) -> Page:
    """A footnote that comes with a new sentence joins the page's own, under a free label."""
    if "\n" not in new and is_in_a_row(page.prose, max(0, start + 1 - page.body_start)):
        new = for_a_cell(new)
    in_a_note = any(note.label and note.start < end and start < note.end for note in page.notes)
    if "]:" in new and start >= page.body_start and not in_a_note:
        span = (start - page.body_start, end - page.body_start)
        return with_body(page, body_edits.insert(page.body, new, *span, page.newline))
    return spliced(page, start, end, new.replace("\n", page.newline))


def _renames_a_heading(old: Page, new: Page) -> bool:
    """Whether headings got new words, and none was added, removed or put in another order."""
    before, after = ([plain_title(s.title) for s in page.sections] for page in (old, new))
    if len(before) != len(after) or before == after:
        return False
    changed = [pair for pair in zip(before, after, strict=True) if pair[0] != pair[1]]
    return {was for was, _ in changed}.isdisjoint(now for _, now in changed)
