"""Turn text into search terms, in any script."""

import re
import unicodedata
from functools import cache
from typing import Any

import Stemmer

from wikitool.lazy import regex

# Thai, Lao, Tibetan, Myanmar, Khmer, kana, Han and Hangul.
_UNSPACED = (
    "\u0e00-\u0fff\u1000-\u109f\u1780-\u17ff\u3005\u3040-\u30ff\u3400-\u9fff"
    "\uac00-\ud7af\uf900-\ufaff\U00020000-\U0003ffff"
)
_RUNS = regex(f"([{_UNSPACED}]+)|([^ {_UNSPACED}]+)")
_STEMMED_BY_SCRIPT = {
    "CYRILLIC": ("ru", "sr"),
    "GREEK": ("el",),
    "ARABIC": ("ar", "fa"),
    "DEVANAGARI": ("hi", "ne"),
    "TAMIL": ("ta",),
    "ARMENIAN": ("hy",),
}
_NOT_LATIN = {"ru", "el", "ar", "fa", "hi", "ne", "ta", "hy", "yi", "zh", "ja", "ko", "th"}
# The ASCII characters that separate words. `_`, `+` and `#` can belong to a name.
_PUNCTUATION = bytes(code for code in range(128) if not chr(code).isalnum() and code not in b"_+#")
_AS_SPACES = bytes.maketrans(_PUNCTUATION, b" " * len(_PUNCTUATION))
_SUPERSCRIPTS = regex("[¹²³⁰-⁹]+")
# C++, g++ and F#, but not `a++b` or the `#` of `[[C#Heading]]`.
_NAME_WITH_SIGNS = regex(r"(?<![A-Za-z0-9])([A-Za-z]++\+\+|[A-Za-z]#)(?![A-Za-z+#])")
_IDENTIFIER = regex(r"[A-Za-z0-9_]{3,}")
# Where `max_tokens`, `maxTokens` and `HTTPServer` are split. `APIs` is one word.
_JOINT = regex(r"_|(?<=[a-z0-9])(?=[A-Z][A-Za-z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_LONGEST_TERM = 60
_MOST_CACHED = 300_000


class _WordCharacters(dict[int, int | None]):
    """Letters, digits and marks stay. `\\w` would split Hindi and Thai words at their vowels."""

    def __missing__(self, code: int) -> int | None:
        category = unicodedata.category(chr(code))
        # Joiners, soft hyphens and the optional vowel points of Arabic and Hebrew.
        is_silent = (
            category == "Cf" or code == 0x640 or (category == "Mn" and 0x590 <= code < 0x700)
        )
        if is_silent and code != 0x200B:  # A zero-width space separates words.
            self[code] = None
        else:
            self[code] = code if category[0] in "LNM" else ord(" ")
        return self[code]


_WORD_CHARACTERS = _WordCharacters()
_PLAIN_LETTERS = str.maketrans(
    {"ı": "i", "ł": "l", "ø": "o", "đ": "d", **dict.fromkeys(map(chr, range(0x300, 0x370)))}
)


@cache
def _stemmer(language: str) -> Any:
    try:
        return Stemmer.Stemmer(language, 0)
    except KeyError:
        return None


class Analyser(dict[bytes, bytes]):
    """Maps each run between spaces and punctuation to its terms. Each is analysed only once.

    It works on UTF-8, in which punctuation is quick to blank out, and which SQLite stores.
    Each term ends in a space. An identifier's other spelling follows it between two NULs:

        refreshGauge,  ->  "refreshgaug <NUL>refresh gaug <NUL>"
    """

    def __init__(self, language: str) -> None:
        self.language = re.split("[-_]", language.lower())[0].replace("nb", "no")
        # In a wiki that is written in another script, Latin words are most likely English.
        self.latin = "en" if self.language in _NOT_LATIN else self.language

    def joined(self, text: str) -> str:
        """The terms of the words as they are written, with a space between them."""
        return self.both_spellings(text)[0].decode().rstrip()

    def terms(self, text: str) -> list[str]:
        return self.joined(text).split()

    def all_terms(self, text: str) -> list[str]:
        return self.indexed(text).decode().split()

    def term_of(self, word: str) -> str:
        """The term of one lower-case word. The result is not cached."""
        return self._stem(word, self.latin) if word.isascii() else self._non_ascii_term(word)

    def indexed(self, text: str) -> bytes:
        """The terms to index. Other spellings come last, so as not to break up a phrase."""
        return b"".join(self.both_spellings(text))

    def both_spellings(self, text: str) -> tuple[bytes, bytes]:
        """The terms as written, and the other spellings of identifiers: split, or joined."""
        runs = text.encode(errors="replace").translate(_AS_SPACES).split()
        pieces = b"".join(map(self.__getitem__, runs)).split(b"\0")
        return b"".join(pieces[::2]), b"".join(pieces[1::2])

    def __missing__(self, run: bytes) -> bytes:
        if run.isalpha() and run[1:].islower():  # The fast path, which most words take.
            terms = f"{self._stem(run.decode().lower(), self.latin)} ".encode()
        else:
            terms = self._analysed(run.decode()).encode()
        if len(self) > _MOST_CACHED:
            self.clear()
        self[run] = terms
        return terms

    def _analysed(self, run: str) -> str:
        if not run.isascii():
            # A superscript is a footnote or a sentence number, and no part of the word beside it.
            run = unicodedata.normalize("NFKC", _SUPERSCRIPTS.sub(r" \g<0> ", run))
        written, others = [], []
        for number, piece in enumerate(_NAME_WITH_SIGNS.split(run)):
            if number % 2 == 0:
                written += self._terms_in(piece)
                continue
            written.append(piece.lower()[-_LONGEST_TERM:])
            if len(name := piece.rstrip("+#")) > 1:  # Notepad++ is a notepad, but C++ is not C.
                others += self._terms_in(name)
        if "_" in run or not run[1:].islower():
            for name in _IDENTIFIER.findall(run):
                others += self._other_spelling(name)
        terms = " ".join([*written, ""])
        return f"{terms}\0{' '.join(others)} \0" if others else terms

    def _other_spelling(self, name: str) -> list[str]:
        parts = [part for part in _JOINT.split(name) if part]
        if len(parts) < 2 or len(name) > _LONGEST_TERM:
            return []
        written = self._terms_in(name)
        spellings = self._terms_in(" ".join([*parts, "".join(parts)]))
        return [term for term in spellings if term not in written]

    def _terms_in(self, text: str) -> list[str]:
        if text.isascii():
            words = text.lower().translate(_WORD_CHARACTERS).split()
            return [self._stem(word, self.latin) for word in words]
        terms = []
        folded = text.casefold().replace("i\u0307", "i").translate(_WORD_CHARACTERS)
        for unspaced, word in _RUNS.findall(folded):
            terms += _singles_and_pairs(unspaced) if unspaced else [self._non_ascii_term(word)]
        return [term for term in terms if term]

    def _non_ascii_term(self, word: str) -> str:
        script = unicodedata.name(word[0], "LATIN").partition(" ")[0]
        if languages := _STEMMED_BY_SCRIPT.get(script):
            return self._stem(word, self.language if self.language in languages else languages[0])
        if script not in ("LATIN", "DIGIT"):
            return word[:_LONGEST_TERM]
        return unicodedata.normalize("NFD", self._stem(word, self.latin)).translate(_PLAIN_LETTERS)

    def _stem(self, word: str, language: str) -> str:
        stemmer, word = _stemmer(language), word[:_LONGEST_TERM]
        # Some stemmers write their own punctuation into a word, which the index would split at.
        stem: str = stemmer.stemWord(word) if stemmer else word
        return stem if stem.isalnum() else stem.translate(_WORD_CHARACTERS).replace(" ", "") or word


def is_unspaced(text: str) -> bool:
    """Whether `text` starts in a script that has no spaces between its words."""
    match = None if text.isascii() else _RUNS.match(text)
    return bool(match and match[1])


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
