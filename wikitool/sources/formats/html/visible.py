"""All the visible text of an HTML document, block by block."""

import re
from collections.abc import Container, Iterator
from itertools import islice
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser, LexborNode

from wikitool.sources.formats.blocks import Block, aside, heading, list_number, table_row
from wikitool.sources.formats.html.css import UNREAD_SHEET, css_style, sheet_styles, style_sheets
from wikitool.sources.formats.html.mathml import formula
from wikitool.sources.formats.html.unseen import unseen_elements
from wikitool.sources.formats.html.widgets import WIDGETS, shown_by
from wikitool.sources.formats.inline import Run, Style, render_runs

HEADINGS = {f"h{level}": level for level in range(1, 7)}

_NEVER_TEXT = ["script", "style", "template", "datalist", "rt", "rp"]
# KaTeX writes a formula twice, and the other copy is MathML. The rest are a heading's own buttons.
_NOT_CONTENT = "annotation, annotation-xml, .katex-html, .headerlink, .mw-editsection"
_BLOCKS = {
    *HEADINGS,
    *("address", "article", "aside", "blockquote", "caption"),
    *("center", "dd", "details", "div", "dl", "dt", "fieldset"),
    *("figcaption", "figure", "footer", "form", "header", "hr"),
    *("legend", "li", "main", "nav", "ol", "p", "pre", "section"),
    *("dialog", "dir", "hgroup", "listing", "menu", "search", "xmp"),
    *("summary", "table", "td", "th", "tr", "ul"),
}
_TAG_STYLES = {"sup": Style.RAISED, "sub": Style.LOWERED} | dict.fromkeys(
    ("del", "s", "strike"), Style.STRUCK
)
_HIDDEN = r"(?i)display\s*:\s*none|visibility\s*:\s*hidden"
_BOX = r"(?i)display\s*:\s*(?:block|flex|grid|list-item|table)"
# More hidden words than this are a passage that "read more" unfolds, not a sort key or a trick.
_MOST_HIDDEN_WORDS = 3
_MOST_SPANNED = 100


class Visible(NamedTuple):
    block: Block
    is_chrome: bool
    linked_share: float  # How much of its text is inside links.
    place: str  # The tags and classes around it, which an article's paragraphs have in common.


class _Context(NamedTuple):
    """What a node inherits from the elements around it."""

    style: Style = Style.PLAIN
    in_line: bool = False  # A heading or a table row is one line, whatever it holds.
    is_preformatted: bool = False
    is_chrome: bool = False
    is_linked: bool = False
    is_optional: bool = False  # Whether it is written only between two pieces of text.
    place: tuple[str, ...] = ()


def visible_blocks(
    document: LexborHTMLParser, chrome: Container[int] = (), sheets: str = ""
) -> list[Visible]:
    """The body's blocks. This changes the tree. `chrome` has the `mem_id`s of the page's frame."""
    if document.body is None:
        return []
    sheets = sheets or style_sheets(document)
    styles, unseen = sheet_styles(document.body, sheets), unseen_elements(document, sheets)
    return _Renderer(chrome, styles, unseen).render(without_scripts(document.body))


def visible_text(markup: str, is_embedded: bool = False) -> str:
    """The text of a document, or of a piece that is embedded in a page with unknown styles."""
    document = LexborHTMLParser(markup)
    sheets = f"{UNREAD_SHEET};{style_sheets(document)}" if is_embedded else ""
    return "\n\n".join(each.block.text for each in visible_blocks(document, sheets=sheets))


def without_scripts(body: LexborNode) -> LexborNode:
    body.strip_tags(_NEVER_TEXT)
    for node in reversed(body.css(_NOT_CONTENT)):
        node.decompose()
    return body


