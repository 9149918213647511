"""What an edit did to a claim: it changed a figure, turned the meaning, or only reworded it."""

from collections.abc import Collection, Iterator
from enum import IntEnum
from typing import NamedTuple

from rapidfuzz.distance import Indel

from wikitool.claims.claim import Claim
from wikitool.claims.meaning import Difference, differences
from wikitool.git_publish.review.concern import Concern, Sentence, excerpt
from wikitool.git_publish.review.pairs import Pair, Pairing
from wikitool.git_publish.review.statements import Statement, words_in
from wikitool.git_publish.review.trails import Trails
from wikitool.git_publish.review.word_diff import pieces_between
from wikitool.page.secrets import redact
from wikitool.result import some
from wikitool.wiki.snapshot import Snapshot

_LIKENESS_OF_A_TYPO = 0.8
_STEM_LETTERS = 5


class Rewordings(NamedTuple):
    concerns: list[Concern]  # Within a kind, the gravest first.
    others: list[Concern]  # Of the kind "reworded"; the likeliest to say something else first.
    pages: set[str]  # Those in which a claim from before the change reads differently now.


class _Gravity(IntEnum):
    """How sure it is that the meaning has changed; the surest first."""

    NEGATED = 0
    REPLACED = 1  # "all" for "some", or one name for another.
    STRUCK_OR_ADDED = 2  # A "may" is gone.
    REPHRASED = 3  # A "many" is gone, and a word that may mean the same has come.
    ADDED_TO = 4  # It only gains a name.


class _Edit(NamedTuple):
    was: Statement
    then: Statement  # Right after the edit. Its citation may have changed again since.
    now: Statement


def rewordings(
    after: Snapshot,
    pairing: Pairing,
    new: list[Statement],
    trails: Trails,
    doubtful: Collection[Claim],
) -> Rewordings:
    """Classify the edited claims. `new` holds every claim of the changed pages in `after`."""
    overall: dict[Statement, list[_Edit]] = {now: [] for _, now in pairing.same}
    for was, now in pairing.all:
        if _reads_differently(after, was, now):
            overall.setdefault(now, []).append(_Edit(was, now, now))
    found: list[tuple[int, Concern]] = []
    others = []
    for now in sorted(new, key=lambda each: each.claim not in doubtful):
        if overall.get(now) == []:  # Any edits in between were taken back.
            continue
        edits = [*overall.get(now, ()), *_last_edit(after, trails.edits_of(now), now)]
        figure = next((each for edit in edits for each in _figure_changed(edit, doubtful)), None)
        meaning = next((each for edit in edits for each in _meaning_changed(after, edit)), None)
        # A new figure often comes with a new bound or hedge. Only a negation is reported too.
        if figure and meaning and meaning[0] != _Gravity.NEGATED:
            meaning = None
        found += filter(None, (figure, meaning))
        if edits and not (figure or meaning):
            others.append(edits[0])
    return Rewordings(
        [concern for _, concern in sorted(found, key=lambda each: each[0])],
        [_concern("reworded", edit, "") for edit in sorted(others, key=_harmlessness)],
        {now.page for now, edits in overall.items() if edits},
    )


def _reads_differently(after: Snapshot, was: Statement, now: Statement) -> bool:
    return was.key != now.key or bool(_links_lost(after, was, now))


def _last_edit(after: Snapshot, trail: list[Pair], now: Statement) -> Iterator[_Edit]:
    """The last rewording, joined with those before it that kept the claim's citation."""
    edits = [pair for pair in trail if _reads_differently(after, *pair)]
    if not edits:
        return
    was, then = edits.pop()
    while edits and was.citation == then.citation and _keeps_its_evidence(*edits[-1]):
        was = edits.pop()[0]
    if _reads_differently(after, was, then):
        yield _Edit(was, then, now)


def _keeps_its_evidence(was: Statement, now: Statement) -> bool:
    """Whether the claim kept its citations or has none, so that no new source explains an edit."""
    return was.citation <= now.citation or not now.citation


