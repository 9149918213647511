"""Rewrite a part of a Word document in the few elements that anydoc is known to read.

anydoc silently drops any other element. So one that is not listed here is replaced by its content
or a placeholder. The names are those of ECMA-376, part 1, chapter 17.
"""

from collections.abc import Iterator
from dataclasses import dataclass

from wikitool.sources.formats.blocks import UNREAD_OBJECT, UNREADABLE, image
from wikitool.sources.formats.office.charts import Charts
from wikitool.sources.formats.office.fields import Form, shown_by, symbol
from wikitool.sources.formats.office.marks import ruby
from wikitool.sources.formats.office.ooxml import (
    choose_alternatives,
    is_on,
    new_element,
    new_run,
    new_text,
    shape_text,
)
from wikitool.sources.formats.package import Element, attribute, name_of, unwrap

_CONTAINERS = {"body", "footnote", "endnote", "comment", "tbl", "tr", "tc", "p", "hyperlink"}
_PROPERTIES = ("Pr", "PrEx", "tblGrid")
_DELETED = ("del", "moveFrom")
_READ_IN_A_RUN = {
    *("rPr", "t", "tab", "ptab", "br", "cr", "fldChar", "instrText"),
    *("footnoteReference", "endnoteReference"),
}
_UNSEEN_IN_A_RUN = {
    *("annotationRef", "commentReference", "continuationSeparator", "delInstrText", "delText"),
    *("endnoteRef", "footnoteRef", "lastRenderedPageBreak", "separator", "softHyphen"),
}
_KNOWN_GRAPHICS = (
    *("chart", "diagram", "lockedCanvas", "picture"),
    *("wordprocessingCanvas", "wordprocessingGroup", "wordprocessingShape"),
)


@dataclass
class _Field:
    form: Form | None
    instruction: str = ""
    has_result: bool = False
    is_blank: bool = True


def simplify(root: Element, charts: Charts, part: str) -> None:
    choose_alternatives(root)
    _simplify_children(root, root)
    for drawing in list(root.iter("{*}drawing", "{*}pict")):
        if lines := list(_skipped_by_anydoc(drawing, charts, part)):
            _add_text_box(drawing, lines)
    _show_fields(root)
    # Backwards, so that each paragraph of a long chain is moved only once.
    for paragraph in reversed(list(root.iter(new_element(root, "p").tag))):
        _join_to_next(paragraph)
    for equation in root.iter("{*}oMath"):
        _move_to_math_namespace(equation)


def _simplify_children(parent: Element, root: Element) -> None:
    for child in list(parent):
        name = name_of(child)
        is_deleted_row = name == "tr" and child.find("{*}trPr/{*}del") is not None
        if name in (*_DELETED, "fldData") or is_deleted_row:
            parent.remove(child)
        elif name == "r":
            _simplify_run(child, root)
        elif not name.endswith(_PROPERTIES):
            _simplify_children(child, root)
            if name not in _CONTAINERS and name != "fldSimple" and "/math}" not in child.tag:
                _replace_unknown(child, root)


def _replace_unknown(element: Element, root: Element) -> None:
    """Replace an element outside a run with its content, or a placeholder if it links a file."""
    text = (element.text or "").strip()
    if any("relationships}" in key for key in element.attrib):
        text = UNREAD_OBJECT
    if text:
        holder = next(element.iterancestors("{*}p", "{*}txbxContent"), root)
        wrap = new_run if name_of(holder) == "p" else _paragraph
        element.addprevious(wrap(root, text))
    for child in list(element):
        if name_of(child).endswith(_PROPERTIES):
            element.remove(child)
    unwrap(element)


def _simplify_run(run: Element, root: Element) -> None:
    for child in list(run):
        name = name_of(child)
        if name in ("drawing", "pict"):
            for box in child.findall(".//{*}txbxContent"):
                if next(box.iterancestors("{*}drawing", "{*}pict")) is child:
                    _simplify_children(box, root)
        elif name in _UNSEEN_IN_A_RUN or name in _DELETED:
            run.remove(child)
        elif name not in _READ_IN_A_RUN:
            run.replace(child, new_text(root, _characters(child, root)))


def _characters(element: Element, root: Element) -> str:
    match name_of(element):
        case "noBreakHyphen":
            return "\N{NON-BREAKING HYPHEN}"
        case "sym":
            return symbol(int(attribute(element, "char") or "0", 16), attribute(element, "font"))
        case "object" | "contentPart":
            return UNREAD_OBJECT
        case "ruby":
            for part in element:
                _simplify_children(part, root)
            base, guide = (element.iterfind(f"{{*}}{n}//{{*}}t") for n in ("rubyBase", "rt"))
            return ruby(*("".join(each.text or "" for each in texts) for texts in (base, guide)))
    return "".join(element.itertext()).strip() or UNREADABLE


