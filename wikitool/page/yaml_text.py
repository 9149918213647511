"""Write a value as YAML that every reader takes for what was meant."""

import json
import re
from datetime import date

from wikitool.lazy import regex
from wikitool.page.fields import Value
from wikitool.page.yaml_tree import Node


class Text(str):
    """A value that is text even if it looks like a number or a date, such as a title."""


class Plain(str):
    """A value that its author left unquoted. It stays so, whatever type YAML gives it."""


_NUMBER = regex(r"-?(0|[1-9][0-9]{0,17})(\.[0-9]+)?")
_DATE = regex(r"[0-9]{4}-[0-9]{2}-[0-9]{2}")
# What YAML 1.1 or 1.2 reads as a boolean, null, number or time.
_REINTERPRETED = regex(
    r"y|n|yes|no|on|off|true|false|null|~|=|<<|[-+]?\.(inf|nan)|[-+]?0[box][0-9a-f_]+"
    r"|[-+]?[0-9.][0-9_:.]*(e[-+]?[0-9]+)?|[0-9]{4}-[0-9]{1,2}-[0-9]{1,2}([t ]\s*[0-9]+:.*)?",
    re.IGNORECASE,
)
_STRUCTURAL = regex(r"^[-?:,\[\]{}#&*!|>'\"%@` ]|^\.\.\.|: | #|[: ]$")
_STRUCTURAL_IN_FLOW = regex(r"[,\[\]{}?:]")


def render(value: Value, *, flow: bool = False, quote: str = "") -> str:
    """Write `value` on one line. `flow` means inside brackets; `quote` is the mark to prefer."""
    if isinstance(value, list):
        return "[" + ", ".join(render(item, flow=True) for item in value) + "]"
    if isinstance(value, dict):
        pairs = (f"{render(Text(k), flow=True)}: {render(v, flow=True)}" for k, v in value.items())
        return "{" + ", ".join(pairs) + "}"
    if not quote and can_be_plain(value, flow):
        return str(value)
    if quote == "'" and value.isprintable():
        return "'" + value.replace("'", "''") + "'"
    quoted = json.dumps(value, ensure_ascii=False)
    return quoted if quoted.isprintable() else "".join(map(_escape, quoted))


def as_written(node: Node) -> Value:
    """A value that keeps its type when written again: `"12"` stays text, `no` stays unquoted."""
    if node.style == "alias":
        return node.value
    if isinstance(node.value, list):
        return [as_written(child) for child in node.children]
    if isinstance(node.value, dict):
        return fields_as_written(node)
    return Text(node.value) if node.style else Plain(node.value)


def fields_as_written(mapping: Node) -> dict[str, Value]:
    return {str(key.value): as_written(child) for key, child in mapping.entries()}


def is_typed(value: str) -> bool:
    """Whether `value` is a number, boolean or date that survives a load and a dump."""
    if isinstance(value, Text):
        return False
    if number := _NUMBER.fullmatch(value):
        return str(float(value) if number[2] else int(value)) == value
    if _DATE.fullmatch(value):
        try:
            date.fromisoformat(value)
        except ValueError:
            return False
        return True
    return value in ("true", "false")


def can_be_plain(value: str, flow: bool) -> bool:
    if is_typed(value):
        return True
    if not value or not value.isprintable():
        return False
    if _REINTERPRETED.fullmatch(value):
        return isinstance(value, Plain)
    return not (_STRUCTURAL.search(value) or (flow and _STRUCTURAL_IN_FLOW.search(value)))


def _escape(character: str) -> str:
    if character.isprintable():
        return character
    code = ord(character)
    return f"\\u{code:04x}" if code < 0x10000 else f"\\U{code:08x}"
