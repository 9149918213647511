"""Blank out what is not prose, so that scanners need no knowledge of code."""

import re
from collections.abc import Iterator
from typing import Any

BLANK = "\x1a"

_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
# `$5 ([[Fees]]) or US$6`, and `$5, see [[Fees]] or 6$`, are no mathematics.
_PRICES = re.compile(rb"\$[^$]*\$\d|\$\d[^$]*\s\[")


def mask(body: str) -> str:
    """Overwrite code, mathematics and HTML comments with `BLANK`, keeping every offset and line."""
    # Most pages hold none of these, and are spared the CommonMark parser.
    signs = ("`", "~~~", "    ", "\t", "<!--")
    if not any(sign in body for sign in signs) and body.count("$") < 2:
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
        pieces.append(_COMMENT.sub(lambda m: _blank(m[0]), hidden) if is_html else _blank(hidden))
        position = end
    return "".join(pieces) + data[position:].decode() if pieces else body


def _blank(text: str) -> str:
    return "\n".join(BLANK * len(line) for line in text.split("\n"))


def _hidden_spans(data: bytes) -> Iterator[tuple[int, int, bool]]:
    import pyromark

    options = pyromark.Options
    wanted = options.ENABLE_FOOTNOTES | options.ENABLE_MATH
    event: Any
    for event, span in pyromark.events_with_range(data.decode(), options=wanted):
        if type(event) is not dict or "Text" in event:
            continue
        tag = event.get("Start")
        if tag == "HtmlBlock" or "InlineHtml" in event:
            yield span["start"], span["end"], True
        elif (
            (type(tag) is dict and "CodeBlock" in tag)
            or "Code" in event
            or "DisplayMath" in event
            or ("InlineMath" in event and not _PRICES.match(data, span["start"], span["end"] + 1))
        ):
            yield span["start"], span["end"], False
