"""JSON, JSON lines and notebooks as quotable text: strings unescaped, numbers as written."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any

from wikitool.sources.formats.blocks import UNREAD_OBJECT, aside, assemble, image
from wikitool.sources.formats.chats import conversations
from wikitool.sources.formats.extracted import Extracted
from wikitool.sources.formats.markdown import markdown_headings, without_embedded_data


class _Members(dict[str, Any]):
    """An object that also keeps its repeated keys."""

    def __init__(self, pairs: list[tuple[str, Any]]) -> None:
        super().__init__(pairs)
        self.pairs = pairs


def read_json(text: str, speakers: Sequence[str]) -> Extracted:
    decoder = json.JSONDecoder(
        object_pairs_hook=_Members, parse_float=str, parse_int=str, parse_constant=str, strict=False
    )
    values = []
    position = 0
    try:
        while start := re.compile(r"\S").search(text, position):
            value, position = decoder.raw_decode(text, start.start())
            values.append(value)
        blocks = list(_blocks("", values))
    except (ValueError, RecursionError):
        # JSON with comments, or prose that opens with a brace, is still text.
        return Extracted(text, "text")
    title = values[0].get("title") if values and isinstance(values[0], _Members) else None
    listed = assemble(blocks, "json")._replace(title=title if isinstance(title, str) else None)
    if chat := conversations(values, dict(each.partition(" ")[::2] for each in speakers)):
        return chat._replace(also=(listed.text, text))
    return listed._replace(also=(text,))


def _blocks(key: str, value: Any) -> Iterator[str]:
    """A paragraph for each value, so that a gap in a quotation cannot join two of them."""
    if not isinstance(value, list | _Members):
        text = value if isinstance(value, str) else json.dumps(value)
        yield f"{key}: {text}" if key else text
        return
    if key:
        yield f"{key}:"
    members = value.pairs if isinstance(value, _Members) else (("", item) for item in value)
    for name, item in members:
        yield from _blocks(name, item)


def read_notebook(text: str) -> Extracted:
    notebook = json.loads(text)
    sheets = notebook.get("worksheets") or [notebook]
    cells = [cell for sheet in sheets for cell in sheet["cells"]]
    blocks = (without_embedded_data(block) for cell in cells for block in _cell_blocks(cell))
    result = assemble(blocks, "notebook")
    outline = markdown_headings(result.text)
    opens_with_title = outline and outline[0].level == 1 and outline[0].offset == 0
    return result._replace(title=outline[0].title if opens_with_title else None, outline=outline)


def _cell_blocks(cell: dict[str, Any]) -> Iterator[str]:
    source = "".join(cell.get("source") or cell.get("input") or "")
    yield f"```\n{source}\n```" if source and cell.get("cell_type") == "code" else source
    for output in cell.get("outputs", []):
        data = output.get("data", {})
        lines = output.get("text") or data.get("text/markdown") or data.get("text/plain")
        printed = "".join(lines or "")
        yield re.sub(r"\x1b\[[0-9;]*m", "", printed)
        # A rich output's plain text is only a placeholder, such as <Figure>.
        if data and re.fullmatch(r"(?:<[^\n]*>)?\s*", printed):
            yield _displayed(data)
        if "ename" in output:
            yield f"{output['ename']}: {output.get('evalue', '')}"


def _displayed(data: dict[str, Any]) -> str:
    if "text/html" in data:
        from wikitool.sources.formats.html.visible import visible_text

        return visible_text("".join(data["text/html"]), is_embedded=True) or aside(UNREAD_OBJECT)
    if "text/latex" in data:
        return "".join(data["text/latex"])
    if "application/json" in data:
        return json.dumps(data["application/json"], ensure_ascii=False)
    if any(kind.startswith("image/") for kind in data):
        return image("")
    return aside(UNREAD_OBJECT) if data.keys() - {"text/plain", "text/markdown"} else ""
