"""The search index: SQLite's FTS5 over our own terms, brought up to date by every use.

FTS5 removes a page's terms at once, so an updated index ranks exactly as a fresh one does.
"""

import json
import math
import sqlite3
from collections.abc import Callable, Collection, Iterable, Sequence
from typing import NamedTuple, TypeVar

from wikitool.page.analyser import Analyser
from wikitool.search.entries import FIELD_WEIGHTS, Entry, read_entry, versions_of
from wikitool.wiki.catalog.database import Database
from wikitool.wiki.catalog.sql import ANY, listed
from wikitool.wiki.handle import WikiHandle
from wikitool.wiki.parallel import map_unordered
from wikitool.wiki.snapshot import Snapshot

T = TypeVar("T")

_SCHEMA = """
CREATE TABLE IF NOT EXISTS documents (
    id INTEGER PRIMARY KEY, path TEXT UNIQUE, version TEXT, length INTEGER, problem);
CREATE VIRTUAL TABLE IF NOT EXISTS terms USING fts5(
    names, outline, body, tokenize = "ascii tokenchars '+#'");
CREATE VIRTUAL TABLE IF NOT EXISTS vocabulary USING fts5vocab(terms, row);
"""
_ENTRY = "path, length, names, outline, body"
_JOINED = "terms ON terms.rowid = id"
_MANY_PAGES = 100


class _Totals(NamedTuple):
    documents: int
    mean_length: float
    problems: list[str]


