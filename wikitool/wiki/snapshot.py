"""One state of a wiki: the work tree, a planned edit, or a git tree. Every check runs on any."""

from collections.abc import Collection, Mapping, Sequence
from functools import partial
from typing import Any, TypeVar

from wikitool.lazy import lazy
from wikitool.wiki.blobs import TOO_LARGE
from wikitool.wiki.catalog.page_table import PageTable, Rows
from wikitool.wiki.catalog.refresh import differing
from wikitool.wiki.contents import Contents
from wikitool.wiki.reach import reached
from wikitool.wiki.resolver import Resolver

Row = TypeVar("Row", bound=tuple[Any, ...])


class Snapshot(Contents):
    """A state's contents, and what follows from the links between them."""

    @lazy
    def resolver(self) -> Resolver:
        return Resolver(self)

    @property
    def too_large_pages(self) -> Sequence[str]:
        """The pages on disk or in a plan that were not read, so their outlines show no links."""
        return sorted(path for path, blob in self.revisions.items() if blob == TOO_LARGE)

    def table(self, table: PageTable[Row]) -> Rows[Row]:
        """A table's rows as they are in this state."""
        return Rows(table, partial(self.catalog.refresher.ask_table, self, table.derivation))

    def rows(self, table: PageTable[Row]) -> list[Row]:
        """All of a table, read once for this state."""
        if table not in self._views:
            self._views[table] = self.table(table).at(None)
        rows: list[Row] = self._views[table]
        return rows

    def unkept_rows(self, table: PageTable[Row], paths: Collection[str]) -> list[Row]:
        """These pages' rows, derived anew, so that the tables go on describing another state."""
        return [row for row in table.derivation.rows_of(self, paths) if type(row) is table.row]

    def reached_since(self, old_versions: Mapping[str, str]) -> set[str]:
        """The files whose versions differ from these, and the pages that they can reach."""
        return self.reached_by(differing(old_versions, self.versions), old_versions)

    def reached_by(self, changed: set[str], old_versions: Mapping[str, str]) -> set[str]:
        return reached(self, self.resolver, changed, old_versions)
