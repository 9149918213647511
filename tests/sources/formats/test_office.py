"""The binary files in tests/fixtures/office are our own texts, saved with LibreOffice 7."""

import io

import documents
import pytest
from documents import open_document
from office_files import fixture, holds, run, word, workbook

from wikitool.sources.formats import Unreadable, extract, suffix_for
from wikitool.sources.formats.office.equations import linear

ODF_STYLES = "".join(
    f'<style:style style:name="{name}" style:family="text"><style:text-properties style:{setting}/>'
    "</style:style>"
    for name, setting in {
        "up": 'text-position="super 58%"',
        "down": 'text-position="-33% 58%"',
        "level": 'text-position="0% 100%"',
        "greek": 'font-name="Symbol"',
        "struck": 'text-line-through-style="solid"',
    }.items()
)


def span(style, text):
    return f'<text:span text:style-name="{style}">{text}</text:span>'


@pytest.mark.parametrize(
    ("middle", "read_as"),
    [
        ('<w:r><w:sym w:font="Symbol" w:char="F06D"/></w:r>', "5μg"),
        (run("m", '<w:rFonts w:ascii="Symbol"/>'), "5μg"),
        ('<w:r><w:sym w:font="Wingdings" w:char="F0FC"/></w:r>', "5✓g"),
        ('<w:r><w:sym w:font="Webdings" w:char="F061"/></w:r>', "5\ufffdg"),
        (run("-3", '<w:vertAlign w:val="superscript"/>'), "5⁻³g"),
        (run("2", '<w:rStyle w:val="Low"/>'), "5₂g"),
        (run("n", '<w:vertAlign w:val="superscript"/>'), "5^{n}g"),
        (run("0", "<w:strike/>"), "5~~0~~g"),
        (run("0", "<w:vanish/>"), "5~~0~~g"),
        (run("0", '<w:vanish w:val="0"/><w:b/>'), "50g"),
        ("<w:r><w:object/></w:r>", "5[embedded object]g"),
    ],
)
def test_no_styled_character_of_word_fuses_or_vanishes(middle, read_as):
    styles = (
        '<w:style w:styleId="Low"><w:basedOn w:val="Base"/></w:style>'
        '<w:style w:styleId="Base"><w:rPr><w:vertAlign w:val="subscript"/></w:rPr></w:style>'
    )
    result = word(f"<w:p>{run('5')}{middle}{run('g')}</w:p>", styles=styles)
    assert result.text == read_as
    assert bool(result.warnings) == ("\ufffd" in read_as or "object" in read_as)


def test_a_word_fraction_is_a_half():
    one, two = (f"<m:r><m:t>{digit}</m:t></m:r>" for digit in "12")
    half = f"<m:oMath><m:f><m:num>{one}</m:num><m:den>{two}</m:den></m:f></m:oMath>"
    result = word(f"<w:p>{run('Give 1')}{half}{run(' tablets')}</w:p>")
    assert holds(result, "Give 1½ tablets") and holds(result, "Give 1 1/2 tablets")
    assert not holds(result, "Give 112 tablets") and not holds(result, "Give 11/2 tablets")


@pytest.mark.parametrize(
    ("latex", "typed"),
    [
        (r"\frac{a+b}{2}", "(a+b)/2"),
        (r"\mathrm{2.2\times}{10}^{-4}", "2.2×10⁻⁴"),
        (r"\sqrt[3]{x+1}\leq\theta_{max}", "³√(x+1)≤θ_max"),
        (r"\bar{x}", r"\bar{x}"),
    ],
)
def test_an_equation_reads_as_a_person_would_type_it(latex, typed):
    assert linear(latex).strip() == typed


def test_comments_and_headers_are_kept_apart_from_the_text():
    remark = f'<w:comment w:author="Ann"><w:p>{run("Too high?")}</w:p></w:comment>'
    result = word(
        f"<w:p>{run('Ten.')}</w:p>",
        comments=remark,
        header1=f"<w:p>{run('Draft')}</w:p>",
        footer1=f"<w:p>{run('1')}</w:p>",
    )
    assert result.text == "Ten.\n\n[Comment by Ann] Too high?\n\n[Page header] Draft"


def test_an_old_word_file_keeps_styles_numbers_and_headings():
    result = extract(fixture("dose.doc"), "unnamed")
    assert result.text.split("\n\n") == [
        "# Dose",
        "About 10⁶ cells in H₂O, 5 μg, fee ~~50~~40 and ~~hidden dbl~~",
        "1. First",
        "2. Second",
        "[Page header or footer] HEADER",
    ]
    assert (result.kind, result.outline) == ("doc", (("Dose", 1, 0),))
    assert holds(result, "First Second") and holds(result, "1. First 2. Second")


def test_an_old_workbook_keeps_formats_styles_and_hidden_sheets():
    result = extract(fixture("counts.xls"), "unnamed")
    assert "| m | 75.13% | $1,234.50 | 2026-03-02 |" in result.text
    assert "| 10⁶~~old~~ | ~~gone~~ |" in result.text
    assert "# Hid [hidden]\n\n| | secret |" in result.text
    assert [heading.title for heading in result.outline] == ["Counts", "Hid", "Two"]


def test_an_old_presentation_keeps_exponents_and_notes():
    text = extract(fixture("otters.ppt"), "unnamed").text
    assert "About 10⁶ fee" in text and "[Notes] Notes here" in text


