"""Take the words out of a text's comments."""

import re
from typing import NamedTuple

import pyromark

from wikitool.lazy import regex
from wikitool.page.mask import mask_code


class _Syntax(NamedTuple):
    opening: str
    closing: str
    emptied: str = ""  # A site generator takes its comments out before Markdown is read.


_SYNTAXES = [
    _Syntax("%%", "%%", "%%%%"),
    _Syntax(r"(?<!\\)<!--(?!-?>)", "-->", "<!---->"),
    _Syntax(r"\{%-?\s*comment\s*-?%\}", r"\{%-?\s*endcomment\s*-?%\}"),  # Liquid, in Jekyll
    _Syntax(r"\{%-?\s*#", r"%\}"),  # Liquid's short form
    _Syntax(r"\{#-?\s", r"#\}"),  # Jinja and Nunjucks. With no space, it is a heading's id.
    _Syntax(r"\{/\*", r"\*/\}"),  # MDX
    _Syntax(r"(?i:#\+BEGIN_COMMENT)", r"(?i:#\+END_COMMENT)"),  # Logseq
]
_OPENING = regex("|".join(f"({each.opening})" for each in _SYNTAXES))
_IN_A_FIELD = regex(
    "|".join(f"{each.opening}.{{0,4000}}?{each.closing}" for each in _SYNTAXES), re.DOTALL
)
_HTML_OPENING = regex(rb"<!--(?!-?>)")


def field_without_comments(field: str) -> str:
    return _IN_A_FIELD.sub("", field)


def with_empty_comments(markdown: str) -> str:
    """`%%` and `<!--` stay, since a comment also keeps two lists apart. Code is left alone."""
    if not _OPENING.search(markdown):
        return markdown
    text = _with_empty_prose_comments(markdown)
    return _with_empty_html_comments(text) if "<!--" in text else text


def without_comments(line: str) -> str:
    """Remove the signs too, from a few words that are shown as plain text."""
    emptied = with_empty_comments(line)
    return line if emptied == line else " ".join(re.sub("%%%%|<!---->", "", emptied).split())


def _with_empty_prose_comments(markdown: str) -> str:
    """CommonMark takes these for prose, and also a `<!--` after text that outlasts its block."""
    prose = mask_code(markdown)
    # A stray backtick or dollar in a comment can make its end look like code.
    holders = {syntax: [prose, markdown] for syntax in _SYNTAXES}
    pieces, position = [], 0
    for opening in _OPENING.finditer(prose):
        if opening.start() < position:
            continue
        syntax = _SYNTAXES[(opening.lastindex or 1) - 1]
        end = _end_of(syntax, opening.end(), holders[syntax])
        if end is None:
            if opening.start() and prose[opening.start() - 1] != "\n":
                continue
            end = len(prose)  # As in Obsidian, an unclosed one that starts a line hides the rest.
        pieces += [markdown[position : opening.start()], syntax.emptied]
        position = end
    return "".join([*pieces, markdown[position:]])


def _end_of(syntax: _Syntax, start: int, holders: list[str]) -> int | None:
    """A text without a further closing is dropped from `holders`, so it is searched only once."""
    while holders:
        if closing := re.compile(syntax.closing).search(holders[0], start):
            return closing.end()
        del holders[0]
    return None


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
