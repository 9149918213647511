"""Say how two versions of a sentence differ in the few words that turn its meaning.

This compares words, in English, German, Russian and Chinese. It does not understand a sentence, so
a difference is a reason for a person to look, and never a finding.
"""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Literal, NamedTuple

from wikitool.claims.scripts import WidePattern, named_groups
from wikitool.lazy import regex

Kind = Literal["negation", "opposite", "hedge", "bound", "name"]


class Difference(NamedTuple):
    """The words are given as the sentences have them. One of the two lists may be empty."""

    kind: Kind
    lost: list[str]
    gained: list[str]


def _words(spaced: str, chinese: str) -> str:
    """A pattern for whole words, and for Chinese ones, which no space sets off."""
    return rf"\b(?:{spaced})\b|{chinese}"


def _by_sense(senses: Mapping[str, str]) -> re.Pattern[str]:
    """A regex whose `lastgroup` is a word's sense. Swapping words of one sense is no change."""
    return regex(named_groups(senses), re.IGNORECASE)


# "Not only" denies nothing, and "no more than" is a bound.
_NO_DENIAL = (
    r"(?! (?:only|just|nur|только|(?:more|less|fewer|later|earlier) than|(?:mehr|weniger) als"
    r"|более|менее)\b|\.? ?\d)"
)
_NEGATION = regex(
    _words(
        rf"(?:not|no|nicht|не){_NO_DENIAL}|not(?= \d)|never|none|nobody|nothing|nowhere|neither"
        r"|cannot|\w+n['’]t|without|hardly|(?:fail(?:s|ed)?|unable|refuse[sd]?) to"
        r"|kein(?:e[mnrs]?|erlei|eswegs|esfalls)?|nie(?:mals|mand[emn]*)?|nichts|nirgend\w+|weder"
        r"|ohne|kaum|нет|нельзя|без",
        r"不(?![仅但过同断少到足久管论错]|超过|低于|高于|多于)|没有?|未(?!来)|无(?![线论数限]|人机)"
        r"|(?<![南除])非(?![常洲])|(?<![是能与])否(?!则)|勿",
    ),
    re.IGNORECASE,
)
_NEGATING_PREFIXES = ("un", "in", "im", "il", "ir", "non", "dis", "nicht", "не")
_A_NUMBER = (
    r"(?= (?:[$€£¥]?\d|(?:two|three|four|five|six|ten|half|zwei|drei|vier|fünf|zehn)\b"
    r"|\w+ (?:\d\d?, )?\d{4}\b))"
)
_HEDGE = _by_sense(
    {
        "possible": _words(
            r"(?-i:may)|might|could|can(?!['’]t)|possibl[ey]|perhaps|maybe|potentially"
            r"|k[aö]nn(?:en|ten?)?|möglicherweise|vielleicht|eventuell|может|могут|возможно",
            "可能|或许|也许|有望",
        ),
        "likely": _words(
            r"likely|probably|presumably|apparently|(?:seem|appear)(?:s|ed)? to|suggest(?:s|ed)?"
            r"|expected to|wahrscheinlich|vermutlich|wohl|offenbar|voraussichtlich|schein(?:t|en)"
            r"|dürften?|вероятно|по-видимому",
            "似乎|大概|预计",
        ),
        "hearsay": _words(
            r"alleged(?:ly)?|reportedly|supposedly|(?:said|thought|believed) to|according to"
            r"|angeblich\w*|mutmaßlich\w*|laut|zufolge|якобы",
            "据称|据说|据报道|涉嫌",
        ),
        "usual": _words(
            r"usually|often|frequently|typically|generally|mostly|sometimes|partly"
            r"|partially|largely"
            r"|meist(?:ens)?|oft|häufig|in der regel|grundsätzlich|regelmäßig|manchmal|teilweise"
            r"|обычно|часто|иногда",
            "通常|往往|一般|有时|经常",
        ),
        "rough": _words(
            r"approximately|roughly|nearly|almost|estimated|ungefähr|circa|примерно|почти"
            rf"|(?:about|around|some|etwa|rund|ca\.?|fast|knapp|около){_A_NUMBER}",
            r"(?<![节合条纽契预])约(?![束定翰])|左右|将近",
        ),
        "condition": _words(
            r"if|unless|provided that|except|wenn|falls|sofern|soweit|außer|если|кроме",
            "如果|除非|除了",
        ),
    }
)
_BOUND = _by_sense(
    {
        "above": _words(
            r"at least|(?:more|greater|higher) than|not? (?:less|fewer) than|or (?:more|later)"
            r"|mindestens|wenigstens|mehr als|nicht weniger als|не менее|более|свыше"
            rf"|(?:over|above|über){_A_NUMBER}",
            r"至少|超过|以上|不[少低]于|[多高大]于|[>≥](?= ?\d)",
        ),
        "below": _words(
            r"at most|up to|(?:less|fewer|lower) than|not? more than|or (?:less|fewer|earlier)"
            r"|höchstens|maximal|bis zu|weniger als|nicht mehr als|не более|менее"
            rf"|(?:under|below|unter){_A_NUMBER}",
            r"[至最]多|不超过|以下|不到|不[多高]于|[少低小]于|[<≤](?= ?\d)",
        ),
        "before": _words(rf"(?:before|until|vor|bis|до)(?: dem| zum)?{_A_NUMBER}", "[之以]前"),
        "after": _words(
            rf"(?:after|since|nach|seit|ab|после)(?: dem)?{_A_NUMBER}", "[之以]后|以来"
        ),
        "only": _words(
            r"(?<!not )only|solely|(?<!nicht )nur|ausschließlich|lediglich|(?<!не )только",
            "(?<!不)仅|只[有能]",
        ),
        "every": _words(
            r"all|every|each|always|alle[mnrs]?|jede[mnrs]?|immer|stets|все|всегда",
            "所有|全部|总是",
        ),
        "part": _words(
            r"some|many|numerous|several|few|most(?= of| \w+s\b)"
            r"|einige[nr]?|viele[nr]?|manche[nr]?|meisten"
            r"|многие|некоторые",
            "一些|许多|部分|多数",
        ),
    }
)
TRENDS = {
    "trend_up": _words(
        r"ris(?:e[sn]?|ing)|rose|gr[eo]w(?:s|n|th|ing)?|increas\w+|rais(?:e[sd]?|ing)"
        r"|improv\w+|gain(?:s|ed)?|steig\w+|(?:ge)?stieg\w*|erhöh\w+|вырос\w*|увелич\w+",
        "增[加长]|上升|提[高升]",
    ),
    "trend_down": _words(
        r"fall(?:s|en|ing)?|fell|shr[aiu]nks?|decreas\w+|declin\w+|drop(?:s|ped)?|reduc\w+"
        r"|lower(?:s|ed)|worsen\w*|s[ai]nk\w*|gesunken|(?:ge)?senk\w+|упал\w*|сниз\w+",
        "减少|下降|降低",
    ),
}
# A pair's senses are NAME_up and NAME_down. Only a change from one to the other is a difference.
_OPPOSITE = _by_sense(
    {
        **TRENDS,
        "size_up": _words(
            r"more|most|(?:high|larg|bigg|great|long|fast|strong)e(?:r|st)|high|large|better|best"
            r"|maximum|majority|mehr|höher\w*|größer\w*|больше|выше",
            "[更最较][多高大快]",
        ),
        "size_down": _words(
            r"less|least|(?:few|low|small|short|slow|weak)e(?:r|st)|low|small|worse|worst|minimum"
            r"|minority|weniger|niedriger\w*|kleiner\w*|меньше|ниже",
            "[更最较][少低小慢]",
        ),
        "time_up": _words(
            r"after|last|late(?:r|st)?|nach|letzte\w?|letztmal\w+|später|после", "之后"
        ),
        "time_down": _words(
            r"before|first|earl(?:y|ier|iest)|vor|erste\w?|erstmal\w+|früher|до", "之前"
        ),
        "yes_up": _words(
            r"allow\w*|permit\w*|accept\w*|approv\w+|support(?:s|ed)?|enabl\w+|includ\w+|true"
            r"|w[io]ns?|succe\w+|erlaubt|gestattet|разреш\w+",
            "允许|支持|成功",
        ),
        "yes_down": _words(
            r"forbid\w*|prohibit\w*|ban(?:s|ned)?|reject\w*|oppos(?:e[sd]?|ing)|disabl\w+"
            r"|exclud\w+|false|los(?:es?|t)|fail\w*|verboten|untersagt|запре[тщ]\w+",
            "禁止|反对|失败",
        ),
    }
)

