"""Find the pages that pass a filter, without opening any."""

from collections.abc import Iterable

from wikitool.errors import WikiError
from wikitool.page.names import fold
from wikitool.page.tags import tag_key
from wikitool.query.filters import Condition, Filter, read_condition
from wikitool.query.tables import FIELDS, TAG_KEY, FieldRow, term_of
from wikitool.query.values import Comparable, comparable, compare, sort_key
from wikitool.wiki.lookup import find_file
from wikitool.wiki.snapshot import Snapshot
from wikitool.wiki.tables import LINKS

_OUTCOMES = {"=": (0,), "<": (-1,), "<=": (-1, 0), ">": (1,), ">=": (0, 1)}


class Selector:
    """Answers queries on one state of a wiki, and warns of fields that no page has."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.warnings: list[str] = []
        self._snapshot = snapshot
        self._rows: dict[str, list[FieldRow]] = {}

    def select(self, only: Filter) -> set[str]:
        conditions = list(map(read_condition, only.where))
        if only.type:
            conditions.append(Condition("type", "=", only.type))
        chosen = set(self._snapshot.roles.pages)
        if self._snapshot.settings.templates:
            chosen = {path for path in chosen if not self._snapshot.settings.is_template(path)}
        for condition in conditions:
            if condition.is_negated:
                chosen -= self._passing(condition)
            else:
                chosen &= self._passing(condition)
        for tag in only.tags:
            chosen &= self._with_text(TAG_KEY, tag_key(tag))
        for name in only.links_to:
            target = find_file(self._snapshot, name)
            chosen &= {row.path for row in self._snapshot.rows_with(LINKS, "target", [target])}
        return chosen

    def sorted_by(self, field: str, paths: Iterable[str], is_reversed: bool) -> list[str]:
        """By the field's first value. Pages without it come last, and ties stay as they were."""
        listed = list(paths)
        wanted = set(listed)
        rows = [row for row in self._rows_of(fold(field)) if row.path in wanted]
        among_dates = any(row.kind == "date" for row in rows)
        keys = {
            row.path: sort_key(Comparable(row.kind, row.value), among_dates)
            for row in reversed(rows)
        }
        keyed = sorted(filter(keys.__contains__, listed), key=keys.__getitem__, reverse=is_reversed)
        return keyed + [path for path in listed if path not in keys]

    def _passing(self, condition: Condition) -> set[str]:
        """The pages with a value that meets the condition, as if it were not negated."""
        field, wanted = fold(condition.key), comparable(condition.value)
        if not condition.operator:
            return {row.path for row in self._rows_of(field)}
        if condition.operator == "=" and wanted.kind == "text":
            if field == "tags":
                return self._with_text(TAG_KEY, tag_key(condition.value))
            if found := self._with_text(field, wanted.order):
                return found
        rows = self._rows_of(field)
        values = {(row.kind, row.value) for row in rows}
        outcomes = {value: compare(Comparable(*value), wanted) for value in values}
        if condition.operator != "=" and set(outcomes.values()) == {None}:
            raise _incomparable(condition, rows[0])
        passing = _OUTCOMES[condition.operator]
        return {row.path for row in rows if outcomes[row.kind, row.value] in passing}

    def _with_text(self, field: str, text: str) -> set[str]:
        rows = self._snapshot.rows_with(FIELDS, "term", [term_of(field, text)])
        return {row.path for row in rows if row.value == text and row.field == field}

    def _rows_of(self, field: str) -> list[FieldRow]:
        if field not in self._rows:
            self._rows[field] = self._snapshot.rows_with(FIELDS, "field", [field])
            if not self._rows[field]:
                self.warnings.append(self._unknown(field))
        return self._rows[field]

    def _unknown(self, field: str) -> str:
        from difflib import get_close_matches

        near = get_close_matches(field, self._snapshot.counts(FIELDS, "field"), 1)
        return f"no page has the field `{field}`" + (f"; did you mean `{near[0]}`?" if near else "")


def _incomparable(condition: Condition, example: FieldRow) -> WikiError:
    message = f"{condition.value!r} cannot be compared with `{condition.key}`, which holds "
    hint = "write a date as 2026-03-01 or 2026-03, and a number in digits"
    return WikiError("bad-filter", message + f"{example.kind}s".replace("texts", "words"), hint)
