"""Values that a text gives as parts of a whole: "a quarter", "one in five", "50 cents"."""

import re
from collections.abc import Iterator
from itertools import pairwise

from wikitool.claims.figures.figure import PERCENT, Figure, FigureReading, exactly
from wikitool.claims.figures.units import scale_at
from wikitool.claims.scripts import one_of
from wikitool.lazy import regex

# The words for a half, a third and so on. "The third" and "the first half" are no shares.
_DENOMINATORS = {
    2: r"(?<!first )(?<!second )half(?= of| the| an?\b)|hälfte|половин[аыуе]|一半|半数",
    3: r"(?:(?<=\ba )|(?<=one[ -]))third(?= of|[.,])|thirds|drittel|трет[ьи]",
    4: r"(?:(?<=\ba )|(?<=one[ -]))quarter|(?<=three[ -])quarters|viertel|четверт[ьи]",
    5: r"(?:(?<=\ba )|(?<=one[ -]))fifth(?= of|[.,])|fifths|fünftel",
    10: r"(?:(?<=\ba )|(?<=one[ -]))tenth(?= of|[.,])|tenths|zehntel"
    r"|(?:(?<=[一二两三四五六七八九])|(?<=(?<![\d.])\d))成",
}
_PART = regex(
    rf"(?=[htqfdvzптч一半成])(?<![a-zа-я]){one_of(_DENOMINATORS.values())}(?![a-zа-я])",
    re.IGNORECASE,
)
_OF_A = regex(r"(?: of)? an?\b")
_OUT_OF = regex(r" (?:in|(?:out )?of)(?: every| the)? | von | из ")
_CENTS = regex(r"[ -]?(?:cents?\b|Cent\b|¢|цент(?:а|ов)?\b|美分)")
_ROUGHNESS = 1  # "A third" is a fair word for 34%.
_LARGEST_RATIO = 10  # "3 in 10" is a share, and "3 in 40" more likely two numbers.


def parts_in(text: str, figures: list[Figure]) -> Iterator[Figure]:
    """The shares in a text, each spanning its parts. `figures` are all of the text's, in order."""

    def spanning(start: int, end: int, *readings: FigureReading) -> Figure:
        return Figure(text[start:end], start, readings)

    counts = {figure.end: figure for figure in figures if figure.is_small_count}
    for part in _PART.finditer(text):
        count = counts.get(part.start()) or counts.get(part.start() - 1)
        denominator = list(_DENOMINATORS)[(part.lastindex or 0) - 1]
        share = (count.readings[0].value if count else 1) / denominator
        scale, end = scale_at(text, (_OF_A.match(text, part.end()) or part).end())
        start = count.start if count else part.start()
        if scale > 1:
            yield spanning(start, end, exactly("", share * scale))
        else:
            yield spanning(start, part.end(), _percent(share))
    for first, second in pairwise(figures):
        if first.is_small_count and second.is_small_count:
            one, other = first.readings[0].value, second.readings[0].value
            between = text[first.end : second.start]
            some, every = (other, one) if between == "分之" else (one, other)
            if some < every <= _LARGEST_RATIO and (between == "分之" or _OUT_OF.fullmatch(between)):
                yield spanning(first.start, second.end, _percent(some / every))
    for figure in figures:
        if figure.is_bare and (cents := _CENTS.match(text, figure.end)):
            value = figure.readings[0].value / 100
            yield spanning(figure.start, cents.end(), exactly("$", value), exactly("€", value))


def _percent(share: float) -> FigureReading:
    return FigureReading(PERCENT, share * 100, share * 100 - _ROUGHNESS, share * 100 + _ROUGHNESS)
