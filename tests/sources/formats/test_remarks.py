"""What stands beside a document's body: comments, page headers, text boxes and pictures.

The files are our own, written with XlsxWriter and python-pptx, and converted with LibreOffice 7.
"""

import gzip
import io
import zipfile
from pathlib import Path

import documents
import pytest

from wikitool.sources.formats import extract

FIXTURES = Path(__file__).parents[2] / "fixtures/office"


def remarks(kind):
    return gzip.decompress((FIXTURES / f"remarks.{kind}.gz").read_bytes())


def parts_of(kind):
    archive = zipfile.ZipFile(io.BytesIO(remarks(kind)))
    return {name: archive.read(name) for name in archive.namelist()}


@pytest.mark.parametrize("kind", ["xlsx", "xls", "ods"])
def test_a_sheet_keeps_its_comments_and_text_boxes_and_marks_its_pictures(kind):
    result = extract(remarks(kind), "unnamed")
    doses, _, rest = result.text.partition("# Scan")
    assert " on B2] Too high for children?" in doses and "Figures are provisional" in doses
    assert "[image" in doses and "[embedded object]" in doses
    assert rest.startswith("\n\n[image") and rest.endswith("]\n\n# Last\n\n| End |")
    assert "1 of its equations, charts" in result.warnings[0]
    assert "2 of its pictures" in result.warnings[1]


def test_a_threaded_comment_is_read_once_with_its_author():
    parts = parts_of("xlsx")
    parts["xl/comments1.xml"] = parts["xl/comments1.xml"].replace(b">Ann<", b">tc={1}<")
    links = "xl/worksheets/_rels/sheet1.xml.rels"
    link = b'<Relationship Id="t" Type="x/threadedComment" Target="/xl/thread.xml"/>'
    parts[links] = parts[links].replace(b"</Relationships>", link + b"</Relationships>")
    parts["xl/persons/person.xml"] = '<list><person id="p" displayName="Bo"/></list>'
    parts["xl/thread.xml"] = (
        '<all><threadedComment ref="B2" personId="p"><text>Halve it.</text></threadedComment></all>'
    )
    text = extract(documents.zip_of(parts), "a.xlsx").text
    assert "[Comment by Bo on B2] Halve it." in text and "Too high" not in text


@pytest.mark.parametrize("kind", ["pptx", "odp", "ppt"])
def test_a_comment_stays_with_its_slide(kind):
    text = extract(remarks(kind), "unnamed").text
    assert "\n\n[Comment by Ann] Is this final?\n\n# Slide 2" in text


def test_a_newer_slide_comment_keeps_its_replies_and_exponents():
    parts = parts_of("pptx")
    parts["ppt/authors.xml"] = '<all><author id="b" name="Bo"/></all>'
    parts["ppt/comments/comment1.xml"] = (
        '<all xmlns="urn:x"><cm authorId="0"><replyLst><reply authorId="b">'
        "<txBody><p><r><t>10</t></r>"
        '<r><rPr baseline="30000"/><t>6</t></r></p></txBody></reply></replyLst>'
        "<txBody><p><r><t>How many?</t></r></p></txBody></cm></all>"
    )
    text = extract(documents.zip_of(parts), "a.pptx").text
    assert "[Comment by Ann] How many?\n\n[Comment by Bo] 10⁶" in text


def test_an_old_presentation_keeps_a_picture_with_its_slide():
    result = extract(remarks("ppt"), "unnamed")
    assert "[image]\n\n[Comment by Ann] Is this final?\n\n# Slide 2" in result.text
    assert "1 of its pictures" in result.warnings[0]


def test_rtf_page_headers_follow_the_body_once_each():
    header = rb"{\header\pard Draft f\'fcr m{\super 2}\par}"
    data = rb"{\rtf1\ansi%b{\footer 1\par}One.\par\sect%bTwo.}" % (header, header)
    assert extract(data, "a.rtf").text == "One.\n\nTwo.\n\n[Page header] Draft für m²"


def test_an_rtf_heading_is_known_by_its_styles_name():
    data = rb"{\rtf1{\stylesheet{\s3\b Heading 2;}}\pard\s3 Dose\par\pard Ten.\par}"
    assert extract(data, "a.rtf").text == "## Dose\n\nTen."
