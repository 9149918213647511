"""`context`: the best passages that fit a token limit, with their citations."""

import shlex
from bisect import bisect_right
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, partial
from itertools import count, dropwhile, takewhile
from typing import NamedTuple
from urllib.parse import unquote

from wikitool.claims.citations import all_citations, source_at
from wikitool.errors import WikiError
from wikitool.page.blocks import Block
from wikitool.page.disputes import Callout
from wikitool.page.footnotes import REFERENCE
from wikitool.page.names import stem
from wikitool.page.tokens import estimate
from wikitool.result import Result, sparse
from wikitool.search.documents import Text, load
from wikitool.search.passages import Matcher
from wikitool.search.retriever import Ranked, Retriever
from wikitool.search.standing import Label, after_successors, labels_of, labels_within, notice_of
from wikitool.search.tokens import size_of, usable
from wikitool.wiki.handle import WikiHandle
from wikitool.wiki.lookup import find_file
from wikitool.wiki.snapshot import Snapshot

_FEWEST_HITS = 10
_TOKENS_A_HIT = 400
_HITS_FOLLOWED = 3
_MOST_LINKED = 20
_LINKED_PAGE_WEIGHT = 0.2
_MOST_NAMED = 3
_NEAREST_PASSAGE_BONUS = 0.25
_LEAST_PASSAGE = 30  # In tokens.
_SHORTEST_CUT = 40  # In characters.
_SHRINKING = 0.85


@sparse
class Passage(NamedTuple):
    line: int
    heading: str
    text: str
    citations: list[str]
    disputed: bool = False  # It holds a dispute, and so comes whole or not at all.
    labels: tuple[Label, ...] = ()  # On those of its claims that are in doubt.


@sparse
class Excerpt(NamedTuple):
    path: str
    title: str
    untrusted: bool
    sources: list[str]  # The page-level citations.
    passages: list[Passage]
    notice: str = ""  # That the whole file is superseded, retracted or deprecated.
    published: Mapping[str, str] = {}  # The publication date of each source that it cites, or is.


@dataclass
class Context(Result):
    pages: list[Excerpt]
    cut: int  # How many pages had a matching passage that did not fit.
    next: str | None
    covered: bool = True  # False if the wiki probably holds no answer.
    # For each word that no page holds, the one searched for instead.
    corrected: dict[str, str] = field(default_factory=dict)
    raw: bool = field(default=False, repr=False)  # Whether the sources were searched too.


class _Candidate(NamedTuple):
    worth: float
    text: Text
    passage: Passage
    is_whole: bool = False  # It is a pinned page.


