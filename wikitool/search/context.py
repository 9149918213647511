"""`context`: the best whole passages that fit a token limit, with their citations."""

import shlex
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from wikitool.errors import WikiError
from wikitool.page.footnotes import REFERENCE
from wikitool.page.tokens import estimate
from wikitool.result import Result
from wikitool.search.documents import Text, load
from wikitool.search.finding import unsearchable
from wikitool.search.index import Index
from wikitool.search.passages import Matcher
from wikitool.search.query import parse_query
from wikitool.search.tokens import Forms, size_of, usable
from wikitool.wiki.handle import WikiHandle
from wikitool.wiki.lookup import find_file
from wikitool.wiki.snapshot import Snapshot

_FEWEST_HITS = 10
_TOKENS_A_HIT = 400
_HITS_FOLLOWED = 3
_MOST_LINKED = 20
_LINKED_PAGE_WEIGHT = 0.2
_MOST_NAMED = 3
_LEAST_PASSAGE = 30


class Passage(NamedTuple):
    line: int
    heading: str
    text: str
    citations: list[str]


class Excerpt(NamedTuple):
    path: str
    title: str
    untrusted: bool
    sources: list[str]  # The page-level citations.
    passages: list[Passage]


@dataclass
class Context(Result):
    pages: list[Excerpt]
    cut: int  # How many pages had a matching passage that did not fit.
    next: str | None


class _Candidate(NamedTuple):
    worth: float
    text: Text
    passage: Passage


def context(
    wiki: WikiHandle,
    words: str,
    tokens: int,
    pins: Sequence[str] = (),
    raw: bool = False,
    *,
    wording: Forms,
) -> Context:
    """Pinned pages come whole; the room left goes to the hits and the pages that they link."""
    room = usable(tokens)
    snapshot = wiki.snapshot()
    pinned = [
        load(snapshot, path) for path in dict.fromkeys(find_file(snapshot, pin) for pin in pins)
    ]
    fixed = [
        _Candidate(0, text, Passage(1, "", text.page.body.strip().replace("\r", ""), []))
        for text in pinned
    ]
    if (needed := size_of(_assembled(fixed, []), wording)) > room:
        message = (
            f"the pinned pages need about {needed} tokens, and --tokens {tokens} leaves {room}"
        )
        raise WikiError(
            "pin-too-large",
            message,
            "raise --tokens, or read a section with `wikitool show PAGE#HEADING`",
        )
    index = Index(wiki, snapshot, with_sources=raw)
    candidates = _candidates(
        snapshot, index, words, max(_FEWEST_HITS, room // _TOKENS_A_HIT), {t.path for t in pinned}
    )
    warnings = unsearchable(index)
    left = room - needed - estimate(" ".join(warnings))
    chosen, headed = [], set()
    for candidate in candidates:
        if left < _LEAST_PASSAGE:
            break
        is_first = candidate.text.path not in headed
        cost = (
            size_of(_assembled([candidate], []), wording)
            if is_first
            else estimate(repr(candidate.passage))
        )
        if cost <= left:
            chosen.append(candidate)
            headed.add(candidate.text.path)
            left -= cost
    while True:
        kept = set(map(id, chosen))
        result = _assembled(fixed + chosen, [each for each in candidates if id(each) not in kept])
        result.warnings = warnings
        if size_of(result, wording) <= room or not chosen:
            return result
        chosen.pop()


def _candidates(
    snapshot: Snapshot, index: Index, words: str, hits: int, pinned: set[str]
) -> list[_Candidate]:
    """Every matching passage, the best first. Its own score and its page's weigh the same."""
    query = parse_query(words, index.analyser)
    ranked = index.rank(query, hits)
    weights = {path: score / ranked[0][1] for path, score in ranked}
    texts = {path: load(snapshot, path) for path in weights}
    linked = [
        path for text in list(texts.values())[:_HITS_FOLLOWED] for path in _linked(snapshot, text)
    ]
    for path in list(dict.fromkeys(path for path in linked if path not in texts))[:_MOST_LINKED]:
        weights[path], texts[path] = _LINKED_PAGE_WEIGHT, load(snapshot, path)
    matcher = Matcher(query, index.rarity(query.terms), index.analyser)
    scored = []
    for text in texts.values():
        if text.path in pinned or text.problem:
            continue
        for number, passage in enumerate(_passages(text)):
            score = matcher.score(f"{passage.heading}\n{passage.text}")
            # A page's opening says what it is about, even without the query's words.
            if score or number == 0:
                scored.append((score, text, passage))
    best = max((score for score, _, _ in scored), default=0) or 1
    found = [
        _Candidate(score / best + weights[text.path], text, passage)
        for score, text, passage in scored
    ]
    return sorted(found, key=lambda candidate: -candidate.worth)


def _linked(snapshot: Snapshot, text: Text) -> list[str]:
    links = [] if text.is_source else text.page.links
    paths = (snapshot.resolver.resolve(link.target, text.path).path for link in links)
    return [path for path in paths if snapshot.is_page(path)]


def _passages(text: Text) -> list[Passage]:
    notes = [] if text.is_source else text.page.footnotes
    cited = {note.label: " ".join(text.page.text[note.start : note.end].split()) for note in notes}
    note_ends = [note.end for note in notes]
    passages = []
    for line, heading, passage, at in text.blocks():
        # Footnotes come with the passages that refer to them.
        if (number := bisect_right(note_ends, at)) < len(notes):
            passage = passage[: max(0, notes[number].start - at)].rstrip()
        if any(map(str.isalnum, passage)) and not passage.startswith("<!-- wikitool: "):
            labels = dict.fromkeys(REFERENCE.findall(passage))
            passages.append(
                Passage(line, heading, passage, [cited[each] for each in labels if each in cited])
            )
    return passages


def _assembled(chosen: list[_Candidate], left_out: list[_Candidate]) -> Context:
    pages: dict[str, Excerpt] = {}
    for _, text, passage in chosen:
        if text.path not in pages:
            pages[text.path] = Excerpt(
                text.path, text.title, text.is_source, text.page.texts_of("sources")[:3], []
            )
        pages[text.path].passages.append(passage)
    for page in pages.values():
        page.passages.sort()
    cut = list(dict.fromkeys(candidate.text.path for candidate in left_out))
    command = shlex.join(["wikitool", "show", *cut[:_MOST_NAMED]]) if cut else None
    return Context(list(pages.values()), len(cut), command)
