"""A PDF's text is what its page shows, where the file draws or spells it otherwise."""

import io
import shutil

import documents
import pytest
from pypdf.annotations import FreeText
from pypdf.generic import ArrayObject, DictionaryObject, NameObject, NumberObject

from wikitool.claims.figures.scanner import all_figures
from wikitool.sources.formats import extract
from wikitool.sources.quotes.quotes import SourceText

needs_tesseract = pytest.mark.skipif(not shutil.which("tesseract"), reason="needs Tesseract")

PROSE = [
    "Otters came back to the upper valley in the years after the",
    "mill had closed, and the wardens who walk the banks each",
    "spring have found their tracks beside every weir and under",
    "most of the bridges, though few people have ever seen one",
    "swim past in daylight or heard one calling from the reeds",
]
STAMP = "Downloaded from the town archive on 3 March 2024. For private study only."
TURNS = {
    0: "",
    90: "0 1 -1 0 842 0 cm ",
    180: "-1 0 0 -1 595 842 cm ",
    270: "0 -1 1 0 -247 842 cm ",
}


def at(left, height, text, size=10):
    return f"BT /F1 {size} Tf {left} {height} Td ({text}) Tj ET "


def column(left, top, lines, step=12, size=10):
    return "".join(at(left, top - step * n, line, size) for n, line in enumerate(lines))


def rule(x1, y1, x2, y2):
    return f"0.4 w {x1} {y1} m {x2} {y2} l S "


def grey(left, bottom, width, height):
    pixels = "BI /W 2 /H 2 /BPC 8 /CS /G /F /AHx ID e0f0f0e0> EI"
    return f"q {width} 0 0 {height} {left} {bottom} cm {pixels} Q "


def pdf(*parts, names=None):
    """`names` says what the font claims that some of its characters are."""
    stream = "".join(parts).encode("cp1252")
    if not names:
        return documents.pdf_of_streams([stream])
    pairs = " ".join(f"<{ord(char):02x}> <{ord(name):04x}>" for char, name in names.items())
    table = (
        "begincmap 1 begincodespacerange <00> <FF> endcodespacerange "
        f"{len(names)} beginbfchar {pairs} endbfchar endcmap"
    ).encode()
    more = [b"<< /Length %d >>\nstream\n%s\nendstream" % (len(table), table)]
    return documents.pdf_of_streams([stream], font=b"/ToUnicode 7 0 R", more=more)


def read(*parts, names=None):
    return extract(pdf(*parts, names=names), "a.pdf")


def holds(result, quotation):
    return SourceText(result).check(quotation).status == "verified"


@pytest.mark.parametrize("rise", [2, -2])
def test_a_cell_off_its_labels_baseline_is_an_ordinary_number(rise):
    result = read(at(50, 700, "Holts in use", 12), at(300, 700 + rise, "31.8", 11))
    assert result.text == "Holts in use 31.8"
    assert holds(result, "Holts in use ³¹.⁸" if rise > 0 else "Holts in use ₃₁.₈")


def test_a_power_inside_such_a_cell_stays_a_power():
    value = "BT /F1 11 Tf 300 702 Td (58 m) Tj /F1 7 Tf 4 Ts (2) Tj ET"
    assert read(at(50, 700, "Area", 12), value).text == "Area 58 m²"


@pytest.mark.parametrize(
    ("before", "size", "shown"),
    [("Use ", 6, "Use 3/8 inch"), ("Use 1", 6, "Use 1 3/8 inch"), ("Use 10", 10, "Use 10³/8 inch")],
)
def test_a_slanted_fraction_is_told_from_a_power(before, size, shown):
    stream = (
        f"BT /F1 10 Tf 50 700 Td ({before}) Tj /F1 6 Tf 3.5 Ts (3) Tj 0 Ts /F1 10 Tf (/) Tj "
        f"/F1 {size} Tf (8) Tj /F1 10 Tf ( inch) Tj ET"
    )
    assert read(stream).text == shown


def test_a_denominator_is_no_amount_of_the_fractions_unit():
    assert [each.text for each in all_figures("3/8 inch") if each.unit] == []
    assert [each.text for each in all_figures("8/16 GB") if each.unit] == ["16 GB"]


def test_a_stacked_fraction_stands_in_its_line():
    half = at(77, 704.5, "1", 7) + rule(76.5, 702.5, 81.5, 702.5) + at(77, 696, "2", 7)
    assert read(at(50, 700, "Add 2"), half, at(85, 700, "cups.")).text == "Add 2 1/2 cups."


