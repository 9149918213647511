"""Cut prose into sentences, and in doubt do not cut.

A wrong cut would part a figure from its footnote, as in "1,2 Mio. Euro" or "am 3. Mai". Libraries
avoid that only when told the language, which a page's bytes do not say, and a claim's id must not
change with a library's version.
"""

import re

from wikitool.lazy import regex

_AFTER_A_STOP = r"""([.!?]*+)["”“’»)\]*_]*+\s++"""
# Each pattern starts with a character or a class, which lets the regex engine skip ahead.
# It skips several times faster to one character, and most paragraphs have only full stops.
_FULL_STOP = regex(rf"\.{_AFTER_A_STOP}")
_END = regex(
    rf"""[.!?。！？](?:(?<=[.!?]){_AFTER_A_STOP}|(?<![.!?])[。！？]*+["”’」』）)*]*+\s*+)"""
)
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


def sentence_spans(text: str) -> list[tuple[int, int]]:
    """Spans that cover `text`. The space after a sentence belongs to it."""
    has_other_stops = "!" in text or "?" in text or "。" in text or "！" in text or "？" in text
    has_quotations = '"' in text or "“" in text or "„" in text or "«" in text or "「" in text
    quotations = _QUOTED.finditer(text) if has_quotations else iter(())
    quoted = next(quotations, None)
    spans, start = [], 0
    for end in (_END if has_other_stops else _FULL_STOP).finditer(text):
        while quoted and quoted.end() <= end.end():
            quoted = next(quotations, None)
        is_quoted = quoted and quoted.start() < end.start()
        if not is_quoted and end.end() < len(text) and _ends_a_sentence(text, end):
            spans.append((start, start := end.end()))
    return [*spans, (start, len(text))] if text else []


def _ends_a_sentence(text: str, end: re.Match[str]) -> bool:
    if end[1] is None:  # A Chinese or Japanese stop.
        return True
    following = text[end.end() : end.end() + 2]
    if following.islower() and following[0].isalpha():
        return False
    if end[1] or end[0][0] != ".":
        return True
    # Several spaces are a blanked footnote mark, which never follows an abbreviation.
    if "    " in end[0] and "\n" not in end[0]:
        return True
    before = text[max(0, end.start() - 12) : end.start()]
    if before[-1:].isdecimal():
        return not (_ORDINAL.search(before) or _GERMAN_MONTH.match(text, end.end()))
    return not _ABBREVIATION.search(before)
