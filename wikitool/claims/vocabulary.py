"""Tell a text's language, and the words that carry its content."""

import re
from functools import cache, lru_cache

from wikitool.claims.scripts import WidePattern
from wikitool.lazy import regex
from wikitool.page.stop_words import stop_words

_LATIN_LANGUAGES = ("en", "de", "fr", "es", "it", "nl", "pt")
LETTER = r"[^\W\d_\u3040-\u9fff]"  # Of a script that puts spaces between its words.
SPACED_WORD = WidePattern(f"{LETTER}+")
_HAN_RUN = WidePattern(r"[\u3040-\u9fff]+")
_CYRILLIC = regex("[а-я]{3}")
_ENDING = regex(r"(?<=\w{3})(?:ies|ing|ed|e[nrs]?|ns|[sny]|ами|ов|ей|[аеиуыья])\Z")
_LETTERS_COMPARED = 5
_PLAIN_WORDS = {"not", "no", "only", "out", "over", "per", "up", "nicht", "nur", "pro", "je"}


@cache
def _function_words(language: str) -> frozenset[str]:
    return stop_words((), language)


def is_function_word(word: str, language: str) -> bool:
    word = word.casefold()
    return word in _PLAIN_WORDS or word in _function_words(language)


def language_of(text: str, usual: str) -> str:
    """A text's language, by its script or function words. `usual` if they do not tell."""
    if not text.isascii():
        if len("".join(_HAN_RUN.findall(text))) > len(SPACED_WORD.findall(text)):
            return "zh"
        if _CYRILLIC.search(text):
            return "ru"
    words = set(SPACED_WORD.findall(text.casefold()))
    candidates = (usual, *_LATIN_LANGUAGES) if usual in _LATIN_LANGUAGES else _LATIN_LANGUAGES
    hits = {language: len(words & _function_words(language)) for language in candidates}
    best = max(hits, key=hits.__getitem__)
    return best if hits[best] or usual in ("zh", "ru") else usual


@lru_cache(maxsize=4096)
def stem(word: str) -> str:
    """A rough stem, the same for "death" and "Deaths". A symbol keeps its case: mSv is not MSv."""
    is_a_symbol = re.fullmatch(r"[A-Z]|\w{1,3}[A-Z]\w?(?<!s)", word)
    return word if is_a_symbol else _ENDING.sub("", word.casefold())


def stems_in(text: str) -> set[str]:
    """The stems of all of a text's words. In Chinese each character counts as one."""
    return {*map(stem, SPACED_WORD.findall(text)), *"".join(_HAN_RUN.findall(text))}


def content_of(text: str, language: str) -> set[str]:
    """A text's content terms: the starts of its words' stems, and pairs of Chinese characters."""
    words = (w for w in SPACED_WORD.findall(text.casefold()) if not is_function_word(w, language))
    pairs = (run[at : at + 2] for run in _HAN_RUN.findall(text) for at in range(len(run) - 1))
    return {*(stem(word)[:_LETTERS_COMPARED] for word in words), *pairs}
