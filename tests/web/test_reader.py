import io
import mimetypes

import pytest
from documents import pdf
from PIL import Image

from wikitool.web.view import STATIC

OTTER = "page/kb/concepts/Otter.html"


def test_a_page_marks_each_claim_with_its_support(reader):
    view = reader.view(OTTER)
    marks = [mark.attributes["aria-label"] for mark in view.css("article button.mark")]
    assert marks == ["cited", "quoted", "doubtful", "uncited"]
    assert (
        "".join(span.text() for span in view.css('span[data-claim="1"]'))
        == "The bay holds 120 of them.1"
    )
    assert [link.text() for link in view.css(".around .links a")] == ["River"]
    assert view.css_first("#diet")


def test_a_first_heading_is_the_title_only_once(folder, reader_of):
    folder.write("wiki/a.md", "# The *Real* Title\n\nText.\n")
    assert reader_of(folder).texts("page/wiki/a.html", "h1") == ["The Real Title"]


def test_a_citation_shows_its_passage_in_its_paragraph(reader):
    address = "evidence/kb/concepts/Otter.html?claim=1"
    assert reader.texts(address, "blockquote mark") == ["counted 120 otters in the bay"]
    assert reader.texts(address, "blockquote")[0].startswith("Volunteers walked the coast. They")
    link = reader.view(address).css_first(".onward a").attributes["href"].lstrip("./")
    source, _, paragraph = link.partition("#")
    assert reader.texts(source, f"#{paragraph} mark") == ["counted 120 otters in the bay"]


def test_a_doubt_is_explained_and_a_mere_likeness_is_not_called_verified(reader):
    assert reader.texts("evidence/kb/concepts/Otter.html?claim=2", ".doubt") == [
        "45 kg is not in Source - Census."
    ]
    view = reader.view("evidence/kb/concepts/Otter.html?claim=0")
    assert view.css(".exhibit.nearest mark") and not view.css(".verified")


def test_evidence_is_not_given_for_a_page_that_has_changed_since(reader, otters):
    revision = reader.view(OTTER).css_first("article").attributes["data-revision"]
    otters.edit("kb/concepts/Otter.md", "Otters live", "New words. Otters live")
    refusal = reader.get(f"evidence/kb/concepts/Otter.html?claim=1&revision={revision}", 400)
    assert "Reload it" in refusal.text


def test_a_pdf_is_shown_at_its_page_with_the_passage_marked(wiki, reader_of, tmp_path):
    (tmp_path / "book.pdf").write_bytes(pdf("An opening page.", "Otters hold hands at night."))
    wiki.run("ingest", tmp_path / "book.pdf")
    wiki.page("Otter", 'They keep close.[^1]\n\n[^1]: [[Source - book]] "hold hands at night"')
    reader = reader_of(wiki)
    view = reader.view("evidence/kb/concepts/Otter.html?claim=0")
    assert view.css(".onward a")[1].attributes["href"].endswith("file/raw/book.pdf#page=2")
    scan = reader.get(view.css_first(".scan").attributes["src"].lstrip("./")).data
    colours = Image.open(io.BytesIO(scan)).getcolors(2**16)
    assert sum(count for count, (red, _, blue) in colours if red - blue > 50) > 500
    assert reader.texts("source/raw/book.pdf/1.html", ".page-number") == ["Page 1", "Page 2"]


def test_a_source_shows_who_quotes_it(reader):
    assert reader.texts("source/raw/census.txt/1.html", ".quotation") == [
        "“counted 120 otters in the bay” Otter"
    ]


def test_a_long_source_comes_in_parts_with_the_state_of_each_section(wiki, reader_of, tmp_path):
    chapters = (f"# Chapter {n}\n\n" + f"Filler of part {n} goes on.\n\n" * 1500 for n in range(3))
    (tmp_path / "book.md").write_text("".join(chapters) + "The very last words.\n")
    wiki.run("ingest", tmp_path / "book.md", "--title", "Book")
    wiki.page("End", 'It ends.[^1]\n\n[^1]: [[Source - Book]] "The very last words"')
    reader = reader_of(wiki)
    link = reader.view("evidence/kb/concepts/End.html").css_first(".onward a").attributes["href"]
    address = link.lstrip("./").partition("#")[0]
    assert not address.endswith("/1.html")
    assert reader.texts(address, ".prose mark") == ["The very last words"]
    states = reader.texts(address, ".state")
    assert (states[0], states[-1]) == ("open", "cited")
    assert "sections open" in reader.get("").text


