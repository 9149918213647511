"""OpenDocument texts, spreadsheets and slides."""

import re
from collections.abc import Iterator
from functools import partial

from openpyxl.utils import get_column_letter

from wikitool.sources.formats.blocks import (
    UNREAD_OBJECT,
    Block,
    aside,
    comment,
    heading,
    in_the_margin,
    one_line,
    uncalculated,
)
from wikitool.sources.formats.extracted import Extracted, Original, encrypted
from wikitool.sources.formats.inline import Style, font_style, style_of
from wikitool.sources.formats.office import odf_elements
from wikitool.sources.formats.office.beside_cells import sheet_margin
from wikitool.sources.formats.office.marks import SLIDE_START, marked, render_marked
from wikitool.sources.formats.office.model import document, package_blocks
from wikitool.sources.formats.office.number_formats import signed
from wikitool.sources.formats.office.odf_colours import Colours, style_lineages
from wikitool.sources.formats.office.odf_elements import DRAWING, PARAGRAPHS, TEXT, frame_of
from wikitool.sources.formats.package import Element, Package, attribute, name_of

_ROLE = f"{odf_elements.PRESENTATION}class"
# What a program fills in when it prints a sheet or shows a slide.
_PAGE_FIELDS = ("page-number", "page-count", "sheet-name", "date", "time", "title", "file-name")

# A style's name, to that style followed by those that it is based on.
_Styles = dict[str, list[Element]]


def read_opendocument(original: Original) -> Extracted:
    package = Package(original.data, original.max_unpacked)
    manifest = package.matching(r"META-INF/manifest\.xml")
    if any(b"encryption-data" in package.read(name) for name in manifest):
        raise encrypted()
    shared = list(package.parts(r"styles\.xml"))
    masters = {attribute(m, "name"): m for root in shared for m in root.iter("{*}master-page")}
    remarks: list[Block] = []
    beside_cells: dict[str, list[str]] = {}

    def prepare(_: str, root: Element) -> None:
        for embedded in root.iter("{*}object"):
            if _is_formula(package, embedded):
                embedded.set(odf_elements.IS_FORMULA, "true")
        styles = style_lineages([*shared, root])
        colours = Colours(original.kind, root, shared, styles)
        _mark_styles(styles, [root, *masters.values()], colours)
        _complete_cells(root, _negative_signs([*shared, root]))
        for body in root.iterfind("{*}body"):
            odf_elements.simplify(body)
        for sheet in root.iterfind(".//{*}spreadsheet/{*}table"):
            style = next(iter(styles.get(attribute(sheet, "style-name"), ())), None)
            master = masters.get(attribute(style, "master-page-name"))
            margins = (sheet_margin(_without_fields(each), name) for each, name in _margins(master))
            beside = [*_cell_comments(sheet), *_floating_texts(sheet), *dict.fromkeys(margins)]
            beside_cells[attribute(sheet, "name")] = beside
        _complete_slides(root, masters)
        # anydoc would run a comment, its author and its date into the sentence.
        for remark in root.findall(".//{*}annotation"):
            remarks.append(Block(_comment(remark)))
            remark.clear(keep_tail=True)

    blocks = package_blocks(package, original.kind, r"content\.xml", prepare)
    if beside_cells:
        blocks = list(_as_sheets(blocks, beside_cells))
    if original.kind == "odt":
        margins = (each for master in masters.values() for each in _margins(master))
        texts = (in_the_margin(_plain_text(each), name) for each, name in margins)
        remarks += map(Block, dict.fromkeys(texts))
    titles = (each.findtext(".//{*}title") for each in package.parts(r"meta\.xml"))
    return document(blocks + remarks, original.kind, next(titles, None))


def _as_sheets(blocks: list[Block], beside_cells: dict[str, list[str]]) -> Iterator[Block]:
    """Each sheet under its name. anydoc omits an only sheet's name, and sheets without cells."""
    rows: dict[str, list[Block]] = {one_line(name): [] for name in beside_cells}
    current = next(iter(rows))
    for block in blocks:
        if block.level and one_line(block.title) in rows:
            current = one_line(block.title)
        else:
            rows[current].append(block)
    for name, others in beside_cells.items():
        if content := [*rows.pop(one_line(name), ()), *map(Block, filter(None, others))]:
            yield from (heading(name, 1), *content)


def _cell_comments(sheet: Element) -> Iterator[str]:
    """Remove the comments from a sheet's cells, and yield them."""
    row_number = 1
    for row in sheet.iter("{*}table-row") if sheet.find(".//{*}annotation") is not None else ():
        column = 1
        for cell in row:
            for remark in cell.findall("{*}annotation"):
                yield _comment(remark, f"{get_column_letter(column)}{row_number}")
                cell.remove(remark)
            column += int(attribute(cell, "number-columns-repeated") or 1)
        row_number += int(attribute(row, "number-rows-repeated") or 1)


def _floating_texts(sheet: Element) -> Iterator[str]:
    """Remove and yield a sheet's pictures, charts and text boxes, which anydoc would skip."""
    for frame in list(sheet.iter(f"{DRAWING}frame")):
        for paragraph in frame.iterfind("{*}text-box/*"):
            yield _plain_text(paragraph)
        if frame.find("{*}object") is not None:
            yield UNREAD_OBJECT
        frame.clear(keep_tail=True)


def _setting(lineage: list[Element], name: str) -> str:
    values = (attribute(style.find("{*}text-properties"), name) for style in lineage)
    return next(filter(None, values), "")


