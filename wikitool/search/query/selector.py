"""Find the pages that pass a filter, without opening any."""

from collections.abc import Collection

from wikitool.errors import WikiError
from wikitool.page.links import scan_text
from wikitool.page.names import anchor_key, fold
from wikitool.page.tags import tag_key
from wikitool.search.query.filters import Condition, Filter, read_condition
from wikitool.search.query.tables import FIELDS, TAG_KEY, FieldRow, term_of
from wikitool.search.query.values import Comparable, comparable, compare, is_plain_number, sort_key
from wikitool.wiki.catalog.sql import ANY
from wikitool.wiki.lookup import find_file
from wikitool.wiki.snapshot import Snapshot
from wikitool.wiki.tables import linking_to

_OUTCOMES = {"=": (0,), "<": (-1,), "<=": (-1, 0), ">": (1,), ">=": (0, 1)}


class Selector:
    """Answers queries on one state of a wiki, and warns of fields that no page has."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.warnings: list[str] = []
        self._snapshot = snapshot

    def select(self, only: Filter) -> set[str]:
        snapshot = self._snapshot
        conditions = list(map(read_condition, only.where))
        if only.type:
            conditions.append(Condition("type", "=", only.type))
        chosen = set(snapshot.roles.pages)
        if snapshot.settings.templates:
            chosen = {path for path in chosen if not snapshot.settings.is_template(path)}
        for tag in only.tags:
            chosen &= self._with_text(TAG_KEY, tag_key(tag))
        for name in only.links_to:
            chosen &= set(linking_to(snapshot, [find_file(snapshot, name)]))
        # What an index answers comes first, and leaves fewer values to compare one by one.
        for condition in sorted(conditions, key=lambda each: not _is_indexed(each)):
            passing = self._passing(condition, chosen)
            chosen = chosen - passing if condition.is_negated else chosen & passing
        return chosen

    def sorted_by(self, field: str, paths: list[str], is_reversed: bool) -> list[str]:
        """Sort the paths by the field's first value, stably. Pages without it come last."""
        rows = self._rows(fold(field), paths)
        among_dates = any(row.kind == "date" for row in rows)
        keys = {
            row.path: sort_key(Comparable(row.kind, row.value), among_dates)
            for row in reversed(rows)
        }
        keyed = sorted(filter(keys.__contains__, paths), key=keys.__getitem__, reverse=is_reversed)
        return keyed + [path for path in paths if path not in keys]

    def _passing(self, condition: Condition, among: set[str]) -> set[str]:
        """The pages with a value that meets the condition, as if it were not negated."""
        field, wanted = fold(condition.key), comparable(condition.value)
        if not condition.operator:
            return self._with_field(field)
        if condition.operator == "=" and field == "tags":
            return self._with_text(TAG_KEY, tag_key(condition.value))
        linking = self._linking(field, condition.value) if condition.operator == "=" else set()
        if _is_indexed(condition):
            if not (found := self._with_text(field, wanted.order) | linking):
                self._with_field(field)  # For its warning.
            return found
        rows = self._rows(field, among)
        if condition.operator == "=":
            rows = [row for row in rows if not _is_another_id(row, condition)]
        values = {(row.kind, row.value) for row in rows}
        outcomes = {value: compare(Comparable(*value), wanted) for value in values}
        if wanted.kind == "text" and set(outcomes.values()) == {None}:
            raise _incomparable(condition, rows[0])
        passing = _OUTCOMES[condition.operator]
        return linking | {row.path for row in rows if outcomes[row.kind, row.value] in passing}

    def _linking(self, field: str, wanted: str) -> set[str]:
        """The pages whose field is a link to the page that `wanted` names, in any spelling."""
        snapshot = self._snapshot
        is_link = wanted.startswith("[")
        place = self._place_of(wanted if is_link else f"[[{wanted}]]", snapshot.settings.home)
        if not place:
            return set()
        suspects = linking_to(snapshot, [place[0]])
        rows = snapshot.table(FIELDS).where(f"field = ? AND path IN {ANY}", field, suspects)
        return {row.path for row in rows if self._place_of(row.written, row.path) == place}

    def _place_of(self, text: str, page: str) -> tuple[str, str] | None:
        """The file and the anchor that a text leads to, if it is one link."""
        links = scan_text(text) if text.endswith(("]]", ")")) else []
        file = self._snapshot.resolver.resolve(links[0].target, page).path if links else ""
        return (file, anchor_key(links[0].anchor)) if file and len(links) == 1 else None

    def _with_text(self, field: str, text: str) -> set[str]:
        return self._pages("term = ?", term_of(field, text))

    def _with_field(self, field: str) -> set[str]:
        """The pages that have this field. If no page has it, a warning is added."""
        found = self._pages("field = ?", field)
        if not found and (warning := self._unknown(field)) not in self.warnings:
            self.warnings.append(warning)
        return found

    def _rows(self, field: str, paths: Collection[str]) -> list[FieldRow]:
        rows = self._snapshot.table(FIELDS).where(f"field = ? AND path IN {ANY}", field, paths)
        if not rows:
            self._with_field(field)  # For its warning.
        return rows

    def _pages(self, condition: str, value: str) -> set[str]:
        query = f"SELECT path FROM fields WHERE {condition}"
        return {path for (path,) in self._snapshot.table(FIELDS).select(query, value)}

    def _unknown(self, field: str) -> str:
        from difflib import get_close_matches

        used = self._snapshot.table(FIELDS).select("SELECT DISTINCT field FROM fields")
        near = get_close_matches(field, [name for (name,) in used], 1)
        return f"no page has the field `{field}`" + (f"; did you mean `{near[0]}`?" if near else "")


def _is_indexed(condition: Condition) -> bool:
    """The index can answer only for equal texts: numbers and dates have many spellings."""
    return condition.operator == "=" and comparable(condition.value).kind == "text"


def _is_another_id(row: FieldRow, condition: Condition) -> bool:
    """Whether two numbers differ as ids, as `0042` and `42` do. Amounts compare by value."""
    if row.kind != "number" or comparable(condition.value).kind != "number":
        return False
    are_amounts = row.is_amount and is_plain_number(condition.value) and not condition.is_quoted
    return not are_amounts and fold(row.written.strip("[]")) != fold(condition.value.strip("[]"))


def _incomparable(condition: Condition, example: FieldRow) -> WikiError:
    message = f"`{condition.key}` holds {example.kind}s, and {condition.value!r} is none"
    hint = "write a date as 2026-03-01 or 2026-03, and a number in digits"
    return WikiError("bad-filter", message, hint)
