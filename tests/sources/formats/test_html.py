import gzip
import json
import re
from collections import Counter
from statistics import harmonic_mean, mean

import documents
import pytest
from harness import SHARED, needs_shared

from wikitool.sources.formats import Unreadable, extract
from wikitool.sources.leaks import secrets_in_file, without_tokens
from wikitool.sources.quotes.quotes import SourceText


def text_of(body):
    result = extract(f"<html><body>{body}</body></html>".encode(), "a.html")
    return result.text[: result.article_end]


def test_the_article_comes_without_its_frame():
    result = extract(documents.html("Otters & kin.", "They\nswim."), "a.html")
    assert result.text[: result.article_end] == "# Field Notes\n\nOtters & kin.\n\nThey swim."
    assert result[1:4] == ("html", "Field Notes", "utf-8")
    assert "All rights reserved" in result.text[result.article_end :]


def test_lists_tables_asides_and_links_of_an_article_are_kept():
    body = """<p>Lead.</p><article><header><h2>Diet</h2></header>
        <ul><li><a href="/f">Fish</a><li>Crabs</ul><aside>A note.</aside>
        <table><tr><th>Year<th>Count<tr><td><p>2020</p><td>12</table>
        <pre>a\n  b</pre><footer>By Ann</footer></article>"""
    blocks = ["Lead.", "## Diet", "Fish", "Crabs", "A note.", "| Year | Count |", "| 2020 | 12 |"]
    assert text_of(body).split("\n\n") == [*blocks, "a\n  b", "By Ann"]


def test_link_lists_are_dropped_by_name_but_prose_is_not():
    body = """<div class="top-menu"><a href="/">Home</a> | <a href="/a">About</a></div>
        <div id="cookie-banner">We use cookies.</div>
        <div class="has-sidebar"><p>Otters eat <a href="/f">fish</a> daily.</p></div>"""
    assert text_of(body) == "Otters eat fish daily."


@pytest.mark.parametrize("tag", ["nav", "header", "form", "footer"])
def test_an_unclosed_tag_does_not_take_the_article_with_it(tag):
    assert "Otters swim." in text_of(f"<{tag}><a href='/'>Home</a><p>Otters swim.</p>")


def test_inline_markup_neither_splits_words_nor_merges_numbers():
    body = "<p>un<b>believ</b>able 10<sup>2</sup> H<sub>2</sub>O 1<br>2</p><div>3</div><div>4</div>"
    assert text_of(body) == "unbelievable 10² H₂O 1\n2\n\n3\n\n4"


def test_a_layout_table_keeps_its_paragraphs():
    assert text_of("<table><tr><td><p>One.</p><p>Two.</p></table>") == "One.\n\nTwo."


def test_deep_nesting_is_read():
    assert text_of("<div>" * 3000 + "Deep.") == "Deep."


def test_a_page_that_is_all_script_is_empty():
    with pytest.raises(Unreadable) as caught:
        text_of("<div id=app></div><script>render()</script><noscript>Enable JavaScript</noscript>")
    assert caught.value.code == "empty"


def test_a_named_box_beside_a_marked_article_is_dropped():
    body = '<div class="sidebar">Buy now!</div><div class="with-sidebar"><main>Otters.</main></div>'
    assert text_of(body) == "Otters."


def test_a_teaser_marked_as_an_article_does_not_displace_the_text():
    text = "Otters swim. " * 60
    body = f'<div class="has-sidebar">{text}</div><aside>A note.</aside><article>Next</article>'
    assert text_of(body).split("\n\n") == [text.strip(), "A note.", "Next"]


def holds(body, quotation):
    result = extract(f"<!doctype html>{body}".encode(), "a.html")
    return SourceText(result).check(quotation).status == "verified"


@pytest.mark.parametrize(
    ("body", "read_as"),
    [
        ("<del>50</del><ins>40</ins>", "~~50~~40"),
        ('<span style="text-decoration: line-through">50</span>40', "~~50~~40"),
        ('10<span style="vertical-align:super">6</span>', "10⁶"),
        ("2<sup>n</sup>, 2<sup>n+1</sup>, the 2<sup>nd</sup>", "2^n, 2^{n+1}, the 2nd"),
        ("C<sub>max</sub> is known<sup>[1]</sup>", "C_max is known[1]"),
        ('5 <font face="Symbol">m</font>g', "5 μg"),
        ('Give 1<img src="half.gif" alt="½">2', "Give 1[image: ½]2"),
        ("<span hidden>000</span>12", "~~000~~12"),
        ('<span style="DISPLAY: None">9</span>40', "~~9~~40"),
        ("Give <math><mfrac><mn>1</mn><mn>2</mn></mfrac></math> tablet", "Give 1/2 tablet"),
        ("<math><msup><mn>10</mn><mn>2</mn></msup></math>", "10²"),
        ('<ol start="14"><li><p>Pay.</p><li value="20">Leave.</ol>', "14. Pay.\n\n20. Leave."),
        ('<ol type="i" start="4"><li>Pay.</ol>', "iv. Pay."),
    ],
)
def test_styled_text_keeps_its_meaning(body, read_as):
    assert text_of(body) == read_as


