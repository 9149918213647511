"""Take out of a page what its author hid from readers: comments, and hidden HTML elements.

The renderer drops a page's styles, which would make such an element visible. That suits the app,
since the owner should see all that the agent reads, but not a site, which has other readers.
"""

from collections.abc import Callable, Sequence

from wikitool.lazy import regex
from wikitool.page.hidden_elements import hidden_spans, own_style_sheet
from wikitool.page.mask import mask_code
from wikitool.page.model import Page
from wikitool.page.splice import apply_edits
from wikitool.web.comments import field_without_comments, with_empty_comments
from wikitool.web.export.style_sheets import StyleSheets

_FIELD_START = regex(r"(?<=\n)(?=\S)")
_LINK_TAG = regex(r"(?i)<link\s[^<>]*>")


def sheets_of(path: str, page: Page, of_the_wiki: StyleSheets) -> dict[str, str]:
    """The text of each style sheet that applies to a page, by its path.

    The page's `<style>` elements go by the page's own path. They are read before anything is
    removed, since they style fields too and their rules may be in a comment.
    """
    header = page.text[: page.body_start]
    own = own_style_sheet(header, str) + own_style_sheet(page.body, mask_code)
    tags = _LINK_TAG.findall(page.prose) if _LINK_TAG.search(page.body) else []
    sheets = of_the_wiki.of_page(path, " ".join([header, own, *tags]))
    return sheets | {path: own} if own else sheets


def removing_sheets(page: Page, sheets: dict[str, str]) -> list[str]:
    """The paths of those sheets that take something out of the page."""
    if not sheets or "<" not in page.text:
        return []
    unstyled = without_hidden_text(page, [])
    return [path for path, text in sheets.items() if without_hidden_text(page, [text]) != unstyled]


def without_hidden_text(page: Page, sheets: Sequence[str]) -> str:
    """The page's text less what is hidden. A comment or element in a field ends with that field."""
    shown = []
    for field in _FIELD_START.split(page.text[: page.body_start]):
        text = field.rstrip()
        # A field is no Markdown, so an indented value is not code.
        shown += [_shown(field_without_comments(text), str, sheets), field[len(text) :]]
    return "".join([*shown, _shown(with_empty_comments(page.body), mask_code, sheets)])


def _shown(markdown: str, masked: Callable[[str], str], sheets: Sequence[str]) -> str:
    spans = hidden_spans(markdown, masked, sheets)
    return apply_edits(markdown, [(start, end, "") for start, end in spans])
