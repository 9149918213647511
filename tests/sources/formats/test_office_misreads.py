"""Whatever shows characters in an office file is read or marked, and no number changes.

The binary files in tests/fixtures/office are our own texts, saved with LibreOffice 7.
"""

import io
import re

import documents
import pytest
from documents import open_document
from office_files import OOXML, fixture, holds, parts_of, run, word, workbook

from wikitool.sources.formats import extract

DRAWING = f'xmlns:a="{OOXML}/drawingml/2006/main"'
LINKS = f'xmlns:r="{OOXML}/officeDocument/2006/relationships"'
COMPATIBILITY = f'xmlns:mc="{OOXML}/markup-compatibility/2006"'
BLUE = '<w:shd w:val="clear" w:fill="000080"/>'
HYPHEN = "<w:r><w:noBreakHyphen/></w:r>"


def field(instruction, form="", result=None):
    step = '<w:r><w:fldChar w:fldCharType="{}">{}</w:fldChar></w:r>'.format
    return (
        step("begin", f"<w:ffData>{form}</w:ffData>")
        + f"<w:r><w:instrText>{instruction}</w:instrText></w:r>"
        + ("" if result is None else step("separate", "") + run(result))
        + step("end", "")
    )


def menu(state):
    entries = '<w:listEntry w:val="low"/><w:listEntry w:val="high"/>'
    return field("FORMDROPDOWN", f"<w:ddList>{state}{entries}</w:ddList>")


def box(state):
    return field("FORMCHECKBOX", f"<w:checkBox>{state}</w:checkBox>")


def paragraph(text, properties=""):
    return f"<w:p><w:pPr>{properties}</w:pPr>{run(text)}</w:p>"


def table(properties="", of_the_cell=""):
    return f"<w:tbl>{properties}<w:tr><w:tc>{of_the_cell}<w:p>{{}}</w:p></w:tc></w:tr></w:tbl>"


def styled_run(text, properties):
    return f"<w:r><w:rPr>{properties}</w:rPr><w:t>{text}</w:t></w:r>"


@pytest.mark.parametrize(("typed", "shown"), [("+", "±"), ("&lt;", "≤"), ("&gt;", "≥")])
def test_a_sign_that_is_underlined_by_itself_is_the_sign_that_it_looks_like(typed, shown):
    sign, three = (styled_run(text, '<w:u w:val="single"/>') for text in (typed, "3"))
    assert word(f"<w:p>{run('20')}{sign}{run('3')}</w:p>").text == f"20{shown}3"
    assert shown not in word(f"<w:p>{run('20')}{sign}{three}</w:p>").text


@pytest.mark.parametrize(
    ("body", "is_seen"),
    [
        ("<w:p>{}</w:p>", False),
        ('<w:p><w:pPr><w:shd w:val="clear" w:fill="auto"/></w:pPr>{}</w:p>', False),
        ('<w:p><w:pPr><w:shd w:val="clear" w:themeFill="accent1"/></w:pPr>{}</w:p>', True),
        ('<w:p><w:pPr><w:shd w:val="clear" w:fill="000080"/></w:pPr>{}</w:p>', True),
        (table(), False),
        (table(of_the_cell=f"<w:tcPr>{BLUE}</w:tcPr>"), True),
        (table(f"<w:tblPr>{BLUE}</w:tblPr>"), True),
        (table('<w:tblPr><w:tblStyle w:val="Grid"/></w:tblPr>'), False),
        (table('<w:tblPr><w:tblStyle w:val="Banded"/></w:tblPr>'), True),
        ("<w:p><w:r><w:pict/></w:r></w:p><w:p>{}</w:p>", True),
    ],
)
def test_white_text_is_struck_out_unless_something_may_lie_behind_it(body, is_seen):
    white = styled_run("7", '<w:color w:val="FFFFFF"/>')
    styles = (
        '<w:style w:styleId="Grid"/><w:style w:styleId="Banded">'
        f"<w:tblStylePr><w:tcPr>{BLUE}</w:tcPr></w:tblStylePr></w:style>"
    )
    text = word(body.format(run("2") + white), styles=styles).text
    assert ("27" if is_seen else "2~~7~~") in text