_WORD = WidePattern(r"[^\W\d_\u3040-\u9fff][^\W_\u3040-\u9fff]*|《[^《》]{1,60}》")
_HAN = WidePattern(r"[\u3400-\u9fff]")
_HAN_NAME = regex(r"[\u3400-\u9fff]{2,5}")
_OPENS_A_SENTENCE = regex(r"(?:\A|[.!?:|])[^\w\x1a]*\Z")
_OPENER = regex(
    r"an?|the|it|its|this|that|these|those|they|their|he|she|his|her|we|our|i|there|in|on|at|by|for"
    r"|and|but|also|thus|\w+ly|however|der|die|das|ein\w*|er|sie|es|dies\w*|im|am|auch|это|он[аио]?",
    re.IGNORECASE,
)
_GERMAN = regex(r"\b(?:[Dd]er|[Dd]as|Die|und|ist|sind|wird|wurde|nicht|eine?|im|von|mit|für|hat)\b")
# German gives every noun a capital. An article or an adjective before it tells it from a name.
_BEFORE_A_GERMAN_NOUN = regex(r"(?:\b(?:\w+e[mnrs]?|das|k?ein|[aiz]u?m|zur|vom)|\d) \Z", re.I)
_GERMAN_NOUN = regex(r"\w+(?:ung|heit|keit|schaft|tion|tät)(?:en)?")
_CONTEXT = 30


