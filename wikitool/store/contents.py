"""What is known of each page from its bytes alone, by git's blob id.

Nothing here depends on a page's path or on other pages. So these rows never go out of date, and
they serve the work tree, a planned edit and any commit alike.
"""

import sqlite3
from collections.abc import Callable, Collection, Iterable, Iterator
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple, Protocol, TypeVar
from weakref import WeakSet

from wikitool.page.names import mentioned_names, squash
from wikitool.page.outline import Outline, Source
from wikitool.store.database import Database
from wikitool.store.packing import Unpacker, pack
from wikitool.store.parallel import map_unordered
from wikitool.store.sql import select_among

if TYPE_CHECKING:
    from wikitool.page.model import Page

T = TypeVar("T")

SCHEMA = """
CREATE TABLE IF NOT EXISTS outlines (id INTEGER PRIMARY KEY, blob TEXT UNIQUE, outline BLOB);
CREATE TABLE IF NOT EXISTS titles (name TEXT, id INTEGER, PRIMARY KEY (name, id)) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS mentions (name TEXT, id INTEGER, PRIMARY KEY (name, id)) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS sources (id INTEGER PRIMARY KEY, source BLOB);
CREATE TABLE IF NOT EXISTS stand_ins (id INTEGER PRIMARY KEY);
CREATE TABLE IF NOT EXISTS measures (
    kind TEXT, blob TEXT, value BLOB, PRIMARY KEY (kind, blob)) WITHOUT ROWID;
"""
# Outlines of older versions are kept for `undo` and `publish`, until there are this many.
_SPARE_SHARE, _SPARE_OUTLINES = 0.25, 2000
_MOST_HELD_IN_MEMORY = 15_000
_FETCHED_TOGETHER = 200
_unpack_outline, _unpack_source = Unpacker(Outline), Unpacker(Source)


class Pages(Protocol):
    """The pages of one state of a wiki."""

    @property
    def revisions(self) -> dict[str, str]:
        """Each page's blob id."""

    def origin(self) -> "tuple[Pages | None, Collection[str]]":
        """A state that this one was planned from, if any, and the pages that it does not share."""

    def read_revision(self, path: str) -> "tuple[str, Page]":
        """The page as it is now, and its blob id, which differs if the file has just changed."""

    def adopt_revision(self, path: str, blob: str) -> None:
        """Take note that a page has changed since it was hashed."""


class Measure(NamedTuple):
    """A function of a page's text alone that few calls need, and so is no part of its outline."""

    name: str
    take: "Callable[[Page], bytes]"


class _Parsed(NamedTuple):
    """What a worker sends back for one page."""

    path: str
    blob: str
    outline: bytes
    titles: set[str]
    mentions: set[str]
    source: bytes | None
    stands_in: bool
    measures: dict[str, bytes]


