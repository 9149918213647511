"""The catalog's record of each page, by git's blob id, and the indexes that find a file by name.

A record depends on a page's bytes alone, so it never goes out of date and serves the work tree, a
planned edit and any commit alike. The indexes hold the files of several states at once, so each
query filters its rows by the state that asks.

A record may at first be only a `Head`, which a first search takes from each page as it indexes it.
That is enough to find titles and sources. The rest is parsed when a question needs it.
"""

import sqlite3
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, TypeVar

from wikitool.page.names import fold_all, mentioned_names, squash, squash_all, stems
from wikitool.page.outline import Outline, Source
from wikitool.page.spellings import in_a_summary_folder
from wikitool.wiki.catalog.packing import Unpacker, pack
from wikitool.wiki.catalog.sql import ANY, listed

if TYPE_CHECKING:
    from wikitool.page.model import Page

T = TypeVar("T")

# Outlines are large, so they are kept out of `records`, which every search by name joins.
# `places` pairs each blob with the paths at which some state has it.
SCHEMA = """
CREATE TABLE IF NOT EXISTS records (
    id INTEGER PRIMARY KEY, blob UNIQUE, source, is_summary, retraction, is_head);
CREATE INDEX IF NOT EXISTS retracted ON records (blob) WHERE retraction NOTNULL;
CREATE INDEX IF NOT EXISTS sources ON records (blob) WHERE source NOTNULL;
CREATE INDEX IF NOT EXISTS heads ON records (blob) WHERE is_head;
CREATE TABLE IF NOT EXISTS outlines (id INTEGER PRIMARY KEY, outline);
CREATE TABLE IF NOT EXISTS titles (name, id, PRIMARY KEY (name, id)) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS mentions (name, id, PRIMARY KEY (name, id)) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS measures (kind, blob, value, PRIMARY KEY (kind, blob)) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS places (
    blob, path, name, is_summary, PRIMARY KEY (blob, path)) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS places_by_name ON places (name);
CREATE INDEX IF NOT EXISTS summaries ON places (is_summary) WHERE is_summary;
CREATE TABLE IF NOT EXISTS file_names (name, path, PRIMARY KEY (name, path)) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS shared_names (name PRIMARY KEY) WITHOUT ROWID;
"""
_WITH_PLACES = "CROSS JOIN records USING (id) CROSS JOIN places USING (blob)"
_unpack_outline, _unpack_source = Unpacker(Outline), Unpacker(Source)


class Pages(Protocol):
    """The files and pages of one state of a wiki."""

    @property
    def files(self) -> Collection[str]: ...

    @property
    def revisions(self) -> dict[str, str]:
        """Each page's blob id."""

    def origin(self) -> "tuple[Pages | None, Mapping[str, str]]":
        """The state that this one was planned from, if any, and the revisions that differ."""

    def reread(self, path: str) -> "Page":
        """Read and parse a page. If it has just changed, `revisions` is updated."""

    def in_parallel(
        self, work: Callable[[list[str]], Iterable[T]], paths: list[str]
    ) -> Iterator[T]: ...


class Measure(NamedTuple):
    """A cached function of a page's text. Few calls need it, so it is not in the record."""

    name: str
    take: "Callable[[Page], bytes]"


class Head(NamedTuple):
    """The part of a record that comes from the frontmatter."""

    blob: str
    source: bytes | None
    is_summary: bool
    retraction: str | None
    titles: str  # Squashed, as a JSON array.


def head_of(blob: str, page: "Page") -> Head:
    titles = {squash(title) for title in (page.text_of("title"), *page.aliases) if title}
    source = pack(page.source) if page.source else None
    return Head(blob, source, page.is_summary, page.retraction or None, listed(titles))


def add_heads(db: sqlite3.Connection, heads: Collection[Head]) -> None:
    query = "INSERT OR IGNORE INTO records VALUES (NULL, ?, ?, ?, ?, TRUE)"
    db.executemany(query, [head[:4] for head in heads])
    _add_names(db, "titles", [(head.titles, head.blob) for head in heads])


def add_files(db: sqlite3.Connection, paths: Collection[str]) -> None:
    names = folded_names(paths)
    db.executemany("INSERT OR IGNORE INTO file_names VALUES (?, ?)", zip(names, paths, strict=True))
    shared = f"SELECT name FROM file_names WHERE name IN {ANY} GROUP BY name HAVING count(*) > 1"
    db.execute(f"INSERT OR IGNORE INTO shared_names {shared}", [listed(names)])


