"""Whether two statements on one thing differ in the same place, so that only one can be true.

Most sentences that agree still have a number or a "not" that the other lacks. `differences` finds
all of those, and this keeps the ones that are worth an agent's attention.
"""

from collections.abc import Iterator, Sequence, Set
from itertools import product
from typing import TYPE_CHECKING, NamedTuple

from wikitool.claims.likeness import (
    CLAUSE_END,
    Differs,
    Statement,
    differences,
    share_of,
    telling_terms,
    weight_of,
)
from wikitool.lazy import regex

if TYPE_CHECKING:
    from wikitool.claims.figures.figure import Figure
    from wikitool.claims.figures.hedges import Hedge

_REACH = 3  # How many words on each side of a bare number say what it counts.
_SHARE_OF_A_RESTATEMENT = 0.6
# Two clauses say the same if this much of one is in the other, and this much the other way.
_MOSTLY, _NO_SMALL_PART = 0.7, 0.4
_LEAST_WORDS_IN_COMMON = 2
_CLAUSE_END = regex(rf"{CLAUSE_END.pattern}|[.!?]\s|[。|]|\s(?:so|because|and(?= no))\s")
# The rest of the clause is only supposed, or is denied without a negation.
_NOT_ASSERTED = regex(
    r"(?i)\b(?:if|unless|when|whether|rather than|instead of|lack\w*|avoid\w*"
    r"|wenn|soweit|sofern|falls|(?:an)?statt|если|вместо)\b|如果"
)
# These may stand for "employees", "residents" and so on.
_PEOPLE = regex(r"people|persons|staff|menschen|personen|человека?")
_ITEM_NUMBER = regex(r"\A\W*\d{1,3}[a-z]?[.)]\W*\s")


def contradictions(one: Statement, other: Statement) -> list[Differs]:
    """Those of their `differences` in which the two seem to contradict each other."""
    found = differences(one, other)
    if found and _cites_another_provision(one, other) and _cites_another_provision(other, one):
        return []
    is_real = {"figure": _gives_another_figure, "negation": _is_one_denied}
    return [kind for kind in found if is_real[kind](one, other)]


def _cites_another_provision(statement: Statement, other: Statement) -> bool:
    """Laws say the same of § 7 and of § 9, each with figures of its own."""
    return any(name.startswith("§") for name in statement.names - other.names)


def _words(text: str, statement: Statement) -> list[str]:
    return [term for term in telling_terms(text, statement.analyser) if not term.isdecimal()]


class _Amount(NamedTuple):
    """A figure, and the nearest words of its clause."""

    figure: "Figure"
    text: str  # The whole statement.
    before: list[str]
    after: list[str]


def _gives_another_figure(one: Statement, other: Statement) -> bool:
    from wikitool.claims.agreement import are_of_one_kind

    _, greater = _shares(one.words, other.words, one.topic | other.topic)
    return any(
        are_of_one_kind(a.figure, b.figure)
        and _are_of_one_thing(a, b, restates=greater >= _SHARE_OF_A_RESTATEMENT)
        and not (_allows(a, b) or _allows(b, a))
        for a, b in product(_amounts_not_in(one, other), _amounts_not_in(other, one))
    )


def _amounts_not_in(statement: Statement, other: Statement) -> Iterator[_Amount]:
    from wikitool.claims.figures.scanner import all_figures, without_labels

    text = _ITEM_NUMBER.sub("", statement.unlinked)
    for figure in without_labels(all_figures(text), text):
        if not other.values.give(figure):
            before = _words(text[: figure.start], statement)
            after = _words(_CLAUSE_END.split(text[figure.end :], 1)[0], statement)
            yield _Amount(figure, text, before[-_REACH:], after[:_REACH])


