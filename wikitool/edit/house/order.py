"""Keep the entries of a hand-written index in alphabetical order, if they plainly are."""

import re
import unicodedata
from collections.abc import Callable, Sequence

from wikitool.lazy import regex
from wikitool.page.model import Page
from wikitool.page.names import fold
from wikitool.page.splice import apply_edits

_FEWEST_IN_ORDER = 3
# An item or a row that opens with a link, and the lines that are indented below it.
_ENTRY = regex(r"(?m)^[-*+→|][^\w\[\n]*\[[^\r\n]*(?:\r?\n[ \t]+\S[^\r\n]*)*")
# One line, perhaps below a rule, such as `_7 pages_`. A line that leads in to a list is none.
_FOOTER = regex(r"\s*+(?:---\s*+)?(?![#|>]|[-*+] |\d+\. ).*[^:：*\s]\**\s*")
_LINK = regex(
    r"\[\[(?P<name>[^\]|\\]*)(?:\\?\|(?P<alias>[^\]]*))?|\[(?P<label>[^\]]*)\]\((?P<path>[^)]*)"
)


def _label(entry: str) -> str:
    link = _LINK.search(entry)
    return fold(link["alias"] or link["name"] or link["label"] or "") if link else ""


def _label_without_accents(entry: str) -> str:
    return re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", _label(entry)))


def _target(entry: str) -> str:
    link = _LINK.search(entry)
    return fold(link["name"] or link["path"] or "") if link else ""


def _name(entry: str) -> str:
    return _target(entry).rpartition("/")[2].removesuffix(".md")


def order_of(entries: Sequence[str]) -> Callable[[str], str] | None:
    """The key by which these entries are sorted, if they are."""
    for key in (_label_without_accents, _label, _name, _target):
        keys = list(map(key, entries))
        if len(set(keys)) >= _FEWEST_IN_ORDER and keys == sorted(keys):
            return key
    return None


def with_entries_sorted_in(old: Page, new: Page) -> Page:
    """Move the entries that `new` adds to a sorted list to their places in it."""
    known, edits = {old.text[slice(*span)] for each in _lists(old) for span in each}, []
    for spans in _lists(new):
        entries = [new.text[slice(*span)] for span in spans]
        if key := order_of([entry for entry in entries if entry in known]):
            places = zip(spans, sorted(entries, key=key), strict=True)
            edits += [(*span, entry) for span, entry in places]
    return new.with_text(apply_edits(new.text, edits))


def above_the_footer(page: Page, start: int, end: int, text: str) -> int:
    """Where in this span of the body `text` goes: entries join a list that only a footer ends."""
    ends = (spans[-1][1] - page.body_start for spans in _lists(page))
    last = max((at for at in ends if start < at < end), default=end)
    return last if _ENTRY.match(text.lstrip()) and _FOOTER.fullmatch(page.body, last, end) else end


def _lists(page: Page) -> list[list[tuple[int, int]]]:
    """The spans of each run of entries that have only blank lines between them."""
    lists: list[list[tuple[int, int]]] = []
    for entry in _ENTRY.finditer(page.prose):
        start, end = (at + page.body_start for at in entry.span())
        if not lists or page.text[lists[-1][-1][1] : start].strip():
            lists.append([])
        lists[-1].append((start, end))
    return lists
