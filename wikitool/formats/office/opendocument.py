"""OpenDocument texts, spreadsheets and slides."""

from collections.abc import Iterator
from functools import partial

from wikitool.formats.blocks import (
    UNREAD_OBJECT,
    Block,
    comment,
    heading,
    image,
    in_the_margin,
    one_line,
    uncalculated,
)
from wikitool.formats.extracted import Extracted, Original, encrypted
from wikitool.formats.inline import Run, Style, font_style, written
from wikitool.formats.office.marks import SLIDE_START, marked, styled
from wikitool.formats.office.model import document
from wikitool.formats.office.packages import marked_blocks, new_element
from wikitool.formats.package import Element, Package, attribute

_PARAGRAPH = "{urn:oasis:names:tc:opendocument:xmlns:text:1.0}p"
_SHAPE_CLASS = "{urn:oasis:names:tc:opendocument:xmlns:presentation:1.0}class"
_TEXT_HOLDERS = ("{*}p", "{*}h", "{*}span", "{*}a")
_DRAWING = "{urn:oasis:names:tc:opendocument:xmlns:drawing:1.0}"
_DEEPEST_STYLE = 20


def read_opendocument(original: Original) -> Extracted:
    package = Package(original.data, original.max_unpacked)
    manifest = package.matching(r"META-INF/manifest\.xml")
    if any(b"encryption-data" in package.read(name) for name in manifest):
        raise encrypted()
    shared = [package.xml(name) for name in package.matching(r"styles\.xml")]
    remarks: list[Block] = []
    beside_cells: dict[str, list[str]] = {}

    def prepare(_: str, root: Element) -> None:
        for embedded in root.findall(".//{*}object") + root.findall(".//{*}object-ole"):
            if not _is_formula(package, embedded):
                embedded.getparent()[:] = [_text_box(embedded, UNREAD_OBJECT)]
        _mark(_styles([*shared, root]), root)
        for sheet in root.iterfind(".//{*}spreadsheet/{*}table"):
            beside_cells[attribute(sheet, "name")] = [*_cell_comments(sheet), *_drawn(sheet)]
        for remark in root.findall(".//{*}presentation/{*}page/{*}annotation"):
            slide = remark.getparent()
            slide.replace(remark, _frame(slide, _comment(remark)))
        # anydoc would run a comment, its author and its date into the sentence.
        for remark in root.findall(".//{*}annotation"):
            remarks.append(Block(_comment(remark)))
            remark.clear(keep_tail=True)

    blocks = marked_blocks(package, original.kind, r"content\.xml", prepare)
    if beside_cells:
        blocks = list(_as_sheets(blocks, beside_cells))
    margins = (each for root in shared for each in root.iter("{*}header", "{*}footer"))
    if original.kind == "odt":
        remarks += dict.fromkeys(map(_margin, margins))
    titles = (package.xml(name).findtext(".//{*}title") for name in package.matching(r"meta\.xml"))
    return document(blocks + remarks, original.kind, next(titles, None))


def _as_sheets(blocks: list[Block], beside_cells: dict[str, list[str]]) -> Iterator[Block]:
    """anydoc names the sheets only if there are several, and leaves out those without cells."""
    rows: dict[str, list[Block]] = {one_line(name): [] for name in beside_cells}
    current = next(iter(rows))
    for block in blocks:
        if block.level and one_line(block.title) in rows:
            current = one_line(block.title)
        else:
            rows[current].append(block)
    for name, others in beside_cells.items():
        if content := [*rows.pop(one_line(name), ()), *map(Block, filter(None, others))]:
            yield from (heading(name, 1), *content)


def _cell_comments(sheet: Element) -> Iterator[str]:
    """Each is taken out of its cell."""
    from openpyxl.utils import get_column_letter

    row_number = 1
    for row in sheet.iter("{*}table-row") if sheet.find(".//{*}annotation") is not None else ():
        column = 1
        for cell in row:
            for remark in cell.findall("{*}annotation"):
                yield _comment(remark, f"{get_column_letter(column)}{row_number}")
                cell.remove(remark)
            column += int(attribute(cell, "number-columns-repeated") or 1)
        row_number += int(attribute(row, "number-rows-repeated") or 1)


