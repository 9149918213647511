"""Decide which differences between two spellings of a passage are only typography.

`fold` evens out case, ligatures and the many kinds of space, dash and quote mark. The `skeleton`
then drops those separators altogether, so `Don’t re-\\nsign` and `don't resign` share one. So do
`now here` and `nowhere`, or `-5` and `5`; `same_wording` tells them apart by looking at each joint.
"""

import re
import unicodedata
from enum import Enum, auto

from wikitool.lazy import regex

# Scripts in which a word can start at any character. Korean attaches particles to its words.
UNSPACED = (
    "\u0e00-\u0eff\u1000-\u109f\u1100-\u11ff\u1780-\u17ff\u2e80-\u2fdf\u3005-\u3007\u3040-\u31ff"
    "\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff\U00020000-\U0003ffff"
)
_SEPARATORS = " \n-—'\"*_^"
_SEPARATOR_RUN = regex(f"[{re.escape(_SEPARATORS)}]+")
_HAN_NUMERALS = "〇零一二三四五六七八九十百千万亿萬億"
_EQUIVALENTS = (
    ("\n\r\f\v", "\n"),
    ("|•◦▪‣●\uf0b7", " "),
    ("‐‑‒–−﹣－", "-"),
    ("―⸺⸻", "—"),
    ("‘’‚‛ʼ´′", "'"),
    ("“”„‟«»‹›″「」『』〝〞", '"'),
    ("`", "*"),
    ("\0\\", ""),
    # Chinese punctuation brings its own space, and never stands inside a number.
    ("，、", ", "),
    ("。", ". "),
    ("：", ": "),
    ("⁄", "/"),
    ("ёЁ", "е"),  # Russian may always be written without the dots.
    ("→", "->"),
    ("≤", "<="),
    ("≥", ">="),
    ("⁻", "^-"),
    # A soft hyphen joins, but may end a line.
    ("\xad", "_"),
)


class _Folded(dict[int, str]):
    """A table for `str.translate` that works out each character on first sight."""

    def __missing__(self, code: int) -> str:
        char = chr(code)
        form = unicodedata.decomposition(char)
        if char.isspace():
            folded = " "
        elif unicodedata.category(char) == "Cf" or "\ufe00" <= char <= "\ufe0f":
            folded = ""
        elif (plain := unicodedata.normalize("NFKD", char.casefold()).casefold()) != char:
            folded = plain.translate(self)
        else:
            folded = char
        if form.startswith(("<super>", "<sub>")) and char.isdigit():
            folded = ("^" if form.startswith("<super>") else "_") + folded
        elif form.startswith("<fraction>"):
            folded = " " + folded
        self[code] = folded
        return folded


class _Skeletal(dict[int, str]):
    def __missing__(self, code: int) -> str:
        self[code] = _SEPARATOR_RUN.sub("", _FOLDED[code])
        return self[code]


_FOLDED = _Folded({ord(char): plain for chars, plain in _EQUIVALENTS for char in chars})
_SKELETAL = _Skeletal()


def fold(text: str) -> str:
    # A run of raised figures is one exponent.
    return re.sub(r"\^-?\d(?:\^\d)+|\^-(?:\^\d)+", _one_exponent, text.translate(_FOLDED))


def _one_exponent(run: re.Match[str]) -> str:
    return "^" + run[0].replace("^", "")


def skeleton(text: str) -> str:
    """The folded text without separators. Characters map one by one, so offsets trace back."""
    return text.translate(_SKELETAL)


class _Joint(Enum):
    """What stands between two characters of a skeleton."""

    FREE = auto()  # beside punctuation or in an unspaced script, where spacing means nothing
    SOLID = auto()
    SPACE = auto()
    HYPHEN = auto()  # a hyphenated word may also be written solid, or with a space
    THOUSANDS = auto()  # as in 10 000, which may be written solid, though it may be two numbers
    APOSTROPHE = auto()
    MINUS = auto()
    INVERSE = auto()  # as in s⁻¹, which is also typed s-1, like m² as m2
    RANGE = auto()
    POWER = auto()
    NOTE = auto()  # as in 2019 ², whose mark may be typed without the space, or on the line
    TIMES = auto()


def same_wording(one: str, other: str) -> bool:
    """Whether two texts with the same skeleton also have the same words and numbers."""
    one, other = fold(one).strip(_SEPARATORS), fold(other).strip(_SEPARATORS)
    if one == other:
        return True
    here = there = 1
    while here < len(one):
        if one[here] in _SEPARATORS or other[there] in _SEPARATORS:
            next_here, next_there = _skip_separators(one, here), _skip_separators(other, there)
            joints = {_joint(one, here, next_here), _joint(other, there, next_there)}
            if len(joints) > 1 and not _are_interchangeable(joints, one[here - 1] + one[next_here]):
                return False
            here, there = next_here, next_there
        here, there = here + 1, there + 1
    return True


def _are_interchangeable(joints: set[_Joint], neighbours: str) -> bool:
    if joints == {_Joint.SOLID, _Joint.SPACE}:
        # "5km" is "5 km".
        return any(map(str.isdecimal, neighbours)) and any(map(str.isalpha, neighbours))
    if _Joint.NOTE in joints:
        return bool(joints & {_Joint.POWER, _Joint.SPACE})
    if _Joint.INVERSE in joints:
        return bool(joints & {_Joint.MINUS, _Joint.HYPHEN})
    return joints <= {_Joint.FREE, _Joint.SOLID, _Joint.SPACE, _Joint.HYPHEN, _Joint.THOUSANDS}