def test_a_rule_over_a_total_makes_no_fraction():
    text = read(at(200, 700, "100"), rule(200, 697, 217, 697), at(200, 688, "250")).text
    assert text.split() == ["100", "250"]


@pytest.mark.parametrize(
    ("name", "shown"), [("\x84", "�"), ("\ue123", "�"), ("\x07", "�"), ("\0", "�"), ("\xad", "-")]
)
def test_a_glyph_with_an_unprintable_name_keeps_its_neighbours_apart(name, shown):
    assert read(at(50, 700, "Take 10#20 mg"), names={"#": name}).text == f"Take 10{shown}20 mg"


def test_words_private_codes_for_the_symbol_font_are_read():
    data = pdf(at(50, 700, "m"), names={"m": "\uf06d"})
    assert extract(data.replace(b"/Helvetica", b"/SymbolMT "), "a.pdf").text == "μ"


def test_an_accent_that_is_drawn_by_itself_joins_its_letter():
    result = read("BT /F1 10 Tf 50 700 Td [(Gr) -110 (¨) 443 (un und `so`)] TJ ET")
    assert result.text == "Grün und `so`"


def test_a_vowel_mark_that_is_drawn_by_itself_does_not_part_its_word():
    names = {"a": "ب", "b": "ت", "d": "ك", "i": "\u064e"}
    result = read(at(50, 700, "ab", 14), at(58, 700, "i", 14), at(65.6, 700, "d", 14), names=names)
    assert result.text.replace("\u064e", "") == "كتب"


def test_a_drop_cap_starts_its_word():
    result = read(at(50, 676, "T", 42), column(78, 700, ["he otters came", "back in May."]))
    assert result.text == "The otters came\nback in May."


@pytest.mark.parametrize("left", [20, 400])
def test_line_numbers_are_neither_words_nor_figures(left):
    lines = [sorted([(left, str(41 + n), 8), (50, line, 10)]) for n, line in enumerate(PROSE)]
    result = read(
        *(at(x, 700 - 14 * n, *rest) for n, line in enumerate(lines) for x, *rest in line)
    )
    assert "[42]" in result.text and holds(result, "after the mill had closed")
    assert holds(result, f"after the {42 if left < 50 else 41} mill had closed")


def test_the_numbers_of_a_tables_rows_stay():
    rows = (
        at(20, 700 - 14 * n, 2001 + n) + at(70, 700 - 14 * n, line.capitalize())
        for n, line in enumerate(PROSE)
    )
    assert "| 2002 | Mill had closed" in read(*rows).text


def test_a_watermark_does_not_interrupt_a_sentence():
    draft = "q 0.7 0.7 -0.7 0.7 200 300 cm " + at(0, 0, "DRAFT", 60) + "Q "
    result = read(column(50, 700, PROSE[:2]), draft, column(50, 676, PROSE[2:]))
    assert result.text.split() == [*" ".join(PROSE).split(), "DRAFT"]


