import json
import random
import subprocess
import sys
from email.message import EmailMessage

import documents
import pytest

from wikitool.sources.formats import Unreadable, extract, suffix_for
from wikitool.sources.formats.readers import reader_of
from wikitool.sources.formats.registry import FORMATS

SRT = b"""1\r
00:00:01,000 --> 00:00:02,000\r
<i>Otters hold</i>\r
\r
2\r
00:00:02,100 --> 00:00:03,000\r
hands.\r
\r
3\r
00:01:00,000 --> 00:01:02,000\r
12\r
"""
VTT = b"""WEBVTT

NOTE not spoken

00:01.000 --> 00:02.000 align:start
<v Ann>Otters &amp; kin
hold<00:01.500><c> hands</c>

00:02.000 --> 00:03.000
hold hands
in sleep
"""
SAMPLES = {
    ".pdf": lambda: documents.pdf("Otters swim."),
    ".html": lambda: documents.html("Otters swim."),
    ".docx": lambda: documents.docx("Otters swim."),
    ".xlsx": lambda: documents.xlsx([["Otters swim."]]),
    ".pptx": lambda: documents.pptx(("Otters swim.", "", "")),
    ".epub": lambda: documents.epub("Otters swim."),
    ".ipynb": lambda: documents.notebook("Otters swim."),
    ".eml": lambda: documents.email("Otters swim."),
    ".mbox": lambda: documents.mbox("Otters swim."),
    ".rtf": lambda: rb"{\rtf1 Otters swim.}",
    ".odt": lambda: documents.open_document("text", "<text:p>Otters swim.</text:p>"),
    ".json": lambda: b'{"a": "Otters swim."}',
    ".srt": lambda: SRT,
    ".vtt": lambda: VTT,
    ".md": lambda: b"# Otters\n",
    ".txt": lambda: b"Otters swim.",
}


@pytest.mark.parametrize("suffix", SAMPLES)
def test_content_decides_the_format_whatever_the_name(suffix):
    data = SAMPLES[suffix]()
    assert suffix_for(data) == suffix
    texts = {extract(data, name).text for name in ("a" + suffix, "a", "a.txt", "a.pdf")}
    assert len(texts) == 1
    assert "Otters" in texts.pop()


@pytest.mark.parametrize("suffix", SAMPLES)
def test_a_corrupted_file_gives_text_or_a_named_cause(suffix):
    original, chance = SAMPLES[suffix](), random.Random(suffix)
    for _ in range(15):
        data = bytearray(original[: chance.choice([None, chance.randrange(1, len(original))])])
        data[chance.randrange(len(data))] = chance.randrange(256)
        try:
            assert extract(bytes(data), "a" + suffix).text.strip()
        except Unreadable as error:
            assert error.code in ("damaged", "empty", "encrypted", "scanned", "unknown-format")


def test_a_content_type_decides_only_between_kinds_of_text():
    assert suffix_for(b"a,b\n", "text/csv; charset=utf-8") == ".csv"
    assert suffix_for(documents.pdf("A."), "text/html") == ".pdf"


def test_text_keeps_its_line_numbers_and_holds_no_page_break():
    result = extract("# Otters\r\n\r\n\r\na\fb\u2028c\rd".encode(), "a.md")
    assert result[:4] == ("# Otters\n\n\na b c\nd", "markdown", "Otters", "utf-8")


def test_markdown_takes_its_title_from_frontmatter_first():
    assert extract(b'---\ntitle: "A: b"\n---\n# C\n', "a.md").title == "A: b"


def test_markdown_that_opens_with_a_tag_stays_markdown():
    assert extract(b'<p align="center">Logo</p>\n\n*Hi*', "README.md").kind == "markdown"


def test_csv_is_quotable_as_written():
    assert extract(b"name,count\r\notter,12\r\n", "a.csv")[:2] == ("name,count\notter,12\n", "csv")


