"""`search`: ranked pages, each with its matching sentence."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from wikitool.defaults import SEARCH_HITS
from wikitool.errors import WikiError
from wikitool.query.filters import Filter
from wikitool.result import Result, some
from wikitool.search.documents import Text, load
from wikitool.search.index import Index
from wikitool.search.passages import LONGEST_SNIPPET, Matcher
from wikitool.search.query import parse_query
from wikitool.wiki.handle import WikiHandle
from wikitool.wiki.snapshot import Snapshot


class Hit(NamedTuple):
    path: str
    line: int
    heading: str
    snippet: str
    score: float


class Answer(NamedTuple):
    query: str
    hits: list[Hit]


@dataclass
class Found(Result):
    results: list[Answer]
    untrusted: list[str]  # The hits that are source text.


def search(
    wiki: WikiHandle,
    queries: Sequence[str],
    *,
    limit: int = SEARCH_HITS,
    only: Filter | None = None,
    raw: bool = False,
) -> Found:
    """Rank pages, and with `raw` the sources' text too, for each query. A limit of 0 means all."""
    if not any(query.strip() for query in queries):
        raise WikiError("no-query", "there is nothing to search for", "give some words")
    snapshot = wiki.snapshot()
    index = Index(wiki, snapshot, with_sources=raw)
    among, warnings = _passing(snapshot, only) if only and not only.is_empty else (None, [])
    texts: dict[str, Text] = {}
    results = []
    for words in queries:
        query = parse_query(words, index.analyser)
        matcher = Matcher(query, index.rarity(query.terms), index.analyser)
        hits = []
        for path, score in index.rank(query, limit, among):
            if path not in texts:
                texts[path] = load(snapshot, path)
            hits.append(Hit(path, *_place(texts[path], matcher), round(score, 3)))
        results.append(Answer(words, hits))
    untrusted = [path for path, text in texts.items() if text.is_source]
    return Found(results, untrusted, warnings=warnings + unsearchable(index))


def _passing(snapshot: Snapshot, only: Filter) -> tuple[set[str], list[str]]:
    """The files that pass, and warnings. A source passes if its page does, or as `type: source`."""
    from wikitool.query.selecting import Selector

    selector = Selector(snapshot)
    pages = selector.select(only)
    if only.type.lower() == "source" and only._replace(type="").is_empty:
        return pages.union(snapshot.raw_files), selector.warnings
    sources = {source.raw for page, source in snapshot.sources.items() if page in pages}
    return pages | sources, selector.warnings


def unsearchable(index: Index) -> list[str]:
    return [f"not searched: {some(index.problems, 3)}"] if index.problems else []


def _place(text: Text, matcher: Matcher) -> tuple[int, str, str]:
    blocks = [block for block in text.blocks() if not block.text.startswith("<!--")]
    # A page's own words beat the quotation in its footnote.
    scores = [matcher.score(b.text) * (0.5 if b.text.startswith("[^") else 1) for b in blocks]
    if not any(scores):
        scores = [matcher.score(block.heading) for block in blocks]
    if not any(scores) and (text.description or not blocks):
        return 1, "", (text.description or text.title)[:LONGEST_SNIPPET]
    block = blocks[scores.index(max(scores))]
    line, sentence = matcher.best_sentence(block)
    return line, block.heading[:LONGEST_SNIPPET], sentence
