"""Bring the catalog up to date with the state of a wiki that asks it something.

The catalog notes one state, as a version for each path. Every file of that state is indexed, every
page has its record, and the page tables describe it. Another state pays only for where it differs:

    a question about names      its new files are indexed
    a question about records    its changed pages are parsed
    a question to a table       it becomes the noted state, and the pages that its changes can
                                reach are marked stale in every table
"""

import sqlite3
from collections.abc import Callable, Collection, Mapping
from itertools import compress, filterfalse
from operator import ne
from typing import Protocol, TypeVar
from weakref import WeakSet

from wikitool.wiki.catalog import page_table, records
from wikitool.wiki.catalog.database import Damaged, Database
from wikitool.wiki.catalog.page_table import Derivation

T = TypeVar("T")
Question = Callable[[sqlite3.Connection], T]

# All in one row: reading ten thousand rows takes longer than a `stat` of their files.
SCHEMA = "CREATE TABLE IF NOT EXISTS noted (settings TEXT, paths TEXT, versions TEXT);"
# Records of older versions are kept for `undo` and `publish`, until there are this many.
_SPARE_SHARE, _SPARE_RECORDS = 0.25, 2000
# The limit grows after one clean-up, or two states in one call could evict each other's records.
_MORE_ROOM = 3


class State(records.Pages, Protocol):
    """One state of a wiki, as the page tables need it."""

    @property
    def settings(self) -> object: ...

    @property
    def may_be_foreign(self) -> bool: ...

    @property
    def versions(self) -> Mapping[str, str]:
        """For every file, a string that changes whenever a row that depends on it could."""

    def reached_by(self, changed: set[str], old_versions: Mapping[str, str]) -> set[str]:
        """These files, and the pages that a change to them can reach."""


def new_or_changed(old: Mapping[str, str], new: Mapping[str, str]) -> list[str]:
    """The paths whose versions are new or changed. A comprehension takes twice as long."""
    return list(compress(new, map(ne, new.values(), map(old.get, new))))


def differing(old: Mapping[str, str], new: Mapping[str, str]) -> set[str]:
    """The paths that were added, changed or removed."""
    found = set(new_or_changed(old, new))
    if len(new) - len(old) != sum(path not in old for path in found):
        found.update(filterfalse(new.__contains__, old))
    return found


class Refresher:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._generation = -1
        self._settings = ""
        self._noted: Mapping[str, str] = {}
        self._has_dropped_records = False
        # What is known to be in the catalog, until another process writes.
        self._indexed: WeakSet[records.Pages] = WeakSet()
        self._parsed: WeakSet[records.Pages] = WeakSet()
        self._added: set[tuple[str, str]] = set()  # Each a path and a blob id.

    def offer(self, heads: Collection[records.Head]) -> None:
        """Store the heads of pages that a caller has just read. A new catalog then parses less."""
        if heads:
            self._ask(lambda db: records.add_heads(db, () if self._noted else heads))

    def ask_names(self, state: records.Pages, question: Question[T]) -> T:
        return self._ask(question, lambda db: self._index_files(db, state, state.files))

    def ask_records(self, state: records.Pages, question: Question[T]) -> T:
        return self._ask(question, lambda db: self._parse_pages(db, state))

    def ask_table(
        self,
        state: State,
        table: Derivation,
        question: Question[T],
        about: Collection[str] | None = None,
    ) -> T:
        """First bring the table up to date: all of it, or the rows of the pages `about`."""

        def refresh(db: sqlite3.Connection) -> None:
            self._note(db, state)
            records.complete(db, state, about)
            table.catch_up(db, state, about)
            self._note(db, state)  # A file may have changed while its rows were derived.

        return self._ask(question, refresh)

    def _ask(self, question: Question[T], refresh: Question[None] = lambda db: None) -> T:
        def transaction(db: sqlite3.Connection) -> T:
            if self._generation != self._database.generation:
                self._load(db)
            refresh(db)
            return question(db)

        return self._database.use(transaction)

    def _load(self, db: sqlite3.Connection) -> None:
        self._generation = self._database.generation
        self._forget_what_is_stored()
        self._settings, paths, versions = db.execute("SELECT * FROM noted").fetchone() or [""] * 3
        try:
            pairs = zip(paths.split("\0"), versions.split("\0"), strict=True)
            self._noted = dict(pairs) if paths else {}
        except ValueError as error:
            raise Damaged from error

    def _forget_what_is_stored(self) -> None:
        for known in (self._indexed, self._parsed, self._added):
            known.clear()

    def _index_files(
        self, db: sqlite3.Connection, state: records.Pages, paths: Collection[str]
    ) -> None:
        """Index a state's files, once. `paths` must include all that the noted state lacks."""
        if state not in self._indexed:
            records.add_files(db, list(filterfalse(self._noted.__contains__, paths)))
            self._indexed.add(state)

    def _parse_pages(self, db: sqlite3.Connection, state: records.Pages) -> None:
        if state not in self._parsed:
            base, own_revisions = state.origin()
            if base:
                self._parse_pages(db, base)
            self._add_pages(db, state, new_or_changed(self._noted, own_revisions))
            self._parsed.add(state)

    def _add_pages(self, db: sqlite3.Connection, state: records.Pages, paths: list[str]) -> None:
        revisions = state.revisions
        if new := [path for path in paths if (path, revisions[path]) not in self._added]:
            records.add_pages(db, state, new)
            self._added.update((path, revisions[path]) for path in new)

    def _note(self, db: sqlite3.Connection, state: State) -> None:
        while self._noted is not state.versions:
            noted, versions = self._noted, state.versions
            settings = repr((state.settings, state.may_be_foreign))
            changed = differing(noted, versions)
            present = sorted(filter(versions.__contains__, changed))
            self._add_pages(db, state, [path for path in present if path in state.revisions])
            records.complete(db, state, present if noted else ())  # For `reached_by`.
            if versions is not state.versions:  # A page changed while it was read.
                continue
            self._index_files(db, state, present)
            self._parsed.add(state)
            if settings != self._settings:
                page_table.drop_all(db)
            elif changed:
                page_table.mark_stale(db, state.reached_by(changed, noted))
            else:
                self._noted = versions
                return
            db.execute("DELETE FROM noted")
            row = (settings, "\0".join(versions), "\0".join(versions.values()))
            db.execute("INSERT INTO noted VALUES (?, ?, ?)", row)
            self._settings, self._noted = settings, versions
            self._drop_old_records(db, len(state.revisions))

    def _drop_old_records(self, db: sqlite3.Connection, pages: int) -> None:
        room = (1 + _SPARE_SHARE) * pages + _SPARE_RECORDS
        if records.count_places(db) > room * (_MORE_ROOM if self._has_dropped_records else 1):
            records.keep_only(db, self._noted)
            self._forget_what_is_stored()
            self._has_dropped_records = True
