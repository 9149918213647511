"""Regex helpers: alternations, and patterns that compile their Chinese ranges only if needed.

`re` compiles such a range one character at a time, which takes over a millisecond. The patterns
that read one figure have some thirty of them.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache

from wikitool.lazy import regex

_WIDE_RANGE = regex(r"\\u3\w{3}-\\u9fff")
_FROM_CHINESE_ON = regex(r"[^\0-\u2fff]")


@lru_cache(maxsize=16)  # A source's text is asked about for each of its numbers.
def may_have_chinese(text: str) -> bool:
    return not text.isascii() and bool(_FROM_CHINESE_ON.search(text))


def named_groups(patterns: Mapping[str, str]) -> str:
    """An alternation of the patterns, in which a match's `lastgroup` names the one that matched."""
    return "|".join(f"(?P<{name}>{pattern})" for name, pattern in patterns.items())


def one_of(patterns: Iterable[str]) -> str:
    """An alternation of the patterns, in which a match's `lastindex` is the one that matched."""
    return "(?:" + "|".join(f"({pattern})" for pattern in patterns) + ")"


class WidePattern:
    """Matches as `re.compile` would, but on a text without Chinese it uses a cheaper pattern."""

    def __init__(self, pattern: str, flags: int = 0) -> None:
        self.pattern = pattern
        narrow = regex(_WIDE_RANGE.sub("一", pattern), flags)
        self._forms = {True: regex(pattern, flags), False: narrow}

    def match(self, text: str, *span: int) -> re.Match[str] | None:
        return self._forms[may_have_chinese(text)].match(text, *span)

    def search(self, text: str, *span: int) -> re.Match[str] | None:
        return self._forms[may_have_chinese(text)].search(text, *span)

    def finditer(self, text: str) -> Iterator[re.Match[str]]:
        return self._forms[may_have_chinese(text)].finditer(text)

    def findall(self, text: str, *span: int) -> list[str]:
        return self._forms[may_have_chinese(text)].findall(text, *span)
