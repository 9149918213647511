"""What people add to a PDF page, which is no part of its text layer: form values and comments."""

import ctypes
from collections.abc import Callable, Iterator
from typing import NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as pdfium_c

from wikitool.sources.formats.blocks import aside, comment, image
from wikitool.sources.formats.pdf.geometry import Box

_BOXES = (pdfium_c.FPDF_FORMFIELD_CHECKBOX, pdfium_c.FPDF_FORMFIELD_RADIOBUTTON)
_UNSEEN = pdfium_c.FPDF_ANNOT_FLAG_HIDDEN | pdfium_c.FPDF_ANNOT_FLAG_NOVIEW
_TYPED = (pdfium_c.FPDF_ANNOT_WIDGET, pdfium_c.FPDF_ANNOT_FREETEXT)
# A pop-up repeats the comment that it belongs to.
_NOT_COMMENTS = (pdfium_c.FPDF_ANNOT_LINK, pdfium_c.FPDF_ANNOT_POPUP)
_DRAWINGS = {pdfium_c.FPDF_ANNOT_STAMP: "a stamp", pdfium_c.FPDF_ANNOT_INK: "pen strokes"}


class Entry(NamedTuple):
    """Text that was typed onto the page, or a picture's placeholder, and its box."""

    text: str
    box: Box


class Annotations(NamedTuple):
    typed: list[Entry]  # The values of form fields, and free text.
    stamps: list[Entry]  # Placeholders for stamps, such as "Void", and for pen strokes.
    strike_outs: list[Box]
    comments: list[str]


def annotations_of(page: pdfium.PdfPage, turn: int) -> Annotations:
    found = Annotations([], [], [], [])
    for annotation in _visible_annotations(page):
        subtype, box = pdfium_c.FPDFAnnot_GetSubtype(annotation), _box(annotation).turned(turn)
        text = _value(annotation, b"Contents")
        if subtype == pdfium_c.FPDF_ANNOT_WIDGET:
            text = _field_value(page.pdf.formenv, annotation)
        if text.strip() and subtype in _TYPED:
            found.typed.append(Entry(" ".join(text.split()), box))
        elif text.strip() and subtype not in _NOT_COMMENTS:
            found.comments.append(aside(comment(text, _value(annotation, b"T"))))
        if subtype in _DRAWINGS:
            found.stamps.append(Entry(image(_DRAWINGS[subtype]), box._replace(bottom=box.top)))
        elif subtype == pdfium_c.FPDF_ANNOT_STRIKEOUT:
            found.strike_outs.extend(each.turned(turn) for each in _covered_boxes(annotation))
    return found


def _visible_annotations(page: pdfium.PdfPage) -> Iterator[object]:
    for index in range(pdfium_c.FPDFPage_GetAnnotCount(page)):
        if annotation := pdfium_c.FPDFPage_GetAnnot(page, index):
            try:
                if not pdfium_c.FPDFAnnot_GetFlags(annotation) & _UNSEEN:
                    yield annotation
            finally:
                pdfium_c.FPDFPage_CloseAnnot(annotation)


def _covered_boxes(annotation: object) -> Iterator[Box]:
    for index in range(pdfium_c.FPDFAnnot_CountAttachmentPoints(annotation)):
        quad = pdfium_c.FS_QUADPOINTSF()
        pdfium_c.FPDFAnnot_GetAttachmentPoints(annotation, index, quad)
        xs, ys = (quad.x1, quad.x2, quad.x3), (quad.y1, quad.y2, quad.y3)
        yield Box(min(xs), min(ys), max(xs), max(ys))


def _box(annotation: object) -> Box:
    box = pdfium_c.FS_RECTF()
    pdfium_c.FPDFAnnot_GetRect(annotation, box)
    return Box(box.left, box.bottom, box.right, box.top)


def _field_value(form: object, widget: object) -> str:
    if not form:
        return _value(widget, b"V")
    if pdfium_c.FPDFAnnot_GetFormFieldType(form, widget) in _BOXES:
        return "☒" if pdfium_c.FPDFAnnot_IsChecked(form, widget) else "☐"
    # A list stores a code for the choice, and shows its label.
    options = range(pdfium_c.FPDFAnnot_GetOptionCount(form, widget))
    chosen = [n for n in options if pdfium_c.FPDFAnnot_IsOptionSelected(form, widget, n)]
    labels = [_string(pdfium_c.FPDFAnnot_GetOptionLabel, form, widget, n) for n in chosen]
    return ", ".join(labels) or _string(pdfium_c.FPDFAnnot_GetFormFieldValue, form, widget)


def _value(annotation: object, key: bytes) -> str:
    return _string(pdfium_c.FPDFAnnot_GetStringValue, annotation, key)


def _string(getter: Callable[..., int], *arguments: object) -> str:
    """Call one of pdfium's string getters twice: without a buffer for the length, then with one."""
    buffer = ctypes.create_string_buffer(getter(*arguments, None, 0))
    getter(*arguments, ctypes.cast(buffer, ctypes.POINTER(pdfium_c.FPDF_WCHAR)), len(buffer))
    return buffer.raw.decode("utf-16-le", "replace").rstrip("\0")
