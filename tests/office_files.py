"""Build small office files, and read them."""

import gzip
import io
import zipfile
from pathlib import Path

import documents

from wikitool.sources.formats import extract
from wikitool.sources.quotes.quotes import SourceText

FIXTURES = Path(__file__).parent / "fixtures/office"
OOXML = "http://schemas.openxmlformats.org"
SPACES = f'xmlns:w="{OOXML}/wordprocessingml/2006/main" xmlns:m="{OOXML}/officeDocument/2006/math"'


def fixture(name):
    return gzip.decompress((FIXTURES / f"{name}.gz").read_bytes())


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def word(body, **parts):
    files = {
        f"word/{name}.xml": f"<w:{name} {SPACES}>{content}</w:{name}>"
        for name, content in {"document": f"<w:body>{body}</w:body>", **parts}.items()
    }
    return extract(documents.zip_of(files), "a.docx")


def holds(result, quotation):
    return SourceText(result).check(quotation).status == "verified"


def workbook(change):
    from openpyxl import Workbook

    book, file = Workbook(), io.BytesIO()
    change(book.active)
    book.save(file)
    return extract(file.getvalue(), "a.xlsx")


def parts_of(data):
    archive = zipfile.ZipFile(io.BytesIO(data))
    return {name: archive.read(name) for name in archive.namelist()}
