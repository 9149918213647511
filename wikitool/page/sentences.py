"""Cut prose into sentences, and in doubt do not cut.

A wrong cut would part a figure from its footnote, as in "1,2 Mio. Euro" or "am 3. Mai". Libraries
avoid that only when told the language, which a page's bytes do not say, and a claim's id must not
change with a library's version.
"""

import re
from collections.abc import Iterator

from wikitool.lazy import regex

_END = regex(r"""([.!?]++)["”“’»)\]*_]*+\s++|[。！？]++["”’」』）)*]*+\s*+""")
_ABBREVIATION = regex(
    r"(?<![\w'’%°/-])(?:[^\W\d_]"
    r"|Mrs?|Ms|Dr|Prof|St|Mt|Ft|Jr|Sr|Gen|Col|Lt|Sgt|Capt|Gov|Sen|Rep|Rev|Hon|Inc|Ltd|Co|Corp|Bros"
    r"|Nos?|Figs?|Tab|Eq|Sec|Ch|[Vv]ol|Art|Rs|pp|vs|cf|al|approx|est|ca"
    r"|Jan|Feb|Mar|Apr|Ju[nl]|Aug|Sept?|O[ck]t|Nov|De[cz]"
    r"|Abs|Nr|Mio|Mrd|Tsd|Bd|Rn|Rz|Buchst|BGBl|ABl|Ziff|bzw|[Vv]gl|ggf|inkl|zzgl|sog|gem|evtl|ff"
    r"|тыс|млн|млрд|ст|стр|см|рис|им|ул|проф)\Z"
)
# An ordinal in German, "der 3. Teil", or the number of an item.
_ORDINAL = regex(
    r"(?:\b(?:[Dd](?:e[rmns]|ie|as)|[AaIi]m|[Vv]om|[Zz]u[mr]|bis|ab|und|seit)\s|^\s*|[:;]\s)\d{1,3}\Z"
)
_GERMAN_MONTH = regex(r"(?:Januar|Februar|März|Mai|Ju[nl]i|Oktober|Dezember|Jahrhundert)")
_QUOTED = regex(r'"[^"]{1,600}"|“[^“”]{1,600}”|„[^„“”]{1,600}[“”]|«[^«»]{1,600}»|「[^」]{1,600}」')


def sentence_spans(text: str) -> Iterator[tuple[int, int]]:
    """Spans that cover `text`. The space after a sentence belongs to it."""
    start = 0
    quotations = _QUOTED.finditer(text)
    quoted = next(quotations, None)
    for end in _END.finditer(text):
        while quoted and quoted.end() <= end.end():
            quoted = next(quotations, None)
        is_quoted = quoted and quoted.start() < end.start()
        if end.end() < len(text) and not is_quoted and _ends_a_sentence(text, end):
            yield start, end.end()
            start = end.end()
    if start < len(text):
        yield start, len(text)


def _ends_a_sentence(text: str, end: re.Match[str]) -> bool:
    if not end[1]:
        return True
    following = text[end.end() : end.end() + 2]
    if following.islower() and following[0].isalpha():
        return False
    if end[1] != ".":
        return True
    # A footnote mark has been blanked to several spaces, and stands after no abbreviation.
    if "    " in end[0] and "\n" not in end[0]:
        return True
    before = text[max(0, end.start() - 12) : end.start()]
    if before[-1:].isdecimal():
        return not (_ORDINAL.search(before) or _GERMAN_MONTH.match(text, end.end()))
    return not _ABBREVIATION.search(before)