def test_json_strings_are_unescaped_and_numbers_stay_as_written():
    data = r'{"title": "T", "rows": [{"a": "Gr\u00f6ße\"", "a": 1.50}, null]}'
    result = extract(data.encode(), "a.json")
    assert result[:3] == ('title: T\n\nrows:\n\na: Größe"\n\na: 1.50\n\nnull', "json", "T")


def test_json_lines_are_read_and_a_lone_surrogate_is_replaced():
    assert extract(b'{"a": "x\\ny"}\n{"a": "\\ud800"}\n', "a.jsonl").text == "a: x\ny\n\na: \ufffd"


def test_json_that_does_not_parse_is_still_text():
    assert extract(b'{"a": 1, // why\n}', "a.json")[:2] == ('{"a": 1, // why\n}', "text")


def test_a_notebook_gives_cells_and_printed_output_and_marks_pictures():
    result = extract(documents.notebook("# Count\nOtters."), "a.ipynb")
    assert result[:3] == (
        "# Count\nOtters.\n\n```\nprint(6 * 7)\n```\n\n42\n\n[image]",
        "notebook",
        "Count",
    )


def test_subtitles_run_on_across_cues():
    assert extract(SRT, "a.srt").text == "[00:00:01]\nOtters hold\nhands.\n\n[00:01:00]\n12"
    assert extract(VTT, "a.vtt").text == "[00:01]\nAnn: Otters & kin\nhold hands\nin sleep"


def test_email_is_decoded_and_names_its_attachments():
    data = documents.email("<p>河狸</p>", "Größe", "html", "gbk", attachment="map.png")
    result = extract(data, "a.eml")
    assert result.text.endswith("Subject: Größe\n\n河狸\n\nAttachment: map.png")
    assert result.title == "Größe"


def test_an_mbox_gives_every_message():
    text = extract(documents.mbox("One.\nFrom here on.", "Two."), "inbox").text
    assert text.count("Subject: ") == 2
    assert "One.\nFrom here on." in text


