"""Input past a limit is refused within a memory cap, with the name of its setting."""

import io
import os
import shutil
import struct
import sys
import zipfile

import documents
import pytest

resource = pytest.importorskip("resource")
ALIASES = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}x]\n" for n in range(12))


def capped(wiki, *arguments, code, most=2**30):
    def cap():
        if sys.platform == "linux":  # macOS does not enforce it.
            resource.setrlimit(resource.RLIMIT_AS, (most, most))

    return wiki.spawn(*arguments, code=code, preexec_fn=cap).text


def sparse(wiki, path, size):
    os.truncate(wiki.write(path, "Text."), size)


@pytest.mark.parametrize(
    ("header", "said"),
    [
        ("a: " + "x" * 300_000, "frontmatter_bytes"),
        ("a: " + "[" * 60 + "]" * 60, "frontmatter_levels"),
        (ALIASES, "aliases"),
    ],
    ids=["size", "levels", "aliases"],
)
def test_frontmatter(wiki, header, said):
    wiki.write("kb/Big.md", f"---\n{header}\n---\n")
    assert said in capped(wiki, "lint", code=1) and said in capped(wiki, "touch", "Big", code=2)


def test_a_page(wiki):
    sparse(wiki, "kb/Big.md", 2 * 2**30)
    wiki.page("Otter")
    for command, code in {
        ("lint",): 1,
        ("touch", "Big"): 2,
        ("search", "otter"): 0,
        ("show", "Big"): 0,
    }.items():
        assert "page_bytes" in capped(wiki, *command, code=code)


def test_a_source(wiki):
    sparse(wiki, "raw/big.txt", 2 * 2**30)
    assert "source_bytes" in capped(wiki, "ingest", "raw/big.txt", code=2)
    assert "source_bytes" in capped(wiki, "show", "raw/big.txt", code=0)


@pytest.mark.skipif(not os.path.exists("/proc/self/io"), reason="needs Linux's count of reads")
def test_a_source_is_refused_without_being_read(wiki):
    def bytes_read():
        with open("/proc/self/io") as counts:
            return int(counts.readline().removeprefix("rchar:"))

    sparse(wiki, "raw/big.txt", 2**28)
    before = bytes_read()
    assert "source_bytes" in wiki.run("ingest", "raw/big.txt", code=2).text
    assert bytes_read() - before < 2**27


def test_an_archive(wiki):
    packed = io.BytesIO(documents.docx("Text."))
    with zipfile.ZipFile(packed, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/filler.xml", bytes(2**24))
    wiki.write("wikitool.toml", "[limits]\narchive_bytes = 10_000_000")
    assert "archive_bytes" in capped(
        wiki, "ingest", wiki.write("work/bomb.docx", packed.getvalue()), code=2
    )


@pytest.mark.long
@pytest.mark.skipif(sys.platform != "linux", reason="needs a memory cap")
def test_a_word_file_of_too_many_tags(wiki):
    namespace = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
    # The first is within the limit of tags, and only exhausts the memory.
    for body in ("<p><r><t>a</t></r></p>" * 450_000, "<p/>" * 4_000_000):
        xml = f'<document xmlns="{namespace}"><body>{body}</body></document>'
        file = wiki.write("work/vast.docx", documents.zip_of({"word/document.xml": xml}))
        assert "too large to read" in capped(wiki, "ingest", file, code=2, most=600 * 2**20)


def test_a_sheet_of_repeated_cells(wiki):
    cell = '<table:table-cell table:number-columns-repeated="16000"><text:p>a</text:p>'
    row = f'<table:table-row table:number-rows-repeated="1000000">{cell}</table:table-cell>'
    body = f"<table:table>{row}</table:table-row></table:table>"
    file = wiki.write("work/vast.ods", documents.open_document("spreadsheet", body))
    assert "too large to read" in capped(wiki, "ingest", file, code=2)


def test_a_workbook_that_repeats_one_long_string(wiki):
    with zipfile.ZipFile(io.BytesIO(documents.xlsx([["a"]]))) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    space = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"'
    rows = '<row><c t="s"><v>0</v></c></row>' * 20_000
    files["xl/worksheets/sheet1.xml"] = (
        f"<worksheet {space}><sheetData>{rows}</sheetData></worksheet>"
    )
    files["xl/sharedStrings.xml"] = f"<sst {space}><si><t>{'a' * 1_000_000}</t></si></sst>"
    strings = "application/vnd.openxmlformats-officedocument.spreadsheetml.sharedStrings+xml"
    override = f'<Override PartName="/xl/sharedStrings.xml" ContentType="{strings}"/></Types>'
    files["[Content_Types].xml"] = files["[Content_Types].xml"].replace(
        b"</Types>", override.encode()
    )
    wiki.write("wikitool.toml", "[limits]\narchive_bytes = 10_000_000")
    file = wiki.write("work/vast.xlsx", documents.zip_of(files))
    assert "archive_bytes" in capped(wiki, "ingest", file, code=2)


@pytest.mark.skipif(not shutil.which("tesseract"), reason="needs Tesseract")
def test_a_picture_of_too_many_pixels(wiki):
    picture = bytearray(documents.picture("Text.", kind="BMP"))
    struct.pack_into("<ii", picture, 18, 40_000, 40_000)
    assert "pixels" in capped(wiki, "ingest", wiki.write("work/vast.bmp", picture), code=2)
