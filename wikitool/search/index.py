"""The search index: SQLite's FTS5 over our own terms, brought up to date by every use.

FTS5 removes a page's terms at once, so an updated index ranks exactly as a fresh one does.
"""

import json
import math
import re
import sqlite3
from collections.abc import Callable, Collection
from typing import NamedTuple, TypeVar

from wikitool.page.analyser import Analyser
from wikitool.page.echoes import PLACEHOLDER_START
from wikitool.page.names import stem
from wikitool.search.query import Query
from wikitool.store.database import Database
from wikitool.store.parallel import map_unordered
from wikitool.wiki.handle import WikiHandle
from wikitool.wiki.snapshot import Snapshot

T = TypeVar("T")

_SCHEMA = """
CREATE TABLE IF NOT EXISTS documents (
    id INTEGER PRIMARY KEY, path TEXT UNIQUE, version TEXT, length INTEGER, problem);
CREATE VIRTUAL TABLE IF NOT EXISTS terms USING fts5(names, outline, body, tokenize = ascii);
CREATE VIRTUAL TABLE IF NOT EXISTS vocabulary USING fts5vocab(terms, row);
"""
_WEIGHTS = (4.0, 1.5, 1.0)  # Of names, of headings and the description, and of the body.
SATURATION, LENGTH_EFFECT = 1.2, 0.75  # BM25's k1 and b, at their usual values.
_FEWEST_CANDIDATES = 40
_HEADING = re.compile(r"\n#{1,6} +([^\n]*)")
# A link's address and a placeholder are no part of what a reader sees.
_ADDRESS = re.compile(r"\]\([^()\s]*\)")
_PLACEHOLDER = re.compile(rf"{PLACEHOLDER_START}[^\n]*")


class _Totals(NamedTuple):
    documents: int
    mean_length: float
    problems: list[str]


class _Entry(NamedTuple):
    path: str
    version: str  # The blob id of the page as it was read, which may be newer than the snapshot.
    row: tuple[int, str]  # Its length and problem.
    fields: tuple[str, str, str]