def starts_with_minus(text: str) -> bool:
    text = fold(text)
    return _joint(text, 0, _skip_separators(text, 0)) is _Joint.MINUS


def can_start(before: str, passage: str, *, with_minus: bool) -> bool:
    """Whether a quotation, with or without a minus sign, can start where `passage` does."""
    text, start, end = _fold_and_join(before, passage)
    joint = _joint(text, start, end)
    if with_minus or joint is _Joint.MINUS:
        return with_minus and joint is _Joint.MINUS
    if joint is _Joint.APOSTROPHE:
        return bool(re.search(r"\b(?:l|d|qu)$", text[:start]))
    # Statutes and Bibles number their sentences with raised figures.
    is_numbered = text[end].isalpha() and re.search(r"(?<!\w)\^\d+$", text[:end])
    return bool(is_numbered) or _is_boundary(text, start, end)


def can_end(passage: str, after: str) -> bool:
    """Whether a quotation can end where `passage` does."""
    text, start, end = _fold_and_join(passage, after)
    if _joint(text, start, end) is _Joint.APOSTROPHE:
        return bool(re.match(r"s\b", text[end:]))
    # A raised figure after a word marks a footnote; after a unit, as in m², it is a power.
    has_footnote = text[start:end] == "^" and re.search(r"[^\W\d]{3}$", text[:start])
    return bool(has_footnote) or _is_boundary(text, start, end)


def _fold_and_join(left: str, right: str) -> tuple[str, int, int]:
    """Two texts folded and joined, and the span of the separators where they meet."""
    text = fold(left + right)
    start = len(fold(left).rstrip(_SEPARATORS))
    return text, start, _skip_separators(text, start)


def _is_boundary(text: str, start: int, end: int) -> bool:
    if start == 0 or end == len(text):
        return True
    left, between, right = text[start - 1], text[start:end], text[end]
    if not between and unicodedata.category(right).startswith("M"):
        return False
    if not between and all(c.isdecimal() or c in _HAN_NUMERALS for c in (left, right)):
        return False
    joint = _joint(text, start, end)
    if joint is _Joint.RANGE:
        return " " in between or "\n" in between
    is_quote_mark = between.strip("*") == '"'
    return is_quote_mark or joint in (_Joint.FREE, _Joint.SPACE, _Joint.NOTE, _Joint.MINUS)


def _skip_separators(text: str, position: int) -> int:
    run = _SEPARATOR_RUN.match(text, position)
    return run.end() if run else position


def _is_in_spaced_word(char: str) -> bool:
    if char.isascii():
        return char.isalnum()
    return unicodedata.category(char)[0] in "LMN" and not re.match(f"[{UNSPACED}]", char)


def _joint(text: str, start: int, end: int) -> _Joint:
    """Classify the separators `text[start:end]` of a folded text; there may be none."""
    before, after = text[max(0, start - 8) : start], text[end : end + 8]
    between = text[start:end].replace("*", "")
    if between == "^-" and before[-1:].isalpha():
        return _Joint.INVERSE
    if _is_minus(before, between, after):
        return _Joint.MINUS
    left, right = before[-1:], after[:1]
    if left.isdecimal() and right.isdecimal():
        return _joint_of_digits(before, text[start:end], after)
    follows_point = right.isdecimal() and re.search(r"\d[.,:/]$|(?<![^ \n(-])\.$", before)
    precedes_point = left.isdecimal() and re.match(r"[.,:/]\d", after)
    if follows_point or precedes_point:  # Inside a number such as 3.5, 1,000 or 10:30.
        return _Joint.SPACE if between else _Joint.SOLID
    if not (_is_in_spaced_word(left) and _is_in_spaced_word(right)):
        return _Joint.FREE
    if not between:
        return _Joint.SOLID
    if left.isdecimal() and between == "^" and not re.match(r"(?:st|nd|rd|th)\b", after):
        return _Joint.POWER
    if between.strip("_") == "'":
        return _Joint.APOSTROPHE
    if re.fullmatch(r"""_*[-_^]_*(?: *\n[ \n]*)?|\"""", between):
        return _Joint.HYPHEN
    return _Joint.SPACE


def _is_minus(before: str, between: str, after: str) -> bool:
    between = between.replace("_", "")
    if not between.endswith("-") or between.endswith("--") or not re.match(r"[$€£¥]?\.?\d", after):
        return False
    if between != "-" or re.search(r"\de$", before):
        return True
    # Straight after a word or number it is a hyphen: COVID-19, 10%-20%.
    return not before or not (_is_in_spaced_word(before[-1]) or before[-1] in "%)")


def _joint_of_digits(before: str, between: str, after: str) -> _Joint:
    # A raised figure that opens a line or follows a space numbers a note.
    if between == " ^":
        return _Joint.NOTE
    if "^" in between and not between.endswith(("\n^", " ^")):
        return _Joint.POWER
    if "-" in between or "—" in between:
        return _Joint.RANGE
    if between in ("*", " * ", "**"):
        return _Joint.TIMES
    groups_thousands = (
        between in (" ", "'")
        and re.search(r"(?<![\d.,])\d{1,3}$", before)
        and re.match(r"\d{3}(?!\d)", after)
    )
    if groups_thousands:
        return _Joint.THOUSANDS
    return _Joint.SPACE if between else _Joint.SOLID
