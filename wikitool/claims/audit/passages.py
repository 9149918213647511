"""Choose the part of its sources that a reader sees with a claim."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby
from typing import NamedTuple

from wikitool.claims.audit.subjects import Subject
from wikitool.claims.library import Library
from wikitool.claims.source_sentences import Place, Sentences, best_matches
from wikitool.claims.vocabulary import language_of
from wikitool.wiki.snapshot import Snapshot

# Bytes of source text for one claim.
FIRST_LOOK = 520
SECOND_LOOK = 2400
# Words cannot find the passage for a claim in another language, so the reader has to.
_BLIND_SECOND_LOOK = 9000
_POOR_MATCH = 0.12
_SENTENCES_RANKED = 30
_MOST_QUOTED = 9  # Sentences for one quotation.
_A_SCRAP = 12  # Bytes. A number alone on its line ranks high, and says nothing.
_LEAST_SHARE_OF_THE_BEST = 0.4


class Selection(NamedTuple):
    passages: list[tuple[str, str]]  # Each with its raw file.
    # No second look would help: it has the author's quotation, all sources, or the most allowed.
    is_final: bool
    places: frozenset[Place] = frozenset()


def readable_sources(snapshot: Snapshot, subject: Subject) -> dict[str, Sentences]:
    group = snapshot.view(Library).group(each.raw for each in subject.judged.backing)
    return {each.path: each.sentences for each in group.sources if each.written.text.strip()}


def selection_for(snapshot: Snapshot, subject: Subject, room: int) -> Selection:
    """Choose about `room` bytes of passages. There are none if the sources have no text."""
    texts = readable_sources(snapshot, subject)
    # All that the author quoted is shown, however long it is.
    chosen = dict.fromkeys(_quoted(subject, texts))
    is_quoted, is_second = bool(chosen), room > FIRST_LOOK
    if is_quoted and not is_second:
        wanted = list(_neighbours(list(chosen), texts, 1))
    else:
        words = f"{subject.judged.claim.searched_words} {subject.before}"
        matches = best_matches(texts, f"{words} {subject.title}", _SENTENCES_RANKED)
        best = matches[0].share if matches else 0
        if is_second and best < _POOR_MATCH and (not best or _is_foreign(snapshot, subject, texts)):
            room = _BLIND_SECOND_LOOK
        least = 0 if is_second else best * _LEAST_SHARE_OF_THE_BEST
        ranked = [(each.source, each.number) for each in matches if each.share >= least]
        ranked.sort(key=lambda place: len(texts[place[0]][place[1]].encode()) < _A_SCRAP)
        # The lines that the author cites come first, and among them the best matches.
        cited = dict.fromkeys(_in_cited_lines(snapshot, subject, texts))
        wanted = [*(place for place in ranked if place in cited), *cited]
        wanted += [*ranked[:3], *_neighbours(ranked[:2], texts, 1)]
        if is_second:
            wanted += [*_neighbours(ranked[:2], texts, 3), *ranked[3:]]
    return filled(texts, list(chosen), wanted, room, is_quoted or is_second)


def _is_foreign(snapshot: Snapshot, subject: Subject, raws: Iterable[str]) -> bool:
    """Whether a source is in another language than the claim, which would explain a poor match."""
    library = snapshot.view(Library)
    own = language_of(subject.context.text, library.language)
    return any(each.language != own for each in library.group(raws).sources)


def filled(
    texts: Mapping[str, Sentences],
    needed: list[Place],
    wanted: list[Place],
    room: int,
    is_final: bool = True,
) -> Selection:
    """The sentences `needed`; then, while they fit, those `wanted` and each source's opening."""
    chosen = dict.fromkeys(needed)
    left = room - sum(len(texts[raw][number].encode()) for raw, number in chosen)
    total = sum(map(len, texts.values()))
    is_short = total * 40 < room
    if is_short or not (needed or wanted) or room > FIRST_LOOK:
        longest = min(max(map(len, texts.values()), default=0), room // 20)
        wanted += [(raw, n) for n in range(longest) for raw in texts if n < len(texts[raw])]
    for raw, number in wanted:
        size = len(texts[raw][number].encode())
        if (raw, number) not in chosen and (size <= left or not chosen):
            chosen[raw, number], left = None, left - size
    is_whole = len(chosen) == total
    chosen |= {(raw, top): None for raw, n in chosen for top in texts[raw].first_row_of(n)}
    by_raw = groupby(sorted(chosen), key=lambda place: place[0])
    passages = [(raw, p) for raw, run in by_raw for p in texts[raw].passages(n for _, n in run)]
    return Selection(passages, is_final or is_whole, frozenset(chosen))


def _quoted(subject: Subject, texts: Mapping[str, Sentences]) -> Iterator[Place]:
    for each in subject.judged.own:
        if each.check and each.check.status == "verified" and each.raw in texts:
            start, length = each.check.position, max(len(each.check.passage), len(each.quotation))
            numbers = texts[each.raw].touching(start, start + length)[:_MOST_QUOTED]
            yield from ((each.raw, number) for number in numbers)


def _in_cited_lines(
    snapshot: Snapshot, subject: Subject, texts: Mapping[str, Sentences]
) -> Iterator[Place]:
    for each in (each for each in subject.judged.own if each.anchor and each.raw in texts):
        for span in snapshot.view(Library).source(each.raw).cited_spans(each.anchor):
            numbers = texts[each.raw].touching(*span)[:_SENTENCES_RANKED]
            yield from ((each.raw, number) for number in numbers)


def _neighbours(places: list[Place], texts: Mapping[str, Sentences], reach: int) -> Iterator[Place]:
    """The sentences within `reach` of these. The one before comes first: it says what "it" is."""
    for step in (way * far for far in range(1, reach + 1) for way in (-1, 1)):
        yield from ((raw, n + step) for raw, n in places if 0 <= n + step < len(texts[raw]))
