"""PowerPoint slides, with their charts, notes and comments."""

from collections.abc import Iterator
from functools import partial

from wikitool.formats.blocks import comment
from wikitool.formats.extracted import Extracted, Original
from wikitool.formats.office.drawingml import mark_runs, text_of
from wikitool.formats.office.marks import SLIDE_START
from wikitool.formats.office.model import document
from wikitool.formats.office.packages import marked_blocks, ooxml_title
from wikitool.formats.package import Element, Package, parse_xml

_SHAPE = (
    '<p:sp xmlns:p="{slide}" xmlns:a="{drawing}"><p:nvSpPr><p:cNvPr id="0" name=""/><p:cNvSpPr/>'
    "<p:nvPr/></p:nvSpPr><p:spPr/><p:txBody><a:p><a:r><a:t/></a:r></a:p></p:txBody></p:sp>"
)


def read_pptx(original: Original) -> Extracted:
    package = Package(original.data, original.max_unpacked)
    authors = {
        author.get("id"): author.get("name", "")
        for name in package.matching(r"ppt/(commentAuthors|authors)\.xml")
        for author in package.xml(name).iter("{*}cmAuthor", "{*}author")
    }
    parts = r"ppt/(slides|notesSlides|diagrams|charts)/[^/]+\.xml"
    blocks = marked_blocks(package, "pptx", parts, partial(_mark, package, authors))
    return document(blocks, "pptx", ooxml_title(package))


def _mark(package: Package, authors: dict[str, str], name: str, root: Element) -> None:
    mark_runs(root)
    if root.tag.endswith("}sld") and (shapes := root.find("{*}cSld/{*}spTree")) is not None:
        shapes.insert(0, _shape(root, SLIDE_START))
        shapes.extend(_shape(root, text) for text in _comments(package, authors, name))


def _shape(slide: Element, text: str) -> Element:
    space = slide.tag[1:].partition("}")[0]
    drawing = space.replace("presentationml", "drawingml")
    shape = parse_xml(_SHAPE.format(slide=space, drawing=drawing).encode())
    shape.find(".//{*}t").text = text
    return shape


def _comments(package: Package, authors: dict[str, str], slide: str) -> Iterator[str]:
    """An older comment is plain text. A newer one has a body like a shape's, and replies."""
    for part in [link.part for link in package.links(slide) if link.kind == "comments"]:
        for remark in package.xml(part).iter("{*}cm", "{*}reply"):
            body = remark.find("{*}txBody")
            text = remark.findtext("{*}text", "") if body is None else text_of(body)
            yield comment(text, authors.get(remark.get("authorId"), ""))
