"""A Word document as it reads with all changes accepted, and its comments, headers and footers."""

from collections.abc import Callable, Iterator

from wikitool.sources.formats.blocks import Block, comment, in_the_margin
from wikitool.sources.formats.colours import (
    BLACK,
    CLEAR,
    UNKNOWN,
    WHITE,
    Colour,
    Layer,
    Perhaps,
    blends_in,
    from_hex,
)
from wikitool.sources.formats.extracted import Extracted, Original
from wikitool.sources.formats.inline import Style, style_of
from wikitool.sources.formats.office import ooxml
from wikitool.sources.formats.office.charts import Charts
from wikitool.sources.formats.office.marks import UNREAD_TEXT, marked
from wikitool.sources.formats.office.model import document, package_blocks
from wikitool.sources.formats.office.wordml import simplify
from wikitool.sources.formats.package import Element, Package, attribute, lineages, name_of

# People who cannot find these signs type the simpler one, and underline it.
_UNDERLINED_SIGNS = {"+": "±", "<": "≤", ">": "≥"}
# A floating shape may lie behind any text, and so may a page's colour, unless it is plain white.
_BACKDROP = rb'[<:](?:anchor|pict|txbxContent|background(?! w:color="FFFFFF"/>))[\s>/]'
_HIGHLIGHTS = {"none": CLEAR, "black": BLACK, "white": WHITE, "yellow": (255, 255, 0)}
# With these, letters show whatever their colour.
_EFFECTS = ("outline", "shadow", "emboss", "imprint", "glow", "textOutline", "textFill")

# A style's id, to that style followed by those that it is based on.
_Styles = dict[str, list[Element]]


def read_docx(original: Original) -> Extracted:
    package = Package(original.data, original.max_unpacked)
    styles, charts = _styles(package), Charts(package)
    # A header's shapes are on every page.
    pages = package.matching(r"word/(document|header|footer)\d*\.xml")
    has_backdrop = any(package.holds(name, _BACKDROP) for name in pages)

    def prepare(part: str, root: Element) -> None:
        if part.startswith("word/diagrams/"):
            ooxml.prepare_text(root)
        else:
            simplify(root, charts, part)
            _mark_styles(styles, root, not has_backdrop and "comments" not in part)

    parts = r"word/(document\d*|footnotes|endnotes|diagrams/data\d*)\.xml"
    blocks = package_blocks(package, "docx", parts, prepare)
    blocks += map(Block, dict.fromkeys(_margin_texts(package, prepare)))
    return charts.with_stored_values(document(blocks, "docx", ooxml.title_of(package)))


def _styles(package: Package) -> _Styles:
    styles = (each for part in package.parts(r"word/styles\.xml") for each in part.iter("{*}style"))
    by_id = {attribute(style, "styleId"): style for style in styles}
    return lineages(by_id, lambda style: attribute(style.find("{*}basedOn"), "val"))


def _mark_styles(styles: _Styles, root: Element, is_on_white: bool) -> None:
    for run in root.iter(ooxml.new_element(root, "r").tag):
        _mend_underlined_sign(run)
        style = _style_of(run, styles, is_on_white)
        for text in run.iterfind("{*}t") if style else ():
            text.text = marked(text.text or "", style)


def _mend_underlined_sign(run: Element) -> None:
    """Turn an underlined + into ±, and so on, unless a neighbouring run is underlined too."""
    for text in run.iterfind("{*}t"):
        sign = (text.text or "").strip()
        if sign in _UNDERLINED_SIGNS and _is_underlined(run):
            beside = (next(run.itersiblings("{*}r", preceding=way), None) for way in (True, False))
            if not any(each is not None and _is_underlined(each) for each in beside):
                text.text = text.text.replace(sign, _UNDERLINED_SIGNS[sign])


def _is_underlined(run: Element) -> bool:
    return attribute(run.find("{*}rPr/{*}u"), "val") == "single"


def _layers(run: Element, styles: _Styles) -> Iterator[Layer]:
    """The fills of the run and of the paragraphs, cells and tables around it."""
    for element in (run, *run.iterancestors()):
        # An element's properties are among its first two children.
        for own in (each for each in element[:2] if name_of(each).endswith(("Pr", "PrEx"))):
            fills = [*own.iterfind("{*}highlight"), *own.iterfind("{*}shd")]
            # A cell may override its table's fill, and a style's may be for other rows.
            yield from (Perhaps(_fill(f)) if name_of(own)[:3] == "tbl" else _fill(f) for f in fills)
            for named in own.iterchildren("{*}rStyle", "{*}pStyle", "{*}tblStyle"):
                for style in styles.get(attribute(named, "val"), ()):
                    yield from map(Perhaps, map(_fill, style.iter("{*}shd", "{*}highlight")))


def _fill(element: Element) -> Colour:
    pattern, fill = attribute(element, "val"), attribute(element, "fill")
    if name_of(element) == "highlight":
        return _HIGHLIGHTS.get(pattern, UNKNOWN)
    if pattern not in ("clear", "nil", "none"):
        return UNKNOWN
    if fill.lower() in ("", "auto") or pattern == "nil":
        return UNKNOWN if attribute(element, "themeFill") else CLEAR
    return from_hex(fill)


def _style_of(run: Element, styles: _Styles, is_on_white: bool) -> Style:
    holders = [run]
    paragraph = next(run.iterancestors("{*}p"), run)
    for named in (run.find("{*}rPr/{*}rStyle"), paragraph.find("{*}pPr/{*}pStyle")):
        holders += styles.get(attribute(named, "val"), ())
    chain = [properties for holder in holders for properties in holder.iterfind("{*}rPr")]
    if not chain:
        return Style.PLAIN

    def setting(name: str) -> Element | None:
        found = (properties.find("{*}" + name) for properties in chain)
        return next((each for each in found if each is not None), None)

    position = ooxml.POSITIONS.get(attribute(setting("vertAlign"), "val"), Style.PLAIN)
    # Files converted from PDF raise text by a distance, in half points. Less than 3 only aligns.
    shift = attribute(setting("position"), "val")
    if shift.lstrip("-").isdecimal() and abs(int(shift)) >= 6 and len(run.findtext("{*}t", "")) < 5:
        position |= Style.RAISED if int(shift) > 0 else Style.LOWERED
    is_struck = any(ooxml.is_on(setting(name)) for name in ("vanish", "strike", "dstrike"))
    if is_on_white and blends_in(
        from_hex(attribute(setting("color"), "val")), _layers(run, styles)
    ):
        is_struck |= not any(_has_an_effect(setting(name)) for name in _EFFECTS)
    return style_of(attribute(setting("rFonts"), "ascii"), position, is_struck)


def _has_an_effect(effect: Element) -> bool:
    return ooxml.is_on(effect) and effect.find("{*}noFill") is None


def _margin_texts(package: Package, prepare: Callable[[str, Element], None]) -> Iterator[str]:
    for name in package.matching(r"word/(header\d*|footer\d*|comments)\.xml"):
        root = package.xml(name)
        prepare(name, root)
        if "comments" in name:
            for remark in root.iterfind("{*}comment"):
                yield comment(ooxml.flat_text(remark), attribute(remark, "author"))
        else:
            # Here, a field without a result is the page's number or the day of printing.
            for field in root.iter("{*}t"):
                field.text = (field.text or "").replace(UNREAD_TEXT, " ")
            text = " ".join(ooxml.flat_text(root).split())
            yield in_the_margin(text, "header" if "header" in name else "footer")
