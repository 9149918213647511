"""Run anydoc, and turn its model of a document into blocks. Its hosted OCR is never used."""

import pickle
import subprocess
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

import anydoc

from wikitool.sources.formats.blocks import (
    Block,
    aside,
    assemble,
    heading,
    image,
    list_number,
    table_row,
)
from wikitool.sources.formats.extracted import Extracted, Unreadable, encrypted, too_complex
from wikitool.sources.formats.inline import Run, Style
from wikitool.sources.formats.office.equations import linear
from wikitool.sources.formats.office.marks import SLIDE_START, render_marked
from wikitool.sources.formats.package import Element, Package

_FIRST_NUMBERS = {"lower_alpha": "a", "upper_alpha": "A", "lower_roman": "i", "upper_roman": "I"}
_SLIDE_KINDS = ("pptx", "odp")
# Below these sizes, anydoc needs a few hundred megabytes at worst.
_SAFE_XML_BYTES, _SAFE_BYTES = 1_500_000, 5_000_000
# OpenDocument can repeat a row or a cell in a few bytes.
_REPEATED = rb'-repeated="\d{3}'


def package_blocks(
    package: Package, kind: str, parts: str, prepare: Callable[[str, Element], None]
) -> list[Block]:
    """Read the package after `prepare` has changed each part whose name matches `parts`."""
    names = package.matching(parts)
    data = package.changed(names, prepare)
    is_large = package.size_of(r".*\.(xml|rels)") > _SAFE_XML_BYTES
    may_be_huge = is_large or any(package.holds(name, _REPEATED) for name in names)
    return _in_subprocess(data, kind, {}) if may_be_huge else _blocks_of(data, kind, {})


def file_blocks(data: bytes, kind: str, stand_ins: Mapping[int, str] | None = None) -> list[Block]:
    """Read a binary file. `stand_ins` maps characters that were put into it to their meanings."""
    read = _in_subprocess if len(data) > _SAFE_BYTES else _blocks_of
    return read(data, kind, stand_ins or {})


def document(blocks: list[Block], kind: str, title: str | None = None) -> Extracted:
    """Assemble the blocks. Without a `title`, that of the opening heading is used."""
    result = assemble(_as_slides(blocks) if kind in _SLIDE_KINDS else blocks, kind)
    if not title and kind not in (*_SLIDE_KINDS, "ods") and result.text.startswith("# "):
        title = result.outline[0].title if result.outline else None
    return result._replace(title=title)


def _in_subprocess(data: bytes, kind: Any, stand_ins: Mapping[int, str]) -> list[Block]:
    """Run anydoc in a child: it takes a kilobyte per XML tag, and aborts if memory runs out."""
    command, job = [sys.executable, "-P", "-m", __name__], pickle.dumps((data, kind, stand_ins))
    done = subprocess.run(command, input=job, capture_output=True, check=False)
    if done.returncode:
        raise too_complex("it does not fit in memory")
    outcome: list[Block] | Exception = pickle.loads(done.stdout)
    if isinstance(outcome, Exception):
        raise outcome
    return outcome


def _blocks_of(data: bytes, kind: Any, stand_ins: Mapping[int, str]) -> list[Block]:
    try:
        model = anydoc.to_document(data, kind)
    except anydoc.EncryptedError:
        raise encrypted() from None
    except anydoc.ResourceLimitError as error:
        raise too_complex(str(error)) from None
    return list(_Writer(model, stand_ins, kind in _SLIDE_KINDS).everything())


def _as_slides(blocks: list[Block]) -> Iterator[Block]:
    slides: list[list[Block]] = []
    for block in blocks:
        if SLIDE_START in block.text or not slides:
            slides.append([])
        if block.text.strip() and SLIDE_START not in block.text:
            slides[-1].append(block)
    for number, slide in enumerate(slides, 1):
        name = next((f": {block.title}" for block in slide if block.level), "")
        if slide:
            yield Block(f"# Slide {number}", 1, f"Slide {number}{name}")
            yield from (Block(block.title if block.level else block.text) for block in slide)


