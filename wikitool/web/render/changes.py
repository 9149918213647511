"""A changed page as it reads, with what was added and removed marked."""

import re
from bisect import bisect_left
from collections import Counter
from html import escape
from typing import NamedTuple

from markupsafe import Markup
from selectolax.lexbor import LexborHTMLParser

from wikitool.git_publish.review.word_diff import Piece, edits, word_diff
from wikitool.lazy import regex
from wikitool.page.footnotes import REFERENCE
from wikitool.page.model import Page, parse
from wikitool.web.render.links import Links
from wikitool.web.render.marks import Marks, Point, Stretch
from wikitool.web.render.pages import Rendered, render
from wikitool.web.render.sanitiser import element, opening

_ADDED = opening("ins", "added-words")
_LINK_START = regex(r"^\[\[(?!.*\]\])|^\]\((?!.*\))")
# A list's numbers, a callout's type, a code block's language, and the commands of a formula.
_MARKUP_WORDS = regex(
    r"^[ \t>]*\d{1,9}[.)] |\[!\w{1,15}\]|^```\w{1,15}$|\\[a-zA-Z]{1,15}", re.MULTILINE
)
_CHARACTER = regex(r"[^\W_]")
_OWN_HTML = regex(r"<[A-Za-z!/]")


class ReadableChange(NamedTuple):
    fields: list[Piece]  # The lines of the frontmatter that changed.
    body: Markup  # Only the blocks that changed.
    notes: list[tuple[int, Markup]]  # Likewise, with their numbers.
    hides_something: bool  # Such as a comment, or where a link leads.


def readable_change(old: str, new: str) -> ReadableChange:
    """Render the blocks that differ. A new or deleted page is shown whole and without marks."""
    page = parse(new or old)
    if not (old and new):
        whole = render(page, Links())
        notes = list(enumerate(whole.notes, 1))
        fields = [Piece("same", _header(page))] if page.header else []
        return ReadableChange(fields, whole.body, notes, _hides(page.body, page, whole, "body"))
    before = parse(old)
    hunks = word_diff(_header(before) + "\n", _header(page) + "\n")
    found = [
        (page.body_start + offset, gone, come)
        for offset, gone, come in edits(before.body, page.body)
    ]
    marks = Marks(
        [Stretch(at, at + len(come), _ADDED, "</ins>") for at, _, come in found if come],
        [Point(at, _removed(gone)) for at, gone, _ in found if gone.strip()],
    )
    ends = [at + len(come) for at, _, come in found]

    def is_changed(start: int, end: int) -> bool:
        number = bisect_left(ends, start)
        return number < len(found) and found[number][0] < end

    rendered = render(page, Links(), marks, is_changed)
    notes = [each for each in enumerate(rendered.notes, 1) if '-words">' in each[1]]
    added = "\n".join(come for *_, come in found)
    # Deleting the delimiter of a comment or a tag reveals old text, which is not marked as added.
    uncovers = any(sign in gone for _, gone, _ in found for sign in ("%%", "<", "-->"))
    hides = uncovers or _hides(added, page, rendered, ".added-words")
    fields = [piece for hunk in hunks for piece in hunk.pieces]
    return ReadableChange(fields, rendered.body, notes, hides)


def _header(page: Page) -> str:
    return page.text[slice(*page.header)].strip("\n") if page.header else ""


def _removed(text: str) -> str:
    return element("del", "removed-words", escape(_LINK_START.sub("", text).strip("\n")))


def _hides(written: str, page: Page, rendered: Rendered, selector: str) -> bool:
    """Whether a letter or digit of what was written is missing from what is shown of it."""
    html = "".join([rendered.body, *rendered.notes])
    if _OWN_HTML.search(page.prose) or "%%" in written or "<details" in html or "<mphantom" in html:
        return True
    tree = LexborHTMLParser(html)
    for mark in tree.css(".note-mark"):
        mark.remove()
    shown = "".join(node.text() for node in tree.css(selector))
    words = _MARKUP_WORDS.sub("", REFERENCE.sub("", written))
    return bool(Counter(_CHARACTER.findall(words)) - Counter(_CHARACTER.findall(shown)))