def negations(sentence: str) -> list[str]:
    """A sentence's words such as "not", "never", "kein" and "不", in order."""
    return _NEGATION.findall(sentence)


def is_negated(sentence: str) -> bool:
    """Whether the sentence has any negation. To compare two sentences, use `differences`."""
    return bool(_NEGATION.search(sentence))


def split_at_negation(sentence: str) -> tuple[str, str, str]:
    """Like `str.partition`, at the first negation."""
    if found := _NEGATION.search(sentence):
        return sentence[: found.start()], found[0], sentence[found.end() :]
    return sentence, "", ""


def differences(old: str, new: str) -> list[Difference]:
    """What `new` gained or lost against `old`, the gravest first. Figures are not compared.

    Give it plain words, such as a claim's `shown_words`. Another word of the same sense is no
    difference: "over 100" for "more than 100", or "isn't" for "is not".
    """
    old, new = " ".join(old.split()), " ".join(new.split())
    found = [
        Difference("negation", *_changed_negations(old, new)),
        Difference("opposite", *_opposites(old, new)),
        Difference("hedge", _senses_lost(_HEDGE, old, new), _senses_lost(_HEDGE, new, old)),
        Difference("bound", _senses_lost(_BOUND, old, new), _senses_lost(_BOUND, new, old)),
    ]
    # A word that is reported above, such as an opening "Some", is not a name as well.
    told = {word.casefold() for _, lost, gained in found for word in (*lost, *gained)}
    lost, gained = (
        [name for name in names if not any(each in name.casefold().split() for each in told)]
        for names in _changed_names(old, new)
    )
    return [each for each in (*found, Difference("name", lost, gained)) if each.lost or each.gained]


def kinds_of_difference(old: str, new: str) -> set[Kind]:
    return {each.kind for each in differences(old, new)}


def differ_in_negation(old: str, new: str) -> bool:
    """Whether `differences` would find a negation. This compiles none of its other patterns."""
    return any(_changed_negations(" ".join(old.split()), " ".join(new.split())))


def _changed_negations(old: str, new: str) -> tuple[list[str], list[str]]:
    before = negations(old) + _negated_by_a_prefix(old, new)
    after = negations(new) + _negated_by_a_prefix(new, old)
    if len(before) == len(after):
        return [], []
    was, now = Counter(before), Counter(after)
    return list((was - now).elements()), list((now - was).elements())


