"""Bring the catalog up to date with the state of a wiki that asks it something.

The catalog notes one state, as a version for each path. Every file of that state is indexed, every
page has its record, and the page tables describe it. Another state pays only for where it differs:

    a question about names      its new files are indexed
    a question about records    its changed pages are parsed
    a question to a table       it becomes the noted state, and the pages that its changes can
                                reach are marked stale in every table

A table derives the rows of its stale pages when they are next read, and not before.
"""

import sqlite3
from collections.abc import Callable, Collection, Iterable, Mapping
from typing import Any, Protocol, TypeVar
from weakref import WeakSet

from wikitool.wiki.catalog import records
from wikitool.wiki.catalog.database import Damaged, Database
from wikitool.wiki.catalog.sql import ANY, listed

T = TypeVar("T")
Question = Callable[[sqlite3.Connection], T]

SCHEMA = """
CREATE TABLE IF NOT EXISTS noted (settings TEXT, paths TEXT, versions TEXT);
CREATE TABLE IF NOT EXISTS built (name TEXT PRIMARY KEY, tables TEXT);
CREATE TABLE IF NOT EXISTS stale (name TEXT, path TEXT, PRIMARY KEY (name, path)) WITHOUT ROWID;
"""
# Records of older versions are kept for `undo` and `publish`, until there are this many.
_SPARE_SHARE, _SPARE_RECORDS = 0.25, 2000


class State(records.Pages, Protocol):
    """One state of a wiki."""

    @property
    def settings(self) -> object: ...

    @property
    def files(self) -> Collection[str]: ...

    @property
    def versions(self) -> Mapping[str, str]:
        """For every file, a text that changes with all that a row could depend on."""

    def origin(self) -> "tuple[State | None, Collection[str]]":
        """A state that this one was planned from, if any, and the pages that it does not share."""

    def reached_since(self, old_versions: Mapping[str, str]) -> set[str]:
        """The files whose versions differ from these, and the pages that they can reach."""


class Derived(Protocol):
    """Tables that follow the pages, and are derived together."""

    @property
    def name(self) -> str: ...

    @property
    def files(self) -> Callable[[Any], Collection[str]]: ...

    @property
    def also_reached(self) -> Callable[[sqlite3.Connection, Any, set[str]], Iterable[str]]: ...

    def build(self, db: sqlite3.Connection, state: Any, pages: list[str]) -> list[str]:
        """Create the tables with the rows of these sorted pages, and return their names."""

    def redo(self, db: sqlite3.Connection, state: Any, paths: list[str]) -> None:
        """Replace the rows of these sorted paths, some of which may not be pages."""