@pytest.mark.parametrize(
    ("ground", "is_seen"),
    [("", False), (r"\cbpat1", False), (r"\cbpat2", True), (r"\highlight2", True)],
)
def test_white_text_in_rtf_is_struck_out_too(ground, is_seen):
    colours = r"{\colortbl;\red255\green255\blue255;\red0\green0\blue128;}"
    text = extract(rf"{{\rtf1{colours}\pard{ground} 2{{\cf1 7}}\cf0 0}}".encode(), "a.rtf").text
    assert text == ("270" if is_seen else "2~~7~~0")


@pytest.mark.parametrize(
    ("fill", "shape", "is_seen"),
    [
        ("transparent", "", False),
        ("#000080", "", True),
        ("transparent", '<draw:rect text:anchor-type="page"/>', True),
    ],
)
def test_white_text_in_an_open_document_is_struck_out_too(fill, shape, is_seen):
    styles = (
        '<style:style style:name="white"><style:text-properties style:color="#FFFFFF"/>'
        '</style:style><style:style style:name="ground">'
        f'<style:paragraph-properties style:background-color="{fill}"/></style:style>'
    )
    white = '<text:span text:style-name="white">7</text:span>'
    body = f'{shape}<text:p text:style-name="ground">2{white}</text:p>'
    text = extract(open_document("text", body, styles), "a.odt").text
    assert text == ("27" if is_seen else "2~~7~~")


def test_a_word_file_reaches_the_remote_with_its_range_quoted(wiki, tmp_path):
    parts = parts_of(documents.docx("Adults take 10|20 mg of the drug each day."))
    hyphen = b"</w:t><w:noBreakHyphen/><w:t>"
    parts["word/document.xml"] = parts["word/document.xml"].replace(b"|", hyphen)
    leaflet = tmp_path / "leaflet.docx"
    leaflet.write_bytes(documents.zip_of(parts))
    wiki.run("ingest", leaflet)

    def create(dose):
        claim = f"Adults take {dose} of the drug each day"
        body = f'{claim}.[^1]\n\n[^1]: [[Source - leaflet]] "{claim}"'
        return {"create": "Dose", "type": "concept", "description": "The dose.", "body": body}

    wiki.apply(create("10‑20 mg"))
    wiki.publish()
    clone = wiki.clone("reader")
    assert '"Adults take 10‑20 mg of the drug each day"' in clone.read("kb/concepts/Dose.md")
    assert (clone.root / "raw/leaflet.docx").read_bytes() == leaflet.read_bytes()
    assert [each["support"] for each in clone.json("claims", "Dose")["claims"]] == ["quoted"]
    clone.write("kb/concepts/Dose.md", clone.read("kb/concepts/Dose.md").replace("10‑20", "1020"))
    assert clone.findings("quote-not-found")


@pytest.mark.parametrize(
    ("middle", "read_as"),
    [
        (HYPHEN, "‑"),
        (
            f"<w:r><w:ruby><w:rt>{run('hi')}</w:rt>"
            f"<w:rubyBase>{run('日')}</w:rubyBase></w:ruby></w:r>",
            "日(hi)",
        ),
        *((f"<w:r><w:{name}/></w:r>", "�") for name in ("pgNum", "dayLong", "yearShort", "novel")),
        ("<w:r><w:novel>to</w:novel></w:r>", "to"),
        (f"<w:novel>{run('to')}</w:novel>", "to"),
        ("<w:r><w:contentPart/></w:r>", "[embedded object]"),
        (f'<w:subDoc {LINKS} r:id="a"/>', "[embedded object]"),
        (
            f"<mc:AlternateContent {COMPATIBILITY}>"
            f"<mc:Choice>{HYPHEN}</mc:Choice></mc:AlternateContent>",
            "‑",
        ),
        (f"<m:oMath><m:r><m:t>x</m:t></m:r>{HYPHEN}{run('y')}</m:oMath>", "x-y"),
        (run("a", '<w:rFonts w:ascii="Webdings"/>'), "�"),
        (field(r'SYMBOL 177 \f "Symbol"'), "±"),
        (r'<w:fldSimple w:instr="SYMBOL 0xB4 \f Symbol"/>', "×"),
        (field(r"EQ \f(1,2)"), "[embedded object]"),
        (field("MACROBUTTON Go to"), "to"),
        (field("AUTONUM"), "�"),
        (field("NOVEL"), "�"),
        (field("NOVEL", result="to"), "to"),
        (menu('<w:result w:val="1"/>'), "high"),
        (menu(""), "low"),
        (box('<w:default w:val="0"/><w:checked/>'), "☒"),
        (box('<w:default w:val="1"/>'), "☒"),
        (box('<w:default w:val="1"/><w:checked w:val="0"/>'), "☐"),
    ],
)
def test_what_word_shows_between_two_numbers_keeps_them_apart(middle, read_as):
    result = word(f"<w:p>{run('Give 10')}{middle}{run('20 mg')}</w:p>")
    assert result.text == f"Give 10{read_as}20 mg"
    assert not holds(result, "Give 1020 mg")
    assert bool(result.warnings) == (read_as in ("�", "[embedded object]"))


