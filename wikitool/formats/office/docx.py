"""A Word document as it reads with all changes accepted, and its comments, headers and footers."""

from collections.abc import Iterator

from wikitool.formats.blocks import UNREAD_OBJECT, Block, comment, in_the_margin
from wikitool.formats.extracted import Extracted, Original
from wikitool.formats.inline import UNREADABLE, Run, Style, font_style, written
from wikitool.formats.office.marks import marked, styled
from wikitool.formats.office.model import document
from wikitool.formats.office.packages import marked_blocks, new_element, ooxml_title
from wikitool.formats.package import Element, Package, attribute

_POSITIONS = {"superscript": Style.RAISED, "subscript": Style.LOWERED}
_DEEPEST_STYLE = 20

# A style's id, to its own run properties followed by those of the styles that it is based on.
_Styles = dict[str, list[Element]]


def read_docx(original: Original) -> Extracted:
    package = Package(original.data, original.max_unpacked)
    styles = _styles(package)
    parts = r"word/(document\d*|footnotes|endnotes)\.xml"
    blocks = marked_blocks(package, "docx", parts, lambda _, root: _mark(styles, root))
    blocks += map(Block, dict.fromkeys(_in_the_margins(package, styles)))
    return document(blocks, "docx", ooxml_title(package))


def _styles(package: Package) -> _Styles:
    if "word/styles.xml" not in package.names:
        return {}
    by_id = {attribute(s, "styleId"): s for s in package.xml("word/styles.xml").iter("{*}style")}
    chains: _Styles = {}
    for name, style in by_id.items():
        chain = chains[name] = []
        for _ in range(_DEEPEST_STYLE):
            chain += style.findall("{*}rPr")
            if (style := by_id.get(attribute(style.find("{*}basedOn"), "val"))) is None:
                break
    return chains


def _mark(styles: _Styles, root: Element) -> None:
    for run in list(root.iter(new_element(root, "r").tag)):
        style = _style_of(run, styles) if run.find("{*}rPr") is not None else Style.PLAIN
        for text in run.iterfind("{*}t") if style else ():
            text.text = marked(text.text or "", style)
        for symbol in run.findall("{*}sym"):
            _replace(symbol, _symbol(symbol, style & ~(Style.SYMBOL | Style.DINGBAT)))
        for embedded in run.findall("{*}object"):
            _replace(embedded, UNREAD_OBJECT)


def _replace(element: Element, text: str) -> None:
    replacement = new_element(element, "t")
    replacement.text = text
    element.getparent().replace(element, replacement)


def _style_of(run: Element, styles: _Styles) -> Style:
    own = run.find("{*}rPr")
    chain = [own, *styles.get(attribute(own.find("{*}rStyle"), "val"), ())]

    def setting(name: str) -> Element | None:
        found = (properties.find("{*}" + name) for properties in chain)
        return next((each for each in found if each is not None), None)

    style = font_style(attribute(setting("rFonts"), "ascii"))
    style |= _POSITIONS.get(attribute(setting("vertAlign"), "val"), Style.PLAIN)
    # Files converted from PDF raise text by a distance, in half points. Less than 3 only aligns.
    shift = attribute(setting("position"), "val")
    if shift.lstrip("-").isdecimal() and abs(int(shift)) >= 6 and len(run.findtext("{*}t", "")) < 5:
        style |= Style.RAISED if int(shift) > 0 else Style.LOWERED
    hidden = setting("vanish")
    is_hidden = hidden is not None and attribute(hidden, "val") not in ("0", "false", "off")
    return style | Style.STRUCK if is_hidden else style


def _symbol(symbol: Element, style: Style) -> str:
    """Insert > Symbol stores a font and a code, not a character."""
    code, font = int(attribute(symbol, "char") or "FFFD", 16), font_style(attribute(symbol, "font"))
    is_named = code >= 0x20 and (font or not 0xD800 <= code < 0xF900)
    return marked(chr(code) if is_named else UNREADABLE, style | font)


def _in_the_margins(package: Package, styles: _Styles) -> Iterator[str]:
    for name in package.matching(r"word/(header\d*|footer\d*|comments)\.xml"):
        root = package.xml(name)
        _mark(styles, root)
        if "comments" in name:
            for remark in root.iterfind("{*}comment"):
                yield comment(_text(remark), attribute(remark, "author"))
        else:
            yield in_the_margin(_text(root), "header" if "header" in name else "footer")


def _text(element: Element) -> str:
    paragraphs = (
        [Run(each.text or " ") for each in paragraph.iter("{*}t", "{*}tab", "{*}br")]
        for paragraph in element.iter("{*}p")
        if next(paragraph.iterancestors("{*}p"), None) is None
    )
    return " ".join(" ".join(written(styled(runs)) for runs in paragraphs).split())
