"""Take the words out of a text's comments."""

import re

import pyromark

from wikitool.lazy import regex
from wikitool.page.masking import comment_spans

_HTML_COMMENT = regex(rb"<!--.*?(?:-->|\Z)", re.DOTALL)


def with_empty_comments(markdown: str) -> str:
    """Their signs stay, since a comment also keeps two lists apart. Code is left as it is."""
    pieces, position = [], 0
    for start, end in comment_spans(markdown):
        pieces += [markdown[position:start], "%%%%"]
        position = end
    text = "".join([*pieces, markdown[position:]])
    return _with_empty_html_comments(text) if "<!--" in text else text


def without_comments(line: str) -> str:
    """For a few words that are shown as plain text."""
    emptied = with_empty_comments(line)
    return line if emptied == line else " ".join(re.sub("%%%%|<!---->", "", emptied).split())


def _with_empty_html_comments(markdown: str) -> str:
    data = markdown.encode(errors="replace")  # The parser counts bytes.
    options = pyromark.Options.ENABLE_FOOTNOTES | pyromark.Options.ENABLE_MATH
    pieces, position = [], 0
    for event, span in pyromark.events_with_range(data.decode(), options=options):
        if event == {"Start": "HtmlBlock"} or (isinstance(event, dict) and "InlineHtml" in event):
            start, end = span["start"], span["end"]
            pieces += [data[position:start], _HTML_COMMENT.sub(b"<!---->", data[start:end])]
            position = end
    return b"".join([*pieces, data[position:]]).decode()