def _are_of_one_thing(a: _Amount, b: _Amount, restates: bool) -> bool:
    """A unit tells what a figure is of. For a bare number, the words around it must."""
    if not (a.figure.is_bare and b.figure.is_bare):
        return True
    if a.figure.text.isalpha() or b.figure.text.isalpha():  # "One" and "first" are seldom counts.
        return bool(a.after) and a.after[:1] == b.after[:1]
    near_a, near_b = {*a.before, *a.after}, {*b.before, *b.after}
    say_what = all(n.after and not _PEOPLE.fullmatch(n.figure.next_word.lower()) for n in (a, b))
    if say_what and near_a.isdisjoint(b.after) and near_b.isdisjoint(a.after):
        return False  # "Stage 5 is the audit" and "Stage 7 is the launch" are of two things.
    return restates or bool(near_a & near_b)


def _allows(limit: _Amount, value: _Amount) -> bool:
    """True of "over 500" and 600. "Up to 500" names a limit, which 300 may well replace."""
    from wikitool.claims.agreement import position

    bound = _bound_of(limit)
    if not bound or bound.is_inclusive or _bound_of(value):
        return False
    return position(value.figure, limit.figure) == bound.side


def _bound_of(amount: _Amount) -> "Hedge | None":
    from wikitool.claims.figures.hedges import hedge_of, hedge_of_date

    text, start, end = amount.text, amount.figure.start, amount.figure.end
    is_date = amount.figure.is_date
    hedge = hedge_of_date(text, start, end) if is_date else hedge_of(text, start, end, end)
    return hedge if hedge and hedge.is_a_bound else None


class _Clause(NamedTuple):
    text: str
    words: Set[str]
    is_negated: bool = False
    subject: Sequence[str] = ()  # The words before its negation.
    denied: Sequence[str] = ()  # The words that its negation applies to.


def _is_one_denied(one: Statement, other: Statement) -> bool:
    own, others, topic = list(_clauses(one)), list(_clauses(other)), one.topic | other.topic
    sides = (own, others), (others, own)
    return any(_denies(clause, rest, topic) for clauses, rest in sides for clause in clauses)


def _clauses(statement: Statement) -> Iterator[_Clause]:
    from wikitool.claims.meaning import split_at_negation

    earlier: list[str] = []
    for whole in _CLAUSE_END.split(statement.asserted):
        text = _NOT_ASSERTED.split(whole, 1)[0]
        start, negation, rest = split_at_negation(text)
        before, after = _words(start, statement), _words(rest, statement)
        if negation:
            # In "it is a linter, not a checker", the subject is in the clause before.
            subject = before or (earlier if negation == "not" else [])
            denied = after[:2] or before[-1:]  # German may end a clause with "nicht".
            yield _Clause(text, {*subject, *after}, True, subject, denied)
        else:
            earlier = before
            yield _Clause(text, set(before))


def _denies(clause: _Clause, others: list[_Clause], topic: Set[str]) -> bool:
    """Whether a clause denies what the closest of the `others` says."""
    from wikitool.claims.meaning import differ_in_negation

    other = max(others, key=lambda each: (len(clause.words & each.words), each.is_negated))
    if other.is_negated or weight_of(clause.words & other.words) < _LEAST_WORDS_IN_COMMON:
        return False
    pairs = product(clause.words - other.words, other.words - clause.words)
    bases = {word: base for word, base in pairs if word.endswith(base)}  # "Unsafe" and "safe".
    lesser, greater = _shares({bases.get(w, w) for w in clause.words}, other.words, topic)
    if greater < _MOSTLY or lesser < _NO_SMALL_PART:
        return False
    if not clause.is_negated:
        return bool(bases) and differ_in_negation(clause.text, other.text)
    has_its_subject = not clause.subject or not (other.words | topic).isdisjoint(clause.subject)
    return has_its_subject and not other.words.isdisjoint(clause.denied)


def _shares(one: Set[str], other: Set[str], topic: Set[str]) -> list[float]:
    """How much of each is in the other or in the topic, the lesser share first."""
    return sorted((share_of(one, other | topic), share_of(other, one | topic)))
