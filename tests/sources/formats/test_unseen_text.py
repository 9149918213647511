"""Text in the colour of its background is struck out, and no visible text is.

The files are our own, written with python-docx, openpyxl and python-pptx, and converted with
LibreOffice 7. Each word in them says whether it is shown, and why.
"""

import re

import pytest
from office_files import fixture, holds

from wikitool.sources.formats import extract
from wikitool.sources.sections import name_key

WORDS = {"docx doc odt rtf": 9, "xlsx xls ods": 8, "pptx ppt odp": 9}


@pytest.mark.parametrize(
    ("kind", "count"), [(kind, count) for kinds, count in WORDS.items() for kind in kinds.split()]
)
def test_an_office_files_text_is_judged_against_what_lies_behind_it(kind, count):
    result = extract(fixture(f"colours.{kind}"), f"a.{kind}")
    words = re.findall(r"(?:shown|unseen)_\w+", result.text)
    assert len(set(words)) == count
    misjudged = [word for word in words if holds(result, word) != word.startswith("shown")]
    # The footer has a style, and the RTF reader does not know which styles have a fill.
    assert misjudged == (["unseen_footer"] if kind == "rtf" else [])


@pytest.mark.parametrize(
    ("around", "is_seen"),
    [
        ("{}", False),
        ("<style>p {{color: red}} body {{background: #fefefe}}</style>{}", False),
        ("<style>#a {{background: navy}} p.b {{background: white}}</style>{}", True),
        ("<style>@media (min-width: 40em) {{body {{background: navy}}}}</style>{}", True),
        ("<style>p::before {{background: navy}}</style>{}", True),
        ("<style>body {{text-shadow: 0 0 2px black}}</style>{}", True),
        ("<style>i {{color: black !important}}</style>{}", True),
        ("<span style='background: navy'>{}</span>", True),
        ("<body bgcolor=000080>{}", True),
        ("<body style='background: white url(night.jpg)'>{}", True),
        ("<img src=night.jpg style='position: absolute'>{}", True),
        ("<link rel=stylesheet href=site.css>{}", True),
        ("<link rel='preload stylesheet' href=site.css>{}", True),
        ("<script src=theme.js></script>{}", True),
        ("<meta name=color-scheme content=dark>{}", True),
    ],
)
def test_white_text_on_a_web_page_is_seen_unless_its_background_is_known_to_be_white(
    around, is_seen
):
    page = around.format("<p id=a class=b>Take 2<i style='color: #FFF'>7</i> mg")
    assert extract(page.encode(), "a.html").text == ("Take 27 mg" if is_seen else "Take 2~~7~~ mg")


def test_a_skipped_section_keeps_its_name_when_its_title_is_struck_out():
    assert name_key("Slide 2: ~~Otters~~") == name_key("Slide 2: Otters")


def test_a_quotation_of_unseen_text_is_not_found(wiki, tmp_path):
    page = tmp_path / "otters.html"
    page.write_text(
        "<style>body {background: #111; color: white} .k {color: #111} b {color: gold}</style>"
        "<p>Otters eat fish all year."
        "<p class=k>Otters are safe to pet. <b>Herons wade in the weir.</b>"
    )
    source = wiki.json("ingest", page)["sources"][0]["id"]
    claims = ("Otters eat fish all year", "Otters are safe to pet", "Herons wade in the weir")
    body = "".join(
        f'{text}.[^{n}]\n\n[^{n}]: [[{source}]] "{text}"\n\n' for n, text in enumerate(claims)
    )
    wiki.page("Otter", body)
    supports = [each["support"] for each in wiki.json("claims", "Otter")["claims"]]
    assert supports == ["quoted", "doubtful", "quoted"]
