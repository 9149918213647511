"""Whether a sentence is about a claim, and how the two differ. This reads no wiki.

It compares words, so it can offer a pair and order a list. It cannot tell which side is true.
"""

import math
import re
from collections.abc import Callable, Iterable, Set
from functools import lru_cache
from typing import TYPE_CHECKING, Literal, NamedTuple

from wikitool.lazy import lazy, regex
from wikitool.page.analyser import Analyser, is_unspaced
from wikitool.page.stop_words import stop_words

if TYPE_CHECKING:
    from wikitool.claims.agreement import Values
    from wikitool.claims.claim import Claim
    from wikitool.claims.figures.figure import Figure

Differs = Literal["figure", "negation"]
# What a term is worth: 1 for one that is as rare as can be, and less for a common one.
Weigh = Callable[[str], float]

_WORD = regex(r"[^\W\d_]+")
_NUMBER = regex(r"\S?\d(?:[\d.,]*\d)? ?[\w%]*")  # With its sign or currency, and its unit.
CLAUSE_END = regex(
    r"[;:()，；：（）]|,\s|\s[–—-]\s|\s(?:but|while|whereas|although|aber|sondern)\s"
)
# Chinese particles and the commonest negations. A pair of characters with one of them is no word.
_PARTICLES = regex("[的了是在和与及或也都并其而于被把之不没]")
_PRONOUN = r"\W*(?:(?:its?|s?he|his|her|they|their|er|sie|es|seine?|ihre?|он[аио]?)\b|[它他她其该])"
STARTS_WITH_A_PRONOUN = regex(_PRONOUN, re.IGNORECASE)
# A pronoun, a label or a table's cell: such a claim leaves its subject to the page's title.
_LEANS_ON_ITS_TOPIC = regex(rf"{_PRONOUN}|[^:：]{{1,40}}[:：]|.*\|", re.IGNORECASE)
_BARE_LINK = regex(r"\[\[([^\[\]|#]+)[^\[\]|]*\]\]")
# A reference such as "§ 7". Its number names a thing, and is no figure.
_REFERENCE = regex(r"(?:§|\b(?:Abs|Art|Nr|Satz|[Ss]ection|[Cc]hapter)\b\.?|第) ?(\d+(?:\.\d+)*)")
_NAME = regex(r"\b[A-ZÄÖÜА-Я]\w+")
_ASIDE = regex(r"[(（][^()（）]*[)）]")
# Added to a share's denominator, so that matching all of a very short claim counts for less.
_BENEFIT_OF_DOUBT = 0.5
# Two claims are on one thing if this much of one is in the other, and this much the other way.
_MOSTLY, _NO_SMALL_PART = 0.74, 0.4
_LEAST_WORDS_IN_COMMON = 2


class Statement:
    """A claim or a source's sentence, in plain words. A claim's `topic` is its page's title."""

    def __init__(self, text: str, analyser: Analyser, topic: str = "") -> None:
        self.text = text
        self.analyser = analyser
        self._linked: list[str] = []
        self.sequence = telling_terms(text, analyser)
        self.terms = frozenset(self.sequence)
        self.words = frozenset(term for term in self.terms if not term.isdecimal())
        self.topic_sequence = telling_terms(_ASIDE.sub("", topic), analyser) if topic else []
        self.topic = frozenset(self.topic_sequence)

    @classmethod
    def of(cls, claim: "Claim", analyser: Analyser, topic: str) -> "Statement":
        statement = cls(claim.shown_words, analyser, topic)
        statement._linked = _BARE_LINK.findall(claim.text)
        return statement

    def follow(self, earlier: "Statement") -> None:
        """Resolve a leading "she" or "it" to the last name in the sentence before."""
        if STARTS_WITH_A_PRONOUN.match(self.text):
            name = [term for term in earlier.sequence if term in earlier.names][-1:]
            self.terms, self.words = self.terms.union(name), self.words.union(name)

    @lazy
    def unlinked(self) -> str:
        """The text without the names of linked pages, whose "not" or 7 asserts nothing."""
        text = self.text
        for name in self._linked:
            text = text.replace(name, " ")
        return text

    @lazy
    def asserted(self) -> str:
        """`unlinked`, and without section numbers."""
        return _REFERENCE.sub(" ", self.unlinked)

    @lazy
    def names(self) -> frozenset[str]:
        """The terms of its capitalised words after the first, its links and section numbers."""
        words = " ".join([*_NAME.findall(self.text, 1), *self._linked])
        references = (f"§{number}" for number in _REFERENCE.findall(self.text))
        return self.words.intersection(self.analyser.terms(words)).union(references)

    @lazy
    def meant_words(self) -> frozenset[str]:
        """`words`, plus the topic if they name no subject, as in "It weighs 12 kg"."""
        leans = len(self.words) < _LEAST_WORDS_IN_COMMON or _LEANS_ON_ITS_TOPIC.match(self.text)
        return self.words | self.topic if leans else self.words

    @lazy
    def figures(self) -> "list[Figure]":
        from wikitool.claims.figures.scanner import all_figures

        return all_figures(self.asserted)

    @lazy
    def values(self) -> "Values":
        from wikitool.claims.agreement import Values, values_in

        return Values(values_in(self.asserted))


class Overlap(NamedTuple):
    """What a claim and a sentence have in common. A share goes by weight, from 0 to 1."""

    claim_share: float  # Of the claim, without the words of its topic.
    sentence_share: float
    topic_share: float  # How much of the claim's topic the sentence names.
    weight: float