@pytest.mark.parametrize(
    "middle",
    [
        "<w:r><w:softHyphen/><w:lastRenderedPageBreak/><w:commentReference/></w:r>",
        '<w:proofErr/><w:bookmarkStart w:name="a"/><w:permStart/><!-- a comment -->',
        f"<w:del>{HYPHEN}</w:del><w:moveFrom>{run('x')}</w:moveFrom>",
        field('XE "dose"') + field("REF a", result=""),
    ],
)
def test_what_word_does_not_show_leaves_no_mark(middle):
    result = word(f"<w:p>{run('10')}{middle}{run('20')}</w:p>")
    assert (result.text, result.warnings) == ("1020", ())


@pytest.mark.parametrize(
    ("body", "read_as"),
    [
        (paragraph("H", '<w:framePr w:dropCap="drop"/>') + paragraph("erons"), "Herons"),
        (paragraph("one", "<w:rPr><w:del/></w:rPr>") + paragraph(" line"), "one line"),
        (paragraph("m", '<w:pStyle w:val="Greek"/>'), "μ"),
        (f'<w:altChunk {LINKS} r:id="a"/>', "[embedded object]"),
        (f"<w:novel>{paragraph('kept')}</w:novel>", "kept"),
        (
            "<w:tbl><w:sdt><w:sdtContent><w:tr>"
            f"<w:tc>{paragraph('a')}</w:tc><w:tc>{paragraph('b')}</w:tc>"
            "</w:tr></w:sdtContent></w:sdt></w:tbl>",
            "| a | b |",
        ),
        (
            '<w:p><w:r><w:pict><shape xmlns="urn:v"><textpath string="Draft"/></shape></w:pict>'
            "</w:r></w:p>",
            "Draft",
        ),
        (
            f'<w:p><w:r><w:drawing><a:graphicData {DRAWING} uri="urn:novel"/>'
            "</w:drawing></w:r></w:p>",
            "[embedded object]",
        ),
    ],
)
def test_a_word_paragraph_is_neither_lost_nor_parted(body, read_as):
    styles = '<w:style w:styleId="Greek"><w:rPr><w:rFonts w:ascii="Symbol"/></w:rPr></w:style>'
    assert word(body, styles=styles).text == read_as


def test_words_comments_and_margins_are_read_as_its_body_is():
    dose = f"<w:p>{run('Give 10')}{HYPHEN}{run('20')}</w:p>"
    half = "<m:f><m:num><m:r><m:t>1</m:t></m:r></m:num><m:den><m:r><m:t>2</m:t></m:r></m:den></m:f>"
    result = word(
        paragraph("Body"),
        comments=f"<w:comment>{dose}<w:p><m:oMath>{half}</m:oMath></w:p></w:comment>",
        header1=dose,
        footer1=f"<w:p>{field('PAGE')}</w:p>",
    )
    assert result.text.split("\n\n")[1:] == [
        "[Comment] Give 10‑20 [embedded object]",
        "[Page header] Give 10‑20",
    ]


def test_a_quotation_may_leave_out_a_check_box_but_not_a_chosen_answer():
    ticks = f"{run('Consent: ')}{box('<w:checked/>')}{run(' yes ')}{box('')}{run(' no')}"
    result = word(f"<w:p>{ticks}</w:p><w:p>{run('It is ')}{menu('')}{run(' risk')}</w:p>")
    assert holds(result, "Consent: ☒ yes ☐ no") and holds(result, "Consent: yes no")
    assert not holds(result, "Consent: ☐ yes ☒ no") and not holds(result, "It is risk")