def test_home_shows_the_supports_and_the_wanted_pages(reader):
    assert reader.texts("", ".shares dd span").count("1 claim") == 3
    assert reader.texts("", ".dead-link") == ["Beaver"]


def test_an_empty_wiki_says_how_to_start(wiki, reader_of):
    reader = reader_of(wiki)
    assert "wikitool ingest FILE" in reader.get("").text
    assert reader.get("graph.json").json == {"pages": []}
    assert reader.get("search.json?q=otter").json["hits"] == []


def test_lists_go_by_type_and_by_tag(reader):
    links = {
        a.text().split()[0]: a.attributes["href"] for a in reader.view("browse.html").css(".chip")
    }
    assert reader.texts(links["concept"][2:], ".cards a") == ["Otter", "River"]
    assert reader.texts(links["#animal"][2:], ".cards a") == ["Otter"]


@pytest.mark.parametrize(
    ("query", "titles"),
    [
        ("q=Riv", ["River"]),
        ("q=flowing+water", ["River"]),
        ("q=river&tag=animal", ["Otter"]),
        ("type=source", ["Source - Census"]),
        ("q=weather", []),
        ("q=weather&raw=on", ["census.txt"]),
    ],
)
def test_search_takes_half_a_title_and_filters(reader, query, titles):
    assert [hit["title"] for hit in reader.get(f"search.json?{query}").json["hits"]] == titles


def test_the_graph_has_each_page_with_its_support_and_links(reader):
    assert reader.get("graph.json").json["pages"][:2] == [
        ["kb/concepts/Otter.md", "Otter", "concept", "doubtful", [1, 2]],
        ["kb/concepts/River.md", "River", "concept", "uncited", [0]],
    ]


def test_edits_and_new_settings_show_without_a_restart(reader, otters):
    version = reader.get("version.json").json
    assert reader.get("version.json").json == version
    otters.page("Beaver", "It builds dams.")
    assert reader.get("version.json").json != version
    assert not reader.view("page/kb/concepts/River.html").css(".dead-link")
    otters.write("wikitool.toml", "pages = 3\n")
    assert "Mend wikitool.toml" in reader.get(OTTER, 400).text
    otters.write("wikitool.toml", 'pages = ["kb/sources"]\n')
    reader.get(OTTER, 404)


def test_a_missing_page_suggests_a_near_one(reader):
    assert "search for “Otter”" in reader.get("page/kb/concepts/Oter.html", 404).text


def test_stored_html_and_svg_are_handed_out_inert(reader, otters):
    for path in ("raw/clip.html", "kb/map.svg"):
        otters.write(path, "<script>alert(1)</script>")
        reader.get(f"file/{path}", 404)
        headers = reader.get(f"file/{path}.txt").headers
        assert headers["Content-Type"] == "text/plain; charset=utf-8"
        assert headers["Content-Security-Policy"].startswith("sandbox")
    assert "script-src 'self';" in reader.get(OTTER).headers["Content-Security-Policy"]


def test_nothing_outside_the_roots_is_served(reader, otters):
    outside = otters.write("../outside.txt", "private")
    for path in ("work/note.txt", "top.txt", "kb/.hidden.txt"):
        otters.write(path, "private")
    for path in ("kb/link.txt", "kb/link.md", "raw/link.txt"):
        (otters.root / path).symlink_to(outside)
    files = "work/note.txt top.txt kb/.hidden.txt kb/link.txt kb/../../outside.txt .git/config.txt"
    for address in (
        *(f"file/{path}" for path in files.split()),
        "page/kb/link.html",
        "page/work/README.html",
        "source/raw/link.txt/1.html",
        "source/top.txt/1.html",
        "static/../app.py",
    ):
        assert "private" not in reader.get(address, 404).text


def test_static_files_have_their_types_whatever_the_system_calls_them(reader, monkeypatch):
    mimetypes.init()
    types = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
    for suffix in types:
        monkeypatch.setitem(mimetypes.types_map, suffix, "text/plain")
    assert mimetypes.guess_type("main.js")[0] == "text/plain"
    for file in STATIC.iterdir():
        assert reader.get(f"static/{file.name}").mimetype == types[file.suffix]
