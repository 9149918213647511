"""Read the list of edits that `apply` takes."""

import json
from collections.abc import Mapping
from typing import Any

from wikitool.errors import WikiError
from wikitool.page.fields import Value
from wikitool.page.yaml_tree import BadYaml, Node, read_yaml

EXAMPLE = '- {append: PAGE, section: HEADING, body: "Text."}'

_KEYS = {
    "create": ("type", "description", "body", "set", "tags"),
    "append": ("section", "body", "rev"),
    "replace": ("section", "body", "rev"),
    "touch": ("set", "add", "remove", "rev"),
    "move": ("to", "rev"),
    "merge": ("into", "rev"),
    "delete": ("rev",),
}
_NEEDED = {"create": "type", "append": "body", "replace": "body", "move": "to", "merge": "into"}
_STRUCTURED = ("set", "add", "remove", "tags")
_MOST_LEVELS = 50


class Item:
    """One edit, with its shape checked."""

    def __init__(self, given: Value) -> None:
        verbs = [key for key in given if key in _KEYS] if isinstance(given, dict) else []
        if not isinstance(given, dict) or len(verbs) != 1:
            raise _bad(f"it needs exactly one of {', '.join(_KEYS)}")
        self.verb = verbs[0]
        self.given = given
        for key, value in given.items():
            if key != self.verb and key not in _KEYS[self.verb]:
                keys = ", ".join(_KEYS[self.verb])
                raise _bad(
                    f"`{self.verb}` takes {keys}, not `{key}`; quote text that holds a comma"
                )
            if key not in _STRUCTURED and not isinstance(value, str):
                raise _bad(f"`{key}` must be text; quote it")
            if key in ("set", "add") and not isinstance(value, dict):
                raise _bad(f"`{key}` must be a mapping, such as {{status: stable}}")
        if _NEEDED.get(self.verb, self.verb) not in given:
            raise _bad(f"`{self.verb}` needs `{_NEEDED[self.verb]}`")

        is_erasing = self.verb == "replace" and not self.text("section")
        if is_erasing and not self.text("body").strip():
            raise _bad("`body` is empty, which would erase the page")

    def text(self, key: str) -> str:
        return str(self.given.get(key, ""))

    def mapping(self, key: str) -> dict[str, Value]:
        value = self.given.get(key)
        return value if isinstance(value, dict) else {}


def read_batch(text: str) -> list[Value]:
    try:
        # JSON first: YAML would refuse its tabs, and split its surrogate pairs.
        batch = as_value(json.loads(text, parse_int=str, parse_float=str, parse_constant=str))
    except (ValueError, RecursionError):
        try:
            tree = read_yaml(text, _MOST_LEVELS)
        except BadYaml as error:
            raise _bad(f"line {error.line}: {error}") from None
        batch = tree.value if tree else []
        for item in tree.children if tree else ():
            _check_comments(text, item)
    return as_batch(batch)


def _check_comments(text: str, item: Node) -> None:
    """YAML would read `body: Issue #12 is fixed` as `Issue`."""
    for key, node in item.entries() if isinstance(item.value, dict) else ():
        comment = "" if node.style else text[node.end : node.end + 80].lstrip(" \t")[:2]
        if comment.startswith("#") and (key.value == "body" or comment != "# "):
            raise _bad(f"line {node.line}: `#` starts a comment in `{key.value}`; quote the text")


def as_batch(batch: Value) -> list[Value]:
    if not isinstance(batch, list) or not batch:
        raise _bad("the input must be a YAML or JSON list of edits")
    return batch


def as_value(data: Any, levels: int = _MOST_LEVELS) -> Value:
    if levels < 0:
        raise _bad(f"the input nests deeper than {_MOST_LEVELS} levels")
    if isinstance(data, list | tuple):
        return [as_value(item, levels - 1) for item in data]
    if isinstance(data, Mapping):
        return {str(key): as_value(item, levels - 1) for key, item in data.items()}
    return "" if data is None else json.dumps(data) if isinstance(data, bool) else str(data)


def _bad(problem: str) -> WikiError:
    return WikiError(
        "bad-edit", problem, f"see `wikitool apply --help`; an edit looks like: {EXAMPLE}"
    )
