import pytest
from hypothesis import given
from hypothesis import strategies as st
from selectolax.lexbor import LexborHTMLParser

from wikitool.claims.claim import claims_in
from wikitool.page.model import parse
from wikitool.web.render.links import SiteLinks
from wikitool.web.render.marks import Marks, Point, Stretch
from wikitool.web.render.pages import render
from wikitool.web.site import Site
from wikitool.wiki.handle import WikiHandle


@pytest.fixture(scope="module")
def links(new_wiki):
    wiki = new_wiki()
    wiki.page("Sea Otter", "Intro.\n\n## Diet\n\nUrchins.[^1]\n\nKelp. ^kelp\n\n[^1]: A remark.")
    wiki.page("Loop", "Again: ![[Loop]] ![[Loop]]")
    wiki.write("kb/pictures/otter.png", b"\x89PNG")
    wiki.write("kb/pictures/map.svg", "<svg><script>alert(1)</script></svg>")
    wiki.write("work/plan.png", b"\x89PNG")
    return SiteLinks(Site(WikiHandle(wiki.root).snapshot(), "wiki"), "kb/concepts/Here.md", "./")


def html(links, text, *marks):
    return str(render(parse(text), links, *marks).body)


OTTER = '<a class="to-page" href="./page/kb/concepts/Sea%20Otter.html'


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("[[Sea Otter]]", f'{OTTER}">Sea Otter</a>'),
        ("[[sea otter#Diet|a_b_ *c*]]", f'{OTTER}#diet">a_b_ *c*</a>'),
        ("[[Sea Otter#^kelp]]", f'{OTTER}#block-kelp">'),
        ("[[Sea Otter#Gone]]", f'{OTTER}">'),
        ("[x](Sea%20Otter.md#diet)", f'{OTTER}#diet">x</a>'),
        ("[x][1]\n\n[1]: <Sea Otter.md>", f'{OTTER}">x</a>'),
        ("|a|b|\n|-|-:|\n|[[Sea Otter\\|it]]|2|", f'{OTTER}">it</a></td><td align="right">2'),
        ("<details>\n[[Sea Otter]]\n</details>", f'<details>\n{OTTER}">'),
        ("Größe 海獭 **[[Sea Otter]]**。", f"Größe 海獭 <strong>{OTTER}"),
        ("[[Nobody]]", '<span class="dead-link" title="No page has this name yet">Nobody</span>'),
        ("`[[Sea Otter]]`", "<code>[[Sea Otter]]</code>"),
        ("![[otter.png|80]]", '<img src="./file/kb/pictures/otter.png" alt="" width="80"'),
        ('<img src="../pictures/otter.png">', '<img src="./file/kb/pictures/otter.png">'),
        ("![A map](../pictures/map.svg)", '<img src="data:image/svg+xml;base64,'),
        ("See https://example.com/a_b?c&d.", 'href="https://example.com/a_b?c&amp;d">'),
        ("> [!tip] Look\n> Here.", '<div class="callout-title">Look</div><p>Here.</p>'),
        ("> [!NOTE]\n> Here.", '<div class="callout-title">Note</div><p>Here.</p>'),
        ("> [!faq]- Why?\n> So.", '<details class="callout callout-of-faq"><summary'),
        ("```python\nif x < 1: pass\n```", '<span class="code-keyword">if</span> x &lt; '),
        ("$a^2 < b$", "<msup><mi>a</mi><mn>2</mn></msup><mo>&lt;</mo>"),
        ("$\\text{<b>x</b>}$", "&lt;b&gt;x"),
        ("$\\frac{$ and $x^$", "<code>x^</code>"),
        ("It costs $5 (**net**) or US$6.", "It costs $5 (<strong>net</strong>) or US$6."),
        ("A ==bright== idea", "A <mark>bright</mark> idea"),
        ("- [x] done", '<span class="task task-done" aria-label="done">'),
        ("Use List<T> & <name here>.", "Use List&lt;T&gt; &amp; &lt;name here&gt;."),
        ("**Born:** 1\n**Died:** 2", "1<br><strong>Died:"),
        ("\ufeff# Title\r\n\r\nText\r\n", "<h1>Title</h1><p>Text</p>"),
    ],
)
def test_markdown_is_shown_as_its_author_meant_it(links, text, expected):
    assert expected in html(links, text)


def test_comments_and_block_ids_are_not_shown(links):
    text = "A %%one%% b <!-- two --> c ^three\n\n%%\n# four\n\n- [[Sea Otter]]\n%%\n\nd"
    assert LexborHTMLParser(html(links, text)).text(separator=" ").split() == [*"Abcd"]


