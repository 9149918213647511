"""An edit looks only at the links that it could affect. These are the easiest to overlook."""

import pytest


@pytest.fixture
def with_large_page(wiki):
    wiki.write("wikitool.toml", "[limits]\npage_bytes = 2000\n")
    wiki.page("Otter")
    wiki.page("Large", "[[Otter]]" + " word" * 500)
    return wiki


def test_a_new_folder_does_not_capture_a_link_of_its_name(wiki):
    wiki.page("Otter", folder="animals")
    river = wiki.page("River", "[otter](Otter)")
    wiki.page("Diet")
    wiki.run("mv", "Diet", "kb/concepts/Otter/Diet.md")
    assert "[otter](Otter.md)" in wiki.read(river)


def test_a_link_follows_a_file_whose_suffix_is_in_capitals(wiki):
    wiki.write("kb/Notes.MD", "Text.")
    river = wiki.page("River", "[[Notes]]")
    wiki.run("mv", "kb/Notes.MD", "kb/Minutes.MD")
    assert "[[Minutes" in wiki.read(river)


@pytest.mark.parametrize("link", ["[up](..)", "[up](/kb/concepts/Otter/.)"])
def test_a_link_that_ends_in_dots_holds_its_page_back(wiki, link):
    wiki.page("Otter")
    wiki.page("Urchin", link, folder="concepts/Otter/food")
    assert wiki.json("rm", "Otter", code=2)["error"]["code"] == "still-linked"


def test_a_link_in_a_page_past_the_size_limit_holds_its_target_back(with_large_page):
    assert "Large.md:6" in with_large_page.run("rm", "Otter", code=2).err


def test_a_page_past_the_size_limit_is_still_looked_through_after_it_has_moved(with_large_page):
    moves = [{"move": "Large", "to": "Huge"}, {"move": "Otter", "to": "Lutra"}]
    assert "Huge.md is larger" in with_large_page.apply(*moves, code=2)["error"]["message"]
    assert with_large_page.has("kb/concepts/Otter.md")


def test_a_link_to_a_sites_address_is_a_backlink_and_follows_a_move(wiki):
    wiki.page("otter")
    wiki.page("River", "See [the otter](otter.html) swim.")
    assert wiki.json("show", "otter")["pages"][0]["backlinks"] == ["kb/concepts/River.md"]
    wiki.run("mv", "otter", "lutra")
    assert "(lutra.html)" in wiki.read("kb/concepts/River.md")