class Refresher:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._generation = -1
        self._settings = ""
        self._noted: Mapping[str, str] = {}
        self._may_forget = True  # Only once, or two states of one call could drive each other out.
        # What is known to be up to date, until another process writes.
        self._indexed: WeakSet[State] = WeakSet()
        self._parsed: WeakSet[State] = WeakSet()
        self._added: set[tuple[str, str]] = set()
        self._fresh_tables: set[str] = set()
        self._marked_tables: set[str] = set()  # Those of which every stale page is marked as such.

    def offer(self, heads: Collection[records.Head]) -> None:
        """From a caller that has just read these pages. They spare a new catalog a full parse."""

        def take(db: sqlite3.Connection) -> None:
            self._load(db)
            records.add_heads(db, () if self._noted else heads)

        if heads:
            self._database.use(take)

    def ask_names(self, state: State, question: Question[T]) -> T:
        def refresh_and_ask(db: sqlite3.Connection) -> T:
            self._load(db)
            self._index_files(db, state)
            return question(db)

        return self._database.use(refresh_and_ask)

    def ask_records(self, state: State, question: Question[T]) -> T:
        def refresh_and_ask(db: sqlite3.Connection) -> T:
            self._load(db)
            self._parse_pages(db, state)
            return question(db)

        return self._database.use(refresh_and_ask)

    def ask_table(
        self,
        state: State,
        table: Derived,
        question: Question[T],
        about: Collection[str] | None = None,
    ) -> T:
        """First bring the table up to date: all of it, or the rows of the pages `about`."""

        def refresh_and_ask(db: sqlite3.Connection) -> T:
            self._load(db)
            self._note(db, state)
            if table.name not in self._fresh_tables:
                records.complete(db, state, about)
                _derive(db, state, table, about, table.name in self._marked_tables)
                self._marked_tables.add(table.name)
                if about is None:
                    self._fresh_tables.add(table.name)
            self._note(db, state)  # A file may have changed while its rows were derived.
            return question(db)

        return self._database.use(refresh_and_ask)

    def _load(self, db: sqlite3.Connection) -> None:
        if self._generation == self._database.generation:
            return
        self._generation = self._database.generation
        self._start_over()
        # One row, since ten thousand of them take longer to read than their files take to stat.
        self._settings, paths, versions = db.execute("SELECT * FROM noted").fetchone() or [""] * 3
        try:
            pairs = zip(paths.split("\0"), versions.split("\0"), strict=True)
            self._noted = dict(pairs) if paths else {}
        except ValueError as error:
            raise Damaged from error

    def _start_over(self) -> None:
        for known in (self._indexed, self._parsed, self._added, self._fresh_tables):
            known.clear()
        self._marked_tables.clear()

    def _index_files(self, db: sqlite3.Connection, state: State) -> None:
        if state not in self._indexed:
            records.add_files(db, [path for path in state.files if path not in self._noted])
            self._indexed.add(state)

    def _parse_pages(self, db: sqlite3.Connection, state: State) -> None:
        if state in self._parsed:
            return
        base, own = state.origin()
        if base:
            self._parse_pages(db, base)
        self._add_pages(db, state, own)
        self._parsed.add(state)

    def _add_pages(self, db: sqlite3.Connection, state: State, paths: Collection[str]) -> None:
        noted, revisions = self._noted, state.revisions
        changed = [path for path in paths if noted.get(path) != revisions[path]]
        if new := [path for path in changed if (path, revisions[path]) not in self._added]:
            records.add_pages(db, state, new)
            self._added.update((path, revisions[path]) for path in new)

    def _note(self, db: sqlite3.Connection, state: State) -> None:
        while self._noted is not state.versions:
            noted, versions, settings = self._noted, state.versions, repr(state.settings)
            changed = [path for path, version in versions.items() if noted.get(path) != version]
            self._add_pages(db, state, [path for path in changed if path in state.revisions])
            records.complete(db, state, changed if noted else ())  # Their reach needs outlines.
            if versions is not state.versions:  # A page changed while it was read.
                continue
            if state not in self._indexed:
                records.add_files(db, [path for path in changed if path not in noted])
            self._indexed.add(state)
            self._parsed.add(state)
            if settings != self._settings:
                _drop_tables(db)
            elif changed or len(versions) != len(noted):
                stale = zip(state.reached_since(self._noted))
                db.executemany("INSERT OR IGNORE INTO stale SELECT name, ? FROM built", stale)
            else:
                self._noted = versions
                return
            db.execute("DELETE FROM noted")
            row = (settings, "\0".join(versions), "\0".join(versions.values()))
            db.execute("INSERT INTO noted VALUES (?, ?, ?)", row)
            self._settings, self._noted = settings, versions
            self._fresh_tables.clear()
            self._marked_tables.clear()
            self._forget_old_records(db, len(state.revisions))

    def _forget_old_records(self, db: sqlite3.Connection, pages: int) -> None:
        room = (1 + _SPARE_SHARE) * pages + _SPARE_RECORDS
        if self._may_forget and records.count_places(db) > room:
            records.keep_only(db, self._noted)
            self._start_over()
        self._may_forget = False


def _drop_tables(db: sqlite3.Connection) -> None:
    for (tables,) in db.execute("SELECT tables FROM built").fetchall():
        for table in tables.split():
            db.execute(f"DROP TABLE {table}")
    db.execute("DELETE FROM built")
    db.execute("DELETE FROM stale")


def _derive(
    db: sqlite3.Connection,
    state: State,
    table: Derived,
    about: Collection[str] | None,
    is_marked: bool,
) -> None:
    name, files = table.name, table.files(state)
    if db.execute("SELECT 1 FROM built WHERE name = ?", [name]).fetchone():
        query, values = "SELECT path FROM stale WHERE name = ?", [name]
        if is_marked and about is not None:
            query, values = f"{query} AND path IN {ANY}", [name, listed(about)]
        stale = {path for (path,) in db.execute(query, values)}
        if stale and not is_marked:
            reached = sorted(set(table.also_reached(db, state, stale)) - stale)
            db.executemany("INSERT INTO stale VALUES (?, ?)", _pairs(name, reached))
            stale.update(reached)
        if about is not None:  # What can have no rows is dealt with at once, and reaches no more.
            stale = stale.intersection(about) | {path for path in stale if path not in files}
        if due := sorted(stale):
            db.executemany("DELETE FROM stale WHERE name = ? AND path = ?", _pairs(name, due))
            table.redo(db, state, due)
        return
    pages = set(files)
    left_out = set() if about is None else pages.difference(about)
    db.executemany("INSERT INTO stale VALUES (?, ?)", _pairs(name, sorted(left_out)))
    tables = table.build(db, state, sorted(pages - left_out))
    db.execute("INSERT INTO built VALUES (?, ?)", (name, " ".join(tables)))


def _pairs(name: str, paths: list[str]) -> list[tuple[str, str]]:
    return [(name, path) for path in paths]
