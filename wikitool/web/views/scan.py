"""A picture of a PDF's page with a passage marked, so that a citation shows the real thing."""

import io

import pypdfium2
from PIL import Image, ImageDraw
from rapidfuzz.fuzz import partial_ratio_alignment

from wikitool.errors import WikiError
from wikitool.sources.formats import Unreadable, tesseract
from wikitool.sources.formats.pdf import opened
from wikitool.web.site import Site
from wikitool.web.source_text import Span

_LONGER_SIDE = 1500
_MARKER = (255, 208, 0, 90)
_LONGEST_PASSAGE = 3000
_ALIKE_ENOUGH = 80


def scan(site: Site, raw: str, number: int, span: Span) -> bytes:
    """A PNG of the page with this number, from 1."""
    source = site.source_text(raw)
    words = source.text[span.start : span.end].partition("\f")[0][:_LONGEST_PASSAGE]
    data = site.snapshot.read_within(raw, site.snapshot.settings.limits.source_bytes)
    try:
        with opened(data) as document:
            page = document[number - 1]
            bitmap = page.render(scale=_LONGER_SIDE / max(*page.get_size(), 1))
            picture, places = bitmap.to_pil().convert("RGB"), bitmap.get_posconv(page)
            pen = ImageDraw.Draw(picture, "RGBA")
            boxes = _boxes(page.get_textpage(), words)
            for left, bottom, right, top in boxes:
                corner = places.to_bitmap(left - 1, top + 2)
                opposite = places.to_bitmap(right + 1, bottom - 2)
                xs, ys = map(sorted, zip(corner, opposite, strict=True))  # The page may be turned.
                pen.rectangle((xs[0], ys[0], xs[1], ys[1]), fill=_MARKER)
    except pypdfium2.PdfiumError as error:
        message = f"page {number} of {raw} cannot be drawn: {error}"
        raise WikiError("no-such-view", message, "open the original file") from None
    if words and not boxes and source.is_scanned(number):
        for box in _scanned_boxes(picture, words):
            pen.rectangle(box, fill=_MARKER)
    png = io.BytesIO()
    picture.save(png, "PNG", compress_level=3)
    return png.getvalue()


def _boxes(characters: pypdfium2.PdfTextPage, words: str) -> list[tuple[float, ...]]:
    """The rectangles of a passage. The match is fuzzy: extraction mends hyphens and ligatures."""
    match = partial_ratio_alignment(words, characters.get_text_range(), score_cutoff=_ALIKE_ENOUGH)
    if not words or not match:
        return []
    count = characters.count_rects(match.dest_start, match.dest_end - match.dest_start)
    return [characters.get_rect(number) for number in range(count)]


def _scanned_boxes(picture: Image.Image, words: str) -> list[tuple[int, int, int, int]]:
    """The rectangles of a passage in a scan. Stored text has no positions, so OCR runs again."""
    try:
        seen = tesseract.word_boxes(picture)
    except Unreadable:
        return []
    text = " ".join(word for word, _ in seen)
    match = partial_ratio_alignment(" ".join(words.split()), text, score_cutoff=_ALIKE_ENOUGH)
    if not match:
        return []
    first, last = (text.count(" ", 0, at) for at in (match.dest_start + 1, match.dest_end - 1))
    return [
        (left - 4, top - 3, left + width + 4, top + height + 3)
        for _, (left, top, width, height) in seen[first : last + 1]
    ]
