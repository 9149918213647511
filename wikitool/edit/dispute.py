"""`dispute`: set a claim and its rival side by side, in a callout where the claim stood."""

from collections import Counter
from typing import NamedTuple

from wikitool.claims.citations import leads_of
from wikitool.claims.claim import Claim, claims_in
from wikitool.claims.coverage import Covered, coverage_of, coverage_on
from wikitool.edit.batch_file import bad_edit
from wikitool.edit.cite import find_claim, shortest_name
from wikitool.edit.documents import line_start, spliced, with_body
from wikitool.edit.kept_fields import save_edited
from wikitool.edit.outcome import Done
from wikitool.edit.slips import read_body
from wikitool.errors import WikiError
from wikitool.lazy import regex
from wikitool.page import body as body_edits
from wikitool.page.claim_spans import MARKUP, QUOTE_MARKERS, claim_prose
from wikitool.page.disputes import NAMES
from wikitool.page.model import Page, parse_text
from wikitool.page.outline import Form
from wikitool.page.paragraphs import Kind
from wikitool.page.splice import apply_edits
from wikitool.wiki.plan import Plan

_MARGIN = regex(r"[ \t>]*")
_ITEM_MARKER = regex(r"(?:[-*+]|\d{1,9}[.)])[ \t]+")
_BLANK_LINES = regex(r"\n(?:[ \t]*\n)+")
_TABLE_RULE = regex(r"[ \t>]*(?=.*\|)[|: \t]*-[-|: \t\r]*")
FORM = f"the lines `> [!{NAMES[0]}]`, `> - One side.[^1]` and `> - The other.[^2]`"
_BY_HAND = f"with `edit` or `replace`, put both claims into a callout yourself: {FORM}"


class _Swap(NamedTuple):
    """The lines from `start` to `end` give way to `above`, the callout with `side`, and `below`."""

    start: int
    end: int
    margin: str
    above: str
    side: list[str]
    below: str = ""


def dispute(plan: Plan, claim_id: str, rival: str, page: str, line: str) -> Done:
    """A claim that is disputed already gains a further side."""
    path, document, claim = find_claim(plan, claim_id, page, line)
    rival_page = parse_text(read_body(rival, plan.before.settings.limits, is_section=True).body)
    rival_ids = [each.id for each in claims_in(rival_page)]
    if not rival_ids or rival_page.disputes or claim.id in rival_ids:
        raise bad_edit("`body` must be the rival claim alone, with its footnote and no callout")
    claims = claims_in(document)
    held = {each.id for each in claims if claim.dispute and each.dispute == claim.dispute}
    sides = "".join(_letters(each) for each in claims if each.id in held)
    if held.issuperset(rival_ids) or (
        len(rival_ids) > 1 and "".join(map(_letters, claims_in(rival_page))) in sides
    ):
        return Done(f"the dispute at {path}:{claim.line} holds that already", path)
    framed = document if claim.dispute else _framed(plan, path, document, claim)
    old_side = next((each for each in claims_in(framed) if _is_framed(each, claim)), None)
    edited = _with_side(framed, old_side, rival_page) if old_side else framed
    meant = [(_letters(c), c.ordinal == claim.ordinal or bool(c.dispute)) for c in claims]
    if not _holds_just(edited, meant, rival_page):
        message = f"a callout at {path}:{claim.line} would change the text around it"
        raise WikiError("cannot-edit", message, _BY_HAND)
    if _covered(plan, path, document) - _covered(plan, path, edited):
        message = f"a callout at {path}:{claim.line} would part a claim from its citation"
        raise WikiError("cannot-edit", message, _BY_HAND)
    save_edited(plan, path, edited)
    return Done(f"disputed the claim at {path}:{claim.line}", path)


