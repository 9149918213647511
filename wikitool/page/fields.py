"""Read a page's frontmatter fields. Values are always text, lists or mappings."""

from collections.abc import Mapping
from typing import Any, TypeAlias

Value: TypeAlias = str | list["Value"] | dict[str, "Value"]

# What wikis call these two fields. A wiki's settings may name another.
SUMMARY_FIELDS = ("description", "summary", "abstract", "tldr")
DATE_FIELDS = ("updated", "last_updated", "last-updated", "modified", "date_modified", "lastmod")


def as_list(value: Value) -> list[Value]:
    if isinstance(value, list):
        return value
    return [] if value == "" else [value]


def text_of(fields: Mapping[str, Any], key: str) -> str:
    """A field as one line; empty if it is absent, a list or a mapping."""
    value = fields.get(key)
    return " ".join(value.split()) if isinstance(value, str) else ""


def texts_of(fields: Mapping[str, Any], key: str) -> list[str]:
    items = as_list(fields.get(key, ""))
    return [" ".join(item.split()) for item in items if isinstance(item, str) and item.strip()]


def first_text(fields: Mapping[str, Any], *keys: str) -> str:
    """The first of these fields that is filled in."""
    for key in keys:
        if fields.get(key):
            return text_of(fields, key)
    return ""
