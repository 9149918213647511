import struct
from datetime import datetime

import documents
import pytest

from wikitool.sources.formats import Unreadable, extract

WORD = 'xmlns="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
PREFIXED = WORD.replace("xmlns", "xmlns:w")


def word_file(body, prolog="", **parts):
    files = {f"word/{name}.xml": content for name, content in parts.items()}
    document = f"{prolog}<document {WORD}><body>{body}</body></document>"
    return documents.zip_of({"word/document.xml": document, **files})


def failure(data, name="a.docx", **options):
    with pytest.raises(Unreadable) as caught:
        extract(data, name, **options)
    return caught.value


def test_docx_gives_paragraphs_tables_and_title():
    data = documents.docx("One.", "Two.", title="Notes", table=[["Year", "Count"], ["2020", "12"]])
    assert extract(data, "a.docx")[:4] == (
        "One.\n\nTwo.\n\n| Year | Count |\n\n| 2020 | 12 |",
        "docx",
        "Notes",
        None,
    )


def test_docx_reads_as_with_changes_accepted_and_keeps_boxes_and_footnotes():
    body = f"""<p><r><t>It is </t></r><ins><r><t>not </t></r></ins><del><r><t>very </t></r></del>
        <r><t>10</t></r><r><rPr><vertAlign {PREFIXED} w:val="superscript"/>
        </rPr><t>2</t></r><r><footnoteReference {PREFIXED} w:id="1"/></r>
        <r><pict><txbxContent><p><r><t>Boxed.</t></r></p></txbxContent></pict></r></p>
        <sdt><sdtContent><p><r><t>Field.</t></r></p></sdtContent></sdt>"""
    note = f'<footnote {PREFIXED} w:id="1"><p><r><t>Note.</t></r></p></footnote>'
    notes = f"<footnotes {WORD}>{note}</footnotes>"
    text = extract(word_file(body, footnotes=notes), "a.docx").text
    assert text == "It is not 10²[^1]\n\nBoxed.\n\nField.\n\n[^1]: Note."


def test_xlsx_gives_a_paragraph_for_each_row():
    data = documents.xlsx([["Day", "Mass"], [], [datetime(2026, 3, 2), 0.1 + 0.2, None, 12]])
    assert (
        extract(data, "a.xlsx").text == "# Counts\n\n| Day | Mass |\n\n| 2026-03-02 | 0.3 | | 12 |"
    )


def test_pptx_gives_slides_with_their_notes():
    data = documents.pptx(("Otters", "They swim.", "Say it slowly."))
    assert (
        extract(data, "a.pptx").text
        == "# Slide 1\n\nOtters\n\nThey swim.\n\n[Notes] Say it slowly."
    )


def test_epub_gives_chapters_in_reading_order():
    result = extract(documents.epub("First.", "Second."), "a.epub")
    assert result[:3] == ("First.\n\nSecond.", "epub", "River Life")


def test_locked_books_and_office_files_are_called_encrypted():
    lock = '<encryption><CipherReference URI="book/part%200.xhtml"/></encryption>'
    book = documents.epub("Text.", extra_files={"META-INF/encryption.xml": lock})
    office = b"\xd0\xcf\x11\xe0" + bytes(600) + "EncryptedPackage".encode("utf-16-le")
    assert [failure(data).code for data in (book, office)] == ["encrypted", "encrypted"]


def test_an_archive_past_the_limit_is_refused_by_its_listing():
    error = failure(word_file(" " * 100_000), max_unpacked=50_000)
    assert error.code == "too-large"
    assert "[limits] archive_bytes" in error.message


def test_an_archive_that_understates_its_size_is_damaged():
    data = bytearray(word_file(" " * 100_000))
    struct.pack_into("<I", data, data.rindex(b"PK\x01\x02") + 24, 1000)
    assert failure(bytes(data), max_unpacked=50_000).code == "damaged"


def test_xml_entities_are_not_expanded():
    prolog = '<!DOCTYPE d [<!ENTITY a "ha"><!ENTITY b "&a;&a;&a;">]>'
    assert failure(word_file("<p><r><t>&b;</t></r></p>", prolog)).code == "damaged"


def test_a_truncated_package_is_damaged():
    assert failure(word_file("<p/>")[:60]).code == "damaged"