def context(
    wiki: WikiHandle,
    words: str,
    tokens: int,
    pins: Sequence[str] = (),
    raw: bool = False,
    *,
    lexical: bool = False,
    outdated: bool = False,
) -> Context:
    """Pinned pages come whole; the room left goes to the hits and the pages that they link."""
    room = usable(tokens)
    snapshot = wiki.snapshot()
    excerpts = _Excerpts(snapshot)
    pinned = dict.fromkeys(find_file(snapshot, pin) for pin in pins)
    fixed = [_whole(load(snapshot, path)) for path in pinned]
    if (needed := size_of(excerpts.as_context(fixed))) > room:
        message = (
            f"the pinned pages need about {needed} tokens, and --tokens {tokens} leaves {room}"
        )
        hint = "raise --tokens, or read a section with `wikitool show PAGE#HEADING`"
        raise WikiError("pin-too-large", message, hint)
    retriever = Retriever(wiki, snapshot, raw=raw, lexical=lexical, outdated=outdated)
    found = retriever.retrieve(words, max(_FEWEST_HITS, room // _TOKENS_A_HIT))
    matcher = Matcher(found.query, retriever.index)
    candidates = _candidates(snapshot, found.pages, matcher, {*pinned, *retriever.left_out})

    def result_of(chosen: list[_Candidate]) -> Context:
        kept = set(map(id, chosen))
        cut = list(dict.fromkeys(each.text.path for each in candidates if id(each) not in kept))
        result = excerpts.as_context(fixed + chosen)
        result.cut = len(cut)
        result.next = shlex.join(["wikitool", "show", *cut[:_MOST_NAMED]]) if cut else None
        # A page that is only a name, such as a new source's, has nothing to answer with.
        result.covered = found.covered and bool(fixed or candidates)
        result.corrected, result.raw = found.corrected, raw
        result.warnings = retriever.warnings
        return result

    def size_with(chosen: list[_Candidate]) -> int:
        return size_of(result_of(chosen))

    # One side alone would read as the truth, so a dispute that is too long is never shortened.
    offered = list(dropwhile(lambda c: c.passage.disputed and size_with([c]) > room, candidates))
    if not offered:
        return result_of([])
    if size_with(offered[:1]) > room:
        shorter = _shorter_forms(offered[0], matcher)
        if best := next((each for each in shorter if size_with([each]) <= room), None):
            return result_of([best])
    chosen = _fitting(excerpts, offered, room - size_with([]))
    while chosen and size_with(chosen) > room:
        chosen.pop()
    return result_of(chosen)


def _whole(text: Text) -> _Candidate:
    body = text.page.body.strip().replace("\r", "")
    return _Candidate(0, text, Passage(1, "", body, [], bool(_disputes(text))), is_whole=True)


def _fitting(excerpts: "_Excerpts", candidates: list[_Candidate], room: int) -> list[_Candidate]:
    """The best candidates that fit the room, by an estimate of the tokens that each adds."""
    envelope = size_of(excerpts.as_context([]))
    chosen: list[_Candidate] = []
    headed = set()
    for candidate in candidates:
        if chosen and room < _LEAST_PASSAGE:
            break
        if candidate.text.path in headed:
            cost = estimate(repr(excerpts.labelled(candidate)))
        else:
            cost = size_of(excerpts.as_context([candidate])) - envelope
        if cost <= room or not chosen:
            chosen.append(candidate)
            headed.add(candidate.text.path)
            room -= cost
    return chosen


def _shorter_forms(candidate: _Candidate, matcher: Matcher) -> Iterator[_Candidate]:
    """Ever shorter forms of a passage. Footnotes are dropped before the best sentence is cut."""
    line, heading, text, citations, *_ = candidate.passage
    sentence = len(matcher.best_sentence(Block(line, heading, text, 0))[1])
    steps = (int(len(text) * _SHRINKING**step) for step in count())
    lengths = list(takewhile(lambda most: most >= _SHORTEST_CUT, steps))
    whole_sentences = [most for most in lengths if most > sentence] + [max(sentence, _SHORTEST_CUT)]
    for footnotes, limits in ((citations, whole_sentences), ([], lengths)):
        for most in limits:
            lines_cut, kept = matcher.shortened(text, most)
            marks = tuple(f"[^{label}]:" for label in REFERENCE.findall(kept))
            cited = [each for each in footnotes if each.startswith(marks)]
            yield candidate._replace(passage=Passage(line + lines_cut, heading, kept, cited))


def _candidates(
    snapshot: Snapshot, ranked: list[Ranked], matcher: Matcher, left_out: Collection[str]
) -> list[_Candidate]:
    """Every matching passage, the best first. Its own score and its page's weigh the same."""
    weights = {page.path: page.score / (ranked[0].score or 1) for page in ranked}
    nearest = {page.path: page.nearest_lines for page in ranked}
    texts = {path: load(snapshot, path) for path in weights}
    followed = list(texts.values())[:_HITS_FOLLOWED]
    linked = [path for text in followed for path in _linked(snapshot, text)]
    for path in list(dict.fromkeys(path for path in linked if path not in texts))[:_MOST_LINKED]:
        weights[path], texts[path] = _LINKED_PAGE_WEIGHT, load(snapshot, path)
    scored = []
    for text in texts.values():
        if text.path in left_out or text.problem:
            continue
        fields = [Passage(each.line, "", each.text, []) for each in matcher.matching_fields(text)]
        passages = _passages(text) + fields
        if not passages and text.description:
            passages = [Passage(1, "", text.description, [])]
        for number, passage in enumerate(passages):
            score = matcher.score(f"{passage.heading}\n{passage.text}")
            is_nearest = passage.line in nearest.get(text.path, ())
            # A page's opening says what it is about, even without the query's words.
            if score or is_nearest or number == 0:
                scored.append((score, _NEAREST_PASSAGE_BONUS if is_nearest else 0, text, passage))
    best = max((score for score, *_ in scored), default=0) or 1
    found = [
        _Candidate(score / best + bonus + weights[text.path], text, passage)
        for score, bonus, text, passage in scored
    ]
    return _in_order(snapshot, found)


def _in_order(snapshot: Snapshot, found: list[_Candidate]) -> list[_Candidate]:
    """Sort by worth, but put no passage of a deprecated page before its successor's first."""
    found = sorted(found, key=lambda candidate: -candidate.worth)
    paths = list(dict.fromkeys(each.text.path for each in found))
    order = after_successors(snapshot, paths, len(paths))
    best_of = {each.text.path: each.worth for each in reversed(found)}
    # A page that moves takes on the worth of its new place.
    places = zip(filter(best_of.__contains__, order), paths, strict=True)
    worths = {path: best_of[place] for path, place in places}
    found = [c._replace(worth=c.worth - best_of[c.text.path] + worths[c.text.path]) for c in found]
    ranks = {path: rank for rank, path in enumerate(order)}
    return sorted(found, key=lambda each: (-round(each.worth, 9), ranks[each.text.path]))


def _linked(snapshot: Snapshot, text: Text) -> list[str]:
    links = [] if text.is_source else text.page.links
    paths = (snapshot.resolver.resolve(link.target, text.path).path for link in links)
    return [path for path in paths if snapshot.is_page(path)]


def _passages(text: Text) -> list[Passage]:
    notes = [] if text.is_source else text.page.footnotes
    cited = {note.label: " ".join(text.page.text[note.start : note.end].split()) for note in notes}
    note_ends = [note.end for note in notes]
    passages = []
    for (line, heading, passage, at), is_disputed in _with_whole_disputes(text):
        # Footnotes come with the passages that refer to them.
        if not is_disputed and (number := bisect_right(note_ends, at)) < len(notes):
            passage = passage[: max(0, notes[number].start - at)].rstrip()
        if any(map(str.isalnum, passage)) and not passage.startswith("<!-- wikitool: "):
            labels = dict.fromkeys(REFERENCE.findall(passage))
            citations = [cited[each] for each in labels if each in cited]
            passages.append(Passage(line, heading, passage, citations, is_disputed))
    return passages


def _disputes(text: Text) -> list[Callout]:
    return [] if text.is_source else text.page.disputes


def _with_whole_disputes(text: Text) -> list[tuple[Block, bool]]:
    """A page's blocks, each with whether it holds a dispute. A dispute's blocks are joined."""
    callouts, written = _disputes(text), text.page.text
    ends = [callout.end for callout in callouts]
    joined: list[tuple[Block, bool]] = []
    for block in text.blocks():
        # A block's text has lost its carriage returns, which count in the page.
        end = block.start + len(block.text) + block.text.count("\n") * (text.page.newline != "\n")
        number = bisect_right(ends, block.start)
        opening = callouts[number].start if number < len(callouts) else end
        if opening < block.start and joined:
            first = joined[-1][0]
            whole = written[first.start : end].replace("\r", "").rstrip()
            joined[-1] = first._replace(text=whole), True
        else:
            joined.append((block, opening < end))
    return joined


class _Excerpts:
    """Groups passages by page, and adds labels, notices and dates for those that are shown."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._labels = cache(partial(labels_of, snapshot))
        self._notice = cache(partial(notice_of, snapshot))
        self._dated = cache(partial(_dated_citations, snapshot))

    def as_context(self, chosen: list[_Candidate]) -> Context:
        by_page: dict[str, list[_Candidate]] = {}
        for candidate in chosen:
            by_page.setdefault(candidate.text.path, []).append(candidate)
        return Context(list(map(self._excerpt, by_page.values())), 0, None)

    def labelled(self, candidate: _Candidate) -> Passage:
        text, passage = candidate.text, candidate.passage
        labels = self._labels(text.path)
        if not candidate.is_whole:
            labels = labels_within(labels, passage.line, passage.text)
        # A dispute comes whole, and says what it is.
        return passage._replace(labels=tuple(e for e in labels if e.label != "disputed"))

    def _excerpt(self, chosen: list[_Candidate]) -> Excerpt:
        text, passages = chosen[0].text, sorted(map(self.labelled, chosen))
        parts = (part for each in passages for part in (each.text, *each.citations))
        shown = unquote(" ".join(parts))
        dates = {name: day for name, day, written in self._dated(text.path) if written in shown}
        sources, notice = text.page.texts_of("sources")[:_MOST_NAMED], self._notice(text.path)
        return Excerpt(text.path, text.title, text.is_source, sources, passages, notice, dates)


def _dated_citations(snapshot: Snapshot, path: str) -> list[tuple[str, str, str]]:
    """Each cited source's id, date, and name as cited, which is empty if it covers the page."""
    sources, cited = snapshot.sources, [(source_at(snapshot, path)[0], "")]
    if snapshot.is_page(path) and sources:
        cited += [
            (each.source, "" if each.cited.covers_the_page else each.cited.target.name)
            for each in all_citations(snapshot, path, snapshot.outline(path))
        ]
    return [
        (stem(page), sources[page].published, written)
        for page, written in cited
        if page in sources and sources[page].published
    ]