def _drawn(sheet: Element) -> Iterator[str]:
    """The pictures, charts and text boxes that float over a sheet, where anydoc sees none."""
    parts = sheet.iter(f"{_DRAWING}*")
    for shape in [each for each in parts if not each.getparent().tag.startswith(_DRAWING)]:
        for frame in shape.iter("{*}frame"):
            if frame.find("{*}image") is not None:
                yield image(frame.findtext("{*}desc", ""))
        yield _plain_text(shape)
        shape.clear(keep_tail=True)


def _styles(roots: list[Element]) -> dict[str, Style]:
    defined = {attribute(s, "name"): s for root in roots for s in root.iter("{*}style")}
    return {name: _style(partial(_setting, defined, name)) for name in defined}


def _setting(defined: dict[str, Element], style: str, name: str) -> str:
    for _ in range(_DEEPEST_STYLE):
        if style not in defined:
            break
        if value := attribute(defined[style].find("{*}text-properties"), name):
            return value
        style = attribute(defined[style], "parent-style-name")
    return ""


def _style(setting: partial[str]) -> Style:
    # A font that is used in two ways gets a number: Symbol1.
    style = font_style(setting("font-name").rstrip("0123456789") or setting("font-family"))
    position = setting("text-position").partition(" ")[0].strip("0%")
    if position:
        style |= Style.LOWERED if position == "sub" or position[0] == "-" else Style.RAISED
    is_struck = (setting("text-line-through-style") or setting("text-line-through-type")) not in (
        "",
        "none",
    )
    return style | Style.STRUCK if is_struck or setting("display") == "none" else style


def _mark(styles: dict[str, Style], root: Element) -> None:
    for cell in root.iter("{*}table-cell"):
        if (
            (formula := attribute(cell, "formula"))
            and not attribute(cell, "value-type")
            and not len(cell)
        ):
            cell.append(_paragraph(cell, uncalculated(formula.removeprefix("of:"))))
    for holder in root.iter(*_TEXT_HOLDERS):
        around = (holder, *holder.iterancestors(*_TEXT_HOLDERS, "{*}table-cell"))
        style = Style.PLAIN
        for each in around:
            style |= styles.get(attribute(each, "style-name"), Style.PLAIN)
        if style:
            holder.text = marked(holder.text or "", style)
            for child in holder:
                child.tail = marked(child.tail or "", style)
    for slide in root.iterfind(".//{*}presentation/{*}page"):
        frame = _frame(slide, SLIDE_START)
        # anydoc puts a slide's titles before all else.
        frame.set(_SHAPE_CLASS, "title")
        slide.insert(0, frame)


def _is_formula(package: Package, embedded: Element) -> bool:
    part = attribute(embedded, "href").removeprefix("./").rstrip("/") + "/content.xml"
    if part not in package.names:
        return embedded.find("{*}math") is not None
    return package.holds(part, rb"<(?:\w+:)?math[\s>]")


def _frame(slide: Element, text: str) -> Element:
    frame = new_element(slide, "frame")
    frame.append(_text_box(slide, text))
    return frame


def _text_box(drawing: Element, text: str) -> Element:
    box = new_element(drawing, "text-box")
    box.append(_paragraph(drawing, text))
    return box


def _paragraph(near: Element, text: str) -> Element:
    paragraph = near.makeelement(_PARAGRAPH)
    paragraph.text = text
    return paragraph


def _plain_text(element: Element) -> str:
    for gap in element.iter("{*}s", "{*}tab", "{*}line-break"):
        gap.text = " "
    paragraphs = ([Run("".join(each.itertext()))] for each in element.iter(_PARAGRAPH))
    return " ".join(written(styled(runs)) for runs in paragraphs).strip()


def _comment(remark: Element, cell: str = "") -> str:
    return comment(_plain_text(remark), remark.findtext("{*}creator", ""), cell)


def _margin(margin: Element) -> Block:
    return Block(in_the_margin(_plain_text(margin), margin.tag.rpartition("}")[2]))
