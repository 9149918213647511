"""The words that make a figure rough or a bound: "about 100", "more than 100", "before 1990"."""

import re
from typing import NamedTuple

from wikitool.claims.scripts import WidePattern, named_groups


class Hedge(NamedTuple):
    side: int  # 1 if the true value is above the figure, -1 if it is below, and 0 if either.
    is_a_bound: bool = False  # "More than 100" is true of 150, and "nearly 100" is not true of 50.
    is_inclusive: bool = False  # "At least 100" is true of 100.
    words: str = ""


_SENSES = {
    "above": Hedge(1, True),
    "below": Hedge(-1, True),
    "at_least": Hedge(1, True, True),
    "at_most": Hedge(-1, True, True),
    "just_above": Hedge(1),
    "just_below": Hedge(-1),
    "about": Hedge(0),
}
_MORE = r"(?:more|(?:great|high|larg|bigg|long|old|tall|fast|lat)er) than|mehr als|более"
_LESS = r"(?:less|(?:few|low|small|short|young|slow|earli)er) than|weniger als|менее"
_NOT = r"(?:not?|nicht|не) "
# A spaced word starts at a word's start, where a sign or a Chinese word starts anywhere.
# Ranges this wide are slow to compile unless case matters.
_START = r"(?![\s\d,.;:()§])(?-i:(?<![^\W\d\u3400-\u9fff](?=[^\W\u3400-\u9fff])))"


def _pattern_before(**senses: str) -> WidePattern:
    gap = r"[ \n*]{0,3}(?:(?:the|an?|de[mn]|ein\w*) )?"
    return WidePattern(rf"{_START}(?:{named_groups(senses)}){gap}\Z", re.IGNORECASE)


def _pattern_after(**senses: str) -> WidePattern:
    return WidePattern(named_groups(senses))


_BEFORE = _pattern_before(
    at_least=rf"at least|{_NOT}(?:{_LESS})|minimum(?: of)?|mindestens|wenigstens|ab"
    r"|至少|不[少低]于|≥|>=",
    at_most=rf"at most|up to|{_NOT}(?:{_MORE})|maximum(?: of)?|höchstens|maximal|bis zu"
    r"|[至最]多|不超过|不[多高]于|≤|<=",
    above=rf"{_MORE}|over|above|exceed\w*|in excess of|upwards of|über|свыше|больше"
    r"|超过|逾|[多高大]于|>",
    below=rf"{_LESS}|under|below|unter|меньше|不到|不足|[少低小]于|<",
    just_above=r"gut",
    just_below=r"nearly|almost|close to|fast|knapp|почти|近",
    about=r"about|around|approx\w*\.?|roughly|some|estimated|circa|ca?\.|etwa|rund|ungefähr"
    r"|около|примерно|порядка|约|[~≈]",
)
_COUNTED = r"(?: [^\W\d]+)?"
_AFTER = _pattern_after(
    at_least=rf"\+(?! ?\d)|{_COUNTED} (?:or|and|oder|und) "
    r"(?:more|over|above|older|higher|later|mehr)\b(?! than)"
    r"|[\u3400-\u9fff]?及?以上",
    at_most=rf"{_COUNTED} (?:or|and|oder) "
    r"(?:less|fewer|under|below|younger|earlier|weniger)\b(?! than)"
    r"|[\u3400-\u9fff]?及?以[下内]",
    just_above=r"[多余]",
    about=r" or so\b|[\u3400-\u9fff]?左右",
)
# "Since 2004" says when something began, so 2006 does not make it true.
_BEFORE_A_DATE = _pattern_before(
    at_least=r"no earlier than|frühestens",
    at_most=r"by|no later than|spätestens",
    above=r"after|later than|post-|nach|после|晚于",
    below=r"before|prior to|earlier than|pre-|vor|до|早于",
    just_above=r"since|seit|ab",
    just_below=r"until|till|bis(?: zum)?",
)
_AFTER_A_DATE = _pattern_after(
    at_least=r" or later\b", at_most=r" or earlier\b", above=r"年?[之以]?后", below=r"年?[之以]?前"
)
_LONGEST = 26


def hedge_of(text: str, start: int, digits_end: int, end: int) -> Hedge | None:
    """The hedge of the amount from `start` to `end`. It may stand between digits and unit."""
    return _hedge(
        _BEFORE.search(text, max(0, start - _LONGEST), start)
        or _AFTER.match(text, digits_end)
        or (_AFTER.match(text, end) if end != digits_end else None)
    )


def hedge_of_date(text: str, start: int, end: int) -> Hedge | None:
    before = _BEFORE_A_DATE.search(text, max(0, start - _LONGEST), start)
    return _hedge(before or _AFTER_A_DATE.match(text, end))


def _hedge(words: re.Match[str] | None) -> Hedge | None:
    return _SENSES[words.lastgroup or ""]._replace(words=words[0].strip()) if words else None