def test_a_sideways_table_under_upright_text_keeps_its_rows():
    table = "".join(at(50 + 90 * (n % 3), 470 - 12 * (n // 3), n + 11) for n in range(6))
    text = read(column(50, 700, PROSE), TURNS[90], table).text
    assert text.endswith("| 11 | 12 | 13 |\n| 14 | 15 | 16 |")


def test_text_that_is_drawn_last_but_stands_first_is_read_first():
    result = read(at(50, 400, "Second comes this."), at(50, 700, "First comes that."))
    assert result.text.split("\n")[0] == "First comes that."
    assert holds(result, "comes this. First comes")


@pytest.mark.parametrize("by_line", [False, True])
def test_columns_are_read_one_after_the_other(by_line):
    left = [at(20, 700 - 12 * n, line, 9) for n, line in enumerate(PROSE)]
    right = [at(310, 700 - 12 * n, line, 9) for n, line in enumerate(PROSE[::-1])]
    drawn = map("".join, zip(left, right, strict=True)) if by_line else left + right
    assert read(*drawn).text.split("\n") == PROSE + PROSE[::-1]


def test_a_table_that_is_drawn_column_by_column_is_read_in_rows():
    result = read(
        column(50, 700, ["River", "Wye", "Usk"]),
        column(150, 700, ["Warden", "Ann", "Bob"]),
        column(250, 700, ["Otters", "12", "30"]),
    )
    assert result.text == "| River | Warden | Otters |\n| Wye | Ann | 12 |\n| Usk | Bob | 30 |"


def test_values_that_are_printed_onto_a_form_stand_with_their_labels():
    form = at(50, 700, "Tenant:") + at(50, 650, "The rent is") + at(150, 650, "euros a month.")
    text = read(form, at(120, 700, "Ann Lee"), at(110, 650, "950")).text
    words = " ".join(text.replace("|", "").split())
    assert words == "Tenant: Ann Lee The rent is 950 euros a month."


def test_a_cell_of_several_lines_stays_together():
    head = at(50, 700, "Site") + at(150, 700, "Signs") + at(300, 700, "Count")
    first = column(50, 684, ["Upper", "weir"]) + column(
        150, 684, ["Tracks and", "fresh spra-", "ints"]
    )
    second = at(50, 644, "Mill") + at(150, 644, "None") + at(300, 644, "0")
    result = read(head, first, at(300, 684, "12"), second)
    assert "| Upper weir | Tracks and fresh spra-ints | 12 |\n" in result.text
    assert holds(result, "Tracks and fresh spraints")


def test_a_merged_cell_holds_for_each_of_its_columns():
    rows = [
        at(55, y, a) + at(155, y, b) + at(255, y, c)
        for y, (a, b, c) in {700: ("River", "Wye", "Usk"), 680: ("Otters", "12", "30")}.items()
    ]
    merged = at(55, 660, "Country") + at(235, 660, "Wales")
    rules = [rule(x, 675 if x == 250 else 655, x, 715) for x in (50, 150, 250, 350)]
    result = read(*rows, merged, *rules, at(55, 600, "The end."))
    assert "| Country | Wales | Wales |" in result.text and holds(result, "Country Wales The end")


def test_wide_values_stay_in_their_own_columns():
    rows = [("Wye", "0.91", "0.92"), ("Usk", "0.9312", "0.8842"), ("Dee", "0.95", "0.96")]
    cells = (
        at(middle - 2.7 * len(text), 700 - 12 * n, text)
        for n, row in enumerate(rows)
        for middle, text in zip((60, 120, 155), row, strict=True)
    )
    assert "| Usk | 0.9312 | 0.8842 |" in read(*cells).text


def test_two_figures_in_a_lone_row_are_not_one_number():
    text = read(at(50, 700, "Total"), at(150, 700, "120"), at(250, 700, "340")).text
    assert text == "| Total | 120 | 340 |"


@pytest.mark.parametrize("turn", TURNS)
def test_a_turned_page_reads_like_an_upright_one(turn):
    def annotate(writer):
        writer.pages[0].rotate(turn)
        x, y = {0: (150, 403), 90: (439, 150), 180: (445, 439), 270: (156, 692)}[turn]
        writer.add_annotation(0, FreeText(text="Ann", rect=(x - 8, y - 8, x + 8, y + 8)))

    struck = at(50, 500, "Fee 50 40") + rule(70, 503, 81, 503)
    table = "".join(at(50 + 90 * (n % 3), 470 - 12 * (n // 3), n + 11) for n in range(6))
    data = pdf(TURNS[turn], struck, table, at(50, 400, "Name:"))
    text = extract(documents.joined_pdfs(data, change=annotate), "a.pdf").text
    assert text == "Fee ~~50~~ 40\n\n| 11 | 12 | 13 |\n| 14 | 15 | 16 |\n\nName: Ann"


@pytest.mark.parametrize(
    "hiding",
    ["1 g {}", "3 Tr {}", "{} 45 675 100 20 re f", "0 0 9 9 re W n {}", "1 0 0 1 0 -900 cm {}"],
    ids=["white", "without ink", "under a box", "clipped", "off the page"],
)
def test_text_that_nobody_sees_is_struck_out(hiding):
    result = read(at(50, 700, "Rent is due."), hiding.format(at(50, 680, "Pay 900 now.")))
    assert result.text.split() == ["Rent", "is", "due.", "~~Pay", "900", "now.~~"]
    assert holds(result, "Rent is due") and holds(result, "~~Pay 900 now.~~")
    assert not holds(result, "Pay 900 now")


def test_text_without_ink_is_unseen_over_other_text_but_may_spell_out_a_drawing():
    unseen = "3 Tr " + at(50, 700, "Pay 900")
    over_text = read(at(50, 700, "Rent is due in May."), unseen)
    assert holds(over_text, "Rent is due in May") and not holds(over_text, "Pay 900")
    assert holds(read("50 700 m 70 707 l 90 700 l f ", unseen), "Pay 900")


def test_white_text_in_another_script_is_unseen_if_the_file_holds_its_font():
    from PIL import ImageFont

    def read_with_font(ink):
        face = ImageFont.load_default(10).font_bytes
        names = b"begincmap 2 beginbfchar <61> <0434> <62> <0430> endbfchar endcmap"
        more = [b"<< /Length %d >>\nstream\n%s\nendstream" % (len(x), x) for x in (names, face)]
        font = b"/ToUnicode 7 0 R /FontDescriptor << /Flags 32 /FontFile2 8 0 R >>"
        stream = (ink + at(50, 700, "ab")).encode()
        return extract(documents.pdf_of_streams([stream], font=font, more=more), "a.pdf").text

    assert (read_with_font("0 g "), read_with_font("1 g ")) == ("да", "~~да~~")


def test_white_text_on_a_dark_ground_is_seen():
    assert read("45 675 100 20 re f 1 g ", at(50, 680, "Pay 900 now.")).text == "Pay 900 now."


def test_the_unseen_text_of_a_searchable_scan_is_its_text():
    result = read(grey(0, 0, 595, 842), "3 Tr ", column(50, 700, PROSE))
    assert (result.text.split("\n"), result.pictured_pages) == (PROSE, ())
    off_the_page = read(grey(0, 0, 595, 842), "3 Tr ", column(50, 700, PROSE), at(50, -99, "Pay"))
    assert off_the_page.text.endswith("~~Pay~~")


def test_text_under_a_scan_is_its_own_and_text_typed_over_one_is_not():
    scan, text = grey(0, 0, 595, 842), column(50, 700, PROSE)
    assert (read(text, scan).pictured_pages, read(scan, text).pictured_pages) == ((), (1,))


def test_a_picture_inside_a_form_is_found_at_its_size_on_the_page():
    inner = (grey(0, 0, 1, 1)).encode()
    form = b"<< /Subtype /Form /BBox [0 0 1 1] /Length %d >>\nstream\n%s\nendstream"
    stream = ("q 500 0 0 700 40 60 cm /X Do Q " + at(30, 20, STAMP, 8)).encode()
    data = documents.pdf_of_streams([stream], more=[form % (len(inner), inner)])
    data = data.replace(b"/Resources <<", b"/Resources << /XObject << /X 7 0 R >>")
    assert extract(data, "a.pdf").pictured_pages == (1,)


def test_a_picture_is_marked_where_it_stands():
    result = read(at(50, 700, "See the chart"), grey(50, 480, 300, 200), at(50, 460, "for more."))
    assert result.text.split() == ["See", "the", "chart", "[image]", "for", "more."]
    assert result.pictured_pages == (1,) and holds(result, "the chart for more")


def test_a_sign_that_is_a_picture_is_marked_in_its_line():
    result = read(at(50, 700, "10"), grey(62, 699, 8, 9), at(71, 700, "20 mg"))
    assert (result.text, result.pictured_pages) == ("10 [image] 20 mg", ())


def test_a_stamp_on_the_page_is_marked():
    def annotate(writer):
        box = ArrayObject(map(NumberObject, (300, 500, 400, 550)))
        stamp = {NameObject("/Subtype"): NameObject("/Stamp"), NameObject("/Rect"): box}
        writer.add_annotation(0, DictionaryObject(stamp))

    data = documents.joined_pdfs(pdf(at(50, 700, "A permit.")), change=annotate)
    assert "[image: a stamp]" in extract(data, "a.pdf").text


@pytest.mark.parametrize(
    "scan",
    [
        grey(0, 0, 595, 842),
        grey(60, 90, 470, 660),
        "".join(grey(0, 4 * n, 595, 4) for n in range(210)),
        "".join(f"{n} 400 m {n + 4} 409 l {n + 8} 400 l f " for n in range(300)),
    ],
    ids=["whole", "with margins", "in strips", "as outlines"],
)
def test_a_stamped_scan_waits_for_ocr_and_its_stamp_is_quotable(scan):
    result = read(scan, at(30, 20, STAMP, 8))
    assert result.pictured_pages == (1,) and holds(result, "from the town archive")


def test_a_page_whose_font_names_nothing_waits_for_ocr():
    assert read(at(50, 700, "###### #### 1"), names={"#": "\ue001"}).pictured_pages == (1,)


@needs_tesseract
def test_ocr_reads_a_stamped_scan_and_does_not_repeat_the_stamp(wiki, folder):
    from pypdf import PdfReader

    def stamp(writer):
        writer.pages[0].merge_page(PdfReader(io.BytesIO(pdf(at(2, 2, STAMP, 5)))).pages[0])

    scan = documents.picture("The survey counted 21 otters", kind="PDF")
    wiki.run("ingest", folder.write("scan.pdf", documents.joined_pdfs(scan, change=stamp)))
    shown = wiki.run("show", "raw/scan.pdf").out
    assert "counted 21 otters" in shown and "[OCR" in shown and shown.count("archive") == 1
