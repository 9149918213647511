import documents
import pytest

from wikitool.sources.formats import Unreadable, extract
from wikitool.sources.quotes.quotes import SourceText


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
    with pytest.raises(Unreadable, match=code) as caught:
        extract(build(), "a.pdf")
    assert caught.value.code == code


def page(*lines):
    """Each line is its left edge, its height on the page, its size and its text."""
    return b" ".join(
        b"BT /F1 %d Tf %d %d Td (%s) Tj ET" % (size, left, height, text.encode())
        for left, height, size, text in lines
    )


def holds(result, quotation):
    return SourceText(result).check(quotation).status == "verified"


def test_raised_letters_and_lowered_figures_are_marked():
    stream = (
        b"BT /F1 10 Tf 50 800 Td (Water is H) Tj /F1 7 Tf -2 Ts (2) Tj /F1 10 Tf 0 Ts (O and 2) Tj "
        b"/F1 7 Tf 4 Ts (n) Tj /F1 10 Tf 0 Ts ( grows) Tj ET"
    )
    assert extract(documents.pdf_of_streams([stream]), "a.pdf").text == "Water is H₂O and 2^n grows"


def test_a_line_through_words_strikes_them_and_one_under_them_does_not():
    lines = b" 0.5 w 70 803 m 81 803 l S 50 798 m 67 798 l S"
    data = documents.pdf_of_streams([page((50, 800, 10, "Fee 50 40")) + lines])
    assert extract(data, "a.pdf").text == "Fee ~~50~~ 40"


def test_a_table_keeps_its_columns():
    rows = [("Year", "Debit", "Credit"), ("2020", "100", ""), ("2021", "", "250")]
    cells = [
        (50 + 100 * column, 700 - 12 * number, 10, text)
        for number, row in enumerate(rows)
        for column, text in enumerate(row)
    ]
    text = extract(documents.pdf_of_streams([page(*cells)]), "a.pdf").text
    assert text.split("\n") == ["| Year | Debit | Credit |", "| 2020 | 100 |", "| 2021 | | 250 |"]


def test_a_sentence_is_quotable_across_footnotes_and_a_running_head():
    first = page(
        (50, 700, 10, "Otters were counted in every river of the county."),
        (50, 688, 10, "The survey found that the crit-"),
        (50, 60, 8, "1 See the appendix."),
    )
    second = page(
        (50, 800, 9, "14 Chapter Two"),
        (50, 750, 10, "ical number is twelve."),
        (50, 738, 10, "More follows."),
    )
    result = extract(documents.pdf_of_streams([first, second]), "a.pdf")
    assert holds(result, "found that the critical number is twelve")
    assert holds(result, "See the appendix") and not holds(result, "that the number is twelve")


def test_a_right_to_left_ligature_keeps_its_letters_in_order():
    names = (
        b"begincmap 1 begincodespacerange <00> <FF> endcodespacerange "
        b"3 beginbfchar <61> <0645> <62> <06440627> <63> <0633> endbfchar endcmap"
    )
    to_unicode = b"<< /Length %d >>\nstream\n%s\nendstream" % (len(names), names)
    data = documents.pdf_of_streams(
        [page((50, 700, 12, "abc"))], font=b"/ToUnicode 7 0 R", more=[to_unicode]
    )
    assert extract(data, "a.pdf").text == "سلام"


def test_a_form_value_stands_beside_its_label_and_a_comment_apart():
    from pypdf.generic import ArrayObject, DictionaryObject, NameObject, NumberObject
    from pypdf.generic import TextStringObject as Text

    def annotate(writer):
        box = ArrayObject(map(NumberObject, (150, 695, 350, 715)))
        for subtype, key, text in (("/Widget", "/V", "4200 EUR"), ("/Text", "/Contents", "High")):
            entries = {"/Subtype": NameObject(subtype), key: Text(text), "/Rect": box}
            writer.add_annotation(
                0, DictionaryObject({NameObject(k): v for k, v in entries.items()})
            )

    blank = documents.pdf_of_streams([page((50, 700, 12, "Amount claimed:"))])
    result = extract(documents.joined_pdfs(blank, change=annotate), "a.pdf")
    assert result.text == "Amount claimed: 4200 EUR\n\n[Comment] High"


def test_bookmarks_are_the_outline_and_point_at_their_headings():
    def add_bookmarks(writer):
        chapter = writer.add_outline_item(title="Otters", page_number=0)
        writer.add_outline_item(title="Diet", page_number=1, parent=chapter)

    plain = documents.pdf("Otters\nText.", "More on diet.\n\n1.1 Diet\n\nFish.")
    result = extract(documents.joined_pdfs(plain, change=add_bookmarks), "a.pdf")
    assert [(title, level, result.text[at:][:8]) for title, level, at in result.outline] == [
        ("Otters", 1, "Otters\nT"),
        ("Diet", 2, "1.1 Diet"),
    ]


def test_a_notes_only_mark_after_a_number_is_no_power():
    def raised(text, size=10):
        return b"/F1 7 Tf 4 Ts (%b) Tj /F1 %d Tf 0 Ts" % (text, size)

    def read(more):
        body = b"BT /F1 10 Tf 50 700 Td (The county has 83,190) Tj %b ( otters in its rivers.) Tj"
        note = b"BT 50 200 Td %b ( An estimate.) Tj ET" % raised(b"2", 9)
        stream = b"%b %b ET %b" % (body % raised(b"2"), more, note)
        return extract(documents.pdf_of_streams([stream]), "a.pdf")

    once = read(b"")
    assert holds(once, "has 83,190 otters") and holds(once, "has 83,190 2 otters")
    assert holds(once, "has 83,190² otters") and not holds(once, "has 83,1902 otters")
    twice = read(b"( They are counted) Tj " + raised(b"2"))
    assert holds(twice, "has 83,190² otters") and not holds(twice, "has 83,190 otters")


def test_a_formula_is_quotable_together_with_a_running_head():
    source = SourceText("1 Atlas\nOne.\nThe map d_{s}n is linear\n\f2 Atlas\nTwo.")
    assert source.check("The map dsn is linear 2 Atlas").status == "verified"
