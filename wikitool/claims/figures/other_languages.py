"""For a language whose numerals are not parsed: the words that the source must have as well.

Otherwise "plus de 500" would agree with "moins de 500", and "quinze" be no number at all.
"""

import re
from collections.abc import Iterable, Iterator

from wikitool.claims.figures.figure import Figure
from wikitool.claims.vocabulary import SPACED_WORD, is_function_word

_READ = ("en", "de", "ru", "zh")
_WORDS_BEFORE, _WORDS_AFTER, _REACH = 2, 3, 60
# Without the word for one, which is also the article.
_NUMERALS = {
    "fr": r"deux|trois|quatre|cinq|six|sept|huit|neuf|dix|(?:on|dou|trei|quator|quin|sei)ze|vingts?"
    r"|trente|(?:quar|cinqu|soix|sept|huit|non)ante|cents?|mille|milli(?:on|ard)s?|moitié|tiers",
    "es": r"dos|tres|cuatro|cinco|seis|siete|ocho|nueve|diez|(?:on|do|tre|cator|quin)ce|dieci\w+"
    r"|veint\w+|treinta|(?:cuar|cincu|ses|set|och|nov)enta|cien|\w*ient[oa]s|ciento|mil|mill[oó]n\w*"
    r"|mitad|tercios?",
    "pt": r"dois|duas|três|quatro|cinco|seis|sete|oito|nove|dez|(?:on|do|tre|cator|quator|quin)ze"
    r"|dez[aeo]\w+|vinte|trinta|(?:quar|cinqu|sess|set|oit|nov)enta|cem|cento|\w+[czh]ent[oa]s|mil"
    r"|[mb]ilh(?:ão|ões)|metade|terços?",
    "it": r"due|tre|quattro|cinque|sei|sette|otto|nove|dieci|\w+dici|dici[ao]\w+|\w*cento\w*|mille"
    r"|(?:vent|trent|(?:quar|cinqu|sess|sett|ott|nov)ant)\w+|\w*mila|mili(?:on|ard)[eio]|metà",
    "nl": r"twee|drie|vier|vijf|zes|zeven|acht|negen|\w*tien|elf|twaalf|\w*honderd\w*|\w*duizend\w*"
    r"|\w*(?:twin|der|veer|vijf|zes|zeven|tach|negen)tig|milj(?:oen|ard)|helft",
}


def words_to_find(text: str, language: str, figures: Iterable[Figure]) -> Iterator[str]:
    """A text's numerals, and the words on either side of each figure."""
    if language in _READ or _may_be_english(text, language):
        return
    if numerals := _NUMERALS.get(language):
        yield from re.findall(rf"(?i)\b(?:{numerals})\b", text)
    for figure in figures:
        before = SPACED_WORD.findall(text, max(figure.start - _REACH, 0), figure.start)
        yield from before[-_WORDS_BEFORE:]
        yield from SPACED_WORD.findall(text, figure.end, figure.end + _REACH)[:_WORDS_AFTER]


def _may_be_english(text: str, language: str) -> bool:
    """Whether the language may be misdetected, as Dutch is for "Over 500 remain", by "over"."""
    telling = [word for word in SPACED_WORD.findall(text) if is_function_word(word, language)]
    return bool(telling) and all(is_function_word(word, "en") for word in telling)
