"""Tell a sentence that has a corrected claim's words, and yet is about another thing."""

from collections.abc import Set
from itertools import pairwise
from typing import NamedTuple

from wikitool.claims.likeness import STARTS_WITH_A_PRONOUN, Statement, telling_terms
from wikitool.lazy import regex

_TOKEN = regex(r"[^\W\d_]+(?:['’]s\b)?|\S")
_ADVERB = regex(r"\w+ly|first|then|later|also|once|still|now|itself|never|not")
_POINTS_BACK = regex(r"(?i)\W*(?:(?:this|these|that|those|dies\w*|эт[аио]|этот)\b|[这此])")
_ARTICLES = ("a", "an", "the")
_SHORT_CLAIM = 3  # In words. One more word can make it say something else.


class _Token(NamedTuple):
    text: str
    terms: Set[str]  # Empty for a stop word and for punctuation.


def is_of_something_else(sentence: Statement, old: Statement, new: Statement) -> bool:
    known = old.words | old.topic | new.words
    return (
        _is_of_another_page(sentence, old, known)
        or _has_other_names(sentence, old, new, known)
        or _narrows_the_subject(sentence, old, known)
    )


def _is_of_another_page(sentence: Statement, old: Statement, known: Set[str]) -> bool:
    unnamed = old.topic - sentence.words - sentence.topic
    refers_back = STARTS_WITH_A_PRONOUN.match(old.text) or _POINTS_BACK.match(old.text)
    is_a_label = len(old.words) <= _SHORT_CLAIM and old.meant_words != old.words
    if old.topic and (refers_back or is_a_label):  # "It weighs 45 kg" is about its page.
        return 2 * len(unnamed) >= len(old.topic)
    # On the pages "Berlin Zoo" and "Hamburg Zoo", "the zoo" is not the same.
    kind = old.topic_sequence[-1:]
    are_of_a_kind = kind == sentence.topic_sequence[-1:] and not old.words.isdisjoint(kind)
    return bool(are_of_a_kind and unnamed and sentence.topic - known)


def _has_other_names(sentence: Statement, old: Statement, new: Statement, known: Set[str]) -> bool:
    kept = old.names & new.names if new.text else old.names
    lacking = kept - sentence.names - sentence.words - sentence.topic
    return bool(lacking and sentence.names - old.names - known)


def _narrows_the_subject(sentence: Statement, old: Statement, known: Set[str]) -> bool:
    """As "the zoo's cafe", "the zoo cafe", "Hamburg Zoo" and "opened a cafe" do for "the zoo"."""

    def is_foreign(token: _Token) -> bool:
        return bool(token.terms - known) and not _ADVERB.fullmatch(token.text.lower())

    def is_old(token: _Token) -> bool:
        return bool(token.terms & old.words)

    first, second = (set(old.sequence[at : at + 1]) for at in (0, 1))
    is_short = len(old.words) <= _SHORT_CLAIM
    tokens = [*_tokens(sentence), _Token("", set())]
    for (one, other), (_, third) in pairwise(pairwise(tokens)):
        is_owned = one.text.endswith(("'s", "’s")) or (is_short and third.terms == second)
        if one.terms == first and is_foreign(other) and is_owned:
            return True
        # A sentence's first word has a capital anyway.
        is_a_name = one.text[0].isupper() and (one is not tokens[0] or other.text[:1].isupper())
        if is_short and is_a_name and is_foreign(one) and other.terms == first:
            return True
        # "River otters", where the claim had "sea otters".
        if is_foreign(one) and other.terms == second and first.isdisjoint(sentence.words):
            return _are_neighbours(old, first, second)
        has_an_object = is_old(one) and other.text in _ARTICLES and is_foreign(third)
        if len(old.words) < _SHORT_CLAIM and has_an_object:
            return True
    return False


def _are_neighbours(old: Statement, first: Set[str], second: Set[str]) -> bool:
    return any((a.terms, b.terms) == (first, second) for a, b in pairwise(_tokens(old)))


def _tokens(statement: Statement) -> list[_Token]:
    """A word is a stop word if the whole sentence dropped it, since that tells its language."""
    analyser = statement.analyser
    words = _TOKEN.findall(statement.text)
    return [_Token(w, statement.words.intersection(telling_terms(w, analyser))) for w in words]
