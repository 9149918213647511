"""YAML as text values with positions, read within bounds.

Values stay text, so `no`, `0123` and `11:45` survive. The tree is built from parser events:
PyYAML's composer recurses without limit, and loses the position of an alias.
"""

from collections.abc import Iterator

from msgspec import Struct

from wikitool.page.fields import Value

_NULLS = frozenset(("~", "null", "Null", "NULL"))
_MOST_ALIASED_NODES = 100_000
_CHARACTERS_A_NODE = 100  # A long text weighs as much as several nodes.


class BadYaml(Exception):
    def __init__(self, message: str, line: int) -> None:
        super().__init__(message)
        self.line = line


class Node(Struct, eq=False):
    """A value and its span. `style` is a quote, `|`, `>`, "", "flow", "block" or "alias"."""

    value: Value
    start: int
    end: int
    line: int
    style: str
    children: "list[Node]" = []  # In a mapping, keys and values alternate.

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
            mark = error.context_mark  # Point at what was left open, not at the end of the text.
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
    room = _MOST_ALIASED_NODES
    while event := next_event():
        kind, end = type(event), event.end_mark.index
        value: Value
        if kind is yaml.ScalarEvent:
            value, style = event.value, event.style or ""
            if not style and value in _NULLS:
                value = ""
            elif style in ("|", ">"):
                first = event.start_mark.index
                end = first + len(text[first:end].rstrip())
        elif kind is yaml.AliasEvent:
            value, style = "", "alias"
        elif isinstance(event, yaml.CollectionStartEvent):
            value = [] if kind is yaml.SequenceStartEvent else {}
            style = "flow" if event.flow_style else "block"
        else:
            if isinstance(event, yaml.CollectionEndEvent):
                _close(stack.pop(), end + offset)
            continue
        start = event.start_mark
        node = Node(value, start.index + offset, end + offset, start.line + first_line, style)
        stack[-1].children.append(node)
        if style == "alias":
            original = anchors.get(event.anchor)
            if original is None or original in stack:
                raise BadYaml(f"the alias *{event.anchor} has no value", node.line)
            node.value = original.value
            weight, levels = _size(node.value)
            if (room := room - weight) < 0:
                raise BadYaml("its aliases expand too far; write the values out", node.line)
            if len(stack) + levels - 1 > most_levels:
                raise _too_deep(most_levels, node.line)
        elif event.anchor:
            anchors[event.anchor] = node
        if style in ("flow", "block"):
            if len(stack) > most_levels:
                raise _too_deep(most_levels, node.line)
            stack.append(node)
    if len(top.children) > 1:
        raise BadYaml("holds more than one document", top.children[1].line)
    return top.children[0] if top.children else None


def _too_deep(most_levels: int, line: int) -> BadYaml:
    return BadYaml(f"nests deeper than {most_levels} levels ([limits] frontmatter_levels)", line)


def _size(value: Value) -> tuple[int, int]:
    """How many nodes a value weighs once its aliases are written out, and how deep it nests."""
    weight, levels, layer = 0, 0, [value]
    while layer:
        weight += sum(1 + len(each) // _CHARACTERS_A_NODE for each in layer)
        nests = [
            [*v, *v.values()] if isinstance(v, dict) else v for v in layer if type(v) is not str
        ]
        levels, layer = levels + bool(nests), [inner for nest in nests for inner in nest]
    return weight, levels


def _close(node: Node, end: int) -> None:
    # A block collection's end mark lies past the comments that follow it.
    node.end = end if node.style == "flow" else node.children[-1].end
    if isinstance(node.value, list):
        node.value += [child.value for child in node.children]
    elif isinstance(node.value, dict):
        for key, child in node.entries():
            # `{{date}}`, left by a template, is a mapping whose key is a mapping.
            name = key.value if isinstance(key.value, str) else f"?{key.start}"
            if name in node.value:
                raise BadYaml(f"the key {name!r} appears twice", key.line)
            node.value[name] = child.value
