"""`search`: ranked pages, each with its matching sentence."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from wikitool.defaults import SEARCH_HITS
from wikitool.errors import WikiError
from wikitool.page.footnotes import REFERENCE
from wikitool.result import Result, sparse
from wikitool.search.documents import Text, load
from wikitool.search.passages import LONGEST_SNIPPET, Matcher
from wikitool.search.query.filters import Filter
from wikitool.search.retriever import Retriever
from wikitool.search.standing import labels_of, labels_within, notice_of
from wikitool.wiki.handle import WikiHandle
from wikitool.wiki.snapshot import Snapshot


@sparse
class Hit(NamedTuple):
    path: str
    line: int
    heading: str
    snippet: str
    score: float
    notice: str = ""  # That the whole file is superseded, retracted or deprecated.
    labels: tuple[str, ...] = ()  # What is wrong with the claim in the snippet.


class Answer(NamedTuple):
    query: str
    hits: list[Hit]
    covered: bool  # False if the wiki probably holds no answer.
    corrected: dict[str, str]  # For each word that no page holds, the one searched for instead.


@dataclass
class Found(Result):
    results: list[Answer]
    untrusted: list[str]  # The hits that are source text.
    raw: bool = field(default=False, repr=False)  # Whether the sources were searched too.


def search(
    wiki: WikiHandle,
    queries: Sequence[str],
    *,
    limit: int = SEARCH_HITS,
    only: Filter | None = None,
    raw: bool = False,
    lexical: bool = False,
    outdated: bool = False,
) -> Found:
    """Rank pages, and with `raw` the sources' text too, for each query. A limit of 0 means all."""
    retriever = Retriever(wiki, wiki.snapshot(), raw=raw, lexical=lexical, outdated=outdated)
    return search_with(retriever, queries, limit=limit, only=only)


def search_with(
    retriever: Retriever,
    queries: Sequence[str],
    *,
    limit: int = SEARCH_HITS,
    only: Filter | None = None,
) -> Found:
    """Search as `search` does, with a snapshot and retriever that a server keeps."""
    if not any(query.strip() for query in queries):
        hint = "give some words"
        if only and not only.is_empty:
            hint += ", or give the filters alone to `wikitool list`"
        raise WikiError("no-query", "there is nothing to search for", hint)
    snapshot = retriever.snapshot
    among, warnings = _passing(snapshot, only) if only and not only.is_empty else (None, [])
    texts: dict[str, Text] = {}
    results = []
    for words in queries:
        found = retriever.retrieve(words, limit, among)
        matcher = Matcher(found.query, retriever.index)
        hits = []
        for path, score, nearest_lines in found.pages:
            if path not in texts:
                texts[path] = load(snapshot, path)
            hit = Hit(path, *_snippet(texts[path], matcher, nearest_lines), round(score, 3))
            labels = _labels(snapshot, texts[path], hit)
            hits.append(hit._replace(notice=notice_of(snapshot, path), labels=labels))
        results.append(Answer(words, hits, found.covered, found.corrected))
    untrusted = [path for path, text in texts.items() if text.is_source]
    return Found(results, untrusted, retriever.raw, warnings=warnings + retriever.warnings)


def _labels(snapshot: Snapshot, text: Text, hit: Hit) -> tuple[str, ...]:
    """The labels of the claims on a hit's line or, for a footnote, of those that refer to it."""
    labels = labels_of(snapshot, text.path)
    if not labels:
        return ()
    lines = text.page.text.split("\n")
    mark = REFERENCE.match(lines[hit.line - 1]) if hit.line <= len(lines) else None
    if mark:
        labels = [e for e in labels if mark[0] in "".join(lines[e.line - 1 : e.last_line])]
    else:
        labels = labels_within(labels, hit.line, "")
    return tuple(dict.fromkeys(each.label for each in labels))


def _passing(snapshot: Snapshot, only: Filter) -> tuple[set[str], list[str]]:
    """The files that pass the filter, and warnings about it.

    A source's file passes if its page does. One without a page counts as `type: source`.
    """
    from wikitool.search.query.selector import Selector

    selector = Selector(snapshot)
    pages = selector.select(only)
    if only.type.lower() == "source" and only._replace(type="").is_empty:
        return pages.union(snapshot.raw_files), selector.warnings
    sources = {source.raw for page, source in snapshot.sources.items() if page in pages}
    return pages | sources, selector.warnings


def _snippet(text: Text, matcher: Matcher, nearest_lines: range) -> tuple[int, str, str]:
    """The line, heading and text of the sentence to show for a hit."""
    blocks = [block for block in text.blocks() if not block.text.startswith("<!--")]
    blocks += matcher.matching_fields(text)
    # A page's own words beat the quotation in its footnote.
    scores = [matcher.score(b.text) * (0.5 if b.text.startswith("[^") else 1) for b in blocks]
    if not any(scores):
        scores = [matcher.score(block.heading) for block in blocks]
    if not any(scores) and not matcher.score(text.title):
        scores = [float(block.line in nearest_lines) for block in blocks]
    if not any(scores) and (text.description or not blocks):
        return 1, "", (text.description or text.title)[:LONGEST_SNIPPET]
    block = blocks[scores.index(max(scores))]
    line, sentence = matcher.best_sentence(block)
    return line, block.heading[:LONGEST_SNIPPET], sentence
