"""The search index: SQLite's FTS5 over our own terms, brought up to date by every use.

FTS5 removes a page's terms at once, so an updated index ranks exactly as a fresh one does.
"""

import json
import math
import sqlite3
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from heapq import nlargest
from typing import Any, NamedTuple, TypeVar

from wikitool.page.analyser import Analyser
from wikitool.search.documents import load
from wikitool.search.entries import FIELD_WEIGHTS, Entry, fields_of, source_versions
from wikitool.wiki.catalog.database import Database
from wikitool.wiki.catalog.records import Head, head_of
from wikitool.wiki.catalog.sql import ANY, listed
from wikitool.wiki.handle import WikiHandle
from wikitool.wiki.parallel import map_unordered
from wikitool.wiki.snapshot import Snapshot

T = TypeVar("T")

# `indexed` has the version of each path. It is one row, since ten thousand would be slow to read.
_SCHEMA = """
CREATE TABLE IF NOT EXISTS indexed (paths TEXT, versions TEXT);
CREATE TABLE IF NOT EXISTS documents (id INTEGER PRIMARY KEY, path TEXT UNIQUE, length, problem);
CREATE VIRTUAL TABLE IF NOT EXISTS terms USING fts5(
    names, outline, body, tokenize = "ascii tokenchars '+#'");
CREATE VIRTUAL TABLE IF NOT EXISTS vocabulary USING fts5vocab(terms, row);
"""
_ENTRY = "path, length, CAST(names AS TEXT), CAST(outline AS TEXT), CAST(body AS TEXT)"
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
        self._generation = -1  # The database's generation at the last update.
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
        if unknown := set(wanted).difference(self._frequencies):
            # `vocabulary` would take longer, since it counts each occurrence too.
            holders = """SELECT count(*) FROM terms WHERE terms MATCH '"' || value || '"'"""
            sql = f"SELECT value, ({holders}) FROM json_each(?)"
            self._frequencies.update(self._rows(sql, listed(unknown)))
        return {term: self._frequencies[term] for term in wanted}

    def occurs(self, term: str) -> bool:
        return self.frequencies([term])[term] > 0

    def rarity(self, terms: Iterable[str]) -> dict[str, float]:
        """BM25's weight for each term. It is greatest for one that does not occur."""
        total, found = self.totals.documents, self.frequencies(terms)
        return {term: math.log(1 + (total - n + 0.5) / (n + 0.5)) for term, n in found.items()}

    def terms_starting_with(self, letter: str) -> dict[str, int]:
        """The terms that start with a letter, each with its number of documents."""
        if letter not in self._by_initial:
            sql = "SELECT term, doc FROM vocabulary WHERE term >= ? AND term < ?"
            self._by_initial[letter] = dict(self._rows(sql, letter, f"{letter}\U0010ffff"))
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
        # Those terms add no candidate that the others would not, and are slow to scan.
        telling = [term for term, n in present.items() if 2 * n < self.totals.documents]
        if most and sum(present[term] for term in telling) >= most:
            found = self._matching(telling, phrases, most, among)
            if len(found) == most or len(telling) == len(present):
                return found
        return self._matching(list(present), phrases, most, among) if present else []

    def heaviest(
        self, bags: Sequence[Mapping[str, float]], most: int, left_out: Collection[str]
    ) -> list[list[tuple[float, str]]]:
        """For each bag of weighted terms, the best documents as sorted (-weight, path) pairs."""

        def look_up(db: sqlite3.Connection) -> list[list[tuple[float, str]]]:
            # Far quicker than a row for each document, and only the best need their paths.
            sql = "SELECT json_group_array(rowid) FROM terms WHERE terms MATCH ?"
            terms = set[str]().union(*bags)
            holders = {t: json.loads(db.execute(sql, [f'"{t}"']).fetchone()[0]) for t in terms}
            sql = f"SELECT id FROM documents WHERE path IN {ANY}"
            unwanted = {number for (number,) in db.execute(sql, [listed(left_out)])}
            found = []
            for bag in bags:
                weights: dict[int, float] = {}
                for term, weight in bag.items():
                    for number in set(holders[term]) - unwanted:
                        weights[number] = weights.get(number, 0) + weight
                least = min(nlargest(most, weights.values()), default=0)
                best = json.dumps([number for number, each in weights.items() if each >= least])
                rows = db.execute(f"SELECT id, path FROM documents WHERE id IN {ANY}", [best])
                found.append(sorted((-weights[number], path) for number, path in rows)[:most])
            return found

        return self._use(look_up)

    def entries(self, paths: Collection[str]) -> list[Entry]:
        sql = f"SELECT {_ENTRY} FROM documents CROSS JOIN {_JOINED} WHERE path IN {ANY}"
        return [Entry(*row) for row in self._rows(sql, listed(paths))]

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
            tests.append(f"path IN {ANY}")
            values.append(listed(among))
        best = (
            "SELECT id, path, length FROM terms CROSS JOIN documents ON id = terms.rowid "
            f"WHERE {' AND '.join(tests)} "
            f"ORDER BY bm25(terms, {', '.join(map(str, FIELD_WEIGHTS))}), path LIMIT ?"
        )
        sql = f"SELECT {_ENTRY} FROM ({best}) CROSS JOIN {_JOINED}"
        return [Entry(*row) for row in self._rows(sql, *values, most or -1)]

    def _rows(self, sql: str, *values: object) -> list[Any]:
        return self._use(lambda db: db.execute(sql, values).fetchall())

    def _use(self, work: Callable[[sqlite3.Connection], T]) -> T:
        def fresh_work(db: sqlite3.Connection) -> T:
            if self._generation != self._database.generation:
                self._update(db)
                self._generation = self._database.generation
            return work(db)

        return self._database.use(fresh_work)

    def _update(self, db: sqlite3.Connection) -> None:
        snapshot = self._snapshot
        versions = snapshot.revisions | (source_versions(snapshot) if self._with_sources else {})
        row = db.execute("SELECT * FROM indexed").fetchone() or ("", "")
        if row == _as_row(versions):
            return
        indexed = dict(zip(*(column.split("\0") for column in row), strict=False))
        unseen = [path for path, version in versions.items() if indexed.pop(path, None) != version]
        outdated, paths = f"documents WHERE path IN {ANY}", [listed([*indexed, *unseen])]
        db.execute(f"DELETE FROM terms WHERE rowid IN (SELECT id FROM {outdated})", paths)
        db.execute(f"DELETE FROM {outdated}", paths)
        if len(unseen) > _MANY_PAGES:  # Fewer, larger segments are quicker to write and to read.
            db.execute("INSERT INTO terms (terms, rank) VALUES ('hashsize', 48000000)")
        heads = []
        for document, fields, head in map_unordered(self._read, unseen):
            number = db.execute("INSERT INTO documents VALUES (NULL, ?, ?, ?)", document).lastrowid
            sql = "INSERT INTO terms (rowid, names, outline, body) VALUES (?, ?, ?, ?)"
            db.execute(sql, (number, *fields))
            if head:
                heads.append(head)
                versions[document[0]] = head.blob
        db.execute("DELETE FROM indexed")
        db.execute("INSERT INTO indexed VALUES (?, ?)", _as_row(versions))
        snapshot.catalog.refresher.offer(heads)

    def _read(self, path: str) -> tuple[tuple[str, int, str], tuple[bytes, ...], Head | None]:
        """A file's row in `documents`, its row in `terms`, and for a page its head."""
        text = load(self._snapshot, path)
        fields = fields_of(text, self.analyser)
        head = head_of(text.blob, text.page) if text.blob else None
        return (path, fields[-1].count(b" "), text.problem), fields, head


def _as_row(versions: Mapping[str, str]) -> tuple[str, str]:
    return "\0".join(versions), "\0".join(versions.values())


def _totals(db: sqlite3.Connection) -> _Totals:
    count, length = db.execute("SELECT count(*), avg(length) FROM documents").fetchone()
    problems = db.execute("SELECT path || ': ' || problem FROM documents WHERE problem != ''")
    return _Totals(count, length or 1, sorted(row[0] for row in problems))
