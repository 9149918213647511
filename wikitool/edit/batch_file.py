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
_PROSE_KEYS = ("body", "old", "new", "description", "quotation")


def read_batch(text: str) -> list[Value]:
    try:
        # JSON first: YAML would refuse its tabs, and split its surrogate pairs.
        data = json.loads(
            text, parse_int=str, parse_float=str, parse_constant=str, object_pairs_hook=_unique_keys
        )
        batch = as_value(data)
    except (ValueError, RecursionError):
        try:
            tree = read_yaml(text, _MOST_LEVELS)
        except BadYaml as error:
            raise bad_edit(f"line {error.line}: {error}") from None
        batch = tree.value if tree else []
        for item in tree.children if tree else ():
            _check_unquoted(text, item)
    return as_batch(batch)


def _unique_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """JSON lets the last of two equal keys win, which would lose the first one's text."""
    mapping: dict[str, Any] = {}
    for key, value in pairs:
        if key in mapping:
            raise bad_edit(f"the key {key!r} appears twice in one object")
        mapping[key] = value
    return mapping


def _check_unquoted(text: str, node: Node, key: str = "") -> None:
    """Refuse unquoted text of which YAML would take a part for its own syntax, and drop it."""
    if isinstance(node.value, dict):
        for name, child in node.entries():
            gap = text[name.end : child.start]
            if key in ("set", "add") and not child.value and ":" not in gap:
                raise _unquoted(name, "a comma ends a value", key)
            if name.value in _PROSE_KEYS and not child.style and "#" in gap:
                raise _unquoted(name, "`#` starts a comment", str(name.value))
            _check_unquoted(text, child, str(name.value))
    elif isinstance(node.value, list):
        for child in node.children:
            _check_unquoted(text, child, key)
    elif key and not node.style:
        _check_plain_text(text, node, key)


def _check_plain_text(text: str, node: Node, key: str) -> None:
    """YAML would read `Issue #12 is fixed` as `Issue`, and `!status` as nothing."""
    comment = text[node.end : node.end + 80].lstrip(" \t")[:2]
    if comment.startswith("#") and (key in _PROSE_KEYS or comment != "# "):
        raise _unquoted(node, "`#` starts a comment", key)
    written = text[node.start : node.end]
    if written.startswith("!") and not written.startswith("!!str "):
        raise _unquoted(node, "`!` starts a YAML tag", key)
    if written.startswith("&") and f"*{written.split()[0][1:]}" not in text:
        raise _unquoted(node, "`&` starts a YAML anchor", key)
    if key == "new" and written and not node.value:
        raise _unquoted(node, f"`{written}` stands for nothing", key)


def _unquoted(node: Node, problem: str, key: str) -> WikiError:
    return bad_edit(f"line {node.line}: {problem} in `{key}`; quote the text")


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
    hint = f"see `wikitool apply --help`; an edit looks like:\n{EXAMPLE}"
    return WikiError("bad-edit", problem, hint)
