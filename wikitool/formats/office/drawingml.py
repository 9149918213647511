"""The text of shapes and comments, which Excel and PowerPoint write alike."""

import re

from wikitool.formats.inline import Run, Style, font_style, written
from wikitool.formats.office.marks import marked, styled
from wikitool.formats.package import Element, attribute

POSITIONS = {"superscript": Style.RAISED, "subscript": Style.LOWERED}


def mark_runs(root: Element) -> None:
    for run in root.iter("{*}r"):
        properties, text = run.find("{*}rPr"), run.find("{*}t")
        if properties is not None and text is not None and text.text:
            text.text = _marked_run(properties, text.text)


def text_of(body: Element) -> str:
    """For text that anydoc does not read. It marks `body` in passing."""
    mark_runs(body)
    runs = [
        Run(each.text or "") if each.tag.endswith("}t") else Run("\n")
        for each in body.iter("{*}t", "{*}p", "{*}br")
    ]
    return written(styled(runs)).strip()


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
