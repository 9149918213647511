"""Give a value the shape that its field must have, or refuse it."""

from wikitool.errors import WikiError
from wikitool.page.fields import DATE_FIELDS, SUMMARY_FIELDS, Value
from wikitool.page.tags import split_tags
from wikitool.page.yaml_text import render
from wikitool.page.yaml_tree import BadYaml, read_yaml
from wikitool.wiki.settings import Settings

LIST_FIELDS = ("sources", "tags", "aliases")
_DATES = ("created", "stale_after", *DATE_FIELDS)
_TEXTS = ("title", "type", "raw", "sha256", "supersedes", *SUMMARY_FIELDS)
_MOST_LEVELS = 10


def shaped(key: str, value: Value, settings: Settings) -> Value:
    """The value to set the field to."""
    if not key.strip():
        raise WikiError("bad-value", "a field's name is empty", "write it as in {status: stable}")
    value = _with_links_quoted(value)
    if value == "":
        return value
    if key in LIST_FIELDS:
        return list(dict.fromkeys(_texts(key, value))) if key != "sources" else _items(key, value)
    if not _holds_one_value(key, settings):
        return value
    if isinstance(value, list) and len(value) == 1:
        value = value[0]
    if not isinstance(value, str):
        raise _wrong_shape(key, value, "one text")
    if key in (*_DATES, settings.date_field) and not any(map(str.isdigit, value)):
        raise _wrong_shape(key, value, "a date such as 2026-03-01")
    return value


def shaped_items(key: str, value: Value, settings: Settings) -> list[Value]:
    """The items to add to the field."""
    if _holds_one_value(key, settings):
        hint = "use `set` to change it"
        raise WikiError("bad-value", f"`{key}` holds one value, so none can be added", hint)
    value = _with_links_quoted(value)
    return [*_texts(key, value)] if key in ("tags", "aliases") else _items(key, value)


def unquoted_link(value: Value) -> str | None:
    """The name in a `[[Name]]` that was left unquoted, and so reached us as a list in a list."""
    match value:
        case [[str(name)]]:
            return name
    return None


def _holds_one_value(key: str, settings: Settings) -> bool:
    return key in (*_TEXTS, *_DATES, settings.date_field, settings.summary_field)


def _with_links_quoted(value: Value) -> Value:
    if name := unquoted_link(value):
        return f"[[{name}]]"
    return [_with_links_quoted(item) for item in value] if isinstance(value, list) else value


def _items(key: str, value: Value) -> list[Value]:
    if isinstance(value, list):
        return value
    # A list that was typed as one text, as in `--set tags=[a,b]`.
    if key in LIST_FIELDS and isinstance(value, str) and value[:1] + value[-1:] == "[]":
        try:
            tree = None if value.startswith("[[") else read_yaml(value, _MOST_LEVELS)
        except BadYaml:
            tree = None
        if tree and isinstance(tree.value, list):
            return list(map(_with_links_quoted, tree.value))
    return [value] if value else []


def _texts(key: str, value: Value) -> list[str]:
    items = _items(key, value)
    texts = [item for item in items if isinstance(item, str)]
    if texts != items:
        raise _wrong_shape(key, value, "a list of texts")
    if key == "tags" and texts == [value] and len(tags := split_tags(texts[0])) > 1:
        return tags
    return texts


def _wrong_shape(key: str, value: Value, shape: str) -> WikiError:
    message = f"`{key}` must be {shape}, not {render(value)[:80]}"
    hint = "give it in that shape, and quote text that holds a comma"
    return WikiError("bad-value", message, hint)
