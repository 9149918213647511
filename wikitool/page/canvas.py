"""An Obsidian canvas: JSON in which a card shows a file, or holds Markdown with links."""

import json
from collections.abc import Iterator

from wikitool.lazy import lazy, regex
from wikitool.page.links import Link
from wikitool.page.model import Page, parse_text
from wikitool.page.splice import Edit
from wikitool.page.targets import LinkKind
from wikitool.page.yaml_tree import Node

_STRING = r'"(?:[^"\\\n]|\\.)*+"'
# Strings are matched whole, so that a brace or a key inside one is not taken for structure.
_TOKEN = regex(rf"({_STRING})\s*:\s*({_STRING})|{_STRING}|[{{}}]")
_LINKING_KEYS = ('"text"', '"file"', '"background"', '"subpath"')


class Canvas(Page):
    """A canvas as a `Page`, for rewriting links. Each link's `holder` is a JSON string.

    A file card has its anchor in a second string, `subpath`. Its holder's value joins the two.
    """

    def with_text(self, text: str) -> "Canvas":
        return Canvas(text, self.limits)

    @lazy
    def all_links(self) -> list[Link]:
        return [link for card in self._cards() for link in _links_of(card)]

    def value_edits(self, holder: Node, value: str) -> list[Edit]:
        if holder.style == "text":
            return [(holder.start, holder.end, _string(value))]
        name, _, anchor = value.partition(".md#")
        path = f"{name}.md" if anchor else value
        edits = [(holder.start, holder.end, _string(path))]
        subpath = _string(f"#{anchor}" if anchor else "")
        if holder.children:
            edits.append((holder.children[0].start, holder.children[0].end, subpath))
        elif anchor:
            edits.append((holder.end, holder.end, f',"subpath":{subpath}'))
        return edits

    def _cards(self) -> Iterator[dict[str, Node]]:
        open_objects: list[dict[str, Node]] = [{}]
        line, position = 1, 0
        for token in _TOKEN.finditer(self.text):
            if token[0] == "{":
                open_objects.append({})
            elif token[0] == "}" and len(open_objects) > 1:
                yield open_objects.pop()
            elif token[1] in _LINKING_KEYS:
                line += self.text.count("\n", position, token.start())
                position, key = token.start(), token[1].strip('"')
                try:
                    value = json.loads(token[2])
                except ValueError:
                    continue  # Obsidian cannot open it either; `mv` lists the line.
                open_objects[-1][key] = Node(value, *token.span(2), line, key)


def _links_of(card: dict[str, Node]) -> Iterator[Link]:
    if text := card.get("text"):
        for link in parse_text(str(text.value)).all_links:
            yield link._replace(line=text.line, holder=text)
    if file := card.get("file") or card.get("background"):
        path, anchor = str(file.value), ""
        if subpath := card.get("subpath"):
            anchor = str(subpath.value).removeprefix("#")
            file.children = [subpath]
        whole = file.value = f"{path}#{anchor}" if anchor else path
        yield Link(LinkKind.PATH, path, anchor, file.line, 0, len(path), len(whole), holder=file)


def _string(value: str) -> str:
    return json.dumps(value, ensure_ascii=False)
