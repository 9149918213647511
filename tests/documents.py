"""Builders of real documents. Each takes text and returns the bytes of a file."""

import io
import json
import textwrap
import zipfile
from email.message import EmailMessage
from html import escape


def pdf(*pages, title=None, header=None):
    """A page is a string whose blank lines separate paragraphs. The font covers cp1252.

    With `header`, each page also gets that running head and its page number.
    """
    streams = []
    for number, page in enumerate(pages, 1):
        rows = [header, ""] if header else []
        for line in page.split("\n"):
            rows += textwrap.wrap(line, 90, break_long_words=False) or [""]
        rows += ["", str(number)] if header else []
        shown = b" ".join(b"<%s> Tj T*" % row.encode("cp1252").hex().encode() for row in rows)
        streams.append(b"BT /F1 10 Tf 12 TL 50 800 Td %s ET" % shown)
    return pdf_of_streams(streams, title)


def scanned_pdf(stamp=""):
    """One page that is a picture, with at most a scanner's stamp as text."""
    picture = b"q 595 0 0 842 0 0 cm BI /W 2 /H 2 /BPC 8 /CS /G ID \x10\xf0\xf0\x10 EI Q"
    return pdf_of_streams([picture + b" BT /F1 8 Tf 50 20 Td (%s) Tj ET" % stamp.encode()])


def picture(*lines, kind="PNG", pages=1):
    """Black print on white, large enough for OCR. With `kind="PDF"` it is a scan."""
    from PIL import Image, ImageDraw, ImageFont

    image = Image.new("L", (900, 80 + 60 * len(lines)), "white")
    font = ImageFont.load_default(36)
    ImageDraw.Draw(image).multiline_text((30, 30), "\n".join(lines), font=font, spacing=20)
    more = {"save_all": True, "append_images": [image] * (pages - 1)} if pages > 1 else {}
    return _saved(lambda file: image.save(file, kind, resolution=300, **more))


def joined_pdfs(*files, change=lambda writer: None):
    from pypdf import PdfWriter

    writer = PdfWriter()
    for file in files:
        writer.append(io.BytesIO(file))
    change(writer)
    return _saved(writer.write)


def encrypted_pdf(text="Locked away.", password="otter"):
    from pypdf import PdfWriter

    writer = PdfWriter(clone_from=io.BytesIO(pdf(text)))
    writer.encrypt(password, owner_password="owner")
    return _saved(writer.write)


def pdf_of_streams(streams, title=None, font=b"/Encoding /WinAnsiEncoding", more=()):
    """A PDF with a page for each content stream; /F1 is Helvetica. `more` objects come last."""
    kids = b" ".join(b"%d 0 R" % (5 + 2 * index) for index in range(len(streams)))
    objects = [
        b"<< /Type /Catalog /Pages 2 0 R >>",
        b"<< /Type /Pages /Kids [%s] /Count %d >>" % (kids, len(streams)),
        b"<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica %s >>" % font,
        b"<< /Title <feff%s> >>" % (title or "").encode("utf-16-be").hex().encode(),
    ]
    for stream in streams:
        objects.append(
            b"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 595 842] /Contents %d 0 R"
            b" /Resources << /Font << /F1 3 0 R >> >> >>" % (len(objects) + 2)
        )
        objects.append(b"<< /Length %d >>\nstream\n%s\nendstream" % (len(stream), stream))
    objects += more
    body, table = b"%PDF-1.4\n", b"0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        table += b"%010d 00000 n \n" % len(body)
        body += b"%d 0 obj\n%s\nendobj\n" % (number, content)
    size = len(objects) + 1
    trailer = b"trailer\n<< /Size %d /Root 1 0 R /Info 4 0 R >>\n" % size
    return body + b"xref\n0 %d\n%s%sstartxref\n%d\n%%%%EOF\n" % (size, table, trailer, len(body))


def html(*paragraphs, title="Field Notes"):
    """An article inside a site's navigation, sidebar and footer."""
    article = "\n".join(f"<p>{escape(paragraph)}</p>" for paragraph in paragraphs)
    return f"""<!DOCTYPE html>
<html><head><meta charset="utf-8"><title>{escape(title)}</title>
<style>p {{ margin: 0 }}</style></head><body>
<header><a href="/">Example Site</a></header>
<nav><a href="/">Home</a> <a href="/pricing">Pricing</a></nav>
<article><h1>{escape(title)}</h1>
{article}</article>
<aside>Subscribe to our newsletter</aside><footer>All rights reserved</footer>
<script>track("visit")</script></body></html>""".encode()