def evenly(term: str) -> float:
    """Weigh all terms alike, for a verdict that must not depend on what else the wiki holds."""
    return 1


def without_stop_words(text: str, analyser: Analyser) -> str:
    stopped = stop_words(_WORD.findall(text.lower()), analyser.latin)
    return _WORD.sub(lambda word: " " if word[0].lower() in stopped else word[0], text)


def telling_terms(text: str, analyser: Analyser) -> list[str]:
    """A text's search terms, without the stop words and without single Chinese characters."""
    text = without_stop_words(text, analyser)
    if text.isascii():
        return analyser.terms(text)
    terms = analyser.terms(_PARTICLES.sub(" ", text))
    return [term for term in terms if not is_unspaced(term) or sum(map(str.isalpha, term)) > 1]


@lru_cache(maxsize=50_000)
def size_of(term: str) -> float:
    """How many words a term stands for. A Chinese word gives about two, and so does 28.5."""
    return 0.5 if term.isdecimal() or is_unspaced(term) else 1


def weight_of(terms: Iterable[str], weigh: Weigh = evenly) -> float:
    return math.fsum(weigh(term) * size_of(term) for term in terms)


def share_of(wanted: Set[str], held: Set[str], weigh: Weigh = evenly) -> float:
    """The share of the `wanted` terms, by weight, that are among those `held`."""
    return weight_of(wanted & held, weigh) / weight_of(wanted, weigh) if wanted else 0


def overlap(claim: Statement, sentence: Statement, weigh: Weigh = evenly) -> Overlap:
    """What the two share. A number that differs does not lower it: that may be the very news."""

    def share(part: Set[str], whole: Set[str]) -> float:
        return weight_of(part, weigh) / (weight_of(whole, weigh) + _BENEFIT_OF_DOUBT)

    shared = claim.terms & sentence.terms
    return Overlap(
        claim_share=share(shared - claim.topic, (claim.words | shared) - claim.topic),
        sentence_share=share(shared, sentence.terms),
        topic_share=share(claim.topic & sentence.terms, claim.topic),
        weight=weight_of(shared, weigh),
    )


def sameness(one: Statement, other: Statement, weigh: Weigh = evenly) -> float:
    """How surely two claims say something of one thing, up to 1; and 0 if they seem not to.

    This is far stricter than an `overlap`. "Sea otters weigh 30 kg" and "River otters weigh 9 kg"
    each have a word that the other lacks, and so are not of one thing.
    """
    if weight_of(one.meant_words & other.meant_words) < _LEAST_WORDS_IN_COMMON:
        return 0
    lesser, greater = sorted(
        share_of(a.meant_words, b.words | b.topic, weigh) for a, b in ((one, other), (other, one))
    )
    if greater < _MOSTLY or lesser < _NO_SMALL_PART:
        return 0
    if _has_a_name_not_in(one, other) and _has_a_name_not_in(other, one):
        return 0
    return lesser if (one.words & other.words) - one.topic - other.topic else 0


def _has_a_name_not_in(statement: Statement, other: Statement) -> bool:
    return bool(statement.names - other.names - other.words - other.topic)


def differences(claim: Statement, sentence: Statement) -> list[Differs]:
    """How two statements on one thing differ. A figure that only one mentions does not count."""
    found: list[Differs] = ["figure"] if clashing_figures(claim, sentence) else []
    return [*found, "negation"] if _is_one_negated(claim, sentence) else found


def clashing_figures(claim: Statement, sentence: Statement) -> "list[tuple[Figure, Figure]]":
    """Each figure that only the claim gives, with one of its kind that only the sentence gives."""
    # The figure parser is slow to load, and most pairs have no figures or spell them alike.
    if set(_NUMBER.findall(claim.asserted)) == set(_NUMBER.findall(sentence.asserted)):
        return []
    if not claim.figures or not sentence.figures:
        return []
    from wikitool.claims.agreement import are_of_one_kind

    own, others = figures_not_in(claim, sentence), figures_not_in(sentence, claim)
    return [(one, other) for one in own for other in others if are_of_one_kind(one, other)]


def figures_not_in(statement: Statement, other: Statement) -> "list[Figure]":
    return [each for each in statement.figures if not other.values.give(each)]


def _is_one_negated(claim: Statement, sentence: Statement) -> bool:
    from wikitool.claims import meaning

    one, other = _clauses_about(claim, sentence), _clauses_about(sentence, claim)
    if meaning.is_negated(one) != meaning.is_negated(other):
        return True
    # That leaves a negating prefix, as in "unsafe" and "safe", which is slower to check.
    unshared = claim.words ^ sentence.words
    has_a_prefix = any(word[cut:] in unshared for word in unshared for cut in (2, 3, 5))
    return has_a_prefix and meaning.differ_in_negation(one, other)


def _clauses_about(statement: Statement, other: Statement) -> str:
    """The clauses that share words with `other`. The rest may deny something else in passing."""
    clauses = CLAUSE_END.split(statement.asserted)
    if len(clauses) == 1:
        return statement.asserted
    counts = [len(other.words.intersection(telling_terms(c, statement.analyser))) for c in clauses]
    return ", ".join(c for c, n in zip(clauses, counts, strict=True) if 2 * n >= max(counts))