def _figure_changed(edit: _Edit, doubtful: Collection[Claim]) -> Iterator[tuple[int, Concern]]:
    was, then, now = edit
    lost = [text for value, text in was.figures.items() if value not in then.figures]
    gained = [text for value, text in then.figures.items() if value not in was.figures]
    if not lost or not gained:  # Its figures may have changed places, or one become another.
        lost, gained = _figures_differing_by_position(was, then)
    # A page that lists a further source has not thereby changed the citation of a false figure.
    is_unchanged = was.citation == then.citation or (
        was.citation < then.citation and now.claim in doubtful
    )
    if lost and gained and (is_unchanged or not then.citation):
        kind = "figure changed" if was.citation else "uncited figure changed"
        yield 0, _concern(kind, edit, f"{some(lost, 3)} -> {some(gained, 3)}")


def _figures_differing_by_position(was: Statement, now: Statement) -> tuple[list[str], list[str]]:
    """If all else is the same, the figures that differ, as they were and as they are."""
    old, new = was.claim.figures, now.claim.figures
    if was.words != now.words or len(old) != len(new):
        return [], []
    pairs = [(a, b) for a, b in zip(old, new, strict=True) if a.key_with_unit != b.key_with_unit]
    return [a.text for a, _ in pairs], [b.text for _, b in pairs]


def _meaning_changed(after: Snapshot, edit: _Edit) -> Iterator[tuple[int, Concern]]:
    was, then, _ = edit
    if not _keeps_its_evidence(was, then):
        return
    found = differences(was.claim.shown_words, then.claim.shown_words)
    if not found and (lost := _links_lost(after, was, then)):
        found = [Difference("name", lost, _links_lost(after, then, was))]
    if found:
        gravity = min(_gravity(each, was, then) for each in found)
        yield gravity, _concern("meaning changed", edit, "; ".join(map(_in_words, found)))


def _gravity(difference: Difference, was: Statement, now: Statement) -> _Gravity:
    if difference.kind == "negation":
        return _Gravity.NEGATED
    if difference.lost and difference.gained:
        return _Gravity.REPLACED
    if difference.kind == "name" and not difference.lost:
        return _Gravity.ADDED_TO
    old, new = set(was.words), set(now.words)
    return _Gravity.STRUCK_OR_ADDED if old <= new or new <= old else _Gravity.REPHRASED


def _in_words(difference: Difference) -> str:
    _, lost, gained = difference
    if lost and gained:
        return f"{some(lost, 3)} -> {some(gained, 3)}"
    return f"lost '{some(lost, 3)}'" if lost else f"gained '{some(gained, 3)}'"


def _links_lost(after: Snapshot, was: Statement, now: Statement) -> list[str]:
    """The pages that the claim no longer names. One that was renamed or merged is not lost."""
    if was.claim.text == now.claim.text:
        return []
    old, new = (
        {after.resolver.resolve(target, now.page).path: target.name for target in each.links}
        for each in (was, now)
    )
    return [name for path, name in old.items() if path and path not in new]


def _harmlessness(edit: _Edit) -> tuple[int, ...]:
    """A sort key that puts first the edits which swap a few quoted words: "fell" for "rose"."""
    was, then, _ = edit
    lost, gained = set(was.words) - set(then.words), set(then.words) - set(was.words)
    quoted = {word[:_STEM_LETTERS] for word in words_in(then.evidence[1])}
    left, joined = (sum(w[:_STEM_LETTERS] in quoted for w in words) for words in (lost, gained))
    is_a_typo = len(lost) == len(gained) == 1 and (
        Indel.normalized_similarity(min(lost), min(gained)) >= _LIKENESS_OF_A_TYPO
    )
    return (
        not _keeps_its_evidence(was, then),
        is_a_typo or joined > left,
        not (lost and gained),
        left <= joined,
        len(lost) + len(gained),
    )


def _concern(kind: str, edit: _Edit, change: str) -> Concern:
    was, now = edit.was.claim, edit.now.claim
    texts = was.shown_words, now.shown_words
    if texts[0] == texts[1]:  # A link leads elsewhere under the same words.
        texts = was.text, now.text
    source, quotation = edit.now.evidence
    pieces = pieces_between(*map(redact, texts))
    place = f"line {now.line}, {redact(change)}" if change else f"line {now.line}"
    sentence = Sentence(now.line, pieces, source=source, quotation=redact(quotation))
    return Concern(kind, edit.now.page, f"{place}: {excerpt(now.text)}", [sentence])
