"""OpenDocument texts, spreadsheets and slides."""

from functools import partial

from wikitool.formats.blocks import (
    UNREAD_OBJECT,
    Block,
    comment,
    heading,
    in_the_margin,
    uncalculated,
)
from wikitool.formats.extracted import Extracted, Original, encrypted
from wikitool.formats.inline import Style, font_style
from wikitool.formats.office.marks import SLIDE_START, marked
from wikitool.formats.office.model import document
from wikitool.formats.office.packages import marked_blocks, new_element
from wikitool.formats.package import Element, Package, attribute

_PARAGRAPH = "{urn:oasis:names:tc:opendocument:xmlns:text:1.0}p"
_SHAPE_CLASS = "{urn:oasis:names:tc:opendocument:xmlns:presentation:1.0}class"
_TEXT_HOLDERS = ("{*}p", "{*}h", "{*}span", "{*}a")
_DEEPEST_STYLE = 20


def read_opendocument(original: Original) -> Extracted:
    package = Package(original.data, original.max_unpacked)
    manifest = package.matching(r"META-INF/manifest\.xml")
    if any(b"encryption-data" in package.read(name) for name in manifest):
        raise encrypted()
    shared = [package.xml(name) for name in package.matching(r"styles\.xml")]
    remarks: list[Block] = []
    sheets: list[str] = []

    def prepare(root: Element) -> None:
        remarks.extend(map(_comment, root.iter("{*}annotation")))
        # anydoc would run a comment, its author and its date into the sentence.
        for remark in root.findall(".//{*}annotation"):
            remark.clear(keep_tail=True)
        for embedded in root.findall(".//{*}object") + root.findall(".//{*}object-ole"):
            if not _is_formula(package, embedded):
                embedded.getparent()[:] = [_text_box(embedded, UNREAD_OBJECT)]
        sheets.extend(
            attribute(each, "name") for each in root.iterfind(".//{*}spreadsheet/{*}table")
        )
        _mark(_styles([*shared, root]), root)

    blocks = marked_blocks(package, original.kind, r"content\.xml", prepare)
    if sheets:
        # anydoc names the sheets only if there are several.
        named = [heading(block.title, 1) if block.level else block for block in blocks]
        blocks = [heading(sheets[0], 1), *named] if len(sheets) == 1 and blocks else named
    margins = (each for root in shared for each in root.iter("{*}header", "{*}footer"))
    if original.kind == "odt":
        remarks += dict.fromkeys(map(_margin, margins))
    titles = (package.xml(name).findtext(".//{*}title") for name in package.matching(r"meta\.xml"))
    return document(blocks + remarks, original.kind, next(titles, None))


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
        frame = new_element(slide, "frame")
        # anydoc puts a slide's titles before all else.
        frame.set(_SHAPE_CLASS, "title")
        frame.append(_text_box(slide, SLIDE_START))
        slide.insert(0, frame)


def _is_formula(package: Package, embedded: Element) -> bool:
    part = attribute(embedded, "href").removeprefix("./").rstrip("/") + "/content.xml"
    if part not in package.names:
        return embedded.find("{*}math") is not None
    return package.holds(part, rb"<(?:\w+:)?math[\s>]")


def _text_box(drawing: Element, text: str) -> Element:
    box = new_element(drawing, "text-box")
    box.append(_paragraph(drawing, text))
    return box


def _paragraph(near: Element, text: str) -> Element:
    paragraph = near.makeelement(_PARAGRAPH)
    paragraph.text = text
    return paragraph


def _plain_text(element: Element) -> str:
    return " ".join("".join(each.itertext()) for each in element.iter(_PARAGRAPH)).strip()


def _comment(remark: Element) -> Block:
    text = _plain_text(remark)
    return Block(text and comment(text, remark.findtext("{*}creator", "")))


def _margin(margin: Element) -> Block:
    return Block(in_the_margin(_plain_text(margin), margin.tag.rpartition("}")[2]))
