"""`list`: the pages that pass a filter, in some order, with some of their fields."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from wikitool.defaults import LISTED_PAGES
from wikitool.page.fields import Value
from wikitool.page.names import fold, stem
from wikitool.result import Result
from wikitool.search.query.filters import Filter, read_condition
from wikitool.search.query.selector import Selector
from wikitool.search.query.tables import fields_of
from wikitool.wiki.handle import WikiHandle
from wikitool.wiki.snapshot import Snapshot
from wikitool.wiki.tables import PAGES


class ListedPage(NamedTuple):
    path: str
    title: str
    fields: dict[str, Value]  # Those that were asked for, and that the page has.


@dataclass
class Listing(Result):
    total: int
    pages: list[ListedPage]


def list_pages(
    wiki: WikiHandle,
    only: Filter,
    *,
    sort: str = "",
    fields: Sequence[str] = (),
    limit: int = LISTED_PAGES,
) -> Listing:
    """`sort` is a field, after a minus for descending order. A limit of 0 means all.

    Without `fields`, those that the conditions and the order use are shown.
    """
    snapshot = wiki.snapshot()
    selector = Selector(snapshot)
    paths = sorted(selector.select(only))
    key, is_reversed = sort.strip().removeprefix("-"), sort.strip().startswith("-")
    if key == "title":
        titles = _titles(snapshot, paths)
        paths.sort(key=lambda path: fold(titles[path]), reverse=is_reversed)
    elif key == "path":
        paths.sort(reverse=is_reversed)
    elif key:
        paths = selector.sorted_by(key, paths, is_reversed)
    names = [name.strip() for each in fields for name in each.split(",") if name.strip()]
    if not names:
        used = [*(read_condition(each).key for each in only.where), key]
        names = [name for name in used if name not in ("", "title", "path")]
    listed = paths[: limit or None]
    titles = _titles(snapshot, listed)
    pages = [ListedPage(path, titles[path], _fields(snapshot, path, names)) for path in listed]
    return Listing(len(paths), pages, warnings=selector.warnings)


def _titles(snapshot: Snapshot, paths: list[str]) -> dict[str, str]:
    return {row.path: row.title or stem(row.path) for row in snapshot.table(PAGES).at(paths)}


def _fields(snapshot: Snapshot, path: str, names: list[str]) -> dict[str, Value]:
    if not names:
        return {}
    own = fields_of(snapshot.outline(path).fields, snapshot.settings)
    return {name: own[fold(name)] for name in names if fold(name) in own}
