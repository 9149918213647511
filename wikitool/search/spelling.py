"""Correct the spelling of a query word that no page holds."""

import string
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from wikitool.page.analyser import is_unspaced
from wikitool.search.documents import load
from wikitool.search.index import Index
from wikitool.search.question import WORD
from wikitool.wiki.snapshot import Snapshot

# A short word is one slip away from many real ones: "bread" from "break", "broad" and "read".
_SHORTEST_SWAPPED = 4
_SHORTEST_MISTYPED = 6
_SHORTEST_SURE_SWAP = 5
_SHORTEST_SURE = 8
_LONGEST = 40
_TERMS_TRIED = 3
_PAGES_READ = 3


class Respelling(NamedTuple):
    word: str
    is_sure: bool  # If not, the typed word may well be a real one that the wiki lacks.


def correction(typed: str, index: Index, snapshot: Snapshot) -> Respelling | None:
    """A word of the wiki that is one slip away: a swap, or a missing, extra or wrong letter.

    The index holds stems, and a slip near a word's end changes how it is stemmed. So slips are
    undone in the typed word, and each result is stemmed and looked up.
    """
    typed, analyser = typed.lower(), index.analyser
    is_word = all(map(_is_letter, typed)) and not is_unspaced(typed)
    if not (is_word and _SHORTEST_SWAPPED <= len(typed) <= _LONGEST):
        return None
    terms = analyser.terms(typed)
    if len(terms) != 1 or index.occurs(terms[0]):
        return None
    swaps = list(_swaps(typed))
    known = index.frequencies(term for swap in swaps for term in analyser.terms(swap))
    guesses = list(swaps)
    if len(typed) >= _SHORTEST_MISTYPED:
        known |= index.terms_starting_with(terms[0][0])
        guesses += _other_slips(typed, _alphabet(typed))
    words_of: dict[str, list[str]] = {}
    for guess in dict.fromkeys(guesses):
        if known.get(term := analyser.term_of(guess)):
            words_of.setdefault(term, []).append(guess)
    likeliest = sorted(words_of, key=lambda term: (words_of[term][0] not in swaps, -known[term]))
    for term in likeliest[:_TERMS_TRIED]:
        if word := _as_written(term, words_of[term], index, snapshot):
            shortest = _SHORTEST_SURE_SWAP if word in swaps else _SHORTEST_SURE
            return Respelling(word, is_sure=len(typed) >= shortest)
    return None


def _as_written(term: str, guesses: list[str], index: Index, snapshot: Snapshot) -> str | None:
    """The first guess that a page really holds, since nonsense can have a real word's stem."""
    written: set[str] = set()
    for entry in index.candidates([term], [], _PAGES_READ):
        written.update(WORD.findall(f"{entry.path} {load(snapshot, entry.path).words}".lower()))
    exact = [guess for guess in guesses if guess in written]
    # The page may have the plural where the singular was typed, or the other way round.
    near = [guess for guess in guesses if {f"{guess}s", guess.removesuffix("s")} & written]
    return next(iter(exact + near), None)


def _swaps(word: str) -> Iterator[str]:
    return (word[:at] + word[at + 1] + word[at] + word[at + 2 :] for at in range(len(word) - 1))


def _other_slips(word: str, letters: str) -> Iterator[str]:
    """Drop, add or change a letter, but not the first: "making" is no slip for "baking"."""
    for at in range(1, len(word) + 1):
        yield word[:at] + word[at + 1 :]
        for letter in letters:
            yield word[:at] + letter + word[at:]
            yield word[:at] + letter + word[at + 1 :]


def _is_letter(character: str) -> bool:
    """A vowel sign of Hindi or Tamil counts as a letter, though `isalpha` denies it."""
    return unicodedata.category(character)[0] in "LM"


def _alphabet(word: str) -> str:
    if word[0] < "\u0370":  # Latin. The index drops accents, so plain letters will do.
        return string.ascii_lowercase
    # Unicode keeps each other alphabet within a block or two of 128 characters.
    start = ord(word[0]) // 128 * 128
    letters = filter(_is_letter, map(chr, range(start, start + 128)))
    return "".join(letter for letter in letters if not letter.isupper())
