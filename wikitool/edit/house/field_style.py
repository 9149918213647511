"""Write a field's value as other pages do: in quotes or without, in brackets or on lines."""

from collections.abc import Collection, Iterable

from wikitool.edit.house.majority import commonest, mostly, usual
from wikitool.page.model import Page
from wikitool.page.splice import Edit, apply_edits
from wikitool.page.yaml_text import Text, fields_as_written, render
from wikitool.page.yaml_tree import Node


class FieldStyle:
    def __init__(self, models: Iterable[Page]) -> None:
        self._nodes: dict[str, list[tuple[Page, Node]]] = {}  # Keys without a value are left out.
        for page in models:
            for key, value in page.tree.entries() if page.tree else ():
                if value.value or value.style == '"':
                    self._nodes.setdefault(str(key.value), []).append((page, value))

    def example(self, key: str) -> str:
        """The commonest value, or else the shortest, with its key. Empty if no page has one."""
        values = [render(node.value) for _, node in self._nodes.get(key, []) if node.value]
        return f"{key}: {commonest(sorted(values, key=len))}" if values else ""

    def applied(self, page: Page, keys: Collection[str]) -> Page:
        """Restyle these fields. Each must be on one line, as a newly written field is."""
        edits: list[Edit] = []
        for key, value in page.tree.entries() if page.tree else ():
            if key.value in keys:
                written = self._written(page, value, self._nodes.get(str(key.value), []))
                edits.append((key.end, value.end, f":{written}"))
        styled = page.with_text(apply_edits(page.text, edits))
        return styled if styled.fields == page.fields and not styled.problem else page

    def _written(self, page: Page, value: Node, models: list[tuple[Page, Node]]) -> str:
        items = [each for _, node in models for each in node.children or [node]]
        quote = style if (style := usual([each.style for each in items])) in ('"', "'") else ""
        texts = [
            render(node.value, quote=quote)
            if quote and isinstance(node.value, str)
            else page.text[node.start : node.end]
            for node in (value.children if isinstance(value.value, list) else [value])
        ]
        if isinstance(value.value, dict) and mostly(node.style != "flow" for _, node in models):
            pairs = (f"{render(Text(k))}: {render(v)}" for k, v in fields_as_written(value).items())
            return "".join(f"{page.newline}  {pair}" for pair in pairs)
        if not isinstance(value.value, list):
            return f" {texts[0]}" if value.value or quote else ""
        dash = usual([_dash_before(model, node) for model, node in models if node.children])
        if dash and texts:
            return "".join(f"{page.newline}{dash}{text}" for text in texts)
        return f" [{', '.join(texts)}]"


def _dash_before(page: Page, items: Node) -> str:
    """The indent and dash that start a list's lines; empty if the list is in brackets."""
    before = page.text[: items.children[0].start].rpartition("\n")[2]
    return before if before.strip() == "-" else ""