@pytest.mark.parametrize(
    ("data", "name", "code", "cause"),
    [
        (b"", "a.txt", "empty", "no text"),
        (b"\xef\xbb\xbf \n", "a.md", "empty", "no text"),
        (b"\x89PNG\r\n\x1a\n", "a.txt", "scanned", "png image"),
        (bytes(range(256)), "a.dat", "unknown-format", "binary"),
        (bytes(range(256)), "a.pdf", "damaged", "does not start as"),
        (documents.zip_of({"a.txt": "x"}), "a.zip", "unknown-format", "zip archive"),
        (b'{"cells": [', "a.ipynb", "damaged", "notebook"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_no_text_is_an_error_with_a_cause_and_a_hint(data, name, code, cause):
    with pytest.raises(Unreadable, match=cause) as caught:
        extract(data, name)
    assert caught.value.code == code
    assert caught.value.hint


def test_reading_plain_text_imports_no_reader_of_documents():
    script = (
        "import sys, wikitool.sources.formats as f; f.extract(b'x', 'a.md'); print(*sys.modules)"
    )
    output = subprocess.run([sys.executable, "-c", script], capture_output=True, check=True).stdout
    heavy = {b"pypdfium2", b"selectolax", b"anydoc", b"lxml", b"openpyxl", b"PIL", b"email"}
    assert heavy.isdisjoint(output.split())


def test_a_message_in_two_versions_is_read_once_and_not_from_a_stub():
    def text_of(plain):
        message = EmailMessage()
        message.set_content(plain)
        message.add_alternative("<p>Otters swim a very long way.</p>", subtype="html")
        return extract(bytes(message), "a.eml").text

    assert text_of("Otters *swim* a very long way.") == "Otters *swim* a very long way."
    assert text_of("See HTML.") == "Otters swim a very long way."


@pytest.mark.parametrize(
    ("header", "title"),
    [
        ("title: Real Title # draft", "Real Title"),
        ("title: >\n  A folded\n  title", "A folded title"),
        ("title: No", "No"),
        ("title: [a, b]", "Heading"),
    ],
)
def test_a_markdown_title_is_read_as_yaml(header, title):
    result = extract(f"---\n{header}\n---\n# Heading\n".encode(), "a.md")
    assert (result.title, result.warnings) == (title, ())


def test_broken_frontmatter_is_warned_of_and_the_text_kept():
    result = extract(b"---\ntitle: a: b\n---\n# Heading\n", "a.md")
    assert result.title == "Heading" and "not valid YAML" in result.warnings[0]


def test_markdown_headings_outside_code_are_the_outline():
    text = "# One\n\n```sh\n# no\n```\n\nTwo\n---\n\n### Three ###\n"
    assert extract(text.encode(), "a.md").outline == (
        ("One", 1, 0),
        ("Two", 2, text.index("Two")),
        ("Three", 3, text.index("### T")),
    )


def test_an_embedded_image_gets_a_short_stand_in():
    data = b"![Map](data:image/png;base64,%s)\nOtters." % (b"AAAA" * 30_000)
    result = extract(data, "a.md")
    assert (result.text, result.images) == ("![Map](embedded:image/png,90KB)\nOtters.", ())


def test_every_reader_in_the_table_exists():
    assert all(callable(reader_of(each)) for each in FORMATS.values() if each.reader)


@pytest.mark.parametrize("name", ["a.md", "a.txt", "a.html"])
def test_a_text_that_only_mentions_the_marks_is_not_warned_of(name):
    assert extract(b"It says [not calculated] or [embedded object].", name).warnings == ()


@pytest.mark.parametrize(
    ("data", "shown"),
    [
        ({"text/plain": "<HTML object>", "text/html": ["10<sup>6", "</sup>"]}, "10⁶"),
        ({"text/plain": "<Math object>", "text/latex": "$x^2$"}, "$x^2$"),
        ({"application/vnd.plotly.v1+json": {}}, "[embedded object]"),
    ],
)
def test_a_notebooks_rich_output_is_read_or_marked(data, shown):
    cells = [{"cell_type": "code", "outputs": [{"data": data}]}]
    assert extract(json.dumps({"cells": cells}).encode(), "a.ipynb").text.endswith(shown)


@pytest.mark.parametrize(
    ("cues", "spoken"),
    [
        ("@1\nIt is\n\nnot\n\n2 \n@2\nsafe", "It is\nnot\nsafe"),
        ("@2\nsecond\n\n2\n@1\nfirst", "first\nsecond"),
        ("@1\n12\n\n2\n00:00:02 --> 00:00:03\n13", "12\n13"),
        ("@1\nif x<y and y>z", "if x<y and y>z"),
        ('@1\n<font color="red">1<br>2\\N3</font>', "1\n2\n3"),
        ("@1\n<ruby>獺<rt>うそ</rt></ruby>", "獺(うそ)"),
    ],
)
def test_subtitles_lose_no_words_and_follow_their_times(cues, spoken):
    for second in "12":
        cues = cues.replace(f"@{second}", f"00:00:0{second},000 --> 00:00:0{second},900")
    assert extract(f"1\n{cues}\n".encode(), "a.srt").text == f"[00:00:01]\n{spoken}"


def test_webvtt_names_and_notes_are_not_spoken():
    cues = (
        "WEBVTT\n\n00:01.000 --> 00:02.000\nOne\n\nNOTE a\nb\n\nend\n00:02.000 --> 00:03.000\ntwo"
    )
    assert extract(cues.encode(), "a.vtt").text == "[00:01]\nOne\ntwo"


def test_a_book_is_read_as_xhtml_and_with_its_style_sheets():
    chapter = """<html><head><link rel="stylesheet" href="../a.css"/></head><body><p>
        10<span class="up">6</span> <sup/>2<br/><![CDATA[a < b]]>
        <m:math><m:msup><m:mn>3</m:mn><m:mn>2</m:mn></m:msup></m:math></p></body></html>"""
    files = {"book/part 0.xhtml": chapter, "a.css": '@charset "utf-8"; .up {vertical-align: super}'}
    assert extract(documents.epub("", extra_files=files), "a.epub").text == "10⁶ 2\na < b 3²"