def _holds_just(page: Page, old: list[tuple[str, bool]], rival: Page) -> bool:
    """Whether the page's claims are just the `old` ones and, in a dispute, the rival.

    Letters are compared, since the rival's sentences may have become one item.
    """
    now, wanted = Counter((_letters(c), bool(c.dispute)) for c in claims_in(page)), Counter(old)
    added = list((now - wanted).elements())
    letters = Counter("".join(each for each, _ in added))
    is_the_rival = letters == Counter("".join(map(_letters, claims_in(rival))))
    return wanted <= now and is_the_rival and all(is_disputed for _, is_disputed in added)


def _covered(plan: Plan, path: str, page: Page) -> set[tuple[str, str]]:
    """Each claim's letters, with each stored source that its paragraph cites for it."""
    claims = coverage_on(plan.after, path, page).claims
    return {(_letters(each.claim), c.raw) for each in claims for c in each.nearby if c.raw}


def _is_framed(each: Claim, claim: Claim) -> bool:
    """Whether `each` is that claim in its callout. Only a row has moved, and then downwards."""
    is_the_same = each.ordinal >= claim.ordinal and _letters(each) == _letters(claim)
    return is_the_same and bool(each.dispute)


def _letters(claim: Claim) -> str:
    """A claim's letters and digits. Unlike its id, they survive adding a link to a source."""
    return "".join(filter(str.isalnum, claim.words))


def _framed(plan: Plan, path: str, page: Page, claim: Claim) -> Page:
    """The page with the claim alone in a new callout."""
    if claim.kind is Kind.PARAGRAPH:
        swap = _from_paragraph(plan, path, page, claim)
    elif claim.kind is Kind.ITEM:
        swap = _from_list(path, page, claim)
    else:
        swap = _from_table(page, claim)
    text, gap = page.text, swap.margin.rstrip()
    callout = "\n".join(f"{swap.margin}> {line}" for line in [f"[!{NAMES[0]}]", *swap.side])
    parts = [part for part in (swap.above, callout, swap.below) if part.strip(" \t\r\n>")]
    written = f"\n{gap}\n".join(parts)
    previous = text[line_start(page, swap.start - 1) : swap.start]
    following = text[swap.end : _line_end(page, swap.end + len(page.newline))]
    if parts[0] is callout and swap.start > page.body_start and previous.strip(" \t\r\n>"):
        written = f"{gap}\n{written}"
    if parts[-1] is callout and following.strip(" \t\r\n>"):
        written = f"{written}\n{gap}"
    written = written.replace("\r\n", "\n").replace("\n", page.newline)
    return spliced(page, swap.start, swap.end, written)


def _from_paragraph(plan: Plan, path: str, page: Page, claim: Claim) -> _Swap:
    """The paragraph is cut in three. Each part keeps the citation that covered it."""
    leads = leads_of(plan.after, path, page)
    covered = [c for c in coverage_of(page, leads).claims if c.claim.paragraph == claim.paragraph]
    place = claim.ordinal - covered[0].claim.ordinal
    lender = next((each for each in covered[place:] if each.own), None)
    marks = _marks_of(plan, path, page, lender) if lender else ""
    start, end = line_start(page, claim.start), _line_end(page, claim.end)
    margin = _margin(page, line_start(page, covered[0].claim.start))
    above = page.text[start : claim.start]
    if place:
        earlier = covered[place - 1]
        start = line_start(page, earlier.claim.end)
        above = page.text[start : earlier.claim.end] + ("" if _cites_itself(earlier) else marks)
        above += page.text[earlier.claim.end : claim.start].rstrip(" \t\r\n>")
    side = _on_one_line(page.text[claim.start : claim.end])
    if side.count("**") % 2:
        raise WikiError("cannot-edit", "the claim is part of a longer run of bold text", _BY_HAND)
    rest = page.text[claim.end : end].strip()
    if rest.startswith("^") and " " not in rest:  # A block id stays with the words that it ends.
        side, rest = f"{side} {rest}", ""
    side += "" if _cites_itself(covered[place]) else marks
    return _Swap(start, end, margin, above, [f"- {side}"], margin + rest)