def test_footnotes_are_numbered_as_they_are_read(links):
    text = "**One.**[^z] Two.^[Said *here*.] Three.[^z]\n\n[^spare]: Spare.\n[^z]: Last letter."
    body, notes = render(parse(text), links)
    assert "<strong>One.</strong>" in body
    assert [mark.text() for mark in LexborHTMLParser(str(body)).css("sup")] == ["1", "2", "1"]
    assert [note.striptags() for note in notes] == ["Last letter.", "Said here.", "Spare."]


@pytest.mark.parametrize(
    ("anchor", "shown"),
    [("", "Intro. Diet Urchins. Kelp."), ("#Diet", "Urchins. Kelp."), ("#^kelp", "Kelp.")],
)
def test_an_embed_shows_the_part_that_it_names(links, anchor, shown):
    blocks = LexborHTMLParser(html(links, f"![[Sea Otter{anchor}]]")).css(".embed > :is(p, h2)")
    assert " ".join(block.text().strip() for block in blocks) == shown


def test_a_page_that_embeds_itself_ends(links):
    assert html(links, "![[Loop]]").count("Again") == 3


@pytest.mark.parametrize(
    "text",
    [
        "<script>alert(1)</script>",
        '<img src="x" onerror="alert(1)">',
        '<a href="javascript:alert(1)">x</a> [y](javascript:alert(1)) [z](data:text/html,a)',
        '<iframe src="https://example.com"></iframe><form action="/"><button>Go</button></form>',
        '<p style="position:fixed">x</p><style>*{display:none}</style><base href="//example.com">',
        '<span class="mark quoted" data-claim="0" id="the-drawer"></span>',
        '<span title="[[Sea Otter]]" class="[[Sea Otter]]">x</span>',
        "![x](https://example.com/seen.png) <img src='https://example.com/seen.png'>",
        "![[work/plan.png]] ![](../../work/plan.png)",
        "<svg><script>alert(1)</script></svg>",
        "$\\href{javascript:alert(1)}{x} \\style{color:red}{y}$",
        '[[Sea Otter|<img src=x onerror=alert(1)>]] [a](https://example.com "\\" onclick=\\"b")',
    ],
)
def test_nothing_in_a_page_runs_loads_or_poses_as_a_mark(links, text):
    tree = LexborHTMLParser(html(links, text))
    assert not tree.css("script, style, iframe, form, button, base, svg, [src], .mark, #the-drawer")
    for node in tree.css("body *"):
        assert set(node.attributes) <= {"class", "href", "title", "id", "display", "alt"}
        assert (node.attributes.get("href") or "./").startswith(("./", "https://"))


@pytest.mark.parametrize("opener", [">", "- ", "<div>", "<div></b>"])
def test_endless_nesting_is_flattened_and_keeps_its_words(links, opener):
    node = LexborHTMLParser(html(links, opener * 2000 + "word"))
    assert node.text().endswith("word")
    assert len(node.css("blockquote, ul, div")) < 200


def test_marks_follow_the_text_through_its_markup(links):
    text = "Ü *one* [two. Three](Loop.md) four."
    end = text.index(" Three")
    marks = Marks([Stretch(2, end, "<u>", "</u>")], [Point(end, "<b>!</b>")])
    tree = LexborHTMLParser(html(links, text, marks))
    assert "".join(node.text() for node in tree.css("u")) == "one two."
    assert tree.css_first("p > a + b").text() == "!"


SIGNS = "![[Loop]] [[a|b]] [^1] ^[ [^1]: ] [ ( ) * ** _ ` ``` $ $$ %% == | -|- > [!tip] [!faq]- -"
MORE_SIGNS = "1. # <div> </div> <!-- --> \\ & &amp; é 海 ^id ![ http://a.b word. \0"
PIECES = [*SIGNS.split(), *MORE_SIGNS.split(), "[[Sea Otter]]", "\t"]


@given(st.lists(st.sampled_from([*PIECES, " ", " ", "\n", "\n", "\n\n", "\r\n"]), max_size=25))
def test_any_text_renders_with_its_claims_marked(links, pieces):
    page = parse("".join(pieces))
    stretches = [Stretch(claim.start, claim.end, "<u>", "</u>") for claim in claims_in(page)]
    shown = html(links, page.text, Marks(stretches))
    assert "xxxx" not in shown and ",," not in shown and "\u2e3d" not in shown
