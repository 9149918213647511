import documents
import pytest

from wikitool.formats import Unreadable, extract


def test_pages_paragraphs_and_title_are_kept():
    data = documents.pdf("One\ntwo.\n\nThree\nfour.", "", "Größe.", title="河狸")
    result = extract(data, "a.pdf")
    pages = [page.strip() for page in result.text.split("\f")]
    assert pages == ["One\ntwo.\n\nThree\nfour.", "", "Größe."]
    assert (result.kind, result.title) == ("pdf", "河狸")


def test_a_word_broken_at_a_line_end_keeps_its_hyphen():
    assert (
        extract(documents.pdf("It is il-\nlegal here."), "a.pdf").text == "It is il-\nlegal here."
    )


def test_an_exponent_does_not_merge_with_its_base():
    stream = (
        b"BT /F1 10 Tf 50 800 Td (About 10) Tj /F1 7 Tf 4 Ts (2) Tj /F1 10 Tf 0 Ts ( or 102) Tj ET"
    )
    text = extract(documents.pdf_of_streams([stream]), "a.pdf").text
    assert text.split() == ["About", "10²", "or", "102"]


def test_a_pdf_that_only_restricts_editing_is_read():
    assert extract(documents.encrypted_pdf("Open.", password=""), "a.pdf").text == "Open."


@pytest.mark.parametrize(
    ("build", "code"),
    [
        (documents.scanned_pdf, "scanned"),
        (lambda: documents.scanned_pdf("Scanned by Acme, page 1"), "scanned"),
        (documents.encrypted_pdf, "encrypted"),
        (lambda: documents.pdf("Cut short.")[:200], "damaged"),
    ],
)
def test_an_unreadable_pdf_names_the_cause(build, code):
    with pytest.raises(Unreadable, match=f"^a.pdf: .*{code}") as caught:
        extract(build(), "a.pdf")
    assert caught.value.code == code