class Index:
    """Which terms the pages of one state of a wiki hold. Scoring them is up to `Retriever`."""

    def __init__(self, wiki: WikiHandle, snapshot: Snapshot, with_sources: bool) -> None:
        settings = snapshot.settings
        self.analyser = Analyser(settings.language)
        self._snapshot = snapshot
        self._with_sources = with_sources
        # Two files, so that a search with sources leaves the statistics of the pages alone.
        name = "everything" if with_sources else "search"
        depends_on = (settings.language, settings.limits, settings.summary_field)
        self._database = Database(wiki.own_state / "cache", name, _SCHEMA, depends_on)
        self._generation = -1  # That of the database when it was last brought up to date.
        self._totals: _Totals | None = None
        self._frequencies: dict[str, int] = {}
        self._by_initial: dict[str, dict[str, int]] = {}

    @property
    def totals(self) -> _Totals:
        self._totals = self._totals or self._use(_totals)
        return self._totals

    def frequencies(self, terms: Iterable[str]) -> dict[str, int]:
        """In how many documents each term occurs."""
        wanted = list(terms)

        def count(db: sqlite3.Connection) -> None:
            for term in unknown:
                row = db.execute("SELECT doc FROM vocabulary WHERE term = ?", (term,)).fetchone()
                self._frequencies[term] = row[0] if row else 0

        if unknown := {term for term in wanted if term not in self._frequencies}:
            self._use(count)
        return {term: self._frequencies[term] for term in wanted}

    def occurs(self, term: str) -> bool:
        return self.frequencies([term])[term] > 0

    def rarity(self, terms: Iterable[str]) -> dict[str, float]:
        """BM25's weight for each term. It is greatest for one that does not occur."""
        total, found = self.totals.documents, self.frequencies(terms)
        return {term: math.log(1 + (total - n + 0.5) / (n + 0.5)) for term, n in found.items()}

    def terms_starting_with(self, letter: str) -> dict[str, int]:
        """Each with the number of documents that it occurs in."""
        if letter not in self._by_initial:
            sql = "SELECT term, doc FROM vocabulary WHERE term >= ? AND term < ?"
            bounds = (letter, f"{letter}\U0010ffff")
            self._by_initial[letter] = self._use(lambda db: dict(db.execute(sql, bounds)))
        return self._by_initial[letter]

    def candidates(
        self,
        terms: Iterable[str],
        phrases: Sequence[str],
        most: int | None,
        among: Collection[str] | None = None,
    ) -> list[Entry]:
        """The likeliest documents with any of the terms and all of the phrases.

        FTS5 only proposes: its BM25 gives no weight to a term in half the pages.
        """
        present = {term: n for term, n in self.frequencies(terms).items() if n}
        # Such terms propose nothing that the others would not, and are slow to go through.
        telling = [term for term, n in present.items() if 2 * n < self.totals.documents]
        if most and sum(present[term] for term in telling) >= most:
            found = self._matching(telling, phrases, most, among)
            if len(found) == most or len(telling) == len(present):
                return found
        return self._matching(list(present), phrases, most, among) if present else []

    def holders(self, terms: Iterable[str]) -> dict[str, list[str]]:
        """The paths of the documents that hold each term."""

        def look_up(db: sqlite3.Connection) -> dict[str, list[str]]:
            # Far quicker than a join for each term, and a row for each document.
            sql = "SELECT json_group_array(rowid) FROM terms WHERE terms MATCH ?"
            numbers = {t: json.loads(db.execute(sql, [f'"{t}"']).fetchone()[0]) for t in wanted}
            sql = "SELECT id, path FROM documents WHERE id IN (SELECT value FROM json_each(?))"
            paths = dict(db.execute(sql, [json.dumps(list(set().union(*numbers.values())))]))
            return {term: [paths[each] for each in own] for term, own in numbers.items()}

        wanted = list(terms)
        return self._use(look_up)

    def entries(self, paths: Collection[str]) -> list[Entry]:
        sql = f"SELECT {_ENTRY} FROM documents CROSS JOIN {_JOINED} WHERE path IN {ANY}"
        return self._use(lambda db: [Entry(*row) for row in db.execute(sql, [listed(paths)])])

    def _matching(
        self,
        terms: list[str],
        phrases: Sequence[str],
        most: int | None,
        among: Collection[str] | None,
    ) -> list[Entry]:
        any_term = " OR ".join(f'"{term}"' for term in terms)
        match = " AND ".join([f"({any_term})", *(f'"{phrase}"' for phrase in phrases)])
        tests, values = ["terms MATCH ?"], [match]
        if among is not None:
            tests.append("path IN (SELECT value FROM json_each(?))")
            values.append(json.dumps(list(among)))
        best = (
            "SELECT id, path, length FROM terms CROSS JOIN documents ON id = terms.rowid "
            f"WHERE {' AND '.join(tests)} "
            f"ORDER BY bm25(terms, {', '.join(map(str, FIELD_WEIGHTS))}), path LIMIT ?"
        )
        sql = f"SELECT {_ENTRY} FROM ({best}) CROSS JOIN {_JOINED}"
        return self._use(lambda db: [Entry(*row) for row in db.execute(sql, (*values, most or -1))])

    def _use(self, work: Callable[[sqlite3.Connection], T]) -> T:
        def fresh_work(db: sqlite3.Connection) -> T:
            if self._generation != self._database.generation:
                self._update(db)
                self._generation = self._database.generation
            return work(db)

        return self._database.use(fresh_work)

    def _update(self, db: sqlite3.Connection) -> None:
        versions = versions_of(self._snapshot, self._with_sources)
        indexed = dict(db.execute("SELECT path, version FROM documents"))
        if indexed == versions:
            return
        for path in [path for path, version in indexed.items() if versions.get(path) != version]:
            sql = "DELETE FROM terms WHERE rowid = (SELECT id FROM documents WHERE path = ?)"
            db.execute(sql, (path,))
            db.execute("DELETE FROM documents WHERE path = ?", (path,))
        unseen = [path for path, version in versions.items() if indexed.get(path) != version]
        if len(unseen) > _MANY_PAGES:  # Fewer, larger segments are quicker to write and to read.
            db.execute("INSERT INTO terms (terms, rank) VALUES ('hashsize', 48000000)")
        read = map_unordered(lambda path: read_entry(self._snapshot, path, self.analyser), unseen)
        heads = []
        for (path, length, *fields), head, problem in read:
            heads += [head] if head else []
            row = (path, head.blob if head else versions[path], length, problem)
            number = db.execute("INSERT INTO documents VALUES (NULL, ?, ?, ?, ?)", row).lastrowid
            sql = "INSERT INTO terms (rowid, names, outline, body) VALUES (?, ?, ?, ?)"
            db.execute(sql, (number, *fields))
        self._snapshot.catalog.refresher.offer(heads)


def _totals(db: sqlite3.Connection) -> _Totals:
    count, length = db.execute("SELECT count(*), avg(length) FROM documents").fetchone()
    problems = db.execute("SELECT path || ': ' || problem FROM documents WHERE problem != ''")
    return _Totals(count, length or 1, sorted(row[0] for row in problems))