def _skipped_by_anydoc(drawing: Element, charts: Charts, part: str) -> Iterator[str]:
    """anydoc reads only a drawing's text boxes or, if it has none, one picture or diagram."""
    lines, pictures, has_box = [], [], False
    for each in drawing.iter():
        if next(each.iterancestors("{*}drawing", "{*}pict"), None) is not drawing:
            continue
        match name_of(each):
            case "chart":
                lines += charts.lines(part, each)
            case "textpath":  # WordArt.
                lines.append(each.get("string", ""))
            case "txBody":
                lines.append(shape_text(each))
            case "control" | "OLEObject" | "contentPart":
                lines.append(UNREAD_OBJECT)
            case "graphicData" if not each.get("uri", "").endswith(_KNOWN_GRAPHICS):
                lines.append(UNREAD_OBJECT)
            case "pic" | "imagedata" if len(each) or attribute(each, "id"):
                pictures.append(image(attribute(each.find(".//{*}cNvPr"), "descr")))
            case "txbxContent":
                has_box = True
    yield from filter(None, lines)
    if has_box or any(lines):
        yield from pictures


def _add_text_box(drawing: Element, lines: list[str]) -> None:
    box = new_element(drawing, "txbxContent")
    box.extend(_paragraph(drawing, line) for line in lines)
    # A drawing may be anchored inside a word, which a text box in that place would split.
    holder = new_element(drawing, "r")
    holder.append(new_element(drawing, "pict"))
    holder[0].append(box)
    paragraph = next(drawing.iterancestors("{*}p"))
    if drawing.find(".//{*}txbxContent") is None:
        inline = drawing.find("{*}inline") is not None
        drawing.getparent().replace(drawing, holder[0] if inline else new_text(drawing, ""))
    if len(holder):
        paragraph.append(holder)


def _show_fields(root: Element) -> None:
    for simple in root.findall(".//{*}fldSimple"):
        if not any(map(_shows_something, simple.iterfind(".//{*}r/*"))):
            shown = shown_by(attribute(simple, "instr"), None, has_empty_result=bool(len(simple)))
            simple.addnext(new_run(root, shown))
    fields: list[_Field] = []
    for each in list(root.iterfind(".//{*}r/*")):
        step = attribute(each, "fldCharType") if name_of(each) == "fldChar" else name_of(each)
        if step == "begin":
            fields.append(_Field(_form(each)))
        elif not fields:
            continue
        elif step == "instrText":
            fields[-1].instruction += each.text or ""
        elif step == "separate":
            fields[-1].has_result = fields[-1].is_blank = True
        elif step == "end":
            field = fields.pop()
            if field.is_blank:
                shown = shown_by(field.instruction, field.form, has_empty_result=field.has_result)
                each.addnext(new_text(root, shown))
            if fields and fields[-1].has_result:
                fields[-1].is_blank = False
        elif fields[-1].has_result and _shows_something(each):
            fields[-1].is_blank = False


def _shows_something(content: Element) -> bool:
    return bool(content.text) if name_of(content) == "t" else name_of(content) != "rPr"


def _form(start: Element) -> Form | None:
    if (box := start.find("{*}ffData/{*}checkBox")) is not None:
        answers = box.findall("{*}checked") + box.findall("{*}default")
        return Form(any(map(is_on, answers[:1])))
    if (menu := start.find("{*}ffData/{*}ddList")) is not None:
        answers = menu.findall("{*}result") + menu.findall("{*}default")
        choices = [attribute(each, "val") for each in menu.iterfind("{*}listEntry")]
        return Form(int(attribute(next(iter(answers), None), "val") or 0), choices)
    return None


def _join_to_next(paragraph: Element) -> None:
    """Merge a paragraph into the next if it is a drop capital or its break was deleted."""
    following, properties = paragraph.getnext(), paragraph.find("{*}pPr")
    if properties is None or following is None or following.tag != paragraph.tag:
        return
    if attribute(properties.find("{*}framePr"), "dropCap") in ("drop", "margin"):
        for position in paragraph.findall(".//{*}rPr/{*}position"):
            position.getparent().remove(position)
    elif not any(name_of(each) in _DELETED for each in properties.iterfind("{*}rPr/*")):
        return
    start = len(following.findall("{*}pPr"))
    following[start:start] = [each for each in paragraph if each is not properties]
    paragraph.getparent().remove(paragraph)


def _move_to_math_namespace(equation: Element) -> None:
    """In an equation, anydoc reads only the runs and text of that namespace."""
    for each in equation.iter("{*}r", "{*}t"):
        each.tag = new_element(equation, name_of(each)).tag


def _paragraph(near: Element, text: str) -> Element:
    paragraph = new_element(near, "p")
    paragraph.append(new_run(near, text))
    return paragraph