def _negated_by_a_prefix(sentence: str, other: str) -> list[str]:
    """The words such as "unsafe", where the other sentence has "safe" instead."""
    own, others = (
        dict.fromkeys(_WORD.findall(text.casefold().replace("non-", "non")))
        for text in (sentence, other)
    )
    instead = {word for word in others if word not in own and len(word) > 3}
    return [
        word
        for word in own
        if word not in others
        and any(word.removeprefix(prefix) in instead for prefix in _NEGATING_PREFIXES)
    ]


def _opposites(old: str, new: str) -> tuple[list[str], list[str]]:
    was, now = (
        Counter((str(each.lastgroup), each[0]) for each in _OPPOSITE.finditer(text))
        for text in (old, new)
    )
    pairs = [
        (lost, gained)
        for sense, lost in was - now
        for other, gained in now - was
        if sense != other and sense.partition("_")[0] == other.partition("_")[0]
    ]
    return _distinct(lost for lost, _ in pairs), _distinct(gained for _, gained in pairs)


def _senses_lost(senses: re.Pattern[str], sentence: str, other: str) -> list[str]:
    kept = {match.lastgroup for match in senses.finditer(other)}
    return _distinct(match[0] for match in senses.finditer(sentence) if match.lastgroup not in kept)


def _changed_names(old: str, new: str) -> tuple[list[str], list[str]]:
    old_words, new_words = _WORD.findall(old), _WORD.findall(new)
    if len(old_words) == len(new_words):
        # If the other words are unchanged, two names may have swapped, or the first word be a name.
        pairs = [(a, b) for a, b in zip(old_words, new_words, strict=True) if _key(a) != _key(b)]
        is_swap = sorted(old_words) == sorted(new_words)
        is_opening = len(pairs) == 1 and pairs[0][0] == old_words[0]
        if pairs and (is_swap or is_opening) and all(all(map(_may_be_a_name, p)) for p in pairs):
            return [a for a, _ in pairs], [b for _, b in pairs]
    old_keys, new_keys = set(map(_key, old_words)), set(map(_key, new_words))
    lost = _distinct(name for name in _names(old) if _key(name) not in new_keys)
    gained = _distinct(name for name in _names(new) if _key(name) not in old_keys)
    if lost and gained and (_initials(lost) == gained or _initials(gained) == lost):
        return [], []  # "US" for "United States".
    return (lost, gained) if lost or gained else _replaced_in_chinese(old, new)


def _initials(names: list[str]) -> list[str]:
    return ["".join(name[0] for name in names)]


def _names(sentence: str) -> Iterable[str]:
    is_german, is_chinese = _GERMAN.search(sentence), _HAN.search(sentence)
    for word in _WORD.finditer(sentence):
        before = sentence[max(0, word.start() - _CONTEXT) : word.start()]
        has_inner_capital = word[0][1:] != word[0][1:].lower()
        is_a_noun = is_german and (
            _BEFORE_A_GERMAN_NOUN.search(before) or _GERMAN_NOUN.fullmatch(word[0])
        )
        needs_its_capital = is_a_noun or (_OPENS_A_SENTENCE.search(before) and not is_chinese)
        if has_inner_capital or (_may_be_a_name(word[0]) and not needs_its_capital):
            yield word[0]


def _may_be_a_name(word: str) -> bool:
    return (word[0].isupper() or word[0] == "《") and not _OPENER.fullmatch(word)


def _replaced_in_chinese(old: str, new: str) -> tuple[list[str], list[str]]:
    """No capital marks a Chinese name, so one short word that replaces another is taken for one."""
    start = _shared_start(old, new)
    end = _shared_start(old[start:][::-1], new[start:][::-1])
    pair = old[start : len(old) - end], new[start : len(new) - end]
    has_a_sense = any(words.search(word) for words in (_NEGATION, _HEDGE, _BOUND) for word in pair)
    is_a_name = all(map(_HAN_NAME.fullmatch, pair)) and not has_a_sense
    return ([pair[0]], [pair[1]]) if is_a_name else ([], [])


def _shared_start(one: str, other: str) -> int:
    shortest = min(len(one), len(other))
    return next((at for at in range(shortest) if one[at] != other[at]), shortest)


def _key(word: str) -> str:
    """A word's form for comparison: the same for "Otters", "otter" and the German genitive."""
    return word.casefold().removesuffix("s")


def _distinct(words: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(words))
