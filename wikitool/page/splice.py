"""Change one frontmatter field and no other byte.

A load and dump would sort keys, drop comments and retype values. Each edit here replaces a span,
then parses the result and refuses unless exactly the wanted fields come back.
"""

from collections.abc import Iterable

from wikitool.page.fields import Value, as_list
from wikitool.page.frontmatter import foreign_header_end
from wikitool.page.model import Page
from wikitool.page.yaml_text import Text, as_written, is_typed, render
from wikitool.page.yaml_tree import Node

Edit = tuple[int, int, str]


class CannotSplice(Exception):
    """The edit would change more than was asked, as when another field aliases this one."""


def apply_edits(text: str, edits: Iterable[Edit]) -> str:
    pieces, position = [], 0
    for start, end, replacement in sorted(edits):
        pieces += [text[position:start], replacement]
        position = end
    return "".join(pieces) + text[position:]


def set_field(page: Page, key: str, value: Value) -> Page:
    entry = page.tree.entry(key) if page.tree else None
    if entry is None:
        edit = _new_entry(page, key, value)
    elif entry[1].value == value:
        return page
    else:
        edit = _new_value(page, entry, value)
    return _checked(page, edit, {**page.fields, key: value})


def remove_field(page: Page, key: str) -> Page:
    if not page.tree or not (entry := page.tree.entry(key)):
        return page
    if page.tree.style == "flow":
        edit = _cut_from_flow(page.tree, page.tree.children.index(entry[0]), width=2)
    else:
        edit = _cut_lines(page.text, entry[0].start, entry[1].end)
    return _checked(page, edit, {k: v for k, v in page.fields.items() if k != key})


def add_item(page: Page, key: str, item: Value) -> Page:
    """Add to a list in the list's own style; a single value becomes a list."""
    items = as_list(page.fields.get(key, ""))
    if item in items:
        return page
    entry = page.tree.entry(key) if page.tree else None
    if not entry or not isinstance(entry[1].value, list) or not entry[1].children:
        items = as_list(as_written(entry[1])) if entry and items else []
        return set_field(page, key, [*items, item])
    node, last = entry[1], entry[1].children[-1]
    literal = render(item, flow=node.style == "flow", quote=_quote_like(last, item))
    if node.style == "flow":
        edit = (last.end, last.end, f", {literal}")
    else:
        dash = page.text.index("-", node.start)
        indent = " " * (dash - _line_start(page.text, dash))
        end = _line_end(page.text, last.end)
        edit = (end, end, f"{indent}- {literal}{page.newline}")
    return _checked(page, edit, {**page.fields, key: [*items, item]})


def remove_item(page: Page, key: str, item: Value) -> Page:
    while page.tree and (entry := page.tree.entry(key)) and item in as_list(entry[1].value):
        node = entry[1]
        if not isinstance(node.value, list):
            return remove_field(page, key)
        position = node.value.index(item)
        rest = node.value[:position] + node.value[position + 1 :]
        if not rest or node.style == "alias":
            edit = _new_value(page, entry, rest)
        elif node.style == "flow":
            edit = _cut_from_flow(node, position, width=1)
        else:
            edit = _cut_lines(page.text, node.children[position].start, node.children[position].end)
        page = _checked(page, edit, {**page.fields, key: rest})
    return page


def _checked(page: Page, edit: Edit, wanted: dict[str, Value]) -> Page:
    edited = page.with_text(apply_edits(page.text, [edit]))
    check_fields(edited, wanted)
    return edited


def check_fields(edited: Page, wanted: dict[str, Value]) -> None:
    if edited.problem:
        raise CannotSplice(f"the frontmatter would be invalid: {edited.problem.message}")
    if _without_template_keys(edited.fields) != _without_template_keys(wanted):
        raise CannotSplice("other fields would change with it")


def _without_template_keys(value: Value) -> object:
    """Drop keys such as `{{date}}`. They are named by their offset, which an edit shifts."""
    if isinstance(value, dict):
        return {k: _without_template_keys(v) for k, v in value.items() if not k.startswith("?")}
    return [_without_template_keys(v) for v in value] if isinstance(value, list) else value


def _new_entry(page: Page, key: str, value: Value) -> Edit:
    flow = page.tree is not None and page.tree.style == "flow"
    line = f"{render(Text(key), flow=flow)}: {render(value, flow=flow)}"
    newline, tree = page.newline, page.tree
    if foreign_header_end(page.text):
        raise CannotSplice("its header is not YAML, and a YAML block above it would hide it")
    if page.header is None:
        return page.body_start, page.body_start, f"---{newline}{line}{newline}---{newline}"
    if tree and flow:
        end = tree.children[-1].end if tree.children else tree.end - 1
        return end, end, f", {line}" if tree.children else line
    indent = " " * (tree.start - _line_start(page.text, tree.start)) if tree else ""
    return page.header[1], page.header[1], f"{indent}{line}{newline}"


def _new_value(page: Page, entry: tuple[Node, Node], value: Value) -> Edit:
    key, old = entry
    flow = page.tree is not None and page.tree.style == "flow"
    literal = render(value, flow=flow, quote=_quote_like(old, value))
    if old.start == old.end:
        return old.start, old.end, f" {literal}"
    if old.line == key.line:
        return old.start, old.end, literal
    after_colon = page.text.index(":", key.end) + 1
    comment = page.text[after_colon : _line_end(page.text, after_colon)].rstrip()
    return after_colon, old.end, f" {literal}{comment}"


def _quote_like(old: Node, value: Value) -> str:
    """Keep the old quote marks, unless they would turn a new number or date into text."""
    if old.style not in ("'", '"') or not isinstance(old.value, str) or not isinstance(value, str):
        return ""
    return old.style if is_typed(old.value) or not is_typed(value) else ""


def _cut_from_flow(node: Node, position: int, width: int) -> Edit:
    items = node.children
    if position + width < len(items):
        return items[position].start, items[position + width].start, ""
    if position:
        return items[position - 1].end, items[-1].end, ""
    return node.start + 1, node.end - 1, ""


def _cut_lines(text: str, start: int, end: int) -> Edit:
    return _line_start(text, start), _line_end(text, end), ""


def _line_start(text: str, position: int) -> int:
    return text.rfind("\n", 0, position) + 1


def _line_end(text: str, position: int) -> int:
    return text.index("\n", position) + 1