class _Renderer:
    """Walks the tree with a stack, since pages can nest deeper than Python can recurse."""

    def __init__(
        self, chrome: Container[int], sheet_styles: dict[int, Style], unseen: set[int]
    ) -> None:
        self._chrome = chrome
        self._sheet_styles = sheet_styles
        self._unseen = unseen
        self._done: list[Visible] = []
        self._pieces: list[tuple[str, _Context]] = []
        self._cells: list[str] = []
        self._cell_start = 0
        self._markers: dict[int, str] = {}
        self._marker = ""
        # For each table section, how many more rows each column's cell reaches down.
        self._row_spans: dict[int, dict[int, int]] = {}

    def render(self, body: LexborNode) -> list[Visible]:
        pending = [(body, _Context(), False)]
        while pending:
            node, context, is_leaving = pending.pop()
            if is_leaving:
                self._leave(node, context)
            elif node.is_text_node:
                text = node.text_content or ""
                text = text if context.is_preformatted else re.sub(r"[\t\n]", " ", text)
                # Unlike a line through the text, this is not passed on: a child has its own colour.
                if node.parent and node.parent.mem_id in self._unseen:
                    context = context._replace(style=context.style | Style.STRUCK)
                self._add(text, context)
            elif node.is_element_node and (inner := self._enter(node, context)):
                pending.append((node, context, True))
                children = list(node.iter(include_text=True))
                pending += [(child, inner, False) for child in reversed(children)]
        self._end_block()
        return self._done

    def _enter(self, node: LexborNode, context: _Context) -> _Context | None:
        """The context of the element's children, or None if it is written whole."""
        tag = node.tag
        context = context._replace(
            style=context.style | self._style(node),
            is_chrome=context.is_chrome or node.mem_id in self._chrome,
            is_linked=context.is_linked or tag == "a",
        )
        if tag == "math":
            self._add(formula(node), context)
            return None
        if tag in WIDGETS and not (tag in ("object", "canvas") and node.text().strip()):
            if not _is_hidden(node):
                in_a_row = context.in_line and context.place[-1].startswith("tr.")
                text, is_optional = shown_by(node, in_a_row)
                self._add(text, context._replace(style=Style.PLAIN, is_optional=is_optional))
            return None
        if _stands_apart(node, context):
            self._add(" ", context)
        if tag == "q":
            self._add(aside("“"), context)
        elif tag == "br":
            self._add(" " if context.in_line else "\n", context)
        elif tag in _BLOCKS and not context.in_line:
            self._end_block()
            if tag == "ol":
                self._markers.update(_numbered_items(node))
            self._marker = self._markers.get(node.mem_id, self._marker)
            return context._replace(
                in_line=tag in HEADINGS or _is_data_row(node),
                place=(*context.place[-2:], f"{tag}.{node.attributes.get('class') or ''}"),
                is_preformatted=context.is_preformatted or tag == "pre",
            )
        return context

    def _leave(self, node: LexborNode, context: _Context) -> None:
        tag = node.tag
        if tag in ("td", "th") and context.in_line:
            self._end_cell(node)
        elif tag == "q":
            self._add(aside("”"), context)
        elif _stands_apart(node, context):
            self._add(" ", context)
        elif tag in _BLOCKS:
            self._end_block(HEADINGS.get(tag or "", 0))
            if tag == "li":
                self._marker = ""
            elif tag == "tr" and (row_spans := self._row_spans_of(node)):
                row_spans.update({column: rows - 1 for column, rows in row_spans.items()})

    def _style(self, node: LexborNode) -> Style:
        style = _TAG_STYLES.get(node.tag or "", Style.PLAIN)
        style |= self._sheet_styles.get(node.mem_id, Style.PLAIN)
        if node.tag in _BLOCKS:  # A block cannot leave the line.
            style &= ~(Style.RAISED | Style.LOWERED)
        if not (attributes := node.attributes):
            return style
        declarations = attributes.get("style") or ""
        if face := attributes.get("face"):
            declarations += f";font-family:{face}"
        if _is_hidden(node) and node.tag not in _BLOCKS and _is_a_few_words(node):
            style |= Style.STRUCK
        return style | css_style(declarations) if declarations else style

    def _add(self, text: str, context: _Context) -> None:
        self._pieces.append((text, context))

    def _text(self, start: int = 0) -> str:
        pieces = self._pieces[start:]
        content = [index for index, piece in enumerate(pieces) if _is_content(*piece)]
        inner = range(content[0], content[-1]) if content else ()
        return render_runs(
            Run(text, context.style)
            for index, (text, context) in enumerate(pieces)
            if not context.is_optional or index in inner
        )

    def _row_spans_of(self, row: LexborNode | None) -> dict[int, int]:
        section = row.parent if row else None
        return self._row_spans.setdefault(section.mem_id if section else 0, {})

    def _end_cell(self, cell: LexborNode) -> None:
        """Add a cell to the row. The other places that its rowspan or colspan covers stay empty."""
        row_spans = self._row_spans_of(cell.parent)
        while row_spans.get(len(self._cells), 0) > 0:
            self._cells.append("")
        columns, rows = (min(_number(cell, name), _MOST_SPANNED) for name in ("colspan", "rowspan"))
        if rows > 1:
            row_spans.update({len(self._cells) + column: rows for column in range(columns)})
        self._cells += [self._text(self._cell_start), *[""] * (columns - 1)]
        self._cell_start = len(self._pieces)

    def _end_block(self, level: int = 0) -> None:
        filled = [
            (len(text.strip()), context)
            for text, context in self._pieces
            if _is_content(text, context)
        ]
        if filled:
            if self._cells and not level:
                text = table_row(self._cells)
            elif any(context.is_preformatted for _, context in filled):
                text = self._text()
            else:
                lines = (re.sub(" +", " ", line).strip() for line in self._text().split("\n"))
                text = re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip()
            linked = sum(length for length, context in filled if context.is_linked)
            self._done.append(
                Visible(
                    heading(text, level) if level else Block(aside(self._marker) + text),
                    all(context.is_chrome for _, context in filled),
                    linked / sum(length for length, _ in filled),
                    " ".join(filled[0][1].place),
                )
            )
            self._marker = ""
        self._pieces, self._cells, self._cell_start = [], [], 0


