"""PowerPoint slides, with their charts and notes."""

import re

from wikitool.formats.extracted import Extracted, Original
from wikitool.formats.inline import Style, font_style
from wikitool.formats.office.marks import SLIDE_START, marked
from wikitool.formats.office.model import document
from wikitool.formats.office.packages import marked_blocks, ooxml_title
from wikitool.formats.package import Element, Package, attribute, parse_xml

_FIRST_SHAPE = (
    '<p:sp xmlns:p="{slide}" xmlns:a="{drawing}"><p:nvSpPr><p:cNvPr id="0" name=""/><p:cNvSpPr/>'
    "<p:nvPr/></p:nvSpPr><p:spPr/><p:txBody><a:p><a:r><a:t>{text}</a:t></a:r></a:p></p:txBody></p:sp>"
)


def read_pptx(original: Original) -> Extracted:
    package = Package(original.data, original.max_unpacked)
    parts = r"ppt/(slides|notesSlides|diagrams|charts)/[^/]+\.xml"
    return document(marked_blocks(package, "pptx", parts, _mark), "pptx", ooxml_title(package))


def _mark(root: Element) -> None:
    for run in root.iter("{*}r"):
        properties, text = run.find("{*}rPr"), run.find("{*}t")
        if properties is not None and text is not None and text.text:
            text.text = _marked_run(properties, text.text)
    if root.tag.endswith("}sld") and (shapes := root.find("{*}cSld/{*}spTree")) is not None:
        slide = root.tag[1:].partition("}")[0]
        drawing = slide.replace("presentationml", "drawingml")
        shape = _FIRST_SHAPE.format(slide=slide, drawing=drawing, text=SLIDE_START)
        shapes.insert(0, parse_xml(shape.encode()))


def _marked_run(properties: Element, text: str) -> str:
    position = Style.PLAIN
    if baseline := properties.get("baseline", "").strip("0%"):
        position = Style.LOWERED if baseline.startswith("-") else Style.RAISED
    fonts = [attribute(properties.find(tag), "typeface") for tag in ("{*}latin", "{*}sym")]
    # The second font draws only the characters of the private area.
    pieces = enumerate(re.split("([\uf000-\uf0ff]+)", text))
    return "".join(marked(piece, position | font_style(fonts[n % 2])) for n, piece in pieces)
