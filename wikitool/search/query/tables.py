"""The rows that queries are answered from: one for each value of a field, and each tag."""

import hashlib
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Any, NamedTuple

from wikitool.page.fields import DATE_FIELDS, Value
from wikitool.page.names import fold
from wikitool.page.yaml_text import Text, fields_as_written
from wikitool.search.query.values import Kind, comparable, is_plain_number
from wikitool.wiki.catalog.page_table import Derivation
from wikitool.wiki.settings import Settings
from wikitool.wiki.snapshot import Snapshot

DATE_KEY = "updated"
TAG_KEY = "#"  # No YAML key starts so, unless it is quoted.
_LONGEST_TERM = 100

_comparable = lru_cache(4096)(comparable)  # Types, tags and dates recur on many pages.


class FieldRow(NamedTuple):
    path: str
    field: str  # Folded. One inside a mapping is `outer.inner`.
    kind: Kind
    value: Any  # As `Comparable.order`.
    term: str  # The field with its value, so that an index finds equal texts.
    written: str = ""  # A number or a link, as the page has it.
    is_amount: bool = False  # It is a plain number without quote marks, so `4.0` equals `4`.


def term_of(field: str, value: object) -> str:
    term = f"{field}={value}"
    if len(term) <= _LONGEST_TERM:
        return term
    return hashlib.sha256(term.encode(errors="replace")).hexdigest()


def fields_of(fields: Mapping[str, Value], settings: Settings) -> dict[str, Value]:
    """A page's fields under the names that a query may use.

    `updated` is the page's date, whatever the page calls it.
    """
    named: dict[str, Value] = {}
    for key, value in fields.items():
        named.setdefault(fold(key), value)
        if isinstance(value, dict):
            named |= {f"{fold(key)}.{fold(inner)}": each for inner, each in value.items()}
    dates = (fields.get(key) for key in (settings.date_field, *DATE_FIELDS))
    if not named.get(DATE_KEY) and (own_date := next(filter(None, dates), None)):
        named[DATE_KEY] = own_date
    return named


def _texts(value: Value) -> Iterator[str]:
    if isinstance(value, str):
        if value.strip():
            yield value
        return
    match value:
        case [[str(name)]]:  # To YAML, an unquoted `[[Name]]` is a list in a list.
            yield f"[[{name}]]"
            return
    for item in value.values() if isinstance(value, dict) else value:
        yield from _texts(item)


def with_parents(tag: str) -> list[str]:
    """As in Obsidian, a page tagged `animal/otter` is found under `animal` too."""
    parts = tag.split("/")
    return ["/".join(parts[:depth]) for depth in range(1, len(parts) + 1)]


def _quoted_values(snapshot: Snapshot, path: str) -> set[tuple[str, str]]:
    """Each field of a page with each of its values that stands in quote marks."""
    tree = snapshot.page(path).tree
    fields = fields_of(fields_as_written(tree) if tree else {}, snapshot.settings)
    pairs = ((field, text) for field, value in fields.items() for text in _texts(value))
    return {(field, text.strip()) for field, text in pairs if isinstance(text, Text)}


def _field_rows(snapshot: Snapshot, paths: list[str]) -> Iterator[FieldRow]:
    for path, outline in snapshot.outlines(paths):
        quoted = None
        for field, value in fields_of(outline.fields, snapshot.settings).items():
            for text in map(str.strip, _texts(value)):
                kind, order = _comparable(text)
                row = FieldRow(path, field, kind, order, term_of(field, order))
                if kind == "number":
                    # The outline has no quote marks, which tell the version "1.10" from 1.1.
                    if "." in text and quoted is None:
                        quoted = _quoted_values(snapshot, path)
                    is_quoted = "." in text and (field, text) in (quoted or ())
                    is_amount = is_plain_number(text) and not is_quoted
                    yield row._replace(written=text, is_amount=is_amount)
                else:
                    yield row._replace(written=text) if text.startswith("[") else row
        for tag in dict.fromkeys(each for own in outline.tags for each in with_parents(own)):
            yield FieldRow(path, TAG_KEY, "text", tag, term_of(TAG_KEY, tag))


FIELDS = Derivation(_field_rows).table("fields", FieldRow, indexed=("field", "term"))