def _is_content(text: str, context: _Context) -> bool:
    return bool(text.strip()) and not context.is_optional


def _is_hidden(node: LexborNode) -> bool:
    attributes = node.attributes
    return "hidden" in attributes or bool(re.search(_HIDDEN, attributes.get("style") or ""))


def _stands_apart(node: LexborNode, context: _Context) -> bool:
    """Whether a browser shows a space between the element and its neighbours in the line."""
    if node.tag in _BLOCKS:
        return context.in_line
    is_a_box = re.search(_BOX, node.attributes.get("style") or "")
    return bool(is_a_box) or node.tag in ("button", "textarea")


def _is_a_few_words(node: LexborNode) -> bool:
    """Whether an element is that short. The MathML that Wikipedia hides does not count."""
    tags = [each.tag for each in islice(node.traverse(), _MOST_HIDDEN_WORDS + 1)]
    is_small = len(tags) <= _MOST_HIDDEN_WORDS and "math" not in tags
    return is_small and len(node.text().split()) <= _MOST_HIDDEN_WORDS


def _number(node: LexborNode, name: str, default: int = 1) -> int:
    value = (node.attributes.get(name) or "").strip()
    return int(value) if re.fullmatch(r"-?[0-9]{1,9}", value) else default


def _numbered_items(ordered: LexborNode) -> Iterator[tuple[int, str]]:
    items = [item for item in ordered.iter() if item.tag == "li"]
    first, step = (len(items), -1) if "reversed" in ordered.attributes else (1, 1)
    number, kind = _number(ordered, "start", first), ordered.attributes.get("type")
    for item in items:
        number = _number(item, "value", number)
        yield item.mem_id, f"{list_number(number, kind or '1')}. "
        number += step


def _is_data_row(node: LexborNode) -> bool:
    """Whether it is a row of data. Old pages use tables for layout, and those keep paragraphs."""
    if node.tag != "tr" or node.css_first("table, pre, h1, h2"):
        return False
    table = node.parent.parent if node.parent else None
    first_row = table.css_first("tr") if table else None
    has_header = first_row is not None and any(cell.tag == "th" for cell in first_row.iter())
    return has_header or node.css_first("p + p, br + br") is None