def test_an_old_word_file_keeps_its_answers_and_drops_what_was_deleted():
    assert extract(fixture("form.doc"), "unnamed").text.split("\n\n") == [
        "Fee 40",
        "Give 10-20 mg",
        "Risk: high",
        "☒ yes ☐ no",
        "In 東京(とうきょう) today",
        "Herons nest here.",
        "Draft",
    ]


@pytest.mark.parametrize(
    ("middle", "read_as"),
    [
        (r"\_", "-"),
        (r"\chpgn ", "�"),
        (r"\chdate ", "�"),
        (r"\pmartabqr ", " "),
        (r"{\deleted 5}-", "-"),
        (r"{\upr{?}{\*\ud{\u8804?}}}", "≤"),
        (r'{\field{\*\fldinst SYMBOL 177 \\f "Symbol"}{\fldrslt\f3}}', "±"),
        (r"{\field{\*\fldinst EQ \\f(1,2)}{\fldrslt}}", "[embedded object]"),
        (r"{\field{\*\fldinst FORMCHECKBOX{\*\formfield{\ffres25\ffdefres1}}}{\fldrslt}}", "☒"),
        (
            r"{\field{\*\fldinst {FORMDROPDOWN }{\*\formfield{\ffres1{\*\ffl a}{\*\ffl \'e9}}}}}",
            "é",
        ),
        (r"{\*\do\dptxbx{\dptxbxtext 5}}", "\n5\n"),
        (r"{\shp{\*\shpinst{\sp{\sn gtextUNICODE}{\sv 5}}}}", "\n5\n"),
        (r"{\shp{\*\shpinst{\shptxt 5}}{\shprslt{\*\do{\dptxbxtext 5}}}}", "\n5\n"),
        (r"\par\pard\dropcapli3\dropcapt1{\dn9 3\par}\pard ", "\n\n3"),
    ],
)
def test_what_rtf_shows_between_two_numbers_keeps_them_apart(middle, read_as):
    assert extract(rb"{\rtf1\ansi 10%b20}" % middle.encode(), "a.rtf").text == f"10{read_as}20"


@pytest.mark.parametrize(
    ("middle", "read_as"),
    [
        (
            "<text:ruby><text:ruby-base>日</text:ruby-base><text:ruby-text>hi</text:ruby-text>"
            "</text:ruby>",
            "10日(hi)20",
        ),
        ('<text:hidden-text text:is-hidden="true">5</text:hidden-text>', "10~~5~~20"),
        ('<novel xmlns="urn:x"/>', "10�20"),
        ('<fieldmark xmlns="urn:x" type="field.FORMCHECKBOX"/>', "10☐20"),
        ("<draw:rect><text:p>5</text:p><text:p>6</text:p></draw:rect>", "1020\n\n5\n\n6"),
        ("<draw:control/>", "1020\n\n[embedded object]"),
        ("<text:bookmark/><text:soft-page-break/><text:script>run()</text:script>", "1020"),
    ],
)
def test_nothing_in_an_open_document_paragraph_runs_into_its_numbers(middle, read_as):
    file = open_document("text", f"<text:p>10{middle}20</text:p>")
    assert extract(file, "a.odt").text == read_as


@pytest.mark.parametrize(
    "name",
    ["text:numbered-paragraph", "text:table-index", "text:novel", "draw:circle", "draw:novel"],
)
def test_no_open_document_container_loses_its_paragraphs(name):
    body = f"<{name}><text:p>Kept</text:p></{name}>"
    assert extract(open_document("text", body), "a.odt").text == "Kept"
    if name.startswith("draw"):
        slides = open_document("presentation", f"<draw:page><draw:a>{body}</draw:a></draw:page>")
        assert extract(slides, "a.odp").text == "# Slide 1\n\nKept"


def slide(change):
    from pptx import Presentation

    deck, file = Presentation(), io.BytesIO()
    change(deck.slides.add_slide(deck.slide_layouts[6]))
    deck.save(file)
    return file.getvalue()