class Index:
    """The search index of one state of a wiki."""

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
        self._totals = _Totals(0, 1, [])
        self._frequencies: dict[str, int] = {}

    @property
    def problems(self) -> list[str]:
        """What could not be searched, and why."""
        return self._use(lambda db: self._totals.problems)

    def rarity(self, terms: list[str]) -> dict[str, float]:
        """BM25's weight for each term that occurs at all."""

        def count(db: sqlite3.Connection) -> None:
            for term in set(terms) - self._frequencies.keys():
                row = db.execute("SELECT doc FROM vocabulary WHERE term = ?", (term,)).fetchone()
                self._frequencies[term] = row[0] if row else 0

        self._use(count)
        total, found = self._totals.documents, ((term, self._frequencies[term]) for term in terms)
        return {term: math.log(1 + (total - n + 0.5) / (n + 0.5)) for term, n in found if n}

    def rank(
        self, query: Query, limit: int, among: Collection[str] | None = None
    ) -> list[tuple[str, float]]:
        """FTS5 proposes and we score: its BM25 gives no weight to a term in half the pages."""
        rarity = self.rarity(query.terms)
        if not rarity:
            return []
        wanted = max(2 * limit, _FEWEST_CANDIDATES) if limit else -1
        # Such terms propose nothing that the others would not, and are slow to go through.
        telling = [term for term in rarity if 2 * self._frequencies[term] < self._totals.documents]
        rows = self._candidates(telling, query.phrases, wanted, among) if telling and limit else []
        if len(rows) < max(wanted, 1):
            rows = self._candidates(list(rarity), query.phrases, wanted, among)
        scored = [(path, self._score(rarity, length, fields)) for path, length, *fields in rows]
        return sorted(scored, key=lambda each: (-each[1], each[0]))[: limit or None]

    def _candidates(
        self, terms: list[str], phrases: list[str], most: int, among: Collection[str] | None
    ) -> list[tuple[str, int, str, str, str]]:
        any_term = " OR ".join(f'"{term}"' for term in terms)
        match = " AND ".join([f"({any_term})", *(f'"{phrase}"' for phrase in phrases)])
        tests, values = ["terms MATCH ?"], [match]
        if among is not None:
            tests.append("path IN (SELECT value FROM json_each(?))")
            values.append(json.dumps(list(among)))
        best = (
            "SELECT id, path, length FROM terms CROSS JOIN documents ON id = terms.rowid "
            f"WHERE {' AND '.join(tests)} ORDER BY bm25(terms, {str(_WEIGHTS)[1:-1]}), path LIMIT ?"
        )
        sql = (
            "SELECT path, length, names, outline, "
            f"body FROM ({best}) CROSS JOIN terms ON terms.rowid = id"
        )
        return self._use(lambda db: db.execute(sql, (*values, most)).fetchall())

    def _score(self, rarity: dict[str, float], length: int, fields: list[str]) -> float:
        names, outline, body = (f" {field.replace(' ', '  ')} " for field in fields)
        damping = 1 - LENGTH_EFFECT + LENGTH_EFFECT * length / self._totals.mean_length
        score = 0.0
        for term, weight in rarity.items():
            word = f" {term} "
            in_text = (_WEIGHTS[1] * outline.count(word) + body.count(word)) / damping
            count = _WEIGHTS[0] * (word in names) + in_text
            score += weight * count * (SATURATION + 1) / (count + SATURATION)
        # Of many pages that mention a thing, the one named for it comes first.
        is_named = any(set(name.split()) == rarity.keys() for name in fields[0].split(" \x7f "))
        return round(score * (1.5 if is_named else 1), 6)

    def _use(self, work: Callable[[sqlite3.Connection], T]) -> T:
        def fresh_work(db: sqlite3.Connection) -> T:
            if self._generation != self._database.generation:
                self._update(db)
                self._generation = self._database.generation
            return work(db)

        return self._database.use(fresh_work)

    def _update(self, db: sqlite3.Connection) -> None:
        versions = self._versions()
        indexed = dict(db.execute("SELECT path, version FROM documents"))
        if indexed != versions:
            for path, _ in indexed.items() - versions.items():
                db.execute(
                    "DELETE FROM terms WHERE rowid = (SELECT id FROM documents WHERE path = ?)",
                    (path,),
                )
                db.execute("DELETE FROM documents WHERE path = ?", (path,))
            unseen = [path for path, version in versions.items() if indexed.get(path) != version]
            if len(unseen) > 100:  # Fewer, larger segments are quicker to write and to read.
                db.execute("INSERT INTO terms (terms, rank) VALUES ('hashsize', 48000000)")
            for path, version, row, fields in map_unordered(self._entry, unseen):
                sql = "INSERT INTO documents VALUES (NULL, ?, ?, ?, ?)"
                number = db.execute(sql, (path, version or versions[path], *row)).lastrowid
                db.execute(
                    "INSERT INTO terms (rowid, names, outline, body) VALUES (?, ?, ?, ?)",
                    (number, *fields),
                )
        count, length = db.execute("SELECT count(*), avg(length) FROM documents").fetchone()
        problems = db.execute("SELECT path || ': ' || problem FROM documents WHERE problem != ''")
        self._totals = _Totals(count, length or 1, sorted(row[0] for row in problems))
        self._frequencies.clear()

    def _versions(self) -> dict[str, str]:
        snapshot = self._snapshot
        if not self._with_sources:
            return snapshot.revisions
        from wikitool.evidence.texts import text_key

        # An OCR text is searched as part of its scan.
        left_out = {*snapshot.symlinks, *(source.ocr for source in snapshot.sources.values())}
        hashes = {raw: sha for raw, sha in snapshot.raw_hashes.items() if raw not in left_out}
        return {
            **snapshot.revisions,
            **{raw: text_key(snapshot, raw, each) for raw, each in hashes.items()},
        }

    def _entry(self, path: str) -> _Entry:
        from wikitool.search.documents import load, page_text

        snapshot, analyse = self._snapshot, self.analyser.joined
        if snapshot.is_page(path):
            version, page = snapshot.read_revision(path)
            text = page_text(snapshot, path, page)
        else:
            version, text = "", load(snapshot, path)
        if text.problem:
            return _Entry(path, version, (0, text.problem), ("", "", ""))
        page = text.page
        titles = (stem(path), text.title, *page.aliases)
        # FTS5 takes DEL for a separator, and our scoring for the end of a name.
        names = " \x7f ".join(dict.fromkeys(map(analyse, titles)))
        tags = page.texts_of("tags")
        outline = analyse(" ".join([text.description, *tags, *_HEADING.findall(f"\n{page.body}")]))
        words = text.words if text.is_source else page.body
        body = analyse(_PLACEHOLDER.sub("", _ADDRESS.sub("] ", words)))
        row = (body.count(" ") + 1, "")
        return _Entry(path, version, row, (names, outline, body))
