"""`links = "markdown"`, checked with GitHub's renderer."""

import html
import re
from urllib.parse import unquote

import cmarkgfm
import pytest
from cmarkgfm.cmark import Options


@pytest.fixture
def site(wiki):
    wiki.edit("wikitool.toml", "[gate]", 'links = "markdown"\n[gate]')
    wiki.source("Field (notes)", "Otters eat sea urchins.")
    wiki.write("kb/img/a b.png", "png")
    wiki.page("Sea_Otter & Co", "## Diet: `a_b` & _more_\n\n## Über\n\n## Über", "entities")
    return wiki


def rendered(wiki, path):
    text = wiki.read(path).split("---\n", 2)[2]
    return cmarkgfm.github_flavored_markdown_to_html(text, options=Options.CMARK_OPT_FOOTNOTES)


def links_in(page):
    found = re.findall(r'<a href="(?!#fn)([^"]*)">(.*?)</a>', page)
    return [(unquote(html.unescape(address)), html.unescape(text)) for address, text in found]


BODY = """[[Sea_Otter & Co]] eat urchins.[^1] `[[Code]]` ![[a b.png]] ![[Later]]

| a | b |
|---|---|
| [[Sea_Otter & Co#Diet a_b more\\|*food*]] | [[Sea_Otter & Co#über-1]] |

## Own Part

[[#Own Part]]

[^1]: [[Source - Field (notes)]] "Otters eat sea urchins"
"""
OTTER = "../entities/Sea_Otter & Co.md"
WANTED = [
    (OTTER, "Sea_Otter & Co"),
    ("Later.md", "Later"),
    (f"{OTTER}#diet-a_b--more", "<em>food</em>"),
    (f"{OTTER}#über-1", "Sea_Otter & Co > über-1"),
    ("#own-part", "Own Part"),
    ("../sources/Source - Field (notes).md", "Source - Field (notes)"),
]


def check_river(site):
    page = rendered(site, "kb/concepts/River.md")
    assert links_in(page) == WANTED and page.count("<td>") == 2 and page.count("[[") == 1
    assert '<img src="../img/a%20b.png"' in page and 'class="footnotes"' in page
    assert 'related: ["[Later](Later.md)"]' in site.read("kb/concepts/River.md")
    faults = {"broken-link", "broken-anchor", "broken-citation", "link-style", "quote-not-found"}
    assert faults.isdisjoint(site.json("lint")["counts"])
    site.edit("kb/concepts/River.md", "eat sea", "eat no")
    assert site.findings("quote-not-found")


def test_the_wikilinks_that_an_edit_is_given_are_written_for_github(site):
    site.apply(
        {"create": "River", "type": "concept", "body": BODY, "set": {"related": ["[[Later]]"]}},
        {"create": "Later", "type": "concept"},
    )
    check_river(site)


def test_only_an_unsafe_fix_converts_the_links_that_were_there(site):
    site.page("Later")
    path = site.page("River", BODY.rstrip(), related='["[[Later]]"]')
    site.run("lint", "--fix")
    assert BODY in site.read(path) and site.findings("link-style")
    site.run("lint", "--fix", "--unsafe", "--rule", "link-style")
    check_river(site)


def test_an_edit_leaves_older_and_dead_wikilinks_alone(site):
    site.page("Later")
    path = site.page("River", "[[Later]] is old.", up="[[Later]]")
    site.apply({"append": "River", "body": "[[Later]] [[Ghost]] [x](Source%20-%20X.md)"})
    assert site.read(path).endswith(
        "[[Later]] is old.\n\n[Later](Later.md) [[Ghost]] [x](Source%20-%20X.md)\n"
    )
    site.run("lint", "--fix", "--unsafe", code=1)
    assert 'up: "[Later](Later.md)"\n' in site.read(path)
