"""Read a tool's arguments as models really send them.

The SDK drops an argument that it does not know, so a misspelt `dry_run` would publish. It also
refuses the rest in pydantic's words, with no next step, and without counting the call.
"""

import json
from collections.abc import Mapping
from contextlib import suppress
from difflib import get_close_matches
from typing import Any

from pydantic import JsonValue, TypeAdapter

from wikitool.errors import WikiError
from wikitool.page.secrets import redact
from wikitool.result import clipped, some

Schema = Mapping[str, Any]

# Every number that a tool takes is a count or an offset.
_LARGEST_NUMBER = 10**9
_LONGEST_ECHO = 60
_SHAPES = {
    "string": "text",
    "integer": f"a whole number from 0 to {_LARGEST_NUMBER}",
    "boolean": "true or false",
    "object": "an object",
}
_JSON: TypeAdapter[JsonValue] = TypeAdapter(JsonValue)
_INTEGER = TypeAdapter(int)
_BOOLEAN = TypeAdapter(bool)


def read_arguments(tool: str, schema: Schema, given: Mapping[str, Any]) -> dict[str, Any]:
    """The arguments in exactly the shapes of the tool's input schema, or a `WikiError`."""
    properties = schema["properties"]
    if unknown := [name for name in given if name not in properties]:
        raise _unknown(tool, unknown, list(properties))
    arguments = {}
    for name, value in given.items():
        if value is None:
            continue  # Some clients send null for each argument that the model left out.
        try:
            arguments[name] = _converted(value, properties[name])
        except ValueError:
            hint = f"call `{tool}` again with `{name}` as {_shape(properties[name])}"
            raise _bad_usage(f"`{name}` cannot be {_echo(value)}", hint) from None
    for name in schema.get("required", ()):
        if arguments.get(name) in (None, []):
            hint = f"call it again with `{name}` as {_shape(properties[name])}"
            raise _bad_usage(f"`{tool}` needs `{name}`", hint)
    return arguments


def _unknown(tool: str, unknown: list[str], known: list[str]) -> WikiError:
    message = f"`{tool}` has no argument {some([_echo(name) for name in unknown])}"
    hint = f"it takes {', '.join(known) or 'none'}"
    if near := get_close_matches(unknown[0][:_LONGEST_ECHO].lower(), known, 1):
        hint = f"did you mean `{near[0]}`? {hint}"
    return _bad_usage(message, hint)


def _bad_usage(message: str, hint: str) -> WikiError:
    return WikiError("bad-usage", f"{message}; nothing was done", hint)


def _converted(value: Any, schema: Schema) -> Any:
    """The value in the schema's type. Raises `ValueError` unless it has one clear reading."""
    match schema["type"]:
        case "array":
            return _as_list(value, schema["items"])
        case "boolean":
            return _BOOLEAN.validate_python(value)
        case "integer" if not isinstance(value, bool):
            number = _INTEGER.validate_python(value)
            if 0 <= number <= _LARGEST_NUMBER:
                return number
        case "string":
            text = _as_text(value)
            if "enum" not in schema or text in schema["enum"]:
                return text
        case "object":
            fields = _JSON.validate_json(value) if isinstance(value, str) else value
            if isinstance(fields, dict):
                return fields
    raise ValueError


def _as_list(value: Any, item_schema: Schema) -> list[Any]:
    if isinstance(value, list):
        return [_converted(item, item_schema) for item in value]
    if value == "":
        return []
    if isinstance(value, str):
        with suppress(ValueError):
            items = _JSON.validate_json(value)
            # A wikilink such as [[2024]] is JSON too, yet it is one name.
            if isinstance(items, list) and not any(isinstance(item, list) for item in items):
                return _as_list(items, item_schema)
    return [_converted(value, item_schema)]


def _as_text(value: Any) -> str:
    if isinstance(value, list) and len(value) == 1:
        value = value[0]
    # A fraction is refused: the page "3.10" would arrive as 3.1.
    if isinstance(value, int) and not isinstance(value, bool):
        return str(value)
    if isinstance(value, str) and "\0" not in value:
        return value
    raise ValueError


def _shape(schema: Schema) -> str:
    if "enum" in schema:
        return " or ".join(map(json.dumps, schema["enum"]))
    if schema["type"] == "array":
        return f"a JSON list, each item {_shape(schema['items'])}"
    return _SHAPES[schema["type"]]


def _echo(value: Any) -> str:
    # Cutting first could leave a part of a secret that no longer looks like one.
    return clipped(redact(json.dumps(value, ensure_ascii=False)), _LONGEST_ECHO)