def chart(data, kind="LINE", change=lambda chart: None):
    from pptx.enum.chart import XL_CHART_TYPE

    return slide(lambda s: change(s.shapes.add_chart(XL_CHART_TYPE[kind], 0, 0, 9, 9, data).chart))


def series(categories, values, number_format="General"):
    from pptx.chart.data import CategoryChartData

    data = CategoryChartData(number_format)
    data.categories = categories
    data.add_series("Yield", values)
    return data


def rows(file):
    return extract(file, "a.pptx").text.split("\n\n")[1:]


def test_a_charts_value_is_shown_as_typed_and_quotable_as_stored():
    parts = parts_of(chart(series(["a"], [4.4])))
    name = next(each for each in parts if re.fullmatch(r"ppt/charts/chart\d+\.xml", each))
    parts[name] = parts[name].replace(b">4.4<", b">4.4000000000000004<")
    result = extract(documents.zip_of(parts), "a.pptx")
    assert result.text.endswith("| a | 4.4 |") and holds(result, "a | 4.4000000000000004")


def test_a_charts_gap_moves_no_value_and_its_formats_and_axes_are_kept():
    from datetime import date

    def name_axis(chart):
        chart.value_axis.axis_title.text_frame.text = "Share of nests"

    days = [date(2024, month, 1) for month in (1, 2, 3)]
    assert rows(chart(series(days, [0.25, None, -0.5], "0%;[Red]0%"), change=name_axis)) == [
        "| | Yield |",
        "| 2024-01-01 | 25% |",
        "| 2024-02-01 |",
        "| 2024-03-01 | -50% |",
        "Share of nests",
    ]


def test_each_series_of_a_bubble_chart_keeps_its_own_points():
    from pptx.chart.data import BubbleChartData

    data = BubbleChartData()
    data.add_series("A").add_data_point(15, 718, 2)
    data.add_series("B").add_data_point(25, 936, 3)
    assert rows(chart(data, "BUBBLE")) == [
        *("| | A | A (size) |", "| 15 | 718 | 2 |"),
        *("| | B | B (size) |", "| 25 | 936 | 3 |"),
    ]


def linked_from_word(kind, reference, name, content):
    graphic = f'<a:graphicData {DRAWING} {LINKS} uri="x/{kind}">{reference}</a:graphicData>'
    files = parts_of(documents.docx("|"))
    drawing = f"</w:t><w:drawing>{graphic}</w:drawing><w:t>".encode()
    files["word/document.xml"] = files["word/document.xml"].replace(b"|", drawing)
    link = f'<Relationship Id="x" Type="x/{kind}" Target="{name}"/></Relationships>'.encode()
    listing = "word/_rels/document.xml.rels"
    files[listing] = files[listing].replace(b"</Relationships>", link)
    return extract(documents.zip_of(files | {f"word/{name}": content}), "a.docx").text


def test_a_chart_in_word_is_read_as_one_on_a_slide():
    parts = parts_of(chart(series(["a", "b"], [None, 3])))
    content = next(parts[each] for each in parts if each.startswith("ppt/charts/chart"))
    text = linked_from_word("chart", '<a:chart r:id="x"/>', "charts/chart1.xml", content)
    assert text == "| | Yield |\n\n| a |\n\n| b | 3 |"


def test_the_lines_of_a_diagrams_box_do_not_fuse():
    space = f'xmlns="{OOXML}/drawingml/2006/diagram"'
    lines = "".join(f"<a:p><a:r><a:t>{number}</a:t></a:r></a:p>" for number in (10, 20))
    content = f"<dataModel {space} {DRAWING}><ptLst><pt><t>{lines}</t></pt></ptLst></dataModel>"
    reference = f'<relIds {space} r:dm="x"/>'
    assert linked_from_word("diagram", reference, "diagrams/data1.xml", content) == "10 20"


