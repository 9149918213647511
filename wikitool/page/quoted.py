"""Find quoted words, in the quote marks of any language."""

import re
from itertools import chain, pairwise

from wikitool.lazy import regex

_CLOSERS = {
    '"': '"”“',
    "“": '”"',
    "”": "”",
    "„": '“”"',
    "‟": '”"',
    "«": "»",
    "»": "«",
    "‹": "›",
    "›": "‹",
    "〝": "〞〟",
    "「": "」",
    "『": "』",
    "｢": "｣",
    "❝": "❞",
    "＂": "＂",
    "'": "'’",
    "‘": "’'",
    "‚": "‘’'",
}
_MARKS = {opener: regex(f"[{closers}{opener}]") for opener, closers in _CLOSERS.items()}
# The pattern starts with a character class, which lets the regex engine skip ahead.
_OPENER = regex(r"""["“”„‟«»‹›〝「『｢❝＂'‘‚](?:(?<!['‘‚])|(?<![^\W\u3040-\u9fff].)(?=\S))""")
_HTML = regex(
    r"<(/?)(q|blockquote)\b[^<>]{0,500}>|&(quot|[lrb]dquo|[lr]aquo);|<\w[^<>]{0,500}=[^<>]{0,500}>"
)
_ENTITIES = {"quot": '"', "ldquo": "“", "rdquo": "”", "bdquo": "„", "laquo": "«", "raquo": "»"}
_MINOR_WORDS = frozenset(
    "a an and are as at but by for from in into is nor not of on or the to via vs with".split()  # noqa: SIM905
)


def quoted_spans(text: str) -> list[tuple[int, int]]:
    """The spans between quote marks or in `<q>`. An unclosed quotation runs to the end."""
    text, mark_ends = _html_as_marks(text)
    spans, position = [], 0
    while opening := _OPENER.search(text, position):
        end = _closing(text, opening.end(), opening[0])
        if end is None and opening[0] in "'‘‚":  # An apostrophe, as in '90s.
            position = opening.end()
            continue
        start = mark_ends.get(opening.start(), opening.end())
        spans.append((start, len(text) if end is None else end))
        position = spans[-1][1] + 1
    return spans


def is_title(words: str) -> bool:
    """Whether quoted words are in title case, as in: Smith, "On the Diet of Otters"."""
    major = [word for word in words.split() if word[0].isalpha() and word not in _MINOR_WORDS]
    return bool(major) and not words[0].islower() and all(word[0].isupper() for word in major)


def _html_as_marks(text: str) -> tuple[str, dict[int, int]]:
    """Replace quoting tags and entities by padded quote marks. Also map each start to its end."""
    ends = {}

    def as_mark(html: re.Match[str]) -> str:
        ends[html.start()] = html.end()
        mark = ("❞" if html[1] else "❝") if html[2] else _ENTITIES.get(html[3], "")
        return mark.ljust(len(html[0]), "x" if html[3] and _follows_space(html) else " ")

    return (_HTML.sub(as_mark, text) if "<" in text or "&" in text else text), ends


def _follows_space(html: re.Match[str]) -> bool:
    return not html.string[html.start() - 1 : html.start()].strip()


def _closing(text: str, start: int, opener: str) -> int | None:
    """Find where a quotation ends. When in doubt take more, since what is left out is unchecked.

    In `"he said "no" twice"` the second mark follows a space, so it opens a quotation within the
    quotation. In `"one" and "two"` it closes one, and the third mark opens the next.
    """
    marks = (match.start() for match in _MARKS[opener].finditer(text, start))
    depth, last_closer = 1, None
    for at, following in pairwise(chain(marks, [-1])):
        if opener in "'‘‚" and text[at - 1].isalnum() and text[at + 1 : at + 2].isalnum():
            continue
        last_closer = at if text[at] in _CLOSERS[opener] else last_closer
        depth += 1 if _opens(text, at, opener) else -1
        if depth == 0:
            if following < 0 or _opens(text, following, opener):
                return at
            depth = 1
    return last_closer


def _opens(text: str, at: int, opener: str) -> bool:
    if text[at] not in _CLOSERS[opener]:
        return True
    return text[at - 1] in " \t\n([—" and bool(text[at + 1 : at + 2].strip())
