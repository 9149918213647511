"""Pages and sources read as their authors meant, and evidence opens where a citation says."""

import base64
import io
import json
import re
import shutil

import pytest
from audit_readers import audit_all, saying
from documents import joined_pdfs, pdf, picture, pptx, xlsx
from PIL import Image
from selectolax.lexbor import LexborHTMLParser

from wikitool.page.model import parse
from wikitool.web.render import mermaid_process
from wikitool.web.render.links import Links
from wikitool.web.render.pages import render

HERE = "page/kb/concepts/Here.html"
EVIDENCE = "evidence/kb/concepts/Here.html"


def shown(text):
    return LexborHTMLParser(str(render(parse(text), Links()).body))


def ingest(wiki, name, data):
    file = wiki.root.parent / name
    file.write_bytes(data)
    wiki.run("ingest", file, "--title", file.stem)


@pytest.mark.parametrize(
    "text",
    [
        "Small ones cost <$1K a year, and tiny ones less ($<1K).",
        "Rail is cheap (~$40) and air is dear (~$300).",
        "From $5-$10, or $5/$6, or US$7 to US$8.",
        "It is 5$/month or 50$/year.",
        "A plan at $9 a month beats one priced in US$.",
        "Both $AAPL and ($MSFT) fell; set $HOME/bin:$PATH.",
        "价格从$5涨到十$。",
        "Prices: $$ for lunch and $$$ for dinner.",
        "Wait ~5 min, or 10~20 s (~ish~).",
        "Take 2*3 or 4*5 boards.",
    ],
)
def test_prices_and_other_signs_stay_prose_for_readers_and_for_checks(text):
    tree = shown(text)
    assert tree.text() == text and not tree.css("p *")
    assert parse(text).prose == text


def test_escaped_brackets_are_no_formula():
    tree = shown(r"It \(see above\) was \[sic\] so \[1\] in \(2020\), \[a\_b\] and ~~not~~.")
    assert tree.text() == "It (see above) was [sic] so [1] in (2020), [a_b] and not."
    assert [node.tag for node in tree.css("p *")] == ["s"]


@pytest.mark.parametrize(
    ("text", "rows", "words"),
    [
        (r"$$\begin{aligned} x &= 1 \\ y &= 2 \end{aligned}$$", 2, "x=1y=2"),
        (r"$$\begin{equation}\begin{split} x &= 1 \\ &= 2 \end{split}\end{equation}$$", 3, "x=1=2"),
        (r"$$x = 1 \\ y = 2$$", 2, "x=1y=2"),
        (r"$$E = m \tag{3a}$$", 1, "E=m(3a)"),
        (r"So \(a_1 * b_1 * c\) holds.", 0, "a1∗b1∗c"),
        (r"$\text{max_tokens} = 5% + \mbox{rest}$", 0, "max_tokens=5%+rest"),
        (r"$\sum_{\substack{i \\ j}}$", 2, "∑ij"),
        (r"For \(n\) items.", 0, "n"),
        ("> \\[\n> a = 1\n> + b\n> \\]", 0, "a=1+b"),
        ("```math\na < b\n```", 0, "a<b"),
        ("It costs $5, and $2x + 1$ more.", 0, "2x+1"),
        (r"About $\pm$5 or so.", 0, "±"),
    ],
)
def test_a_formula_is_typeset(text, rows, words):
    (math,) = shown(text).css("math")
    assert (len(math.css("mtr")), math.text()) == (rows, words)


def test_a_formula_that_cannot_be_typeset_shows_its_code_and_says_so():
    assert shown(r"$\nonesuch{x}$").text() == r"\nonesuch{x} This formula could not be typeset."


@pytest.mark.long
def test_a_diagram_is_drawn_once_and_kept_or_else_shows_its_code(wiki, reader_of, monkeypatch):
    drawn, draw = [], mermaid_process.svg_of
    monkeypatch.setattr(mermaid_process, "svg_of", lambda code: drawn.append(code) or draw(code))
    wiki.page("Here", "```mermaid\ngraph LR\nKelp --> Urchin\n```\n\n```mermaid\n<b>no\n```")
    site = wiki.root.parent / "site"
    wiki.run("export", site)
    wiki.edit("kb/concepts/Here.md", "title:", "tags: [a]\ntitle:")
    for view in (LexborHTMLParser((site / HERE).read_text()), reader_of(wiki).view(HERE)):
        attributes = view.css_first(".diagram img").attributes
        assert attributes["alt"] == "Diagram: Kelp Urchin"
        assert base64.b64decode(attributes["src"].partition(",")[2]).startswith(b"<svg")
        assert view.css_first(".undrawn").text().endswith("could not be drawn. Its code:<b>no\n")
    assert len(drawn) == 2


@pytest.mark.long
def test_a_diagram_leaves_room_for_chinese():
    svg = mermaid_process.svg_of(f"graph LR\n海獭[{'海獭在海湾里睡觉' * 3}] --> B")
    label = re.search(r'<foreignObject width="([\d.]+)"(?:(?!<foreign).)*海獭在海湾里睡觉', svg)
    assert float(label[1]) >= 24 * 16


