"""Inputs on which an edit could lose or damage text without a word."""

import errno

import pytest

from wikitool.wiki.work_tree import WorkTree

PATH = "kb/concepts/Otter.md"
REPEATED = "## Notes\nOne.\n\n## Notes\nTwo.\n\n## Notes\nThree.\n\n### Sub\nFour."


def body(wiki, title="Otter"):
    return wiki.read(f"kb/concepts/{title}.md").split("---\n", 2)[2]


@pytest.mark.parametrize(
    ("names", "left"),
    [
        (["Otter#notes-0", "Otter#notes-1"], "## Notes\nThree.\n\n### Sub\nFour.\n"),
        (["Otter#notes-2", "Otter#Sub", "Otter#notes-1"], "## Notes\nOne.\n"),
    ],
)
def test_rm_finds_every_section_before_it_removes_one(wiki, names, left):
    wiki.page("Otter", REPEATED)
    wiki.run("rm", *names)
    assert body(wiki) == left


def test_a_namesake_does_not_stand_in_for_a_removed_section(wiki):
    wiki.page("Otter", REPEATED)
    wiki.page("River", "[two](Otter.md#notes-1) [three](Otter.md#notes-2)")
    assert "still the target of 1 link" in wiki.run("rm", "Otter#notes-1", code=2).text
    wiki.run("rm", "Otter#notes-0")
    assert body(wiki, "River") == "[two](Otter.md#notes) [three](Otter.md#notes-1)\n"


@pytest.mark.parametrize("name", ["Otter", "Otter#Diet"])
def test_rm_names_the_claims_that_still_state_a_removed_figure(wiki, name):
    wiki.page("Otter", "## Diet\nAn otter eats 12 kg a day.")
    seal = wiki.page("Seal", "Otters eat 12 kg daily.")
    assert f"{seal}:6: still says 12 kg" in wiki.run("rm", name, "--dry-run").out
    assert [each["path"] for each in wiki.json("rm", name)["same_figure"]] == [seal]


@pytest.mark.parametrize(
    "command", [("mv", "Größe", "Maß"), ("mv", "Größe#Alt", "Größe#Neu"), ("rm", "Größe")]
)
def test_pages_whose_links_cannot_be_read_are_named(wiki, monkeypatch, command):
    wiki.page("Größe", "## Alt\nText.")
    wiki.write("kb/Latin.md", "[[Größe#Alt]]".encode("latin-1"))
    locked = wiki.page("Locked", "[[Größe#Alt]]")
    read_within = WorkTree.read_within

    def refusing(tree, path, limit):  # A file's mode would not stop root.
        if path == locked:
            raise PermissionError(errno.EACCES, "Permission denied")
        return read_within(tree, path, limit)

    monkeypatch.setattr(WorkTree, "read_within", refusing)
    assert wiki.json(*command)["notes"] == [
        f"these pages cannot be read, so check their links yourself: kb/Latin.md, {locked}"
    ]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_footnote_moves_with_all_that_is_indented_below_it(wiki, newline):
    note = "[^a]: Run:\n\n    ```\n    one\n\n    two\n    ```\n\n\n    Then wait.\n"
    wiki.page("Otter", f"## Diet\nFish.[^a]\n\n## Range\nSea.\n\n{note}")
    wiki.write(PATH, wiki.read(PATH).replace("\n", newline))
    wiki.run("mv", "Otter#Diet", "Food")
    assert body(wiki, "Food") == f"## Diet\nFish.[^a]\n\n{note}"
    assert wiki.read(PATH).rstrip().endswith("Sea.")


@pytest.mark.parametrize("command", [("rm", "Otter#Inner"), ("mv", "Otter#Outer", "Seal")])
def test_a_section_is_not_cut_out_with_half_an_html_element(wiki, command):
    wiki.page("Otter", "## Outer\n\n<details>\n\n## Inner\n\nText.\n\n</details>\n\n## Last")
    assert "only one of `<details>` and `</details>`" in wiki.run(*command, code=2).text
    wiki.run("rm", "Otter#Last")


def test_a_comment_in_a_toml_header_is_no_section(wiki):
    wiki.write(PATH, '+++\ntitle = "Otter"\n# Draft\n+++\nText.\n')
    assert "has no section 'Draft'" in wiki.run("rm", "Otter#Draft", code=2).text


def test_a_rule_below_a_wrapped_list_item_ends_no_section(wiki):
    wiki.page("Otter", "## Diet\n- Fish and\ncrabs\n---\nMore.\n\nRange\n---\nSea.")
    wiki.run("mv", "Otter#Diet", "Food")
    assert body(wiki, "Food") == "## Diet\n- Fish and\ncrabs\n---\nMore.\n"


def test_merge_names_a_shared_block_id_and_a_header_that_became_text(wiki):
    wiki.write("kb/Seal.md", '+++\ntitle = "Seal"\n+++\nOne. ^fact\n')
    wiki.page("Otter", "Two. ^fact")
    assert wiki.json("merge", "Seal", "Otter")["notes"] == [
        "both pages have these ids, and a link reaches the first: ^fact",
        f"the header of kb/Seal.md is not YAML, and now stands in the text of {PATH}",
    ]


