"""The one retriever behind `search`, `context` and the related pages of `ingest`.

A question takes these steps; the second line only where there is a model:

    terms -> the index's candidates -> scores -+-> smoothing -> named pages rise
    vector -> each page's nearest passage -----+
"""

from collections.abc import Collection
from typing import TYPE_CHECKING, NamedTuple

from wikitool.claims.versions import withdrawn_files
from wikitool.lazy import lazy
from wikitool.result import some
from wikitool.search.entries import Entry
from wikitool.search.index import Index
from wikitool.search.neighbours import SMOOTHED_PAGES, smoothed
from wikitool.search.question import Query, build_query, phrases_in, respelled, telling_words
from wikitool.search.scores import Scorer
from wikitool.search.standing import after_successors
from wikitool.wiki.handle import WikiHandle
from wikitool.wiki.snapshot import Snapshot

if TYPE_CHECKING:
    from wikitool.search.semantic.meaning import Meaning

_FEWEST_CANDIDATES = 100
_MOST_WORDS_FOR_A_GUESS = 2
_MOST_WORDS_CHECKED = 8
_COVERING_HITS = 10  # An answer further down would not be read.


class Ranked(NamedTuple):
    path: str
    score: float
    nearest_lines: range = range(0)  # Those of the passage that the model found nearest.


class Retrieval(NamedTuple):
    """The pages for one question, the best first."""

    pages: list[Ranked]
    covered: bool  # False if the wiki probably holds no answer.
    corrected: dict[str, str]  # For each word that no page holds, the one searched for instead.
    query: Query


