"""Take out of a page what its author hid from readers: comments, and hidden HTML elements.

The renderer drops a page's styles, which would bring such an element to light. The app leaves it
at that, since the owner should see all that the agent reads. A site has other readers.
"""

from collections.abc import Callable

from wikitool.lazy import regex
from wikitool.page.hidden_elements import hidden_spans
from wikitool.page.mask import mask_code
from wikitool.page.model import Page
from wikitool.web.comments import field_without_comments, with_empty_comments

_FIELD_START = regex(r"(?<=\n)(?=\S)")


def without_hidden_text(page: Page) -> str:
    """What is hidden in a field ends within that field."""
    fields = _FIELD_START.split(page.text[: page.body_start])
    body = with_empty_comments(page.body)
    return "".join(map(_shown_of_field, fields)) + _without_hidden_elements(body, mask_code)


def _shown_of_field(field: str) -> str:
    """A field is no Markdown, so an indented value is not code."""
    text = field.rstrip()
    return _without_hidden_elements(field_without_comments(text), str) + field[len(text) :]


def _without_hidden_elements(markdown: str, masked: Callable[[str], str]) -> str:
    pieces, position = [], 0
    for start, end in hidden_spans(markdown, masked):
        pieces.append(markdown[position:start])
        position = end
    return "".join([*pieces, markdown[position:]])
