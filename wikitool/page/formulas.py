"""Tell a formula from prose that only happens to stand between math delimiters.

$2x + 1$    $\\sim$50    \\(n\\)             are formulas
$5-$10      <$1K … ($<1K)    \\[sic\\]       are prose
"""

from collections.abc import Iterator

from wikitool.lazy import regex

# `\_` and `[^1]` are Markdown, so they do not count as TeX.
_TEX_SIGN = regex(r"\\[A-Za-z]|(?<![\\\[])[_^{]")
_SET_AS_TEXT = regex(r"\\[A-Za-z]+|\{[^{}]*\}")
_AMOUNT = regex(r"[<>~≈±+-]?[.,]?\d")
_UNSPACED = regex(r"[\u3001-\u9fff\uac00-\ud7af\uff01-\uff1f]")
_WORD = r"(?!(?:sin|cos|tan|log|exp|max|min|mod|d[a-z])\b)[^\W\d_]{2,}+"
_LATER_WORD = regex(rf"\s[(\[*]*{_WORD}")
_TWO_WORDS = regex(rf"(?<!\w){_WORD}[,.:;)]?\s+\(?{_WORD}")
_LINK = regex(r"\s\[\[|\]\(|\[\^")
# A dollar after one of these starts an amount or a name, and closes no formula.
_OPEN_END = regex(r"""[(~<>/=≈*"“,:;+–—-]\Z""")
_IN_BRACKETS = regex(
    r"(?<!\\)\\(?:\((?P<inline>(?:(?!\\[()]|\n[ \t>\r]*\n)[^\x1a]){1,4000}+)\\\)"
    r"|\[(?P<block>(?:\\\\|(?!\\[\[\]]|\n[ \t>\r]*\n)[^\x1a]){1,4000}+)\\\])"
)
_ONLY_A_WORD_OR_NUMBER = regex(r"[^\W\d_]{3,}+[^=]*|[\d\s.,:%–-]+")


def is_formula(inner: str, before: str, after: str) -> bool:
    """Whether `$inner$` is a formula. `before` and `after` are the characters around it."""
    starts_with_amount = bool(_AMOUNT.match(inner))
    if _TEX_SIGN.search(inner):
        outside = _SET_AS_TEXT.sub("", inner)
        reads_as_prose = _LINK.search(outside) or _TWO_WORDS.search(outside)
        return not (starts_with_amount and (after.isdecimal() or reads_as_prose))
    if before.isdecimal() or after.isdecimal() or _OPEN_END.search(inner) or _LINK.search(inner):
        return False
    if "=" in inner:
        return not (starts_with_amount and _TWO_WORDS.search(inner))
    words = _LATER_WORD if starts_with_amount else _TWO_WORDS
    return not (words.search(inner) or _UNSPACED.search(inner))


def bracketed_formulas(prose: str) -> Iterator[tuple[int, int]]:
    r"""The spans of `\(…\)` and `\[…\]`. Markdown escapes plain brackets in the same way."""
    for match in _IN_BRACKETS.finditer(prose) if "\\(" in prose or "\\[" in prose else ():
        if _is_bracketed_formula(match["inline"] or match["block"], bool(match["block"])):
            yield match.span()


def _is_bracketed_formula(written: str, is_block: bool) -> bool:
    inner = written.strip()
    if "://" in inner:
        return False
    if _TEX_SIGN.search(inner):
        return True
    if is_block:
        return written[0] in "\r\n" or ("=" in inner and not _TWO_WORDS.search(inner))
    return is_formula(inner, "", "") and not _ONLY_A_WORD_OR_NUMBER.fullmatch(inner)