def docx(*paragraphs, title=None, table=()):
    from docx import Document

    document = Document()
    document.core_properties.title = title or ""
    for paragraph in paragraphs:
        document.add_paragraph(paragraph)
    if table:
        grid = document.add_table(len(table), len(table[0]))
        for row, values in zip(grid.rows, table, strict=True):
            for cell, value in zip(row.cells, values, strict=True):
                cell.text = value
    return _saved(document.save)


def xlsx(rows, sheet="Counts"):
    from openpyxl import Workbook

    book = Workbook()
    book.active.title = sheet
    for row in rows:
        book.active.append(row)
    return _saved(book.save)


def pptx(*slides):
    """A slide is its title, its body and its speaker's notes."""
    from pptx import Presentation

    deck = Presentation()
    for title, body, notes in slides:
        slide = deck.slides.add_slide(deck.slide_layouts[1])
        slide.shapes.title.text = title
        slide.placeholders[1].text = body
        slide.notes_slide.notes_text_frame.text = notes
    return _saved(deck.save)


def open_document(kind, body, styles=""):
    """`kind` is "text", "spreadsheet" or "presentation"."""
    names = ("office", "text", "table", "style", "presentation")
    spaces = {name: name for name in names} | {"draw": "drawing"}
    declared = " ".join(
        f'xmlns:{prefix}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for prefix, name in spaces.items()
    )
    content = (
        f'<office:document-content {declared} xmlns:dc="http://purl.org/dc/elements/1.1/">'
        f"<office:automatic-styles>{styles}</office:automatic-styles>"
        f"<office:body><office:{kind}>{body}</office:{kind}></office:body>"
        "</office:document-content>"
    )
    return zip_of(
        {"mimetype": f"application/vnd.oasis.opendocument.{kind}", "content.xml": content}
    )


def epub(*chapters, title="River Life", extra_files=None):
    numbers = range(len(chapters))
    items = "".join(f'<item id="c{n}" href="part%20{n}.xhtml"/>' for n in reversed(numbers))
    spine = "".join(f'<itemref idref="c{n}"/>' for n in numbers)
    files = {
        "mimetype": "application/epub+zip",
        "META-INF/container.xml": (
            '<container xmlns="urn:oasis:names:tc:opendocument:xmlns:container"><rootfiles>'
            '<rootfile full-path="book/content.opf"/></rootfiles></container>'
        ),
        "book/content.opf": (
            '<package xmlns="http://www.idpf.org/2007/opf"><metadata>'
            f'<title xmlns="http://purl.org/dc/elements/1.1/">{escape(title)}</title></metadata>'
            f"<manifest>{items}</manifest><spine>{spine}</spine></package>"
        ),
    }
    for number, chapter in enumerate(chapters):
        files[f"book/part {number}.xhtml"] = (
            '<html xmlns="http://www.w3.org/1999/xhtml"><head><title/></head>'
            f"<body><p>{escape(chapter)}</p></body></html>"
        )
    return zip_of(files | (extra_files or {}))


def notebook(markdown, code="print(6 * 7)", output="42\n"):
    printed = {"output_type": "stream", "name": "stdout", "text": [output]}
    picture = {"output_type": "display_data", "data": {"image/png": "iVBORw0KGgo="}}
    cells = [
        {"cell_type": "markdown", "source": markdown.splitlines(keepends=True)},
        {"cell_type": "code", "source": [code], "outputs": [printed, picture]},
    ]
    return json.dumps({"cells": cells, "metadata": {}, "nbformat": 4}, indent=1).encode()


def email(body, subject="Otter count", subtype="plain", charset="utf-8", attachment=None):
    message = EmailMessage()
    message["From"] = "Ann <ann@example.org>"
    message["To"] = "bob@example.org"
    message["Subject"] = subject
    message.set_content(body, subtype=subtype, charset=charset, cte="quoted-printable")
    if attachment:
        message.add_attachment(b"\0\1", "application", "octet-stream", filename=attachment)
    return bytes(message)


def mbox(*bodies):
    separator = b"From ann@example.org Mon Mar  2 09:00:00 2026\n"
    return b"".join(separator + email(body) + b"\n" for body in bodies)


def zip_of(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def _saved(save):
    buffer = io.BytesIO()
    save(buffer)
    return buffer.getvalue()
