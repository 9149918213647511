"""The text of shapes and comments, which Excel and PowerPoint write alike."""

import re

from wikitool.sources.formats.blocks import UNREAD_OBJECT
from wikitool.sources.formats.inline import UNREADABLE, Run, Style, font_style, written
from wikitool.sources.formats.office.marks import UNREAD_TEXT, marked, styled
from wikitool.sources.formats.office.packages import (
    choose_alternatives,
    name_of,
    new_run,
)
from wikitool.sources.formats.package import Element, attribute

POSITIONS = {"superscript": Style.RAISED, "subscript": Style.LOWERED}
# All that a paragraph may hold, by ECMA-376, part 1, 21.1.2.2.6, and an equation.
_IN_A_PARAGRAPH = ("pPr", "r", "br", "fld", "endParaRPr", "m")


def prepare_text(root: Element) -> None:
    """Make all the text of a slide or a diagram such that anydoc reads it rightly."""
    choose_alternatives(root)
    _replace_unknown(root)
    mark_runs(root)
    # anydoc joins the lines of a diagram's box with nothing between them.
    for line in root.iterfind(".//{*}pt/{*}t/{*}p"):
        for end in [*line.iterfind("{*}br"), *line[-1:]]:
            end.addnext(new_run(line, " "))


def mark_runs(root: Element) -> None:
    for run in root.iter("{*}r", "{*}fld"):
        properties, text = run.find("{*}rPr"), run.find("{*}t")
        if properties is not None and text is not None and text.text:
            text.text = _marked_run(properties, text.text)


def text_of(body: Element) -> str:
    """For text that anydoc does not read. It changes `body` in passing."""
    prepare_text(body)
    return flat_text(body)


def flat_text(body: Element) -> str:
    """The marked text of Word's or a shape's paragraphs, where no equation can be laid out."""
    for equation in body.findall(".//{*}oMath"):
        if any(name_of(part) != "r" for part in equation):
            equation[:] = [new_run(equation, UNREAD_OBJECT)]
    runs = [
        Run(each.text or "") if name_of(each) == "t" else Run("\n")
        for each in body.iter("{*}t", "{*}p", "{*}br", "{*}cr", "{*}tab", "{*}ptab")
    ]
    return written(styled(runs)).strip()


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
    """A shape's run has its style in attributes, and a cell's or its comment's in elements."""
    style = POSITIONS.get(attribute(properties.find("{*}vertAlign"), "val"), Style.PLAIN)
    if baseline := properties.get("baseline", "").strip("0%"):
        style = Style.LOWERED if baseline.startswith("-") else Style.RAISED
    strike = properties.find("{*}strike")
    if properties.get("strike", "noStrike") != "noStrike" or (
        strike is not None and attribute(strike, "val") not in ("0", "false")
    ):
        style |= Style.STRUCK
    style |= font_style(attribute(properties.find("{*}rFont"), "val"))
    fonts = [attribute(properties.find(tag), "typeface") for tag in ("{*}latin", "{*}sym")]
    # The second font draws only the characters of the private area.
    pieces = enumerate(re.split("([\uf000-\uf0ff]+)", text))
    return "".join(marked(piece, style | font_style(fonts[n % 2])) for n, piece in pieces)
