"""Detect a sentence that has a corrected claim's words, and yet is about something else."""

from collections.abc import Callable, Set
from itertools import pairwise
from typing import NamedTuple

from wikitool.claims.likeness import STARTS_WITH_A_PRONOUN, Statement, telling_terms
from wikitool.lazy import regex

_TOKEN = regex(r"[^\W\d_]+(?:['’]s\b)?|\S")
_ADVERB = regex(r"\w+ly|first|then|later|also|once|still|now|itself|never|not")
_POINTS_BACK = regex(r"(?i)\W*(?:(?:this|these|that|those|dies\w*|эт[аио]|этот)\b|[这此])")
_ARTICLES = ("a", "an", "the")
_PREPOSITIONS = ("to", "at", "for", "from", "near", "with")
_ROLES = {"of": "of"} | dict.fromkeys(_ARTICLES, "the") | dict.fromkeys(_PREPOSITIONS, "to")
# Over tokens' roles: "the deputy director", "the director of the museum", "a road to the zoo".
_ANOTHER_PHRASE = regex(
    "the new subject|subject of (?:the )?new|subject new verb|new (?:of|to) the subject"
)
# "The zoo opened its doors" says no more than "the zoo opened".
_OPENS_ITSELF = regex(r"doors?|gates?")
_BOUND_IN_TIME = regex(r"(?i)\b(before|after|until|till|vor|nach|bis) (?=\d{4}\b)")
# "The ferry service" is the ferry itself, as "the ferry terminal" is not.
_THE_THING_ITSELF = regex(r"(?i)service|company|firm|business|organi[sz]ation|project")
_VERB_ENDING = regex(r"\w+(?:ed|ing)")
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
        or _is_of_another_time(sentence, old)
        or _replaces_a_noun(sentence, old, new, known)
    )


def words_understood(sentence: Statement, old: Statement) -> Set[str]:
    """What a sentence need not spell out: its page's title, and the rest of a subject's name."""
    words = set(sentence.topic)
    for one, other in pairwise(_tokens(old)):
        if one.terms & sentence.topic and _THE_THING_ITSELF.fullmatch(other.text):
            words |= other.terms
        # "The zoo" is short for the corrected page's "Harbour Zoo", except on "Berlin Zoo".
        elif other.terms & old.topic & sentence.words and one.text[0].isupper():
            is_another = other.terms & sentence.topic and sentence.topic - old.words
            words |= one.terms if other.text[0].isupper() and not is_another else set()
    return words


def adds_only_adverbs(sentence: Statement, to: Statement) -> bool:
    """One more noun is enough to change the subject: "the zoo aquarium"."""
    known = to.words | to.topic | sentence.topic
    return all(t.terms <= known or _ADVERB.fullmatch(t.text.lower()) for t in _tokens(sentence))


def _replaces_a_noun(sentence: Statement, old: Statement, new: Statement, known: Set[str]) -> bool:
    """As in "a white rhino" for "a white tiger". A verb does not count: it is mostly a synonym."""
    lacking = (old.words & new.words if new.text else old.words) - sentence.words
    units = telling_terms(" ".join(figure.text for figure in old.figures), old.analyser)
    lacking = lacking.difference(units)
    gaps = {around for around, token in _words_in_context(old) if token.terms & lacking}
    return any(
        (before, after) in gaps and token.terms - known
        for (before, after), token in _words_in_context(sentence)
        if not (_VERB_ENDING.fullmatch(token.text) or after in _ARTICLES or after.isdecimal())
    )


def _words_in_context(statement: Statement) -> list[tuple[tuple[str, str], _Token]]:
    """Each single word, with what stands before and after it."""
    tokens = _tokens(statement)
    texts = ["", *(token.text.lower().strip(".") for token in tokens), ""]
    return [
        ((texts[at], texts[at + 2]), token)
        for at, token in enumerate(tokens)
        if len(token.terms) == 1 and not _ADVERB.fullmatch(token.text)
    ]


def _is_of_another_time(sentence: Statement, old: Statement) -> bool:
    """Whether it adds a time limit: "opened before 1950", "was closed on Mondays until 1990"."""
    has_a_number = not old.terms <= old.words
    return any(
        bound[1].lower() not in old.text.lower()
        and (sentence.text[bound.end() :][:4] in old.terms or not has_a_number)
        for bound in _BOUND_IN_TIME.finditer(sentence.text)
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
    """Whether "the zoo" was narrowed, as in "the zoo's cafe", "Hamburg Zoo" or "opened a cafe"."""

    def is_foreign(token: _Token) -> bool:
        return bool(token.terms - known) and not _ADVERB.fullmatch(token.text.lower())

    def is_old(token: _Token) -> bool:
        return bool(token.terms & old.words)

    first, second = (set(old.sequence[at : at + 1]) for at in (0, 1))
    is_short = len(old.words) <= _SHORT_CLAIM
    tokens = [*_tokens(sentence), _Token("", set())]
    if is_short and _is_in_another_phrase(tokens, _tokens(old), first, is_foreign):
        return True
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
            return any((a.terms, b.terms) == (first, second) for a, b in pairwise(_tokens(old)))
        is_its_own = other.text == "its" and not _OPENS_ITSELF.fullmatch(third.text)
        is_determined = other.text in _ARTICLES or is_its_own
        has_an_object = is_old(one) and is_determined and is_foreign(third)
        if len(old.words) < _SHORT_CLAIM and has_an_object:
            return True
    return False


def _is_in_another_phrase(
    tokens: list[_Token], old: list[_Token], first: Set[str], is_foreign: Callable[[_Token], bool]
) -> bool:
    """Whether the subject of "The director is X" has become part of another phrase."""
    if len(old) < 3 or old[0].text.lower() != "the" or old[1].terms != first:
        return False

    def role(token: _Token) -> str:
        word = token.text.lower()
        if token.terms == first:
            return "subject"
        if is_foreign(token):
            return "new"
        return _ROLES.get(word, "verb" if word == old[2].text else "-")

    return bool(_ANOTHER_PHRASE.search(" ".join(map(role, tokens))))


def _tokens(statement: Statement) -> list[_Token]:
    """The words and signs. The whole sentence decides on stop words, as it shows the language."""
    analyser = statement.analyser
    words = _TOKEN.findall(statement.text)
    return [_Token(w, statement.words.intersection(telling_terms(w, analyser))) for w in words]