class _Writer:
    def __init__(self, model: anydoc.Document, stand_ins: Mapping[int, str], slides: bool) -> None:
        self._model = model
        self._stand_ins = stand_ins
        self._has_slides = slides
        self._note_numbers = {note.id: number for number, note in enumerate(model.notes, 1)}

    def everything(self) -> Iterator[Block]:
        yield from self._blocks(self._model.blocks)
        for number, note in enumerate(self._model.notes, 1):
            yield from _labelled(f"[^{number}]: ", self._blocks(note.blocks))

    def _blocks(self, blocks: Iterable[anydoc.Block] | None) -> Iterator[Block]:
        for block in blocks or ():
            if block.kind == "heading":
                yield heading(self._text(block.content), block.level or 1)
            elif block.kind == "paragraph":
                yield Block(self._text(block.content))
            elif block.kind == "math":
                yield Block(linear(block.text or ""))
            elif block.kind == "code_block":
                yield Block(render_marked((block.text or "").translate(self._stand_ins)))
            elif block.kind == "block_quote" and self._has_slides:
                # A notes page holds a field for its own number, which has no value in the file.
                notes = (b for b in self._blocks(block.blocks) if b.text not in ("*", "<number>"))
                yield from _labelled("[Notes] ", notes)
            elif block.kind == "block_quote":
                yield from self._blocks(block.blocks)
            elif items := block.list:
                yield from self._items(items)
            elif table := block.table:
                yield from self._rows(table)

    def _items(self, items: anydoc.List) -> Iterator[Block]:
        first = _FIRST_NUMBERS.get(items.marker, "1")
        for number, item in enumerate(items.items, items.start):
            label = item.marker_label or f"{list_number(number, first)}."
            blocks = self._blocks(item.blocks)
            yield from blocks if items.marker == "bullet" else _labelled(f"{label} ", blocks)

    def _rows(self, table: anydoc.Table) -> Iterator[Block]:
        is_layout = table.kind == "layout"
        for row in table.grid:
            cells = [self._blocks(cell.blocks if (cell := slot.cell) else ()) for slot in row]
            if is_layout:
                yield from (block for cell_blocks in cells for block in cell_blocks)
            else:
                texts = (" ".join(block.title or block.text for block in each) for each in cells)
                yield Block(table_row(texts))

    def _text(self, content: list[anydoc.Inline] | None) -> str:
        return render_marked(*self._runs(content)).strip()

    def _runs(self, content: list[anydoc.Inline] | None) -> Iterator[Run]:
        for inline in content or ():
            if inline.kind == "text":
                is_struck = (style := inline.style) and style.strike
                text = (inline.text or "").translate(self._stand_ins)
                yield Run(text, Style.STRUCK if is_struck else Style.PLAIN)
            elif inline.kind == "link":
                yield from self._runs(inline.content)
            elif inline.kind == "line_break":
                yield Run("\n")
            elif inline.kind == "math":
                yield Run(linear(inline.text or ""))
            elif inline.kind == "checkbox":
                yield Run("☒ " if inline.checked else "☐ ")
            elif inline.kind == "note_ref":
                yield Run(aside(f"[^{self._note_numbers.get(inline.note_id or '', '?')}]"))
            elif inline.kind == "image":
                yield Run(image(inline.alt or ""))


def _labelled(label: str, blocks: Iterable[Block]) -> Iterator[Block]:
    for block in blocks:
        if label and block.text:
            marks = f"{'#' * block.level} " if block.level else ""
            text = marks + aside(label) + block.text.removeprefix(marks)
            block, label = Block(text, block.level, block.title and label + block.title), ""
        yield block


if __name__ == "__main__":
    answer: object
    try:
        answer = _blocks_of(*pickle.load(sys.stdin.buffer))
    except Unreadable as error:
        answer = error
    except anydoc.ConvertError as error:
        answer = ValueError(str(error))
    pickle.dump(answer, sys.stdout.buffer)
