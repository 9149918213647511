"""YAML as text values with positions, read within bounds.

Values stay text, so `no`, `0123` and `11:45` survive. The tree is built from parser events:
PyYAML's composer recurses without limit, and loses the position of an alias.
"""

from collections.abc import Iterator
from typing import Any

from wikitool.page.fields import Value

_NULLS = frozenset(("~", "null", "Null", "NULL"))
_MOST_ALIASED_NODES = 100_000
_CHARACTERS_A_NODE = 100  # A long text weighs as much as several nodes.


class BadYaml(Exception):
    def __init__(self, message: str, line: int) -> None:
        super().__init__(message)
        self.line = line


class Node:
    """A value and its span. `style` is a quote, `|`, `>`, "", "flow", "block" or "alias"."""

    __slots__ = ("children", "end", "line", "start", "style", "value", "weight")

    def __init__(self, value: Value, start: int, end: int, line: int, style: str) -> None:
        self.value = value
        self.start = start
        self.end = end
        self.line = line
        self.style = style
        self.children: list[Node] = []  # In a mapping, keys and values alternate.
        # The nodes below this one, once aliases are expanded.
        self.weight = 1 + len(value) // _CHARACTERS_A_NODE

    def entries(self) -> Iterator[tuple["Node", "Node"]]:
        return zip(self.children[::2], self.children[1::2], strict=True)

    def entry(self, key: str) -> tuple["Node", "Node"] | None:
        return next((pair for pair in self.entries() if pair[0].value == key), None)


def read_yaml(text: str, most_levels: int, offset: int = 0, first_line: int = 1) -> Node | None:
    """Parse one document; positions are shifted by `offset` and lines start at `first_line`."""
    import yaml  # Slow to import, and many calls parse no page.

    try:
        return _build(text, most_levels, offset, first_line)
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark
        if "nesting" in str(error.problem):  # The scanner reads ahead, and has a limit of its own.
            raise _too_deep(most_levels, first_line + (mark.line if mark else 0)) from None
        if error.context_mark and mark and mark.index >= len(text.rstrip()):
            mark = error.context_mark  # The end of the text says less than what was left open.
        raise BadYaml(str(error.problem), first_line + (mark.line if mark else 0)) from None
    except (yaml.YAMLError, UnicodeError):
        raise BadYaml("holds a control character", first_line) from None


def _build(text: str, most_levels: int, offset: int, first_line: int) -> Node | None:
    import yaml

    if text.startswith("\ufeff"):  # The parser skips it without counting it.
        text, offset = text[1:], offset + 1
    next_event = getattr(yaml, "CBaseLoader", yaml.BaseLoader)(text).get_event
    top = Node([], 0, 0, first_line, "block")
    stack = [top]
    anchors: dict[str, Node] = {}
    aliased = 0
    while event := next_event():
        kind = type(event)
        if kind is yaml.ScalarEvent and not event.anchor:  # Most events, so the shortest way.
            stack[-1].children.append(_scalar(event, text, offset, first_line))
            continue
        if kind in (yaml.SequenceEndEvent, yaml.MappingEndEvent):
            node = stack.pop()
            _close(node, event.end_mark.index + offset)
            continue
        if not isinstance(event, yaml.NodeEvent):
            continue
        node = _open(event, text, offset, first_line)
        stack[-1].children.append(node)
        if kind is yaml.AliasEvent:
            original = anchors.get(str(event.anchor))
            if original is None or original in stack:
                raise BadYaml(f"the alias *{event.anchor} has no value", node.line)
            node.value, node.weight = original.value, original.weight
            aliased += node.weight
            if aliased > _MOST_ALIASED_NODES:
                raise BadYaml("its aliases expand too far; write the values out", node.line)
        elif event.anchor:
            anchors[event.anchor] = node
        if kind is yaml.ScalarEvent or kind is yaml.AliasEvent:
            continue
        if len(stack) > most_levels:
            raise _too_deep(most_levels, node.line)
        stack.append(node)
    if len(top.children) > 1:
        raise BadYaml("holds more than one document", top.children[1].line)
    return top.children[0] if top.children else None


def _too_deep(most_levels: int, line: int) -> BadYaml:
    return BadYaml(f"nests deeper than {most_levels} levels ([limits] frontmatter_levels)", line)


def _scalar(event: Any, text: str, offset: int, first_line: int) -> Node:
    mark, end, style, value = event.start_mark, event.end_mark.index, event.style, event.value
    if not style:
        style, value = "", "" if value in _NULLS else value
    elif style in "|>":
        end = mark.index + len(text[mark.index : end].rstrip())
    return Node(value, mark.index + offset, end + offset, mark.line + first_line, style)


def _open(event: Any, text: str, offset: int, first_line: int) -> Node:
    import yaml

    if type(event) is yaml.ScalarEvent:
        return _scalar(event, text, offset, first_line)
    value: Value = ""
    style = "alias"
    if type(event) is not yaml.AliasEvent:
        value = [] if type(event) is yaml.SequenceStartEvent else {}
        style = "flow" if event.flow_style else "block"
    start, end = event.start_mark, event.end_mark
    return Node(value, start.index + offset, end.index + offset, start.line + first_line, style)


def _close(node: Node, end: int) -> None:
    # A block collection's end mark lies past the comments that follow it.
    node.end = end if node.style == "flow" else node.children[-1].end
    node.weight += sum([child.weight for child in node.children])
    if isinstance(node.value, list):
        node.value += [child.value for child in node.children]
    elif isinstance(node.value, dict):
        for key, child in node.entries():
            # `{{date}}`, left by a template, is a mapping whose key is a mapping.
            name = key.value if isinstance(key.value, str) else f"?{key.start}"
            if name in node.value:
                raise BadYaml(f"the key {name!r} appears twice", key.line)
            node.value[name] = child.value
