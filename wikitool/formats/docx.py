"""The text of a Word document as it reads with all changes accepted.

This walks the XML because python-docx skips tracked insertions, content controls, text boxes and
footnotes.
"""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from wikitool.formats.extracted import Extracted, off_baseline, paragraphs, table_row
from wikitool.formats.package import Package

# A fallback repeats its sibling for older versions of Word.
_UNREAD = {"del", "moveFrom", "Fallback", "pPr", "rt"}
_CHARACTERS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}


def read_docx(package: Package) -> Extracted:
    bodies = sorted(n for n in package.names if re.fullmatch(r"word/document\d*\.xml", n))
    notes = [n for n in ("word/footnotes.xml", "word/endnotes.xml") if n in package.names]
    parts = [*(bodies[:1] or ["word/document.xml"]), *notes]
    text = paragraphs(block for part in parts for block in _blocks(package.xml(part)))
    heading = re.match(r"# (.+)", text)
    return Extracted(text, "docx", package.title() or (heading[1] if heading else None))


def _tag(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def _setting(element: Element, path: str) -> str:
    found = element.find(path)
    values = found.attrib.items() if found is not None else ()
    return next((value for name, value in values if name.endswith("}val")), "")


def _blocks(parent: Element) -> Iterator[str]:
    for element in parent:
        tag = _tag(element)
        if tag == "p":
            text_boxes: list[Element] = []
            if text := _inline(element, text_boxes).strip():
                yield _heading_mark(element) + text
            for box in text_boxes:
                yield from _blocks(box)
        elif tag == "tr":
            yield table_row(
                " ".join(_blocks(cell)) for cell in element if _tag(cell) in ("tc", "sdt")
            )
        elif tag not in _UNREAD:
            yield from _blocks(element)


def _heading_mark(paragraph: Element) -> str:
    style = re.fullmatch(r"Title|Heading([1-6])", _setting(paragraph, "{*}pPr/{*}pStyle"))
    return "#" * int(style[1] or 1) + " " if style else ""


def _inline(element: Element, text_boxes: list[Element]) -> str:
    tag = _tag(element)
    if tag == "t":
        return element.text or ""
    if tag == "txbxContent":
        text_boxes.append(element)
        return ""
    if tag in _UNREAD or tag in _CHARACTERS:
        return _CHARACTERS.get(tag, "")
    text = "".join(_inline(child, text_boxes) for child in element)
    position = _setting(element, "{*}rPr/{*}vertAlign") if tag == "r" else ""
    if tag == "sup" or position in ("superscript", "subscript"):
        return off_baseline(text, raised=position != "subscript")
    return text