class Contents:
    """Each question first parses those of the given pages that were never seen."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._generation = -1
        self._stored: set[str] = set()
        self._complete: WeakSet[Pages] = WeakSet()  # Those of which every page is stored.
        self._held: dict[str, Outline] = {}
        # Measures that will be asked for. A page that is parsed anyway need not be read again.
        self.expected: set[Measure] = set()

    def outline(self, pages: Pages, path: str) -> Outline:
        """One page's outline. The other pages are left unread."""
        if held := self._held.get(pages.revisions[path]):
            return held
        return self.stored_outline(pages.revisions[path]) or pages.read_revision(path)[1].outline

    def outlines(self, pages: Pages, paths: Iterable[str]) -> Iterator[tuple[str, Outline]]:
        """Likewise for many, which are fetched together."""
        remaining = iter(paths)
        while some := list(islice(remaining, _FETCHED_TOGETHER)):
            self._hold([pages.revisions[path] for path in some])
            for path in some:
                yield path, self.outline(pages, path)

    def stored_outline(self, blob: str) -> Outline | None:
        return self._hold([blob]).get(blob)

    def _hold(self, blobs: list[str]) -> dict[str, Outline]:
        """The outlines in memory, now with those of these blobs that are stored."""

        def load(db: sqlite3.Connection) -> dict[str, Outline]:
            rows = select_among(db, "SELECT blob, outline FROM outlines WHERE blob", wanted)
            return {blob: _unpack_outline(packed) for blob, packed in rows}

        if len(self._held) >= _MOST_HELD_IN_MEMORY:
            self._held = {}
        held = self._held
        if wanted := [blob for blob in blobs if blob not in held]:
            held.update(self._database.use(load))
        return held

    def titled(self, pages: Pages, name: str) -> list[str]:
        """The blobs that have this squashed title or alias. Some may belong to other states."""
        query = "SELECT blob FROM titles JOIN outlines USING (id) WHERE name = ?"
        return self._ask(pages, lambda db: [blob for (blob,) in db.execute(query, (name,))])

    def mentioning(self, pages: Pages, names: Collection[str]) -> set[str]:
        """The blobs with a link that holds one of these squashed names."""
        query = "SELECT blob FROM mentions JOIN outlines USING (id) WHERE name"
        return self._ask(pages, lambda db: {blob for (blob,) in select_among(db, query, names)})

    def sources(self, pages: Pages) -> dict[str, Source]:
        """The record in each blob that is a source page."""

        def load(db: sqlite3.Connection) -> dict[str, Source]:
            rows = db.execute("SELECT blob, source FROM sources CROSS JOIN outlines USING (id)")
            return {blob: _unpack_source(source) for blob, source in rows}

        return self._ask(pages, load)

    def stand_ins(self, pages: Pages) -> list[str]:
        """The blobs of type `source` that record no raw file, as older wikis have them."""
        query = "SELECT blob FROM stand_ins CROSS JOIN outlines USING (id)"
        return self._ask(pages, lambda db: [blob for (blob,) in db.execute(query)])

    def measures(self, pages: Pages, paths: Collection[str], measure: Measure) -> dict[str, bytes]:
        """`measure` of each of these pages. It is taken once for each blob, and only when asked."""

        def take(path: str) -> tuple[str, str, bytes]:
            blob, page = pages.read_revision(path)
            return path, blob, measure.take(page)

        def load(db: sqlite3.Connection) -> dict[str, bytes]:
            query = "SELECT blob, value FROM measures WHERE kind = ?"
            revisions = pages.revisions
            if len(paths) < len(revisions):
                blobs = [revisions[path] for path in paths]
                known = dict(select_among(db, f"{query} AND blob", blobs, measure.name))
            else:
                known = dict(db.execute(query, (measure.name,)))
            values = {path: known.get(revisions[path], b"") for path in paths}
            unseen = [path for path in paths if revisions[path] not in known]
            for path, blob, value in map_unordered(take, unseen):
                if blob != revisions[path]:
                    pages.adopt_revision(path, blob)
                values[path] = value
                db.execute("REPLACE INTO measures VALUES (?, ?, ?)", (measure.name, blob, value))
            return values

        return self._database.use(load)

    def _ask(self, pages: Pages, question: Callable[[sqlite3.Connection], T]) -> T:
        def learn_and_ask(db: sqlite3.Connection) -> T:
            if self._generation != self._database.generation:
                self._take_stock(db, pages)
            self._learn(db, pages)
            return question(db)

        return self._database.use(learn_and_ask)

    def _take_stock(self, db: sqlite3.Connection, pages: Pages) -> None:
        is_first_look = self._generation < 0
        self._generation = self._database.generation
        self._complete.clear()
        (joined,) = db.execute("SELECT group_concat(blob, ' ') FROM outlines").fetchone()
        self._stored = set((joined or "").split())
        room = (1 + _SPARE_SHARE) * len(pages.revisions) + _SPARE_OUTLINES
        # Only at the first look, or two states of one call could drive each other out.
        if is_first_look and len(self._stored) > room:
            self._forget(db, self._stored.difference(pages.revisions.values()))

    def _forget(self, db: sqlite3.Connection, blobs: set[str]) -> None:
        self._stored -= blobs
        db.executemany("DELETE FROM outlines WHERE blob = ?", zip(blobs))
        for table in ("titles", "mentions", "sources", "stand_ins"):
            db.execute(f"DELETE FROM {table} WHERE id NOT IN (SELECT id FROM outlines)")
        db.execute("DELETE FROM measures WHERE blob NOT IN (SELECT blob FROM outlines)")

    def _learn(self, db: sqlite3.Connection, pages: Pages) -> None:
        if pages in self._complete:
            return
        base, own = pages.origin()
        if base:
            self._learn(db, base)
        revisions = pages.revisions
        # More than one round is needed only if files change while they are read.
        while unseen := {revisions[p]: p for p in own if revisions[p] not in self._stored}:
            for parsed in map_unordered(
                lambda path: _parse(pages, path, self.expected), list(unseen.values())
            ):
                if parsed.blob != pages.revisions[parsed.path]:
                    pages.adopt_revision(parsed.path, parsed.blob)
                if parsed.blob not in self._stored:
                    _insert(db, parsed)
                    self._stored.add(parsed.blob)
        self._complete.add(pages)


def _parse(pages: Pages, path: str, measures: Iterable[Measure]) -> _Parsed:
    blob, page = pages.read_revision(path)
    outline = page.outline
    return _Parsed(
        path,
        blob,
        pack(outline),
        titles={squash(title) for title in outline.face.titles},
        mentions=mentioned_names(
            [link.name for link in page.all_links] + [c.target.name for c in page.citations]
        ),
        source=pack(page.source) if page.source else None,
        stands_in=outline.face.type == "source" and not page.source,
        measures={measure.name: measure.take(page) for measure in measures},
    )


def _insert(db: sqlite3.Connection, parsed: _Parsed) -> None:
    row = (parsed.blob, parsed.outline)
    number = db.execute("INSERT INTO outlines VALUES (NULL, ?, ?)", row).lastrowid

    def insert_names(table: str, names: Iterable[str]) -> None:
        db.executemany(f"INSERT INTO {table} VALUES (?, ?)", [(name, number) for name in names])

    insert_names("titles", parsed.titles)
    insert_names("mentions", parsed.mentions)
    for name, value in parsed.measures.items():
        db.execute("REPLACE INTO measures VALUES (?, ?, ?)", (name, parsed.blob, value))
    if parsed.source:
        db.execute("INSERT INTO sources VALUES (?, ?)", (number, parsed.source))
    if parsed.stands_in:
        db.execute("INSERT INTO stand_ins VALUES (?)", (number,))