def add_pages(db: sqlite3.Connection, pages: Pages, paths: list[str]) -> None:
    """Index these pages, and parse those whose bytes have no record yet, not even a head."""
    revisions = pages.revisions
    # More than one round is needed only if files change while they are read.
    while unseen := _without_records(db, {revisions[path]: path for path in paths}):
        _parse_all(db, pages, unseen)
    columns = paths, squash_all(stems(paths)), map(in_a_summary_folder, paths)
    places = "SELECT blob, ?, ?, ? OR is_summary FROM records WHERE blob = ?"
    rows = zip(*columns, map(revisions.get, paths), strict=True)
    db.executemany(f"INSERT OR IGNORE INTO places {places}", rows)


def complete(db: sqlite3.Connection, pages: Pages, paths: Collection[str] | None = None) -> None:
    """Parse the pages whose records are only heads: of these pages, or of all."""
    revisions, heads = pages.revisions, "records CROSS JOIN places USING (blob) WHERE is_head"
    if paths is None:
        due = _paths_in(db, pages, heads)
    else:
        blobs = listed([revisions[path] for path in paths if path in revisions])
        due = _paths_in(db, pages, f"{heads} AND blob IN {ANY}", blobs)
    if due:
        _parse_all(db, pages, due)
        add_pages(db, pages, due)  # One may have changed while it was read.


def count_places(db: sqlite3.Connection) -> int:
    count: int = db.execute("SELECT count(*) FROM places").fetchone()[0]
    return count


def keep_only(db: sqlite3.Connection, versions: Mapping[str, str]) -> None:
    """Delete all rows that the state with these versions does not need."""
    places = db.execute("SELECT blob, path FROM places").fetchall()
    gone = [(blob, path) for blob, path in places if versions.get(path) != blob]
    db.executemany("DELETE FROM places WHERE blob = ? AND path = ?", gone)
    db.execute(f"DELETE FROM file_names WHERE path NOT IN {ANY}", [listed(versions)])
    for table in ("records", "measures"):
        db.execute(f"DELETE FROM {table} WHERE blob NOT IN (SELECT blob FROM places)")
    for table in ("outlines", "titles", "mentions"):
        db.execute(f"DELETE FROM {table} WHERE id NOT IN (SELECT id FROM records)")


def outlines(db: sqlite3.Connection, blobs: Collection[str]) -> dict[str, Outline]:
    query = f"SELECT blob, outline FROM records CROSS JOIN outlines USING (id) WHERE blob IN {ANY}"
    return {blob: _unpack_outline(packed) for blob, packed in db.execute(query, [listed(blobs)])}


def files_named(db: sqlite3.Connection, folded_name: str) -> list[str]:
    rows = db.execute("SELECT path FROM file_names WHERE name = ?", [folded_name])
    return [path for (path,) in rows]


def namesakes(db: sqlite3.Connection) -> list[str]:
    """The paths that share their file name with another path, in any indexed state."""
    query = "SELECT path FROM shared_names CROSS JOIN file_names USING (name)"
    return [path for (path,) in db.execute(query)]


def pages_titled(db: sqlite3.Connection, pages: Pages, squashed: str) -> list[str]:
    return _paths_in(db, pages, f"titles {_WITH_PLACES} WHERE titles.name = ?", squashed)


def pages_named(db: sqlite3.Connection, pages: Pages, squashed: str) -> list[str]:
    return _paths_in(db, pages, "places WHERE name = ?", squashed)


def pages_mentioning(db: sqlite3.Connection, pages: Pages, squashed: Collection[str]) -> list[str]:
    complete(db, pages)
    rows = f"mentions {_WITH_PLACES} WHERE mentions.name IN {ANY}"
    return _paths_in(db, pages, rows, listed(squashed))


def summary_pages(db: sqlite3.Connection, pages: Pages) -> list[str]:
    """The pages that are summaries, by their type or by their folder."""
    return _paths_in(db, pages, "places INDEXED BY summaries WHERE is_summary")