def _cites_itself(covered: Covered) -> bool:
    """A marker such as `^[census.txt]` belongs to the whole paragraph that it ends."""
    return any(each.cited.form is not Form.MARKER for each in covered.own)


def _marks_of(plan: Plan, path: str, page: Page, lender: Covered) -> str:
    """What another sentence needs at its end to cite what this one cites."""
    offset, claim = page.body_start, lender.claim
    markup = MARKUP.finditer(claim_prose(page), claim.start - offset, claim.end - offset)
    marks = [page.body[slice(*each.span())] for each in markup if each["mark"]]
    unmarked = (c for c in lender.own if c.cited.form is Form.LINK or c.cited.is_in_prose)
    linked = dict.fromkeys(filter(None, (each.source or each.summary for each in unmarked)))
    return "".join(marks + [f" ([[{shortest_name(plan.after, each, path)}]])" for each in linked])


def _from_list(path: str, page: Page, claim: Claim) -> _Swap:
    start, end = line_start(page, claim.start), _line_end(page, claim.end)
    margin = _margin(page, start)
    below = next((line for line in page.text[end:].splitlines() if line.strip(" \t>")), "")
    if len(below) - len(below.lstrip(" \t>")) > len(margin):
        message = f"the item at {path}:{claim.line} has more below it, which would be left loose"
        raise WikiError("cannot-edit", message, _BY_HAND)
    item = _on_one_line(page.text[start + len(margin) : end])
    return _Swap(start, end, margin, "", [_ITEM_MARKER.sub("- ", item, count=1)])


def _from_table(page: Page, claim: Claim) -> _Swap:
    """The row moves below its table, with a copy of the header that gives it its meaning."""
    start, end = row_start, row_end = line_start(page, claim.start), _line_end(page, claim.end)
    text, margin = page.text, _margin(page, start)
    while start > page.body_start and "|" in text[(up := line_start(page, start - 1)) : start]:
        start = up
    while "|" in text[end : (down := _line_end(page, end + len(page.newline)))]:
        end = down
    above, below = text[start:row_start].splitlines(), text[row_end:end].splitlines()[1:]
    rule = next((n for n, line in enumerate(above) if n and _TABLE_RULE.fullmatch(line)), 0)
    header = above[rule - 1 : rule + 1] if rule else []
    rest = [] if above + below == header else above + below
    side = [line.lstrip(" \t>") for line in [*header, text[row_start:row_end]]]
    return _Swap(start, end, margin, "\n".join(rest), side)


def _with_side(page: Page, claim: Claim, rival: Page) -> Page:
    """Each paragraph of `rival` becomes an item at the end of the claim's callout."""
    callout = claim.dispute
    assert callout
    notes = [rival.text[note.start : note.end] for note in rival.footnotes]
    prose = apply_edits(rival.text, [(note.start, note.end, "") for note in rival.footnotes])
    last = [each for each in claims_in(page) if each.dispute == callout][-1]
    lines = [] if last.kind is Kind.ITEM else [""]
    for block in _BLANK_LINES.split(prose.strip()):
        is_plain = not _ITEM_MARKER.match(block) and not block.startswith("|")
        lines += [f"- {_on_one_line(block)}"] if is_plain else block.splitlines()
    quoted = "".join(f"\n{callout.margin}{line}".rstrip() for line in lines)
    at = callout.end - page.body_start
    words = "\n\n".join([quoted, "\n".join(notes)]) if notes else quoted
    return with_body(page, body_edits.insert(page.body, words, at, at, page.newline))


def _on_one_line(text: str) -> str:
    return " ".join(line.strip() for line in QUOTE_MARKERS.sub("\n", text).splitlines())


def _margin(page: Page, start: int) -> str:
    margin = _MARGIN.match(page.text, start)
    return margin[0] if margin else ""


def _line_end(page: Page, position: int) -> int:
    end = page.text.find("\n", position)
    return len(page.text) if end < 0 else end - page.text.endswith("\r", 0, end)
