"""Run Tesseract on a scan or an image. `ocr` says how its text is stored and shown."""

import hashlib
import io
import os
import re
import shutil
import subprocess
import warnings
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from typing import Any, NamedTuple

from wikitool.sources.formats.blocks import UNREADABLE
from wikitool.sources.formats.extracted import Unreadable, parsing
from wikitool.sources.formats.ocr import HOW_TO_INSTALL, OCR_LABEL
from wikitool.sources.formats.registry import FORMATS

_DOTS_PER_POINT = 300 / 72
_MOST_PIXELS = 50_000_000
_SECONDS_PER_PAGE = 300
# Tesseract's confidence, from 0 to 100. It gives print about 90, and print upside down about 40.
_SURE = 75
_LEGIBLE = 55


class _Word(NamedTuple):
    paragraph: tuple[str, ...]
    line: str
    confidence: float
    text: str
    box: tuple[int, ...]  # Its left, top, width and height, in pixels.


def can_be_scanned(kind: str) -> bool:
    return kind == "pdf" or FORMATS[kind].noun == "image"


def is_installed() -> bool:
    return shutil.which("tesseract") is not None


def recognise(
    data: bytes,
    kind: str,
    only_pages: Sequence[int] = (),
    language: str = "",
    on_page: Callable[[int, int], None] = lambda number, count: None,
) -> str:
    """The text to store for an image or a PDF, if it shows any. Pages count from 1.

    It opens with a label, for whoever comes across the file, and has a form feed between pages.
    """
    texts: dict[int, str] = {}
    known: dict[bytes, str] = {}  # By hash: without their text, pages often look the same.
    pictures = _pdf_pictures(data, only_pages) if kind == "pdf" else _frames(data)
    with parsing(f"{kind} file"):
        for number, count, picture in pictures:
            on_page(number, count)
            if (key := hashlib.sha256(picture.tobytes()).digest()) not in known:
                known[key] = _text(_upright_words(picture, language))
            texts[number] = known[key]
    if not any(texts.values()):
        return ""
    pages = (texts.get(number, "") for number in range(1, max(texts) + 1))
    return OCR_LABEL + "\n" + "\n\f".join(pages) + "\n"


def word_boxes(picture: Any) -> list[tuple[str, tuple[int, ...]]]:
    """Each word of a picture, with its left, top, width and height in pixels."""
    return [(word.text, word.box) for word in _words(picture, "")]


def _pdf_pictures(data: bytes, only_pages: Sequence[int]) -> Iterator[tuple[int, int, Any]]:
    from wikitool.sources.formats.pdf import opened
    from wikitool.sources.formats.pdf.pictures import picture_for_ocr

    with opened(data) as document:
        count = len(document)
    for number in only_pages or range(1, count + 1):
        # An open document holds the lock on pdfium, so none stays open across a yield.
        with opened(data) as document:
            page = document[number - 1]
            area = max(1, page.get_width() * page.get_height())
            scale = min(_DOTS_PER_POINT, (_MOST_PIXELS / area) ** 0.5)
            picture = picture_for_ocr(page, scale)
        yield number, count, picture


def _frames(data: bytes) -> Iterator[tuple[int, int, Any]]:
    """The number, count and picture of each page. Only TIFF has several; other frames animate."""
    from PIL import Image, ImageOps

    with warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning):
        try:
            image = Image.open(io.BytesIO(data))
        except Image.DecompressionBombError:
            raise _too_many_pixels() from None
    count = getattr(image, "n_frames", 1) if image.format == "TIFF" else 1
    for index in range(count):
        image.seek(index)
        if image.width * image.height > _MOST_PIXELS:
            raise _too_many_pixels()
        # A photo may record a rotation, and a screenshot's background may be transparent.
        upright = ImageOps.exif_transpose(image)
        if upright.mode.startswith("I;16"):  # Pillow would clip all but the darkest greys to white.
            upright = upright.convert("I").point(lambda grey: grey / 256)
        upright = upright.convert("LA")
        page = Image.new("L", upright.size, "white")
        page.paste(upright, mask=upright)
        yield index + 1, count, page


def _too_many_pixels() -> Unreadable:
    return Unreadable("too-large", f"it has over {_MOST_PIXELS:,} pixels", "scale it down")


def _upright_words(picture: Any, language: str) -> list[_Word]:
    """The words at the rotation that reads best. Tesseract itself rotates only a full page."""
    readings = []
    for angle in (0, 180, 90, 270):
        words = _words(picture.rotate(angle, expand=True), language)
        if _confidence(words) >= _SURE:
            return words
        readings.append(words)
        if angle == 90 and not any(readings):
            break
    return max(readings, key=_confidence)


def _confidence(words: list[_Word]) -> float:
    length = sum(len(word.text) for word in words)
    return sum(word.confidence * len(word.text) for word in words) / (length or 1)


def _text(words: list[_Word]) -> str:
    """The words as paragraphs. An illegible one, such as handwriting, becomes one `UNREADABLE`."""
    paragraphs = []
    for _, group in groupby(words, lambda word: word.paragraph):
        paragraph = list(group)
        lines = groupby(paragraph, lambda word: word.line)
        text = "\n".join(" ".join(word.text for word in line) for _, line in lines)
        paragraphs.append(text if _confidence(paragraph) >= _LEGIBLE else UNREADABLE)
    text = "\n\n".join(paragraphs)
    return text if re.search(r"\w\w", text) else ""


def _words(picture: Any, language: str) -> list[_Word]:
    """Parse Tesseract's TSV, whose rows give a word's place in the layout, its box and its text."""
    rows = (row.split("\t") for row in _tesseract(picture, language).split("\n")[1:])
    return [
        _Word(tuple(row[2:4]), row[4], float(row[10]), row[11].strip(), (*map(int, row[6:10]),))
        for row in rows
        if len(row) == 12 and row[11].strip()
    ]


def _tesseract(picture: Any, language: str) -> str:
    options = ["--psm", "1", "-c", "tessedit_create_tsv=1", *(["-l", language] if language else [])]
    # Tesseract reads input that is no image as a list of files, so it gets only our own bitmap.
    bitmap = io.BytesIO()
    picture.save(bitmap, "PPM")
    try:
        done = subprocess.run(
            ["tesseract", "stdin", "stdout", *options],
            input=bitmap.getvalue(),
            capture_output=True,
            timeout=_SECONDS_PER_PAGE,
            # Its threads mostly wait for each other.
            env=os.environ | {"OMP_THREAD_LIMIT": "1"},
            check=False,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise Unreadable("ocr-failed", f"Tesseract failed: {error}", HOW_TO_INSTALL) from None
    messages = done.stderr.decode(errors="replace").strip()
    # With two languages of which one is missing, it carries on and exits 0.
    if missing := re.search(r"Failed loading language '(?!osd)([^']*)'", messages):
        hint = "install its data, such as `tesseract-ocr-deu`; `tesseract --list-langs` lists them"
        raise Unreadable("ocr-failed", f"Tesseract has no language {missing[1]!r}", hint)
    if done.returncode:
        raise Unreadable("ocr-failed", f"Tesseract failed: {messages[-200:]}", HOW_TO_INSTALL)
    return done.stdout.decode(errors="replace").replace("\f", "")
