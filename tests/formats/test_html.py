import documents
import pytest

from wikitool.formats import Unreadable, extract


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
