"""Split a page into frontmatter and body."""

import re
from typing import NamedTuple

from wikitool.page.limits import Limits
from wikitool.page.yaml_tree import BadYaml, Node, Value, read_yaml

_OPENING = re.compile(r"\ufeff?---[ \t]*\r?\n")
_CLOSING = re.compile(r"\n(?:---|\.\.\.)[ \t]*(?:\r?\n|\r?\Z)")


class Problem(NamedTuple):
    line: int
    message: str


class Document(NamedTuple):
    """A page's text. Its frontmatter is absent, valid, or invalid with a `problem`."""

    text: str
    header: tuple[int, int] | None  # The span between the two `---` lines.
    body_start: int
    tree: Node | None = None
    problem: Problem | None = None

    @property
    def fields(self) -> dict[str, Value]:
        return self.tree.value if self.tree and isinstance(self.tree.value, dict) else {}

    @property
    def body(self) -> str:
        return self.text[self.body_start :]

    @property
    def newline(self) -> str:
        end = self.text.find("\n")
        return "\r\n" if end > 0 and self.text[end - 1] == "\r" else "\n"

    @property
    def aliases(self) -> list[str]:
        return self.texts_of("aliases") + self.texts_of("alias")

    def text_of(self, key: str) -> str:
        """A field as one line; empty if it is absent, a list or a mapping."""
        value = self.fields.get(key)
        return " ".join(value.split()) if isinstance(value, str) else ""

    def texts_of(self, key: str) -> list[str]:
        items = as_list(self.fields.get(key, ""))
        return [" ".join(item.split()) for item in items if isinstance(item, str) and item.strip()]


def as_list(value: Value) -> list[Value]:
    if isinstance(value, list):
        return value
    return [] if value == "" else [value]


def parse(text: str, limits: Limits = Limits()) -> Document:  # noqa: B008
    after_bom = int(text.startswith("\ufeff"))
    opening = _OPENING.match(text)
    if not opening:
        return Document(text, None, after_bom)
    start = opening.end()
    closing = _CLOSING.search(text, start - 1)
    if not closing:
        return Document(text, None, after_bom, None, Problem(1, "is not closed by a `---` line"))
    header = (start, closing.start() + 1)
    source = text[start : header[1]]
    try:
        if len(source.encode(errors="replace")) > limits.frontmatter_bytes:
            size = f"{limits.frontmatter_bytes} bytes ([limits] frontmatter_bytes)"
            raise BadYaml(f"is larger than {size}", 1)
        tree = read_yaml(source, limits.frontmatter_levels, start, first_line=2)
        if tree and not isinstance(tree.value, dict):
            raise BadYaml("is not a mapping of keys to values", tree.line)
    except BadYaml as error:
        return Document(text, header, closing.end(), None, Problem(error.line, str(error)))
    return Document(text, header, closing.end(), tree)
