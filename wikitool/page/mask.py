"""Blank out what is not prose, so that scanners need no knowledge of code."""

import re
from collections.abc import Iterator
from typing import Any

from wikitool.lazy import regex

BLANK = "\x1a"

_COMMENT = regex(r"<!--.*?(?:-->|\Z)", re.DOTALL)
# An unclosed `%%` is left as prose, so that a stray one hides nothing from the checks.
_OBSIDIAN_COMMENT = regex(r"%%.*?%%", re.DOTALL)
# What MkDocs indents below `!!! note` or `=== "Tab"` is prose, though to CommonMark it is code.
_ADMONITION = regex(r"""^( *)(?:!!! |\?\?\?[ +]|===[ +!](?= *"))(?= *[\w"])""", re.MULTILINE)


def mask(body: str) -> str:
    """Overwrite code, mathematics and comments with `BLANK`, keeping every offset and line."""
    return _OBSIDIAN_COMMENT.sub(_blank_match, mask_code(body))


def comment_spans(body: str) -> list[tuple[int, int]]:
    """The spans of Obsidian's `%%` comments."""
    comments = _OBSIDIAN_COMMENT.finditer(mask_code(body)) if "%%" in body else ()
    return [comment.span() for comment in comments]


def mask_code(body: str) -> str:
    """Like `mask`, but Obsidian's `%%` comments stay, since it follows the links in them."""
    # Most pages have none of these, and need no CommonMark parse.
    signs = ("`", "~~~", "    ", "\t", "<!--")
    # The first character is tested first: `in` finds one ten times faster than two.
    has_a_sign = any(sign[0] in body and sign in body for sign in signs)
    if not has_a_sign and body.find("$") == body.rfind("$"):
        return body
    data = body.encode(errors="replace")
    pieces, position = [], 0
    for start, end, is_html in _hidden_spans(data):
        before = data[max(position, start - 300) : start].rpartition(b"\n")[2]
        # Within a wikilink, as in `[[A $5 or $6$ plan]]`, such signs are part of a name.
        is_in_name = (
            before.rfind(b"[[") > before.rfind(b"]]")
            and b"]]" in data[start : end + 300].partition(b"\n")[0]
        )
        if start < position or is_in_name:
            continue
        hidden = data[start:end].decode()
        pieces.append(data[position:start].decode())
        pieces.append(_COMMENT.sub(_blank_match, hidden) if is_html else _blank(hidden))
        position = end
    return "".join(pieces) + data[position:].decode() if pieces else body


def _blank_match(match: re.Match[str]) -> str:
    return _blank(match[0])


def _blank(text: str) -> str:
    return "\n".join(BLANK * len(line) for line in text.split("\n"))


def _hidden_spans(data: bytes) -> Iterator[tuple[int, int, bool]]:
    import pyromark

    options = pyromark.Options
    wanted = options.ENABLE_FOOTNOTES | options.ENABLE_MATH
    text = data.decode()
    if "!!! " in text or "???" in text or '=== "' in text:
        # Rewritten as a list item of the same length, so the indented text parses as its prose.
        text = _ADMONITION.sub(r"\1-   ", text)
    event: Any
    for event, span in pyromark.events_with_range(text, options=wanted):
        if type(event) is not dict or "Text" in event:
            continue
        tag = event.get("Start")
        if tag == "HtmlBlock" or "InlineHtml" in event:
            yield span["start"], span["end"], True
        elif (
            (type(tag) is dict and "CodeBlock" in tag)
            or "Code" in event
            or (("InlineMath" in event or "DisplayMath" in event) and _is_formula(data, **span))
        ):
            yield span["start"], span["end"], False


def _is_formula(data: bytes, start: int, end: int) -> bool:
    """Whether a math span is a formula. The parser also reports the text between two prices."""
    from wikitool.page.formulas import is_formula

    if data.startswith((b"$$\n", b"$$\r"), start):
        return True
    before, after = (data[at : at + 1].decode("latin-1") for at in (start - 1, end))
    return is_formula(data[start:end].decode().strip("$").strip(), before, after)