def retractions(db: sqlite3.Connection, pages: Pages) -> dict[str, str]:
    """The reason of each page that has `status: retracted`, in the order of their paths."""
    return _column_by_page(db, pages, "retraction", index="retracted")


def source_pages(db: sqlite3.Connection, pages: Pages) -> dict[str, Source]:
    """Each source page's record of its source, in the order of their paths."""
    packed = _column_by_page(db, pages, "source", index="sources")
    return {path: _unpack_source(source) for path, source in packed.items()}


def _column_by_page(
    db: sqlite3.Connection, pages: Pages, column: str, index: str
) -> dict[str, Any]:
    table, revisions = f"records INDEXED BY {index} CROSS JOIN places USING (blob)", pages.revisions
    rows = db.execute(f"SELECT path, blob, {column} FROM {table} WHERE {column} NOTNULL")
    return {path: value for path, blob, value in sorted(rows) if revisions.get(path) == blob}


def measures(
    db: sqlite3.Connection, pages: Pages, paths: Collection[str], measure: Measure
) -> dict[str, bytes]:
    """`measure` of each of these pages. It is computed once for each blob, on first use."""

    def take(part: list[str]) -> Iterator[tuple[str, bytes]]:
        for path in part:
            value = measure.take(pages.reread(path))
            yield revisions[path], value

    revisions = pages.revisions
    query = f"SELECT blob, value FROM measures WHERE kind = ? AND blob IN {ANY}"
    known = dict(db.execute(query, [measure.name, listed([revisions[path] for path in paths])]))
    unseen = [path for path in paths if revisions[path] not in known]
    for blob, value in pages.in_parallel(take, unseen):
        known[blob] = value
        db.execute("REPLACE INTO measures VALUES (?, ?, ?)", (measure.name, blob, value))
    return {path: known[revisions[path]] for path in paths}


def by_folded_name(paths: Collection[str]) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for name, path in zip(folded_names(paths), paths, strict=True):
        found.setdefault(name, []).append(path)
    return found


def folded_names(paths: Iterable[str]) -> list[str]:
    return fold_all([path.rpartition("/")[2] for path in paths])


def _paths_in(db: sqlite3.Connection, pages: Pages, rows: str, *parameters: object) -> list[str]:
    revisions = pages.revisions
    found = db.execute(f"SELECT path, blob FROM {rows}", parameters)
    return sorted({path for path, blob in found if revisions.get(path) == blob})


def _without_records(db: sqlite3.Connection, paths_by_blob: dict[str, str]) -> list[str]:
    query = "SELECT value FROM json_each(?) WHERE value NOT IN (SELECT blob FROM records)"
    return [paths_by_blob[blob] for (blob,) in db.execute(query, [listed(paths_by_blob)])]


def _add_names(db: sqlite3.Connection, table: str, rows: list[tuple[str, str]]) -> None:
    """Each row is a JSON array of names, and the blob id of their record."""
    names = "SELECT value, records.id FROM records CROSS JOIN json_each(?) WHERE blob = ?"
    db.executemany(f"INSERT OR IGNORE INTO {table} {names}", rows)


def _parse(pages: Pages, path: str) -> tuple[Head, bytes, str]:
    """A page's head, its packed outline, and a JSON array of the names in its links."""
    from wikitool.page.record import outline_of

    page = pages.reread(path)
    outline, source = outline_of(page), page.source
    named = [link.name for link in page.all_links] + [each.target.name for each in page.citations]
    mentions = mentioned_names([*named, *(source.files if source else ())])
    return head_of(pages.revisions[path], page), pack(outline), listed(mentions)


def _parse_all(db: sqlite3.Connection, pages: Pages, paths: list[str]) -> None:
    for part in pages.in_parallel(lambda part: [[_parse(pages, path) for path in part]], paths):
        add_heads(db, [head for head, _, _ in part])
        _add_names(db, "mentions", [(mentions, head.blob) for head, _, mentions in part])
        outlines = [(outline, head.blob) for head, outline, _ in part]
        query = "INSERT OR IGNORE INTO outlines SELECT id, ? FROM records WHERE blob = ?"
        db.executemany(query, outlines)
        blobs = listed(head.blob for head, _, _ in part)
        db.execute(f"UPDATE records SET is_head = FALSE WHERE blob IN {ANY}", [blobs])