@pytest.mark.parametrize("name", ["dose.doc", "counts.xls", "otters.ppt"])
def test_an_old_file_is_known_by_content_and_fails_clearly_when_cut(name):
    data = fixture(name)
    assert name.endswith(suffix_for(data))
    with pytest.raises(Unreadable) as caught:
        extract(data[:1500], name)
    assert caught.value.code == "damaged"


def test_rtf_keeps_styles_across_groups_and_comments_apart():
    data = (
        rb"{\rtf1\ansi{\fonttbl{\f0 Arial;}{\f1\fcharset2 Symbol;}}{\stylesheet{\cs2\super Up;}}"
        rb"\f0 10{\super 6} H\sub 2\nosupersub O 5 {\f1 m}g {\strike 50}40 caf\'e9"
        rb"{\*\annotation Sure?}\par Next.}"
    )
    paragraphs = extract(data, "a.rtf").text.split("\n\n")
    assert paragraphs == ["10⁶ H₂O 5 μg ~~50~~40 café[^1]", "Next.", "[^1]: [Comment] Sure?"]


def test_an_open_document_text_keeps_styles_and_comments_apart():
    remark = (
        "<office:annotation><dc:creator>Ann</dc:creator><text:p>Sure?</text:p></office:annotation>"
    )
    body = (
        '<text:h text:outline-level="2">Dose</text:h>'
        f"<text:p>10{span('up', 6)} H{span('down', 2)}O 5{span('level', 0)}{remark} "
        f"{span('greek', 'm')}g {span('struck', 50)}40</text:p>"
    )
    text = extract(open_document("text", body, ODF_STYLES), "a.odt").text
    assert text == "## Dose\n\n10⁶ H₂O 50 μg ~~50~~40\n\n[Comment by Ann] Sure?"


def test_an_open_document_sheet_keeps_its_name_and_columns():
    cells = (
        '<table:table-cell table:number-columns-repeated="2"/>'
        "<table:table-cell><text:p>250</text:p></table:table-cell>"
        '<table:table-cell table:formula="of:=1+1"/>'
        '<table:table-cell table:number-columns-repeated="1020"/>'
    )
    body = (
        f'<table:table table:name="Fees"><table:table-row>{cells}</table:table-row></table:table>'
    )
    text = extract(open_document("spreadsheet", body), "a.ods").text
    assert text == "# Fees\n\n| | | 250 | =1+1 [not calculated] |"


def test_slides_keep_their_numbers_when_one_is_empty():
    frame = "<draw:frame><draw:text-box><text:p>{}</text:p></draw:text-box></draw:frame>"
    pages = (frame.format("One"), "", frame.format("Three"))
    body = "".join(f"<draw:page>{page}</draw:page>" for page in pages)
    text = extract(open_document("presentation", body), "a.odp").text
    assert text == "# Slide 1\n\nOne\n\n# Slide 3\n\nThree"
    deck = extract(documents.pptx(("A", "", ""), ("", "", ""), ("C", "", "")), "a.pptx")
    assert [(each.title, deck.text[each.offset :][:9]) for each in deck.outline] == [
        ("Slide 1: A", "# Slide 1"),
        ("Slide 3: C", "# Slide 3"),
    ]


def test_a_slides_exponent_stays_raised():
    from pptx import Presentation

    deck, file = Presentation(io.BytesIO(documents.pptx(("10", "", "")))), io.BytesIO()
    exponent = deck.slides[0].shapes.title.text_frame.paragraphs[0].add_run()
    exponent.text = "6"
    exponent._r.get_or_add_rPr().set("baseline", "30000")
    deck.save(file)
    assert extract(file.getvalue(), "a.pptx").text == "# Slide 1\n\n10⁶"


@pytest.mark.parametrize(
    ("value", "number_format", "shown", "stored"),
    [
        (0.751312, "0.00%", "75.13%", "75.1312%"),
        (0.25, "0.0%_)", "25.0%", "25%"),
        (-1234.5, "#,##0.00;(#,##0.00)", "(1,234.50)", "-1234.5"),
        (42, "00000", "00042", "42"),
    ],
)
def test_a_cell_is_shown_in_its_format_and_quotable_as_stored(value, number_format, shown, stored):
    def change(sheet):
        sheet.append(["share", value])
        sheet["B1"].number_format = number_format

    result = workbook(change)
    assert result.text.endswith(f"| share | {shown} |")
    assert holds(result, f"share | {shown}") and holds(result, f"share | {stored}")


def test_a_formula_without_a_result_and_a_filtered_row_do_not_vanish():
    def change(sheet):
        sheet.append([2, 3, "=A1+B1"])
        sheet.row_dimensions[1].hidden = True

    result = workbook(change)
    assert result.text.endswith("| 2 | 3 | =A1+B1 [not calculated] |")
    assert "without a result" in result.warnings[0]


def test_a_cells_exponent_stays_raised():
    from openpyxl.cell.rich_text import CellRichText, TextBlock
    from openpyxl.cell.text import InlineFont

    value = CellRichText("10", TextBlock(InlineFont(vertAlign="superscript"), "6"))
    assert workbook(lambda sheet: sheet.append([value])).text.endswith("| 10⁶ |")