def test_a_review_shows_a_diagrams_code():
    assert shown("```mermaid\ngraph LR\n%% hidden\n```").text() == "graph LR\n%% hidden\n"


@pytest.mark.parametrize("name", ["disputed", "Contradiction", "CONFLICT"])
@pytest.mark.parametrize(("title", "said"), [("", "Disputed"), (" When?", "Disputed: When?")])
def test_a_dispute_says_what_it_is(name, title, said):
    tree = shown(f"> [!{name}]{title}\n> - In 1905.\n> - In 1950.")
    assert tree.css_first(".callout-of-disputed > .callout-title").text() == said
    assert len(tree.css(".callout-of-disputed > ul > li")) == 2


def test_evidence_says_that_a_claim_is_disputed(otters, reader):
    otters.page("Here", "Agreed.\n\n> [!conflict]\n> - In 1905.\n> - In 1950.")
    assert [len(reader.texts(f"{EVIDENCE}?claim={n}", ".disputed")) for n in range(3)] == [0, 1, 1]


@pytest.mark.parametrize(
    ("anchor", "words"),
    [("^b", ["Two", "Deep"]), ("^c", ["Deep"]), ("^all", ["One", "Two", "Deep", "Three"])],
)
def test_an_embedded_item_comes_without_its_siblings(wiki, reader_of, anchor, words):
    wiki.page("List", "Before.\n\n- One\n- Two ^b\n  - Deep ^c\n- Three\n\n^all\n\nAfter.")
    wiki.page("Here", f"![[List#{anchor}]]")
    embed = reader_of(wiki).view(HERE).css_first(".embed")
    assert embed.css_first("ul").text(separator=" ").split() == words
    assert len(embed.css("button.mark")) == len(words)


def test_an_embedded_page_keeps_its_marks(otters, reader):
    otters.page("Here", "![[Otter]]")
    embed = reader.view(HERE).css_first(".embed")
    assert embed.css(".mark.doubtful") and embed.css(".doubted")
    assert embed.attributes["data-evidence"].endswith("evidence/kb/concepts/Otter.html")


def test_a_claim_in_a_pages_own_html_has_its_words_and_its_mark(otters, reader):
    otters.page("Here", '<div title="a > b">\nOtters &amp; <b>seals</b> swim. They dive.\n</div>')
    view = reader.view(HERE)
    assert "".join(span.text() for span in view.css('span[data-claim="1"]')).strip() == "They dive."
    assert len(view.css(".prose > div > .tied")) == 2
    otters.page("Here", "<div>Otters swim.</div>")
    assert reader.texts(f"{EVIDENCE}?claim=0", ".claim-text") == ["Otters swim."]


@pytest.fixture
def book(wiki):
    pages = [f"Filler of leaf {number} is here. " * 40 for number in range(1, 41)]
    pages[0] = "Otters hold hands at night. Otters keep close in the water."
    pages[29] = "A late study. OTTERS hold hands at night, it says. They keep close to shore."
    pages[38] = "The walrus comes last."
    ingest(wiki, "book.pdf", pdf(*pages))
    return wiki


def test_evidence_opens_at_the_place_that_a_citation_names(book, reader_of):
    book.page(
        "Here",
        "Otters hold hands.[^1]\n\nOtters keep close in the water.[^2]\n\nZebras graze.[^2]\n\n"
        "Otters hold hands.[^3]\n\n"
        '[^1]: [[Source - book#page 30]] "hold hands at night"\n[^2]: [[Source - book#page=30]]\n'
        '[^3]: [[Source - book#page 7]] "hold hands at night"',
    )
    reader = reader_of(book)
    assert reader.texts(EVIDENCE, "figcaption span") == ["page 30"] * 3 + ["page 1"]
    view = reader.view(EVIDENCE)
    assert [each.attributes["src"].count("/30.png") for each in view.css(".scan")] == [1, 1, 1, 0]
    assert "names “page 7”, but the quotation is not there" in view.css(".case")[3].text()
    onward = view.css_first(".onward a").attributes["href"]
    address, _, paragraph = onward.lstrip("./").partition("#")
    assert reader.texts(address, f"#{paragraph} mark") == ["hold hands at night"]
    assert reader.view(HERE).css_first(".notes a").attributes["href"] == onward
    book.run("export", book.root.parent / "site")
    exported = LexborHTMLParser((book.root.parent / "site" / EVIDENCE).read_text())
    assert exported.css_first("figcaption span").text() == "page 30"
    assert "late study" not in exported.text()


def test_a_hit_opens_where_its_words_are(book, reader_of):
    book.page("Here", "Intro.\n\n## Diet\n\nUrchins.")
    reader = reader_of(book)
    (hit,) = reader.get("search.json?q=walrus&raw=on").json["hits"]
    address, _, paragraph = hit["place"].partition("#")
    assert reader.texts(address, f"#{paragraph}") == ["The walrus comes last."]
    assert reader.get("search.json?q=urchins").json["hits"][0]["place"] == f"{HERE}#diet"


