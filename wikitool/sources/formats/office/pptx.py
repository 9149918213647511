"""PowerPoint slides, with their charts, notes and comments."""

from collections.abc import Iterator

from wikitool.sources.formats.blocks import UNREAD_OBJECT, aside, comment, in_the_margin
from wikitool.sources.formats.extracted import Extracted, Original
from wikitool.sources.formats.office.charts import Charts
from wikitool.sources.formats.office.marks import SLIDE_START
from wikitool.sources.formats.office.model import document, package_blocks
from wikitool.sources.formats.office.ooxml import prepare_text, shape_text, title_of
from wikitool.sources.formats.office.pptx_colours import DeckColours
from wikitool.sources.formats.package import Element, Package, attribute, name_of, parse_xml

_SHAPE = (
    '<p:sp xmlns:p="{slide}" xmlns:a="{drawing}"><p:nvSpPr><p:cNvPr id="0" name=""/><p:cNvSpPr/>'
    "<p:nvPr/></p:nvSpPr><p:spPr/><p:txBody><a:p><a:r><a:t/></a:r></a:p></p:txBody></p:sp>"
)
# What anydoc reads among a slide's shapes, and what describes their group.
_KNOWN_SHAPES = ("sp", "cxnSp", "grpSp", "pic", "nvGrpSpPr", "grpSpPr", "extLst")


def read_pptx(original: Original) -> Extracted:
    package = Package(original.data, original.max_unpacked)
    deck = _Deck(package)
    parts = r"ppt/(slides|notesSlides|diagrams)/[^/]+\.xml"
    blocks = package_blocks(package, "pptx", parts, deck.prepare)
    return deck.charts.with_stored_values(document(blocks, "pptx", title_of(package)))


class _Deck:
    def __init__(self, package: Package) -> None:
        self.charts = Charts(package)
        self._package = package
        self._colours = DeckColours(package)
        self._authors = {
            author.get("id"): author.get("name", "")
            for part in package.parts(r"ppt/(commentAuthors|authors)\.xml")
            for author in part.iter("{*}cmAuthor", "{*}author")
        }
        self._seen_templates: set[str] = set()
        self._seen_footers: set[str] = set()

    def prepare(self, part: str, root: Element) -> None:
        if name_of(root) == "sld":
            self._colours.strike_unseen(part, root)
        prepare_text(root)
        if name_of(root) != "sld" or (shapes := root.find("{*}cSld/{*}spTree")) is None:
            return
        for group in [shapes, *shapes.iter("{*}grpSp")]:
            for shape in list(group):
                if (lines := self._replacement(shape, part)) is not None:
                    for line in lines:
                        shape.addprevious(_new_shape(root, line))
                    group.remove(shape)
        after = [*self._footers(part, root), *self._comments(part)]
        if root.find("{*}cSld/{*}controls/{*}control") is not None:
            after.append(UNREAD_OBJECT)
        shapes.insert(0, _new_shape(root, SLIDE_START))
        shapes.extend(_new_shape(root, text) for text in after)

    def _replacement(self, shape: Element, part: str) -> list[str] | None:
        """The paragraphs for a shape that anydoc would drop or misread. None for any other."""
        content = shape.find("{*}graphic/{*}graphicData/*")
        kind = name_of(shape if content is None else content)
        if kind in (*_KNOWN_SHAPES, "tbl", "relIds"):
            return None
        if kind == "chart":
            return self.charts.lines(part, content)
        return [shape_text(shape) or aside(UNREAD_OBJECT)]

    def _footers(self, part: str, slide: Element) -> Iterator[str]:
        """The slide's footers, without those that an earlier slide had."""
        footers = (s for s in slide.iter("{*}sp") if _role(s) in ("ftr", "dt", "hdr"))
        for shape in [*footers, *self._from_templates(part, slide)]:
            text = in_the_margin(shape_text(shape), "footer")
            if text and text not in self._seen_footers:
                self._seen_footers.add(text)
                yield aside(text)

    def _from_templates(self, part: str, root: Element) -> Iterator[Element]:
        """The shapes of a slide's layout and master that show on it: all but the placeholders."""
        if root.get("showMasterSp") in ("0", "false") or name_of(root) == "sldMaster":
            return
        for _, kind, template in self._package.links(part):
            if kind in ("slideLayout", "slideMaster") and template not in self._seen_templates:
                self._seen_templates.add(template)
                tree = self._package.xml(template)
                yield from (s for s in tree.iter("{*}sp") if s.find(".//{*}ph") is None)
                yield from self._from_templates(template, tree)

    def _comments(self, slide: str) -> Iterator[str]:
        """A slide's comments: old ones of plain text, and new ones with a body and replies."""
        for part in [link.part for link in self._package.links(slide) if link.kind == "comments"]:
            for remark in self._package.xml(part).iter("{*}cm", "{*}reply"):
                body = remark.find("{*}txBody")
                text = remark.findtext("{*}text", "") if body is None else shape_text(body)
                yield comment(text, self._authors.get(remark.get("authorId"), ""))


def _role(shape: Element) -> str:
    return attribute(shape.find("{*}nvSpPr/{*}nvPr/{*}ph"), "type")


def _new_shape(slide: Element, text: str) -> Element:
    space = slide.tag[1:].partition("}")[0]
    drawing = space.replace("presentationml", "drawingml")
    shape = parse_xml(_SHAPE.format(slide=space, drawing=drawing).encode())
    shape.find(".//{*}t").text = text
    return shape
