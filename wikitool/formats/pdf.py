"""The text layer of a PDF, with its pages and paragraphs."""

import re
import threading
from itertools import pairwise
from typing import NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as pdfium_c

from wikitool.formats.extracted import Extracted, Unreadable, encrypted, off_baseline, reading

# What pdfium puts in place of a hyphen and the line end after it.
_WRAPPED_HYPHENS = "\ufffe\x02"
_STAMP_LENGTH = 60
# pdfium is not thread-safe, even across documents.
_PDFIUM = threading.Lock()


class _Line(NamedTuple):
    text: str
    left: float
    bottom: float
    height: float


def read_pdf(data: bytes) -> Extracted:
    with _PDFIUM, reading("PDF"):
        try:
            document = pdfium.PdfDocument(data)
        except pdfium.PdfiumError as error:
            if error.err_code in (pdfium_c.FPDF_ERR_PASSWORD, pdfium_c.FPDF_ERR_SECURITY):
                raise encrypted() from error
            raise
        try:
            pages, has_text = [], False
            for page in document:
                pages.append(_with_paragraphs(_lines(page.get_textpage())))
                has_text = has_text or not _is_only_a_picture(page, pages[-1])
                page.close()
            title = document.get_metadata_value("Title")
        finally:
            document.close()
    if not has_text:
        raise Unreadable(
            "scanned",
            "the PDF has no text layer; it is probably scanned",
            "run OCR on it, for example with `ocrmypdf`, and ingest the result",
        )
    is_placeholder = re.search(r"(?i)^untitled|^microsoft \w+ - |\.(docx?|dvi|tex|pdf)$", title)
    return Extracted("\n\f".join(pages), "pdf", None if is_placeholder else title)


def _is_only_a_picture(page: pdfium.PdfPage, text: str) -> bool:
    """A scanner may stamp a page number or its own name on the image of a page."""
    if len(text) > _STAMP_LENGTH:
        return False
    if not any(map(str.isalnum, text)):
        return True
    width, height = page.get_size()
    images = page.get_objects(filter=[pdfium_c.FPDF_PAGEOBJ_IMAGE])
    areas = ((r - x) * (t - y) for x, y, r, t in (image.get_bounds() for image in images))
    return any(area > 0.8 * width * height for area in areas)


def _lines(page: pdfium.PdfTextPage) -> list[_Line]:
    lines = []
    offset = 0
    for text in re.split(f"(?<=[\n{_WRAPPED_HYPHENS}])", page.get_text_range(errors="replace")):
        if text.strip():
            left, bottom, _, top = _box(page, offset + len(text) - len(text.lstrip()))
            marked = _mark_exponents(page, text, offset).strip().replace("\f", " ")
            marked = re.sub(f"[{_WRAPPED_HYPHENS}]", "-", marked)
            lines.append(_Line(marked, left, bottom, top - bottom))
        offset += _utf16_length(text)
    return lines


def _utf16_length(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2


def _box(page: pdfium.PdfTextPage, offset: int) -> tuple[float, ...]:
    index = pdfium_c.FPDFText_GetCharIndexFromTextIndex(page, offset)
    return tuple(page.get_charbox(index, loose=True)) if index >= 0 else (0, 0, 0, 0)


def _mark_exponents(page: pdfium.PdfTextPage, line: str, offset: int) -> str:
    """The text layer has 102 where the page shows 10²; only the glyphs' boxes tell."""

    def mark(number: re.Match[str]) -> str:
        start = offset + _utf16_length(line[: number.start()])
        _, base, _, top = _box(page, start)

        def is_raised(index: int) -> bool:
            _, low, _, high = _box(page, start + index)
            return low - base > 0.2 * (top - base) and high - low < 0.9 * (top - base)

        split = len(number[0])
        while split > 1 and is_raised(split - 1):
            split -= 1
        return number[0][:split] + off_baseline(number[0][split:], raised=True)

    return re.sub(r"[0-9]+[−-]?[0-9]+", mark, line)


def _with_paragraphs(lines: list[_Line]) -> str:
    """A paragraph starts after extra space, or at an indent that follows a sentence's end."""
    if not lines:
        return ""
    steps = sorted(
        step for a, b in pairwise(lines) if (step := a.bottom - b.bottom) > 0.7 * b.height
    )
    usual_step = steps[len(steps) // 4] if steps else 0
    parts = [lines[0].text]
    for above, line in pairwise(lines):
        step = above.bottom - line.bottom
        ends_sentence = above.text.endswith((".", "!", "?", "。", '."', ".”"))
        is_indented = line.left - above.left > 0.7 * line.height and step > 0
        is_spaced = step > 1.3 * usual_step or (ends_sentence and step > 2.4 * line.height)
        parts += ["\n\n" if is_spaced or (ends_sentence and is_indented) else "\n", line.text]
    return "".join(parts)
