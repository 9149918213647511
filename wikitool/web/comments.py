"""Empty the comments in a page's text, in HTML's, Obsidian's and site generators' syntaxes."""

import re
from typing import NamedTuple

import pyromark

from wikitool.lazy import regex
from wikitool.page.mask import mask_code
from wikitool.page.splice import apply_edits


class _Syntax(NamedTuple):
    opening: str
    closing: str
    # What replaces it. Nothing for a site generator's, which goes before the Markdown is parsed.
    emptied: str = ""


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
    """Remove the comments with their delimiters, from a line that is shown as plain text."""
    emptied = with_empty_comments(line)
    return line if emptied == line else " ".join(re.sub("%%%%|<!---->", "", emptied).split())


def _with_empty_prose_comments(markdown: str) -> str:
    """Empty the comments that CommonMark reads as prose, such as a `<!--` left open in a block."""
    prose = mask_code(markdown)
    # A stray backtick or dollar in a comment can make its end look like code.
    searched = {syntax: [prose, markdown] for syntax in _SYNTAXES}
    edits, position = [], 0
    for opening in _OPENING.finditer(prose):
        if opening.start() < position:
            continue
        syntax = _SYNTAXES[(opening.lastindex or 1) - 1]
        end = _end_of(syntax, opening.end(), searched[syntax])
        if end is None:
            if opening.start() and prose[opening.start() - 1] != "\n":
                continue
            end = len(prose)  # As in Obsidian, an unclosed one that starts a line hides the rest.
        edits.append((opening.start(), end, syntax.emptied))
        position = end
    return apply_edits(markdown, edits)


def _end_of(syntax: _Syntax, start: int, texts: list[str]) -> int | None:
    """Where a comment ends. A text with no closing left is dropped, to be searched only once."""
    while texts:
        if closing := re.compile(syntax.closing).search(texts[0], start):
            return closing.end()
        del texts[0]
    return None


def _with_empty_html_comments(markdown: str) -> str:
    """An HTML comment runs to its `-->`, even where the HTML block around it ends sooner."""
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
