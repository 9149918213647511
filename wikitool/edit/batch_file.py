"""Read the list of edits that `apply` takes."""

import json
from collections.abc import Mapping
from typing import Any

from wikitool.errors import WikiError
from wikitool.page.fields import Value
from wikitool.page.yaml_tree import BadYaml, Node, read_yaml

# In block style, since Claude Code asks the person about a line with a quote after a brace.
EXAMPLE = "- append: PAGE\n  section: HEADING\n  body: Text."

_MOST_LEVELS = 50


def read_batch(text: str) -> list[Value]:
    try:
        # JSON first: YAML would refuse its tabs, and split its surrogate pairs.
        data = json.loads(
            text, parse_int=str, parse_float=str, parse_constant=str, object_pairs_hook=_each_once
        )
        batch = as_value(data)
    except (ValueError, RecursionError):
        try:
            tree = read_yaml(text, _MOST_LEVELS)
        except BadYaml as error:
            raise bad_edit(f"line {error.line}: {error}") from None
        batch = tree.value if tree else []
        for item in tree.children if tree else ():
            _check_comments(text, item)
    return as_batch(batch)


def _each_once(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """JSON lets the last of two equal keys win, which would lose the first one's text."""
    mapping: dict[str, Any] = {}
    for key, value in pairs:
        if key in mapping:
            raise bad_edit(f"the key {key!r} appears twice in one object")
        mapping[key] = value
    return mapping


def _check_comments(text: str, item: Node) -> None:
    """YAML would read `body: Issue #12 is fixed` as `Issue`."""
    for key, node in item.entries() if isinstance(item.value, dict) else ():
        comment = "" if node.style else text[node.end : node.end + 80].lstrip(" \t")[:2]
        if comment.startswith("#") and (key.value in ("body", "old", "new") or comment != "# "):
            raise bad_edit(
                f"line {node.line}: `#` starts a comment in `{key.value}`; quote the text"
            )


def as_batch(batch: Value) -> list[Value]:
    if not isinstance(batch, list) or not batch:
        raise bad_edit("the input must be a YAML or JSON list of edits")
    return batch


def as_value(data: Any, levels: int = _MOST_LEVELS) -> Value:
    if levels < 0:
        raise bad_edit(f"the input nests deeper than {_MOST_LEVELS} levels")
    if isinstance(data, list | tuple):
        return [as_value(item, levels - 1) for item in data]
    if isinstance(data, Mapping):
        return {str(key): as_value(item, levels - 1) for key, item in data.items()}
    return "" if data is None else json.dumps(data) if isinstance(data, bool) else str(data)


def bad_edit(problem: str) -> WikiError:
    return WikiError(
        "bad-edit", problem, f"see `wikitool apply --help`; an edit looks like:\n{EXAMPLE}"
    )
