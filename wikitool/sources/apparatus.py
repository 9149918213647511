"""Recognise the parts of a book that say nothing of its subject: contents, bibliography, index."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from wikitool.lazy import regex


class _Kind(NamedTuple):
    names: str  # Titles that can mean nothing else.
    doubtful_names: str  # Titles that a chapter on programming or finance could have too.
    looks_like: Callable[[str], bool]


class Apparatus(NamedTuple):
    title: str
    start: int
    end: int


_CITATION_HINT = regex(r"\b(?:1[5-9]|20)\d\d[a-z]?\b|https?://|\bdoi\b|\bet al\b|\bISBN\b")
_ENDS_IN_A_PAGE = regex(r"(?:\d|\.\s[ivx]{1,5})[ |]*$", re.MULTILINE)
_CHARACTERS_PER_WORK = 400
_SHORT_LINE = 60
_PARAGRAPH = 200
_STRETCH = 1500


def _lists_works(text: str) -> bool:
    return len(_CITATION_HINT.findall(text)) * _CHARACTERS_PER_WORK >= len(text)


def _is_a_list(text: str) -> bool:
    """Whether most lines end in a page number or, since e-books have none, are short entries."""
    lines = [line for line in text.split("\n") if line.strip()]
    lists_pages = 2 * len(_ENDS_IN_A_PAGE.findall(text)) >= len(lines)
    return lists_pages or (len(text) < _SHORT_LINE * len(lines) and ". " not in text)


_KINDS = (
    _Kind(
        "bibliograph(?:y|ie)|bibliograf[ií]a|works cited|(?:image|picture|photo) credits"
        "|(?:literatur|quellen)verzeichnis|bildquellen|bildnachweise?|einzelnachweise"
        "|список (?:использованной )?литературы|библиография|библиографический список"
        "|参考文献|參考文獻|참고 ?문헌",
        "references|references and notes|literature(?: cited)?|sources|further reading|literatur"
        "|quellen|références|referencias|referências|литература|источники|参考资料",
        _lists_works,
    ),
    _Kind(
        "table of contents|list of (?:figures|tables|symbols|abbreviations)|table des matières"
        "|(?:subject|author|name) index|(?:sach|personen|stichwort)register"
        "|(?:inhalts|stichwort|sach|schlagwort|abbildungs|tabellen|symbol|abkürzungs)verzeichnis"
        "|оглавление|(?:предметный|именной|алфавитный) указатель|目录|目錄|目次",
        "contents|index|inhalt|register|sommaire|índice|indice|содержание|указатель|索引",
        _is_a_list,
    ),
)
_NUMBERING = r"(?:(?:\d{1,3}|[A-Z]|[IVX]{1,5})[.):]? )?"
_ALL_NAMES = "|".join(f"{kind.names}|{kind.doubtful_names}" for kind in _KINDS)


def is_apparatus(title: str, text: str) -> bool:
    """Whether the section with this heading is a table of contents, bibliography or index."""
    return any(
        _is_named(title, names) or (_is_named(title, doubtful_names) and looks_like(text))
        for names, doubtful_names, looks_like in _KINDS
    )


def unmarked_apparatus(text: str, start: int, end: int) -> Iterator[Apparatus]:
    """The apparatus in `text[start:end]` that has no heading, only a line with its name.

    A part runs on only while the text looks like its kind, so an appendix after it is not lost.
    """
    line = re.compile(rf"[\n\f]({_NUMBERING}(?:{_ALL_NAMES})):?\n", re.IGNORECASE)
    while found := line.search(text, max(start - 1, 0), end):
        title, stop = found[1], found.end()
        kind = next(k for k in _KINDS if _is_named(title, f"{k.names}|{k.doubtful_names}"))
        while stop < end and kind.looks_like(text[stop : (more := _stretch_end(text, stop, end))]):
            stop = more
        stop = _before_prose(text, found.end(), stop, kind)
        if stop > found.end():
            yield Apparatus(title, found.start(1), stop)
        start = stop


def _before_prose(text: str, start: int, end: int, kind: _Kind) -> int:
    """`end`, moved back before any closing paragraphs, which many short entries can outweigh."""
    for line in reversed(text[start:end].splitlines(keepends=True)):
        if line.strip() and (len(line) < _PARAGRAPH or kind.looks_like(line)):
            break
        if line.strip():
            end = text.rindex(line, start, end)
    return end


def _is_named(title: str, names: str) -> bool:
    return bool(re.fullmatch(rf"{_NUMBERING}(?:{names})", title.strip(" :*_"), re.IGNORECASE))


def _stretch_end(text: str, start: int, end: int) -> int:
    """The end of the page, or else of a line, about `_STRETCH` characters on."""
    if (page_end := text.find("\f", start, min(end, start + 2 * _STRETCH))) >= 0:
        return page_end + 1
    return text.find("\n", start + _STRETCH, end) + 1 or end
