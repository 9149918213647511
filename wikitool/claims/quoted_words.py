"""Which words in a claim's quote marks are a quotation, and not a term, a title or an example."""

import re

from wikitool.claims.scripts import WidePattern
from wikitool.lazy import regex
from wikitool.page.claim_spans import WORD
from wikitool.page.mask import BLANK
from wikitool.page.quoted import is_title, quoted_spans

_UNSPACED = WidePattern(r"[\u3040-\u9fff]")
_SPACED = WidePattern(r"[^\s\u3040-\u9fff]+")
_STRAIGHT_PAIR = regex(r'"([^"]*)"')
_SPEAKS = regex(
    r"\b(?:sa(?:ys?|id|ying)|wr(?:ites?|ote)|(?:state|note|argue|conclude|describe|declare)[sd]?"
    r"|(?:add|report|claim|warn|call|explain|remark|recall|insist)(?:s|ed)?|tells|told|reads"
    r"|admit\w*|finds|found|quot\w+|according to|puts? it|words"
    r"|sagt\w*|schr(?:eibt|ieb)|heißt es|laut\w*|zufolge|wörtlich|erklärt\w*|betont\w*|nennt|nannte"
    r"|говор\w+|сказал\w*|пишет|писал\w*|заявил\w*|по словам)\b"
    r"|说(?!明)|(?<![名简俗统])称(?![为作])|表示|指出|写道|认为|原文|强调",
    re.IGNORECASE,
)
_NAMES_A_TERM = regex(
    r"(?:\b(?:called|named|titled|entitled|termed|dubbed|known as|term|phrase|label|such as|like"
    r"|e\.g\.|for example|sogenannte\w?|begriff|namens|z\. ?B\.|например)|所谓的?|称[为作]|叫做|如)"
    r"[:,：，]? ?\Z",
    re.IGNORECASE,
)
_REACH = 50  # From "says" to the words that are said.
_LEAST_WORDS = 4  # Fewer are a term, unless somebody is said to have said them.
_SURELY_QUOTED = 8  # No scare quotes are as long.


def quoted_words(words: str, is_a_blockquote: bool) -> dict[str, bool]:
    """Each quotation in a claim's `words`, and whether it is given as the source's own words."""
    found = {}
    # In Chinese no space tells an opening `"` from a closing one, so they alternate.
    paired = (
        _STRAIGHT_PAIR.sub(r"“\1”", words) if '"' in words and _UNSPACED.search(words) else words
    )
    for start, end in quoted_spans(paired):
        quoted = words[start:end].strip()
        length = len(_SPACED.findall(quoted)) + len(_UNSPACED.findall(quoted)) // 2
        if end >= len(words) or length < 2 or BLANK in quoted or is_title(quoted):
            continue
        before, after = words[max(0, start - 200) : start - 1], words[end + 1 : end + 200]
        is_led_up_to = before.rstrip(" *").endswith((":", "：", ",", "，"))
        is_last, is_first = not WORD.search(after), not WORD.search(before)
        stands_alone = is_first and (is_last or is_a_blockquote)
        # Within a sentence, a speaker's words seldom start with a capital, and a title does.
        is_a_title = quoted[0].isupper() and not (is_last or is_led_up_to or stands_alone)
        if is_a_title or _NAMES_A_TERM.search(before):
            continue
        is_spoken = bool(_SPEAKS.search(before[-_REACH:]) or _SPEAKS.search(after[: _REACH // 2]))
        if length >= _LEAST_WORDS:
            follows_a_colon = before.rstrip(" *").endswith((":", "：")) and is_last
            is_a_statement = not quoted.endswith(("?", "？"))  # A question is often an example.
            reads_like_one = is_a_statement and (follows_a_colon or length >= _SURELY_QUOTED)
            found[quoted] = is_spoken or stands_alone or reads_like_one
        elif is_last and (is_spoken or stands_alone):
            found[quoted] = True
    return found
