"""A query is text. Quotes mean a phrase, and nothing else is syntax."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from wikitool.lazy import regex
from wikitool.page.analyser import Analyser, is_unspaced
from wikitool.page.stop_words import UNSPACED_STOP_WORDS, stop_words

_PHRASE = regex(r'["“„「«]([^"“”„「」«»]+)["”“」»]')
# What stands between spaces and the punctuation of a sentence. `C++` and `max_tokens` stay whole.
WORD = regex(r"[^\s.,:;!?¿¡()\[\]*\"'`’“”„«»/|，。？！、।॥؟،-]+")
_MOST_TERMS = 200
_PART_WEIGHT = 0.2


class Query(NamedTuple):
    """What is looked for, in the index's terms."""

    weights: dict[str, float]  # How often each term was typed; less for an identifier's parts.
    pairs: Sequence[tuple[str, str]] = ()  # The terms that were typed one after the other.
    phrases: Sequence[str] = ()  # Each is its terms, joined by spaces. A hit must hold them all.


def telling_words(text: str, analyser: Analyser) -> list[str]:
    """The words without the stop words. `IT` and `WHO` stay, as does all of "to be or not"."""
    words = WORD.findall(text if text.isascii() else UNSPACED_STOP_WORDS.sub(" ", text))
    stopped = stop_words([word.lower() for word in words], analyser.latin)
    has_acronyms = not text.isupper()
    telling = [
        word
        for word in words
        if word.lower() not in stopped or (has_acronyms and len(word) > 1 and word.isupper())
    ]
    return (telling if analyser.terms(" ".join(telling)) else WORD.findall(text))[:_MOST_TERMS]


def respelled(text: str, corrected: Mapping[str, str]) -> str:
    return WORD.sub(lambda word: corrected.get(word[0], word[0]), text)


def phrases_in(text: str) -> list[str]:
    return _PHRASE.findall(text)[:_MOST_TERMS]


def build_query(
    words: list[str], phrases: list[str], analyser: Analyser, occurs: Callable[[str], bool]
) -> Query:
    said: list[str] = []
    weights: Counter[str] = Counter()
    lesser: list[str] = []
    for word in words:
        written, other = (each.decode().split() for each in analyser.both_spellings(word))
        said += written
        if not other:
            weights.update(written)
            continue
        # An identifier that the wiki has is looked for whole, and else by its parts.
        whole, parts = (other[-1:], written + other[:-1]) if "_" in word else (written, other)
        is_known = all(map(occurs, whole))
        weights.update(whole if is_known else parts)
        lesser += parts
    kept = dict.fromkeys(lesser, _PART_WEIGHT) | dict(weights)
    pairs = [
        (first, second)
        for first, second in dict.fromkeys(pairwise(said[:_MOST_TERMS]))
        # The terms of a script without spaces are pairs already.
        if first != second and not is_unspaced(first) and not is_unspaced(second)
    ]
    quoted = [" ".join(terms) for terms in map(analyser.terms, phrases) if terms]
    if not any(map(occurs, kept)):  # Such as a phrase of stop words beside an unknown word.
        kept |= dict.fromkeys(" ".join(quoted).split(), 1)
    return Query(dict(list(kept.items())[:_MOST_TERMS]), pairs, quoted)