@pytest.mark.parametrize(
    ("old", "new", "read_as"),
    [
        ("|", "</a:t></a:r><a:novel/><a:r><a:t>", ["10�20"]),
        ("|", '</a:t></a:r><a:fld><a:rPr baseline="9"/><a:t>3</a:t></a:fld><a:r><a:t>', ["10³20"]),
        ("</p:spTree>", "<p:contentPart/></p:spTree>", ["10|20", "[embedded object]"]),
        ("<p:nvPr/></p:nvSpPr>", '<p:nvPr><p:ph type="ftr"/></p:nvPr></p:nvSpPr>', []),
    ],
)
def test_what_a_slide_shows_is_read_or_marked(old, new, read_as):
    text = "10|20" if read_as else "In thousands"
    parts = parts_of(slide(lambda s: setattr(s.shapes.add_textbox(0, 0, 9, 9), "text", text)))
    name = "ppt/slides/slide1.xml"
    parts[name] = parts[name].replace(old.encode(), new.encode())
    assert rows(documents.zip_of(parts)) == (read_as or ["[Page footer] In thousands"])


def test_an_old_presentation_has_numbered_slides_and_tables_with_columns():
    result = extract(fixture("table.ppt"), "unnamed")
    assert result.text.split("\n\n")[:6] == [
        "# Slide 1",
        "## Doses",
        "| Drug | Adult | Child |",
        "| A | | 5 |",
        "| B | 20 | 10 |",
        "# Slide 3",
    ]
    assert [each.title for each in result.outline] == ["Doses", "Steps"]
    assert holds(result, "Doses Drug Adult Child") and holds(result, "B 20 10 Steps First")


def test_an_old_presentation_that_lost_its_directory_is_still_read():
    damaged = fixture("table.ppt").replace(b"\0\0\x72\x17", b"\0\0\0\0")
    assert damaged != fixture("table.ppt")
    assert "| B | 20 | 10 |" in extract(damaged, "a.ppt").text


def cell(value, number_format):
    def change(sheet):
        sheet.append(["x", value])
        sheet["B1"].number_format = number_format

    return workbook(change)


@pytest.mark.parametrize(
    ("value", "number_format", "shown"),
    [
        (-1234.5, "#,##0.00;[Red]#,##0.00", "-1,234.50"),
        (-5, '$0" net";[Red]$0" net"', "-$5 net"),
        (-5, "+0;[Red]0.0", "-5.0"),
        (-5, "0;[Red](0)", "(5)"),
        (-5, '0" up";0" down"', "5 down"),
        (-5, "0;", "~~-5~~"),
        (5, "0.0‰", "5.0‰"),
        (36.5 / 24, "[h]:mm", "36:30"),
        (-36.5 / 24, '[h]" h "mm" min"', "-36 h 30 min"),
        (3723.25 / 86400, "[mm]:ss.00", "62:03.25"),
        (36.5 / 24, "h:mm", "12:30:00"),
        ("10-20", '@" mg"', "10-20 mg"),
    ],
)
def test_a_format_changes_no_cells_meaning(value, number_format, shown):
    assert cell(value, number_format).text.endswith(f"| x | {shown} |")


def test_a_red_negative_cannot_be_quoted_as_positive():
    assert not holds(cell(-1234.5, "#,##0.00;[Red]#,##0.00"), "x | 1,234.50")


def test_a_span_of_time_is_quotable_in_days_beside_a_formatted_number():
    def change(sheet):
        sheet.append([36.5 / 24, 1234.5])
        sheet["A1"].number_format, sheet["B1"].number_format = "[h]:mm", "#,##0.00"

    assert holds(workbook(change), "1 day, 12:30:00 | 1,234.50")


@pytest.mark.parametrize("name", ["formats.xls", "formats.ods"])
def test_other_workbooks_keep_signs_hours_and_page_headers(name):
    text = extract(fixture(name), "unnamed").text
    assert re.findall(r"x \| (.*) \|", text)[:5] == ["-1,234.50", "36:30", "(5)", "-5 kg", "5 down"]
    assert text.endswith("|\n\n[Page header] In thousands")


def test_a_sheets_page_header_is_read_without_its_codes():
    def change(sheet):
        sheet.append(["x"])
        sheet.oddHeader.left.text, sheet.oddHeader.right.text = "R&&D in 10&X3&X", "&BDraft"
        sheet.oddFooter.center.text = "Page &P of &N"

    assert workbook(change).text.endswith("| x |\n\n[Page header] R&D in 10³ Draft")


@pytest.mark.parametrize("name", ["a.md", "a.txt", "a.html"])
def test_a_text_that_speaks_of_the_marks_is_not_warned_of(name):
    assert not extract(b"It prints | [not calculated] | or [embedded object].", name).warnings
