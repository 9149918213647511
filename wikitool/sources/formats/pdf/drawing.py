"""What a PDF page draws besides text: rules and pictures."""

from collections.abc import Iterator
from typing import NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as pdfium_c

from wikitool.sources.formats.pdf.geometry import Box

# In points.
_THICKEST_RULE = 2.5
_SMALLEST_PICTURE = 5
_IDENTITY = pdfium.PdfMatrix()


class Drawing(NamedTuple):
    """A page's rules and pictures, in coordinates that are rotated to follow its text."""

    sheet: Box
    level_rules: list[Box]  # From the bottom up.
    upright_rules: list[Box]
    pictures: list[Box]
    largest_image: float  # As a share of the page.
    curves: int  # The number of segments in all paths but the rules.


def drawing_of(page: pdfium.PdfPage, turn: int) -> Drawing:
    rules, tiles, curves = [], [], 0
    for each, matrix in _objects(page):
        box = Box(*matrix.on_rect(*each.get_bounds())).turned(turn)
        if each.type == pdfium_c.FPDF_PAGEOBJ_IMAGE:
            tiles.append(box)
        elif min(box.width, box.height) < _THICKEST_RULE:
            rules.append(box)
        else:
            curves += pdfium_c.FPDFPath_CountSegments(each)
    sheet = Box(*page.get_bbox()).turned(turn)
    large = (each for each in _merged(tiles) if min(each.width, each.height) >= _SMALLEST_PICTURE)
    return Drawing(
        sheet,
        sorted((rule for rule in rules if rule.width > _THICKEST_RULE), key=lambda rule: rule.y),
        [rule for rule in rules if rule.height > _THICKEST_RULE],
        [picture for picture in large if picture.meets(sheet)],
        max((tile.area for tile in tiles), default=0) / (sheet.area or 1),
        curves,
    )


def _objects(
    page: pdfium.PdfPage, form: pdfium.PdfObject | None = None, matrix: pdfium.PdfMatrix = _IDENTITY
) -> Iterator[tuple[pdfium.PdfObject, pdfium.PdfMatrix]]:
    """Each path and image, with the matrix that takes it from its form to the page."""
    count = pdfium_c.FPDFFormObj_CountObjects if form else pdfium_c.FPDFPage_CountObjects
    get = pdfium_c.FPDFFormObj_GetObject if form else pdfium_c.FPDFPage_GetObject
    parent = (form or page).raw
    for index in range(count(parent)):
        kind = pdfium_c.FPDFPageObj_GetType(raw := get(parent, index))
        if kind in (pdfium_c.FPDF_PAGEOBJ_PATH, pdfium_c.FPDF_PAGEOBJ_IMAGE):
            yield pdfium.PdfObject(raw, page=page, pdf=page.pdf), matrix
        elif kind == pdfium_c.FPDF_PAGEOBJ_FORM:
            inner = pdfium.PdfObject(raw, page=page, pdf=page.pdf)
            yield from _objects(page, inner, inner.get_matrix().multiply(matrix))


def _merged(tiles: list[Box]) -> list[Box]:
    """Merge touching tiles, since scanners and printer drivers cut a picture into strips."""
    pictures: list[Box] = []
    for tile in tiles:
        while pictures and tile.meets(pictures[-1], within=1):
            tile = Box.around([tile, pictures.pop()])
        pictures.append(tile)
    return pictures
