import io
import os
import shutil
from pathlib import Path
from threading import Thread

import documents
import pytest
from PIL import Image, ImageOps

from wikitool.sources.formats import Unreadable, extract, tesseract

LINES = ("The survey counted 21 otters", "on the northern river.")
PAGE = "kb/sources/Source - scan.md"

needs_tesseract = pytest.mark.skipif(not shutil.which("tesseract"), reason="needs Tesseract")


@pytest.fixture
def without_tesseract(monkeypatch, tmp_path):
    """Call it to leave only git on the PATH. `monkeypatch.undo()` brings the rest back."""

    def hide():
        (tmp_path / "bin").mkdir()
        os.symlink(shutil.which("git"), tmp_path / "bin/git")
        monkeypatch.setenv("PATH", str(tmp_path / "bin"))

    return hide


def quote(wiki, words):
    wiki.page("Otter", f'A claim.[^1]\n\n[^1]: [[Source - scan]] "{words}"')


@needs_tesseract
def test_a_scan_is_read_once_and_every_clone_checks_the_same_words(wiki, folder, without_tesseract):
    result = wiki.json("ingest", folder.write("scan.pdf", documents.picture(*LINES, kind="PDF")))
    assert "read by OCR" in result["warnings"][0]
    assert "ocr: raw/scan.pdf.ocr.txt\n" in wiki.read(PAGE)
    assert wiki.json("status")["unregistered"] == []
    assert {s["status"] for s in wiki.json("ingest", "raw")["sources"]} == {"duplicate"}
    quote(wiki, "counted 21 otters on the northern river")
    wiki.publish()
    other = wiki.clone("other")
    without_tesseract()
    assert other.json("status")["verified"] == 1


@needs_tesseract
def test_ocr_text_is_labelled_wherever_it_is_shown(wiki, folder):
    wiki.run("ingest", folder.write("scan.png", documents.picture(*LINES)))
    quote(wiki, "counted 12 otters")
    assert "[OCR" in wiki.run("show", "Source - scan").out
    assert "OCR" in wiki.run("show", "raw/scan.png:6").text
    hits = wiki.json("search", "northern", "--raw")["results"][0]["hits"]
    assert [(hit["path"], hit["heading"]) for hit in hits] == [("raw/scan.png", "page 1, OCR")]
    assert "OCR" in wiki.findings("quote-not-found")[0]["message"]
    assert "(OCR)" in wiki.run("sources", "list").out
    assert "OCR" in wiki.run("review", code=None).out


@needs_tesseract
def test_an_edited_ocr_text_stops_a_publish_and_can_be_restored(wiki, folder):
    wiki.run("ingest", folder.write("scan.png", documents.picture(*LINES)))
    quote(wiki, "counted 21 otters")
    wiki.publish()
    wiki.edit("raw/scan.png.ocr.txt", "21", "99")
    assert [each["path"] for each in wiki.findings("raw-modified")] == ["raw/scan.png.ocr.txt"]
    assert wiki.json("status")["verified"] == 0
    wiki.publish(code=1)
    wiki.run("sources", "restore", "scan")
    assert wiki.json("status")["verified"] == 1 and not wiki.findings("raw-modified")
    wiki.run("sources", "remove", "scan")
    assert not wiki.has("raw/scan.png.ocr.txt")


def test_without_tesseract_the_message_says_how_to_get_it(wiki, folder, without_tesseract):
    without_tesseract()
    said = wiki.run("ingest", folder.write("scan.png", documents.picture(*LINES)), code=2).err
    assert "tesseract-ocr" in said and "--keep-unreadable" in said


@needs_tesseract
def test_a_scanned_page_among_others_is_marked_and_read_later(
    wiki, folder, without_tesseract, monkeypatch
):
    mixed = documents.joined_pdfs(documents.pdf("A cover."), documents.picture(*LINES, kind="PDF"))
    file = folder.write("scan.pdf", mixed)
    without_tesseract()
    (warning,) = wiki.json("ingest", file)["warnings"]
    assert "on page 2" in warning and "tesseract-ocr" in warning
    assert "a picture" in wiki.run("show", "raw/scan.pdf#page 2").out
    monkeypatch.undo()
    wiki.publish()
    quote(wiki, "counted 21 otters")
    assert wiki.json("status")["verified"] == 0
    wiki.run("ingest", file)
    assert wiki.json("status")["verified"] == 1
    assert "[OCR" not in wiki.run("show", "raw/scan.pdf#page 1").out
    wiki.publish()


@needs_tesseract
def test_a_blank_picture_and_a_missing_language_are_refused(wiki, folder):
    blank = folder.write("blank.png", documents.picture(""))
    assert "found no text" in wiki.run("ingest", blank, code=2).err
    said = wiki.run("ingest", blank, "--ocr-language", "eng+xyz", code=2).err
    assert "no language 'xyz'" in said and not list(Path(wiki.root, "raw").iterdir())


@needs_tesseract
def test_a_refresh_reads_in_the_language_that_was_named(wiki, folder, monkeypatch):
    asked = []

    def recognise(data, kind, pages, language, on_page):
        asked.append(language)
        return f"{tesseract.OCR_LABEL}\nFassung {len(asked)}\n"

    monkeypatch.setattr(tesseract, "recognise", recognise)
    scans = folder.write("scans/scan.png", documents.picture("one")).parent
    wiki.run("ingest", scans, "--ocr-language", "deu")
    folder.write("scans/scan.png", documents.picture("two"))
    folder.write("scans/more.png", documents.picture("three"))
    wiki.run("sources", "refresh")
    assert asked == ["deu"] * 3 and "ocr_language: deu\n" in wiki.read(PAGE)


def test_without_tesseract_a_picture_beside_text_is_warned_of(wiki, folder, without_tesseract):
    without_tesseract()
    file = folder.write("scan.pdf", documents.scanned_pdf("Downloaded from the archive. " * 3))
    (warning,) = wiki.json("ingest", file)["warnings"]
    assert "pictures on page 1" in warning and "tesseract-ocr" in warning


def changed_picture(change):
    file = io.BytesIO()
    change(Image.open(io.BytesIO(documents.picture(*LINES)))).save(file, "PNG")
    return file.getvalue()


@needs_tesseract
@pytest.mark.parametrize(
    "angle", [180, *(pytest.param(a, marks=pytest.mark.long) for a in (90, 270))]
)
def test_a_short_note_is_read_whichever_way_up_it_was_scanned(angle):
    note = changed_picture(lambda image: image.rotate(angle, expand=True))
    assert "\n".join(LINES) in tesseract.recognise(note, "png")


@needs_tesseract
@pytest.mark.long
def test_what_is_legible_no_way_up_gives_no_text():
    assert tesseract.recognise(changed_picture(ImageOps.mirror), "png") == ""


@needs_tesseract
def test_a_scan_with_sixteen_bits_of_grey_is_read():
    def deepen(image):
        return image.convert("I").point(lambda grey: grey * 200 + 9000).convert("I;16")

    assert LINES[0] in tesseract.recognise(changed_picture(deepen), "png")


def test_other_threads_read_pdfs_after_ocr_has_failed(without_tesseract):
    without_tesseract()
    # The error is kept, as a server may keep it, and with it every frame that it passed through.
    with pytest.raises(Unreadable) as kept:
        tesseract.recognise(documents.picture(*LINES, kind="PDF"), "pdf")
    texts, file = [], documents.pdf("Still here.")
    reader = Thread(target=lambda: texts.append(extract(file, "a.pdf").text), daemon=True)
    reader.start()
    reader.join(30)
    assert (kept.value.code, texts) == ("ocr-failed", ["Still here."])
