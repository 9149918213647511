"""Take the words out of a text's comments."""

import re

import pyromark

from wikitool.lazy import regex
from wikitool.page.mask import mask_code
from wikitool.page.model import Page

_OPENING = regex(r"%%|(?<!\\)<!--(?!-?>)")
_CLOSINGS = {"%%": "%%", "<!--": "-->"}
_HTML_OPENING = regex(rb"<!--(?!-?>)")
# It ends within its field: the next field starts at the margin.
_IN_A_FIELD = regex(r"%%(?:[^\n]|\n\s){0,4000}?%%|<!--(?:[^\n]|\n\s){0,4000}?-->")


def page_with_empty_comments(page: Page) -> str:
    if "%%" not in page.text and "<!--" not in page.text:
        return page.text
    return _IN_A_FIELD.sub("", page.text[: page.body_start]) + with_empty_comments(page.body)


def with_empty_comments(markdown: str) -> str:
    """The comments' signs stay, since a comment also keeps two lists apart. Code is left alone."""
    if "%%" not in markdown and "<!--" not in markdown:
        return markdown
    text = _with_empty_prose_comments(markdown)
    return _with_empty_html_comments(text) if "<!--" in text else text


def without_comments(line: str) -> str:
    """Remove the signs too, from a few words that are shown as plain text."""
    emptied = with_empty_comments(line)
    return line if emptied == line else " ".join(re.sub("%%%%|<!---->", "", emptied).split())


def _with_empty_prose_comments(markdown: str) -> str:
    """CommonMark takes these for prose: `%%`, and a `<!--` after text that outlasts its block."""
    prose = mask_code(markdown)
    # A stray backtick or dollar in a comment can make its end look like code.
    last_closings = {
        sign: [(text, text.rfind(sign)) for text in (prose, markdown)]
        for sign in _CLOSINGS.values()
    }
    pieces, position = [], 0
    for opening in _OPENING.finditer(prose):
        if opening.start() < position:
            continue
        closing = _CLOSINGS[opening[0]]
        holders = [text for text, last in last_closings[closing] if last >= opening.end()]
        if holders:
            end = holders[0].index(closing, opening.end()) + len(closing)
        elif opening.start() == 0 or prose[opening.start() - 1] == "\n":
            end = len(
                prose
            )  # As in Obsidian, an unclosed comment that starts a line hides the rest.
        else:
            continue
        pieces += [markdown[position : opening.start()], opening[0], closing]
        position = end
    return "".join([*pieces, markdown[position:]])


def _with_empty_html_comments(markdown: str) -> str:
    """Such a comment runs to its `-->`, even where the HTML block around it ends sooner."""
    data = markdown.encode(errors="replace")  # The parser counts bytes.
    options = pyromark.Options.ENABLE_FOOTNOTES | pyromark.Options.ENABLE_MATH
    pieces, position = [], 0
    for event, span in pyromark.events_with_range(data.decode(), options=options):
        if event == {"Start": "HtmlBlock"} or (isinstance(event, dict) and "InlineHtml" in event):
            while opening := _HTML_OPENING.search(data, max(position, span["start"]), span["end"]):
                pieces += [data[position : opening.start()], b"<!---->"]
                closing = data.find(b"-->", opening.end())
                position = len(data) if closing < 0 else closing + len(b"-->")
    return b"".join([*pieces, data[position:]]).decode()
