"""Turn text into search terms, in any script."""

import re
import unicodedata
from functools import cache
from typing import Any

import Stemmer

# Thai, Lao, Tibetan, Myanmar, Khmer, kana, Han and Hangul.
_UNSPACED = (
    "\u0e00-\u0fff\u1000-\u109f\u1780-\u17ff\u3005\u3040-\u30ff\u3400-\u9fff"
    "\uac00-\ud7af\uf900-\ufaff\U00020000-\U0003ffff"
)
_STEMMED_BY_SCRIPT = {
    "CYRILLIC": ("ru", "sr"),
    "GREEK": ("el",),
    "ARABIC": ("ar", "fa"),
    "DEVANAGARI": ("hi", "ne"),
    "TAMIL": ("ta",),
    "ARMENIAN": ("hy",),
}
_NOT_LATIN = {"ru", "el", "ar", "fa", "hi", "ne", "ta", "hy", "yi"}
_AROUND_WORDS = ".,:;!?()[]*\"'|"
_LONGEST_TERM = 60
_MOST_REMEMBERED = 300_000


class _WordCharacters(dict[int, int | None]):
    """Letters, digits and marks stay. `\\w` would split Hindi and Thai words at their vowels."""

    def __missing__(self, code: int) -> int | None:
        category = unicodedata.category(chr(code))
        # Joiners, soft hyphens and the optional vowel points of Arabic and Hebrew.
        is_silent = (
            category == "Cf" or code == 0x640 or (category == "Mn" and 0x590 <= code < 0x700)
        )
        self[code] = None if is_silent and code != 0x200B else code if category[0] in "LNM" else 32
        return self[code]


_WORD_CHARACTERS = _WordCharacters()
_PLAIN_LETTERS = str.maketrans(
    {"ı": "i", "ł": "l", "ø": "o", "đ": "d", **dict.fromkeys(map(chr, range(0x300, 0x370)))}
)


@cache
def _runs() -> re.Pattern[str]:
    return re.compile(f"([{_UNSPACED}]+)|([^ {_UNSPACED}]+)")


@cache
def _stemmer(language: str) -> Any:
    try:
        return Stemmer.Stemmer(language, 0)
    except KeyError:
        return None


class Analyser(dict[str, str]):
    """Maps each run of non-spaces to its terms. Most runs recur, so each is analysed only once."""

    def __init__(self, language: str) -> None:
        self._language = re.split("[-_]", language.lower())[0].replace("nb", "no")
        # In a wiki that is written in another script, Latin words are most likely English.
        is_unspaced = self._language in ("zh", "ja", "ko", "th")
        self._latin = "en" if is_unspaced or self._language in _NOT_LATIN else self._language

    def joined(self, text: str) -> str:
        """The terms, with a space between them."""
        return " ".join(filter(None, map(self.__getitem__, text.split())))

    def __missing__(self, run: str) -> str:
        if (word := run.strip(_AROUND_WORDS)) != run:  # `otter,` and `(otter)` share the work.
            self[run] = joined = self[word]
            return joined
        if run.isascii():
            terms = [
                self._stem(word, self._latin)
                for word in run.lower().translate(_WORD_CHARACTERS).split()
            ]
        else:
            terms = self._foreign(run)
        if len(self) > _MOST_REMEMBERED:
            self.clear()
        self[run] = joined = " ".join(terms)
        return joined

    def _foreign(self, run: str) -> list[str]:
        # A raised figure is a footnote or a sentence number, and no part of the word beside it.
        run = unicodedata.normalize("NFKC", re.sub("[¹²³⁰-⁹]+", r" \g<0> ", run))
        terms = []
        for unspaced, word in _runs().findall(
            run.casefold().replace("i\u0307", "i").translate(_WORD_CHARACTERS)
        ):
            terms += _singles_and_pairs(unspaced) if unspaced else [self._word(word)]
        return [term for term in terms if term]

    def _word(self, word: str) -> str:
        script = unicodedata.name(word[0], "LATIN").partition(" ")[0]
        if languages := _STEMMED_BY_SCRIPT.get(script):
            return self._stem(word, self._language if self._language in languages else languages[0])
        if script not in ("LATIN", "DIGIT"):
            return word[:_LONGEST_TERM]
        return unicodedata.normalize("NFD", self._stem(word, self._latin)).translate(_PLAIN_LETTERS)

    def _stem(self, word: str, language: str) -> str:
        stemmer, word = _stemmer(language), word[:_LONGEST_TERM]
        # Some stemmers write their own punctuation into a word, which the index would split at.
        stem: str = stemmer.stemWord(word) if stemmer else word
        return stem if stem.isalnum() else stem.translate(_WORD_CHARACTERS).replace(" ", "") or word


def _singles_and_pairs(run: str) -> list[str]:
    """Each character, then the pair that it starts, so that a phrase's terms stay adjacent."""
    units: list[str] = []
    for character in run:
        if units and character < "\u3000" and unicodedata.category(character)[0] == "M":
            units[-1] += character
        else:
            units.append(character)
    terms = [""] * (2 * len(units) - 1)
    terms[::2] = units
    terms[1::2] = map(str.__add__, units, units[1:])
    return terms