@pytest.mark.parametrize(
    ("batch", "cause"),
    [
        ('- touch: "*"\n  type: concept\n  where:\n  - !status', "`!` starts a YAML tag"),
        ("- edit: Otter\n  old: Text\n  new: !important words", "`!` starts a YAML tag"),
        ("- edit: Otter\n  old: Text\n  new: &amp; more", "line 3"),
        ("- edit: Otter\n  old: Text\n  new: &c and more", "`&` starts a YAML anchor"),
        ("- edit: Otter\n  old: Text\n  new: Null", "`Null` stands for nothing"),
        ("- append: Otter\n  body: ## Diet\n    Fish.", "`#` starts a comment in `body`"),
        ("- touch: Otter\n  set:\n    note: See #12", "`#` starts a comment in `note`"),
        ("- touch: Otter\n  set: {note: one, and two}", "a comma ends a value in `set`"),
        ("- create: Seal\n  type: concept\n  tags:\n  - #sea", "`#` starts a comment in `tags`"),
        ("- create: Seal\n  type: concept\n  description: Is # 1", "`#` starts a comment"),
    ],
)
def test_unquoted_text_that_yaml_would_shorten_is_refused(wiki, batch, cause):
    wiki.page("Otter")
    assert cause in wiki.run("apply", "-", stdin=batch, code=2).text


def test_yaml_anchors_and_comments_that_are_meant_still_work(wiki):
    wiki.page("Otter")
    batch = "- append: &page Otter # first\n  body: A.\n- append: *page\n  body: B."
    wiki.run("apply", "-", stdin=batch)
    assert body(wiki) == "Text.\n\nA.\n\nB.\n"


@pytest.mark.parametrize(
    "elision",
    ["<!-- ... existing content ... -->", "[… Rest der Seite unverändert …]", "（其余内容不变）"],
)
def test_other_ways_to_leave_out_the_rest_are_refused(wiki, elision):
    wiki.page("Otter")
    refusal = wiki.apply({"replace": "Otter", "body": f"New.\n\n{elision}"}, code=2)
    assert "in place of the text that it stands for" in refusal["error"]["message"]


@pytest.mark.parametrize(
    ("old", "edit", "wanted"),
    [
        ("Gro\u0308ße.", {"edit": "Otter", "old": "Größe", "new": "Maß"}, "Maß.\n"),
        (
            "| A |\n|---|\n| x |",
            {"edit": "Otter", "old": "x", "new": "[[Otter|it]]"},
            "| A |\n|---|\n| [[Otter\\|it]] |\n",
        ),
        (
            "## Diet\nA.\n\n## Range\nB.",
            {"append": "Otter#Diet#Winter", "body": "C."},
            "## Diet\nA.\n\n### Winter\n\nC.\n\n## Range\nB.\n",
        ),
        (
            "## Diet\nA.\n\n### Winter\nB.",
            {"append": "Otter#Diet", "body": "C."},
            "## Diet\nA.\n\nC.\n\n### Winter\nB.\n",
        ),
        (
            "A.[^1]\n\n## See also\n- x\n\n## Notes\n[^1]: n",
            {"append": "Otter#Diet", "body": "C."},
            "A.[^1]\n\n## Diet\n\nC.\n\n## See also\n- x\n\n## Notes\n[^1]: n\n",
        ),
        (
            "- A[^1]\n\n## Notes\n[^1]: n",
            {"append": "Otter", "body": "- C"},
            "- A[^1]\n- C\n\n## Notes\n[^1]: n\n",
        ),
    ],
    ids=[
        "accents stored apart",
        "an alias in a table's cell",
        "a new subsection",
        "above subsections",
        "above closing sections",
        "above the footnotes' heading",
    ],
)
def test_an_edit_is_taken_as_meant(wiki, old, edit, wanted):
    wiki.page("Otter", old)
    wiki.apply(edit)
    assert body(wiki) == wanted


def test_a_cover_beside_its_page_stays_a_path_from_that_page(wiki):
    wiki.write("kb/concepts/weir.png", "image")
    wiki.page("Otter", cover="weir.png")
    wiki.run("mv", "kb/concepts/weir.png", "kb/concepts/img/dam.png")
    assert "cover: img/dam.png\n" in wiki.read(PATH)


def test_a_link_definition_of_several_lines_stays_whole(wiki):
    definition = '[paper]:\n  https://example.org\n  "A title"\n'
    wiki.page("Otter", f"## Diet\nSee [paper].\n\n## Range\nSea.\n\n{definition}")
    wiki.run("rm", "Otter#Range")
    wiki.run("mv", "Otter#Diet", "Food")
    assert body(wiki, "Food") == f"## Diet\nSee [paper].\n\n{definition}"


def test_a_footnote_that_is_appended_alone_goes_to_the_mark_that_lacks_it(wiki):
    wiki.page("Otter", "Fish.[^9]")
    wiki.apply({"append": "Otter", "body": "[^9]: A note."})
    assert body(wiki) == "Fish.[^9]\n\n[^9]: A note.\n"


def test_a_body_with_two_footnotes_of_one_label_is_refused(wiki):
    wiki.page("Otter")
    refusal = wiki.apply({"append": "Otter", "body": "A.[^1]\n\n[^1]: One\n[^1]: Two"}, code=2)
    assert "two footnotes [^1]" in refusal["error"]["message"]


def test_a_cover_is_still_reached_after_its_page_has_moved(wiki):
    wiki.write("kb/concepts/img/weir.png", "image")
    wiki.page("Otter", cover="img/weir.png")
    wiki.run("mv", "Otter", "kb/animals/Otter.md")
    assert "cover: ../concepts/img/weir.png\n" in wiki.read("kb/animals/Otter.md")