class Retriever:
    """Ranks the pages of one state of a wiki.

    A server keeps one for as long as it keeps the snapshot. Threads may share it.
    """

    def __init__(
        self,
        wiki: WikiHandle,
        snapshot: Snapshot,
        *,
        raw: bool = False,
        lexical: bool = False,
        outdated: bool = False,
    ) -> None:
        """`raw` adds the sources' text, and `outdated` the superseded and retracted sources.

        `lexical` leaves out the model.
        """
        self._with_outdated = outdated
        self.snapshot = snapshot
        self.raw = raw
        self.index = Index(wiki, snapshot, with_sources=raw)
        self._meaning: Meaning | None = None
        if snapshot.settings.search_model and not lexical:
            from wikitool.search.semantic import meaning

            self._meaning = meaning.Meaning(wiki, snapshot, raw)

    @lazy
    def left_out(self) -> set[str]:
        """The withdrawn sources. It is lazy since the index's first pass also finds the sources."""
        return set() if self._with_outdated else self.snapshot.view(withdrawn_files)

    @property
    def warnings(self) -> list[str]:
        problems = self.index.totals.problems
        unsearchable = [f"not searched: {some(problems, 3)}"] if problems else []
        return unsearchable + (self._meaning.warnings if self._meaning else [])

    def retrieve(self, text: str, limit: int, among: Collection[str] | None = None) -> Retrieval:
        """The best pages for a question, of all or of those in `among`. A limit of 0 means all."""
        analyser = self.index.analyser
        typed, phrases = telling_words(text, analyser), phrases_in(text)
        corrected, doubtful = self._corrections(typed, phrases)
        words = [corrected.get(word, word) for word in typed]
        query = build_query(words, phrases, analyser, self.index.occurs)
        most = max(2 * limit, _FEWEST_CANDIDATES) if limit else None
        entries, scores = self._scored(query, most, among)
        allowed = entries if query.phrases else among
        comparison = self._meaning and self._meaning.compare(respelled(text, corrected), allowed)
        if comparison:
            known = [term for term in query.weights if self.index.occurs(term)]
            scores = comparison.mixed(scores, words_can_tell=2 * len(known) >= len(query.weights))
            scores = {path: score for path, score in scores.items() if path not in self.left_out}
            entries |= {each.path: each for each in self.index.entries(scores.keys() - entries)}

        best = _in_order(scores)[:SMOOTHED_PAGES]
        raised = smoothed([entries[path] for path in best], [scores[path] for path in best])
        scores.update(zip(best, raised, strict=True))
        # Of many pages that mention a thing, the one named for it comes first.
        scorer, said = self._scorer(query), set(analyser.all_terms(" ".join([text, *words])))
        for path, entry in entries.items():
            scores[path] *= 1 + scorer.share_named(entry, said)
        order = _in_order(scores)

        # A doubtful correction finds pages, but is no proof that the question has an answer.
        sure = [word if word in doubtful else corrected.get(word, word) for word in typed]
        judge = self._scorer(build_query(sure, phrases, analyser, self.index.occurs))
        covered = any(judge.covers(entries[path]) for path in order[:_COVERING_HITS])
        shown = [
            path
            for path in after_successors(self.snapshot, order, limit or len(order))
            if path in scores or (path not in self.left_out and (among is None or path in among))
        ]
        # A page that moves up takes the score of its new place.
        ranks = zip(shown[: limit or None], [*order, *order[-1:] * len(shown)], strict=False)
        pages = [Ranked(path, scores[place]) for path, place in ranks]
        if comparison:
            covered = covered or comparison.stands_out()
            pages = [page._replace(nearest_lines=comparison.lines_of(page.path)) for page in pages]
        return Retrieval(pages, covered, corrected, query)

    def holding(self, terms: list[str], limit: int) -> list[Ranked]:
        """The best pages for a bag of terms, such as those that mark out a source."""
        _, scores = self._scored(Query(dict.fromkeys(terms, 1)), 2 * limit, None)
        return [Ranked(path, scores[path]) for path in _in_order(scores)[:limit]]

    def _scored(
        self, query: Query, most: int | None, among: Collection[str] | None
    ) -> tuple[dict[str, Entry], dict[str, float]]:
        wanted = most
        while True:
            candidates = self.index.candidates(query.weights, query.phrases, wanted, among)
            found = [each for each in candidates if each.path not in self.left_out]
            # The old versions of one source are much alike, and could fill the whole list.
            if not (most and wanted) or len(candidates) < wanted or 2 * len(found) >= most:
                break
            wanted *= 4
        scorer = self._scorer(query)
        entries = {each.path: each for each in found}
        return entries, {path: scorer.score(entry) for path, entry in entries.items()}

    def _scorer(self, query: Query) -> Scorer:
        return Scorer(query, self.index.rarity(query.weights), self.index.totals.mean_length)

    def _corrections(self, words: list[str], phrases: list[str]) -> tuple[dict[str, str], set[str]]:
        """The likely spelling of each unknown word, and the unknown words that may be no typos."""
        terms_of = {word: self.index.analyser.all_terms(word) for word in words}
        known = self.index.frequencies(term for terms in terms_of.values() for term in terms)
        unknown = [
            word
            for word, terms in terms_of.items()
            # A quoted phrase is never corrected.
            if not any(map(known.get, terms)) and not any(word in phrase for phrase in phrases)
        ]
        if not unknown:
            return {}, set()
        from wikitool.search.spelling import correction

        checked = unknown[:_MOST_WORDS_CHECKED]
        meant = {word: correction(word, self.index, self.snapshot) for word in checked}
        # In a longer question the other words find the page, and a wrong guess would mislead.
        may_guess = len(words) <= _MOST_WORDS_FOR_A_GUESS
        found = {word: each for word, each in meant.items() if each and (each.is_sure or may_guess)}
        doubtful = {word for word, each in found.items() if not each.is_sure}
        return {word: each.word for word, each in found.items()}, doubtful


def _in_order(scores: dict[str, float]) -> list[str]:
    # Rounded, so that the order in which floats were added decides no tie.
    return sorted(scores, key=lambda path: (-round(scores[path], 6), path))