def test_a_class_that_strikes_text_out_is_followed():
    body = (
        '<style>.a{color:red}.old{text-decoration:line-through}</style><p>Now <i class="old">5</i>4'
    )
    assert holds(body, "Now 4") and not holds(body, "Now 54") and not holds(body, "Now 5")


def test_a_link_in_a_sentence_stays_whatever_its_class():
    body = '<main><p>It is <a class="glossary-popup" href="/g">not</a> recommended.</p></main>'
    assert holds(body, "It is not recommended") and not holds(body, "It is recommended")


def test_empty_and_spanned_cells_keep_their_columns():
    body = """<table><tr><th>Year<th>Debit<th>Credit<tr><td rowspan=2>2020<td><td>250
        <tr><td>1|0<td><tr><td colspan=2>Sum<td>9</table>"""
    assert text_of(body).split("\n\n")[1:] == ["| 2020 | | 250 |", "| | 1\\|0 |", "| Sum | | 9 |"]


def test_text_outside_the_article_can_be_quoted():
    body = "<nav>Home</nav><article><p>Otters swim.</p></article><footer>Printed in 2020.</footer>"
    assert holds(body, "Printed in 2020") and holds(body, "Otters swim")


@needs_shared
@pytest.mark.long
def test_the_article_of_real_pages_is_found():
    def shingles(text):
        words = re.findall(r"\w+", text)
        return Counter(zip(words, words[1:], words[2:], words[3:], strict=False))

    folder = SHARED / "data/articles"
    precisions, recalls = [], []
    for name, truth in json.loads((folder / "ground-truth.json").read_bytes()).items():
        data = gzip.decompress((folder / f"{name}.html.gz").read_bytes())
        page = extract(data, "a.html")
        assert secrets_in_file(without_tokens(data, page.text, ()), page.text) == []
        found, wanted = shingles(page.text[: page.article_end]), shingles(truth["articleBody"])
        precisions.append((found & wanted).total() / found.total())
        recalls.append((found & wanted).total() / wanted.total())
    assert mean(recalls) >= 0.98
    assert harmonic_mean([mean(precisions), mean(recalls)]) >= 0.90


@pytest.mark.parametrize(
    ("body", "read_as"),
    [
        ('<b>1</b><img src="half.gif"><b>2</b>', "1[image]2"),
        ('Give 1<img alt="½">', "Give 1[image: ½]"),
        ('<img alt="Our logo"> Otters<svg><path/></svg>', "Otters"),
        ("1<svg><text>,5</text><text>×</text></svg>2", "1[image: ,5 ×]2"),
        ('<table><tr><td>Safe<td><img alt="not at all"></table>', "| Safe | [image: not at all] |"),
        ("It is <select><option>very<option selected>not</select> safe", "It is [not] safe"),
        ('Give <input value="12"> mg<input type="hidden" value="3">', "Give [12] mg"),
        ('<input type="checkbox">Yes <input type="radio" checked>No', "☐ Yes ☒ No"),
        ('1<iframe src="a"></iframe>2<iframe height="0"></iframe>', "1[embedded object]2"),
        ('<button>1</button><button>2</button><i style="display:block">3</i>4', "1 2 3 4"),
        ("1<hgroup>2</hgroup><menu>3</menu>", "1\n\n2\n\n3"),
        ("<style>main > i {text-decoration: line-through} a:x( {}</style><i>5</i>4", "~~5~~4"),
        ("<style>@media print {a {} i {text-decoration: line-through}}</style><i>5</i>", "5"),
        ("<style>i:hover, i::after, i:odd {vertical-align: sub}</style><i>5</i>", "5"),
        ("It is <q>safe</q>", "It is “safe”"),
        ('<ol start="-1"><li>Dig.</ol>', "-1. Dig."),
        ('<style>/* a */ .a, .b {vertical-align: super}</style>10<i class="b">6</i>', "10⁶"),
    ],
)
def test_what_a_page_shows_is_read_or_marked(body, read_as):
    assert text_of(f"<main>{body}</main>") == read_as


def test_a_page_that_is_only_a_frame_is_empty():
    with pytest.raises(Unreadable, match="no text"):
        text_of('<iframe src="a.html"></iframe>')
