"""What Word, Excel and PowerPoint write alike: titles, runs, and the text of shapes."""

import re

from wikitool.sources.formats.blocks import UNREAD_OBJECT, UNREADABLE
from wikitool.sources.formats.colours import Colour, from_hex
from wikitool.sources.formats.inline import Style, font_style, style_of
from wikitool.sources.formats.office.marks import UNREAD_TEXT, marked, render_marked
from wikitool.sources.formats.package import Element, Package, attribute, name_of, unwrap

POSITIONS = {"superscript": Style.RAISED, "subscript": Style.LOWERED}
# All that a paragraph may hold, by ECMA-376, part 1, 21.1.2.2.6, and an equation.
_IN_A_PARAGRAPH = ("pPr", "r", "br", "fld", "endParaRPr", "m")


def title_of(package: Package) -> str | None:
    titles = (each.findtext("{*}title") for each in package.parts(r"docProps/core\.xml"))
    return next((title for title in titles if title != "PowerPoint Presentation"), None)


def theme_colours(theme: Element) -> dict[str, Colour]:
    """A theme's colours by their names, such as "dk1" or "accent2"."""
    return {
        name_of(each.getparent()): from_hex(each.get("lastClr") or each.get("val", ""))
        for each in theme.iterfind("{*}themeElements/{*}clrScheme/*/*")
    }


def is_on(switch: Element | None) -> bool:
    return switch is not None and attribute(switch, "val") not in ("0", "false", "off")


def new_element(element: Element, name: str) -> Element:
    """A new element in the namespace of `element`, not yet in the tree."""
    return element.makeelement(element.tag[: element.tag.find("}") + 1] + name)


def new_text(near: Element, text: str) -> Element:
    element = new_element(near, "t")
    element.text = text
    element.set("{http://www.w3.org/XML/1998/namespace}space", "preserve")
    return element


def new_run(near: Element, text: str) -> Element:
    run = new_element(near, "r")
    run.append(new_text(near, text))
    return run


def choose_alternatives(root: Element) -> None:
    """OOXML writes new features twice, the second time for older programs. Keep the fuller one."""
    for alternatives in reversed(root.findall(".//{*}AlternateContent")):
        alternatives[:] = max(alternatives, key=_text_length, default=())
        unwrap(alternatives)


def _text_length(element: Element) -> int:
    return sum(len((each.text or "").strip()) for each in element.iter("{*}t"))


def prepare_text(root: Element) -> None:
    """Rewrite the text of a slide or a diagram so that anydoc reads it correctly."""
    choose_alternatives(root)
    _replace_unknown(root)
    _mark_runs(root)
    # anydoc joins the lines of a diagram's box with nothing between them.
    for line in root.iterfind(".//{*}pt/{*}t/{*}p"):
        for end in [*line.iterfind("{*}br"), *line[-1:]]:
            end.addnext(new_run(line, " "))


def _mark_runs(root: Element) -> None:
    for run in root.iter("{*}r", "{*}fld"):
        properties, text = run.find("{*}rPr"), run.find("{*}t")
        if properties is not None and text is not None and text.text:
            text.text = _marked_run(properties, text.text)


def shape_text(body: Element) -> str:
    """The text of a shape that anydoc does not read. This changes `body`."""
    prepare_text(body)
    return flat_text(body)


def flat_text(body: Element) -> str:
    """The paragraphs' text without anydoc. A structured equation becomes a placeholder."""
    for equation in body.findall(".//{*}oMath"):
        if any(name_of(part) != "r" for part in equation):
            equation[:] = [new_run(equation, UNREAD_OBJECT)]
    pieces = body.iter("{*}t", "{*}p", "{*}br", "{*}cr", "{*}tab", "{*}ptab")
    texts = ((each.text or "") if name_of(each) == "t" else "\n" for each in pieces)
    return render_marked(*texts).strip()


def _replace_unknown(root: Element) -> None:
    for paragraph in list(root.iter("{*}p")):
        for child in list(paragraph):
            if name_of(child) not in _IN_A_PARAGRAPH:
                is_equation = name_of(child).startswith("oMath")
                text = UNREAD_OBJECT if is_equation else "".join(child.itertext()).strip()
                paragraph.replace(child, new_run(paragraph, text or UNREADABLE))
            elif name_of(child) == "fld" and child.find("{*}t") is None:
                paragraph.replace(child, new_run(paragraph, UNREAD_TEXT))


def _marked_run(properties: Element, text: str) -> str:
    """A run's text with switches. Shapes give styles as attributes, and cells as elements."""
    position = POSITIONS.get(attribute(properties.find("{*}vertAlign"), "val"))
    if baseline := properties.get("baseline", "").strip("0%"):
        position = Style.LOWERED if baseline.startswith("-") else Style.RAISED
    is_struck = properties.get("strike", "noStrike") != "noStrike"
    is_struck |= is_on(properties.find("{*}strike"))
    style = style_of(attribute(properties.find("{*}rFont"), "val"), position, is_struck)
    fonts = [attribute(properties.find(tag), "typeface") for tag in ("{*}latin", "{*}sym")]
    # The second font draws only the characters of the private area.
    pieces = enumerate(re.split("([\uf000-\uf0ff]+)", text))
    return "".join(marked(piece, style | font_style(fonts[n % 2])) for n, piece in pieces)
