"""Hide what a reader of a source skips: markup, struck text, running heads and page numbers.

Hidden characters become NUL, so that every offset into the text stays valid.
"""

import html
import re
from collections import Counter
from collections.abc import Iterable

_DESTINATION = r"\((?:[^()\n]|\([^()\n]{0,200}+\)){0,2000}+\)|\[[^\[\]\n]{0,100}+\]"
_LINK = r"(!?\[)[^\[\]]{0,1000}+(\](?:" + _DESTINATION + "))"
_WIKILINK = r"(\[\[(?:[^\[\]|\n]{0,300}+\|)?)[^\[\]\n]{1,300}+(\]\])"
_NOTE_MARK = r"\[(?:\^[\w-]{1,40}|\d{1,3})\]"
_INLINE_TAG = r"</?(?:a|b|i|u|em|strong|span|code|mark|small)(?: [^<>]{0,500})?>"
_LINE_MARKER = r"(?m)^[ \t]*+(?:>[ \t>]*+|(?:#{1,6}|[-+]) )"
_ENTITY = r"&#?\w{2,8};"
_STRUCK = r"~~(?<!~~~)(?![\s~])(?:[^~\n]|~(?!~)|\n(?!\n)){1,20000}+(?<!\s)~~(?!~)"
_SCRIPT = r"([\^_])\{([^{}\n]{1,200}+)\}"
_EDGE_LINES = 2


def prose(text: str) -> str:
    if "\f" in text:
        text = _without_running_heads(text)
    text = without_braces(blank_out(text, struck_spans(text)))
    text = text.replace("е\u0308", "е\0")  # An ё in two characters, which is folded to е.
    text = re.sub(_NOTE_MARK + r"(?!\()", lambda mark: " ".ljust(len(mark[0]), "\0"), text)
    for pattern in (_WIKILINK, _LINK):
        text = re.sub(pattern, _label_only, text)
    for pattern in (_INLINE_TAG, _LINE_MARKER):
        text = re.sub(pattern, lambda markup: "\0" * len(markup[0]), text)
    return re.sub(_ENTITY, lambda name: html.unescape(name[0]).ljust(len(name[0]), "\0"), text)


def without_braces(text: str) -> str:
    """Hide the braces of x^{n}y. The last becomes a soft hyphen, so a space may be quoted there."""
    return re.sub(_SCRIPT, "\\1\0\\2\xad", text) if "{" in text else text


def struck_spans(text: str) -> list[tuple[int, int]]:
    """The spans of struck-out text, including the tildes: ~~50~~."""
    return [match.span() for match in re.finditer(_STRUCK, text)]


def blank_out(text: str, spans: Iterable[tuple[int, int]]) -> str:
    """`text` with NULs in place of `spans`, which must be sorted and must not overlap."""
    parts, position = [], 0
    for start, end in spans:
        parts += [text[position:start], "\0" * (end - start)]
        position = end
    return "".join([*parts, text[position:]])


def _label_only(link: re.Match[str]) -> str:
    label = link.string[link.end(1) : link.start(2)]
    return "\0" * len(link[1]) + label + "\0" * len(link[2])


def _without_running_heads(text: str) -> str:
    """Hide running heads and page numbers, which interrupt a sentence that crosses pages."""
    pages = [page.split("\n") for page in text.split("\f")]
    seen = Counter(
        key
        for number, lines in enumerate(pages, 1)
        for key in {key for row in _edge_rows(lines) for key in _keys(lines[row], number)}
    )
    # A bare number that equals its page's needs no second page to confirm it.
    seen[("#", 0)] += 1
    for number, lines in enumerate(pages, 1):
        for rows in (range(len(lines)), reversed(range(len(lines)))):
            for row in rows:
                line = lines[row]
                if line.strip() and all(seen[key] < 2 for key in _keys(line, number)):
                    break
                lines[row] = "\0" * len(line)
    return "\f".join(map(_join_page, pages))


def _edge_rows(lines: list[str]) -> list[int]:
    filled = [row for row, line in enumerate(lines) if line.strip()]
    return filled[:_EDGE_LINES] + filled[-_EDGE_LINES:]


def _keys(line: str, page: int) -> list[tuple[str, int | None]]:
    """Keys that a running head shares across pages: its text, or that with a rising number."""
    line = line.strip()
    numbers = re.finditer(r"(?<!\d)\d{1,4}(?!\d)", line) if len(line) < 200 else ()
    stepped = [(f"{line[: n.start()]}#{line[n.end() :]}", int(n[0]) - page) for n in numbers]
    return [(line, None), *stepped]


def _join_page(lines: list[str]) -> str:
    """Join a page's lines. Blank lines at its edges are hidden too: they end no paragraph."""
    page = "\n".join(lines)
    margin = len(page) - len(page.lstrip("\0\n"))
    return ("\0" * margin + page.strip("\0\n")).ljust(len(page), "\0")