@pytest.mark.long
@pytest.mark.skipif(not shutil.which("tesseract"), reason="needs tesseract")
def test_a_passage_is_marked_on_a_scanned_page(wiki, reader_of):
    scan = picture("The survey began in spring.", "Otters hold hands at night.", kind="PDF")
    ingest(wiki, "scan.pdf", joined_pdfs(pdf("An opening page with words of its own."), scan))
    wiki.page("Here", 'Otters hold hands.[^1]\n\n[^1]: [[Source - scan]] "hold hands at night"')
    reader = reader_of(wiki)
    case = reader.view(f"{EVIDENCE}?claim=0").css_first(".case")
    assert "page 2, OCR" in case.text() and "may have misread" in case.text()
    assert "[OCR" not in case.text()
    data = reader.get(case.css_first(".scan").attributes["src"].lstrip("./")).data
    page = Image.open(io.BytesIO(data))
    _, top, _, bottom = page.convert("HSV").getchannel("S").getbbox()
    assert page.height * 0.4 < top < bottom < page.height * 0.8


def test_sheets_and_slides_have_tables_and_headings(wiki, reader_of):
    ingest(wiki, "sheet.xlsx", xlsx([["Bay", "Otters"], ["*North* | <b>", 120]]))
    ingest(wiki, "deck.pptx", pptx(("Findings", "# no heading", "")))
    ingest(wiki, "list.csv", b'Bay;Note\r\nNorth;"a; ""b"""\r\n' + b"South;x. Y z\r\n" * 300)
    wiki.page("Here", 'Some otters.[^1]\n\n[^1]: [[Source - sheet]] "Bay | Otters"')
    reader = reader_of(wiki)
    sheet, deck, csv = (f"source/raw/{n}/1.html" for n in ("sheet.xlsx", "deck.pptx", "list.csv"))
    assert reader.texts(sheet, ".prose h2") == ["Counts"]
    assert reader.texts(sheet, ".prose td") == ["Bay", "Otters", "*North* | <b>", "120"]
    assert reader.texts(sheet, ".prose td mark") == ["Bay", "Otters"]
    assert reader.texts(deck, ".prose h2") == ["Slide 1"]
    assert reader.texts(csv, "td") == ["Bay", "Note", "North", 'a; "b"', *["South", "x. Y z"] * 300]


@pytest.mark.parametrize(("count", "listed"), [(350, 350), (600, 500)])
def test_a_long_outline_is_whole_or_says_what_is_missing(wiki, reader_of, count, listed):
    text = "".join(f"# Part {n}\n\n{'Some more words. ' * 8}\n\n" for n in range(count))
    ingest(wiki, "long.md", text.encode())
    outline = reader_of(wiki).view("source/raw/long.md/1.html").css_first(".contents")
    assert len(outline.css("li")) == listed and "Open: no page quotes it yet" in outline.text()
    assert (f"{listed} of its {count} sections" in outline.text()) == (listed < count)


def test_a_slip_is_searched_for_within_its_query_and_the_named_page_is_first(wiki, reader_of):
    wiki.page("Kelp forest", "Tall weed.")
    wiki.page("Otter", "A kelp forest feeds it, and it guards the kelp forest. " * 5)
    answer = reader_of(wiki).get("search.json?q=kelp+forrest").json
    assert (answer["corrected"], answer["hits"][0]["title"]) == ("kelp forest", "Kelp forest")


@pytest.mark.parametrize(
    ("verdict", "support", "finding"),
    [
        ("supported", "confirmed", "bears it out"),
        ("partly", "cited", "only part"),
        ("contradicted", "doubtful", "says otherwise"),
    ],
)
def test_evidence_gives_the_second_reading_and_a_site_none_of_the_sources_words(
    wiki, reader_of, verdict, support, finding
):
    wiki.source("Census", "The south has 340 otters, all UNQUOTED. Herons nest by the weir.\n")
    wiki.page("Here", "The south has 340 otters.[^1]\n\n[^1]: [[Source - Census]]")
    site = wiki.root.parent / "site"
    wiki.run("export", site)
    audit_all(wiki, saying(south=verdict))
    (record,) = (wiki.root / "work/audit").glob("*.jsonl")
    words = {"reason": "As UNQUOTED shows.", "quotation": "otters", "reader": "a <model>"}
    line = json.loads(record.read_text()) | words
    record.write_text(json.dumps(line) + "\n")
    signed = f"Read by a <model> on {line['date'][:10]}"
    (said,) = reader_of(wiki).texts(EVIDENCE, f".case:has(.mark.{support}) .second-reader")
    assert finding in said and said.endswith(f"As UNQUOTED shows.“otters” {signed}")
    wiki.run("export", site)
    exported = LexborHTMLParser((site / EVIDENCE).read_text())
    assert exported.css(f".mark.{support}") and signed in exported.text()
    assert not any(b"UNQUOTED" in each.read_bytes() for each in site.rglob("*.*") if each.is_file())