def _style(lineage: list[Element]) -> Style:
    setting = partial(_setting, lineage)
    font = setting("font-name") or setting("font-family")
    if font[-1:].isdecimal() and not font_style(font):
        font = font[:-1]  # A font that is used in two ways gets a number: Symbol1.
    position = None
    if shift := setting("text-position").partition(" ")[0].strip("0%"):
        position = Style.LOWERED if shift == "sub" or shift[0] == "-" else Style.RAISED
    line = setting("text-line-through-style") or setting("text-line-through-type") or "none"
    return style_of(font, position, line != "none" or setting("display") == "none")


def _mark_styles(styles: _Styles, roots: list[Element], colours: Colours) -> None:
    style_by_name = {name: _style(lineage) for name, lineage in styles.items()}
    for holder in (each for root in roots for each in root.iter(f"{TEXT}*")):
        around = (holder, *holder.iterancestors(f"{TEXT}*", "{*}table-cell"))
        if not any(each.tag in PARAGRAPHS for each in around):
            continue
        style = Style.STRUCK if colours.is_unseen(holder) else Style.PLAIN
        for each in around:
            style |= style_by_name.get(attribute(each, "style-name"), Style.PLAIN)
            if each.get(f"{TEXT}display") == "none" or each.get(f"{TEXT}is-hidden") == "true":
                style |= Style.STRUCK
            # A note or a comment does not take the style of the word that it hangs on.
            if name_of(each) == "note":
                break
        if style:
            holder.text = marked(holder.text or "", style)
            for child in holder:
                child.tail = marked(child.tail or "", style)


def _negative_signs(roots: list[Element]) -> str:
    """A pattern for what the file's formats write in a negative number but in no positive one."""
    formats = {
        attribute(each, "name"): each
        for root in roots
        for each in root.iterfind("*/*")
        if len(each)
    }
    words = {
        name: {(t.text or "").strip() for t in f.iterfind("{*}text")} for name, f in formats.items()
    }
    signs = set("-−–(")
    for name, each in formats.items():
        cases = {
            attribute(m, "apply-style-name"): attribute(m, "condition") for m in each.iter("{*}map")
        }
        for positive in (case for case, condition in cases.items() if ">" in condition):
            written_in_any = set().union(*(words.get(case, ()) for case in (name, *cases)))
            signs |= written_in_any - words.get(positive, set())
    return "|".join(map(re.escape, sorted(signs - {""})))


def _complete_cells(root: Element, signs: str) -> None:
    """Add a formula that has no result, and the minus of a number that only shows it by colour."""
    for cell in root.iter("{*}table-cell"):
        formula, shown = attribute(cell, "formula"), cell.find(f"{TEXT}p")
        if formula and not attribute(cell, "value-type") and not len(cell):
            cell.append(odf_elements.paragraph_of(cell, uncalculated(formula.removeprefix("of:"))))
        elif shown is not None and attribute(cell, "value").startswith("-"):
            text = "".join(shown.itertext())
            if signed(text, re.sub(signs, "", text)) != text:
                shown.text = f"-{shown.text or ''}"


def _complete_slides(root: Element, masters: dict[str, Element]) -> None:
    """Add each slide's start marker, its comments, and any footer that no earlier slide had."""
    declared = {attribute(each, "name"): each for each in root.iterfind(".//{*}presentation/*")}
    unused, seen = dict(masters), {""}
    for slide in root.iterfind(".//{*}presentation/{*}page"):
        names = (attribute(slide, f"use-{each}-name") for each in ("header", "footer", "date-time"))
        texts = [declared[name].text or "" for name in names if name and name in declared]
        own = (each for each in slide if each.get(_ROLE) in ("header", "footer"))
        texts += map(_without_fields, own)
        master = unused.pop(attribute(slide, "master-page-name"), ())
        shapes = (each for each in master if each.tag.startswith(DRAWING))
        texts += [_without_fields(each) for each in shapes if not each.get(_ROLE)]
        for text in texts:
            if (footer := in_the_margin(text, "footer")) not in seen:
                seen.add(footer)
                slide.append(frame_of(slide, aside(footer)))
        for remark in slide.findall("{*}annotation"):
            slide.replace(remark, frame_of(slide, _comment(remark)))
        slide.insert(0, frame_of(slide, SLIDE_START))
        # anydoc puts a slide's titles before all else.
        slide[0].set(_ROLE, "title")


def _is_formula(package: Package, embedded: Element) -> bool:
    part = attribute(embedded, "href").removeprefix("./").rstrip("/") + "/content.xml"
    if part not in package.names:
        return embedded.find("{*}math") is not None
    return package.holds(part, rb"<(?:\w+:)?math[\s>]")


def _plain_text(element: Element) -> str:
    for gap in element.iter("{*}s", "{*}tab", "{*}line-break"):
        gap.text = " "
    return " ".join(render_marked(*each.itertext()) for each in element.iter(*PARAGRAPHS)).strip()


def _comment(remark: Element, cell: str = "") -> str:
    return comment(_plain_text(remark), remark.findtext("{*}creator", ""), cell)


def _margins(master: Element | None) -> Iterator[tuple[Element, str]]:
    """A page style's headers and footers, also those of its first and its left pages."""
    for each in master if master is not None else ():
        name = name_of(each).partition("-")[0]
        if name in ("header", "footer") and attribute(each, "display") != "false":
            yield each, name


def _without_fields(element: Element) -> str:
    for field in element.iter(*(TEXT + name for name in _PAGE_FIELDS)):
        field.text = " "
    return _plain_text(element)
