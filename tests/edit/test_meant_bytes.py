"""An edit changes the words and the section that were meant, and nothing else."""

import pytest

PATH = "kb/concepts/Otter.md"


def body(wiki, title="Otter"):
    return wiki.read(f"kb/concepts/{title}.md").split("---\n", 2)[2]


@pytest.mark.parametrize(
    ("text", "old"),
    [
        ("112 kg", "12 kg"),
        ("1.12 kg", "12 kg"),
        ("1,120 kg", "120 kg"),
        ("1 120 kg", "120 kg"),
        ("at -12 °C", "12 °C"),
        ("about 12.5 kg", "about 12"),
        ("12 m²", "12 m"),
        ("10^4 cells", "4 cells"),
        ("10^4 cells", "10"),
        ("1e-5 mol", "5 mol"),
        ("unsafe", "safe"),
        ("It can't swim", "It can"),
        ("पानी", "पान"),
        ("重112公斤", "12公斤"),
    ],
)
def test_a_phrase_is_not_matched_inside_a_word_or_number(wiki, text, old):
    wiki.page("Otter", text)
    error = wiki.apply({"edit": "Otter", "old": old, "new": "x"}, code=2)["error"]
    assert error["code"] == "no-such-text" and text in error["message"]


@pytest.mark.parametrize(
    ("text", "old", "wanted"),
    [
        ("112 kg or 12 kg.", "12 kg", "112 kg or x."),
        ("10-12 kg", "12 kg", "10-x"),
        ("_12 kg_", "12 kg", "_x_"),
        ("水獭重12公斤", "12公", "水獭重x斤"),
        ("The otter's fur", "otter", "The x's fur"),
    ],
)
def test_a_whole_phrase_is_replaced(wiki, text, old, wanted):
    wiki.page("Otter", text)
    wiki.apply({"edit": "Otter", "section": "", "old": old, "new": "x"})
    assert body(wiki) == f"{wanted}\n"


NOTED = "Swims.[^1] Dives.[^2]\n\n[^1]: One.\n[^2]: Two.[^3]\n[^3]: Three.\n[^spare]: Unused."


def test_a_footnote_goes_with_the_last_claim_that_used_it(wiki):
    wiki.page("Otter", NOTED)
    wiki.apply({"edit": "Otter", "old": " Dives.[^2]", "new": ""})
    assert body(wiki) == "Swims.[^1]\n\n[^1]: One.\n[^spare]: Unused.\n"


@pytest.mark.parametrize(
    ("old", "new", "wanted"),
    [
        (" Dives.", "", "Swims.[^1]"),
        ("Swims.[^1] Dives.", "Swims.[^1]", "Swims.[^1]"),
        ("Dives.", "Dives. Flies.", "Swims.[^1] Dives.[^2] Flies."),
        ("Dives.", "Flies. Dives.", "Swims.[^1] Flies. Dives.[^2]"),
        ("Dives.", "Dives deep.[^2] Flies.", "Swims.[^1] Dives deep.[^2] Flies."),
        ("Dives.", "Dives deep.", "Swims.[^1] Dives deep.[^2]"),
    ],
)
def test_a_mark_behind_the_phrase_comes_to_cite_no_other_claim(wiki, old, new, wanted):
    wiki.page("Otter", NOTED)
    wiki.apply({"edit": "Otter", "old": old, "new": new})
    assert body(wiki).partition("\n")[0] == wanted
    assert ("[^2]:" in body(wiki)) == ("[^2]" in wanted)


def test_a_footnote_stays_if_the_batch_puts_its_claim_elsewhere(wiki):
    wiki.page("Otter", NOTED)
    wiki.apply(
        {"edit": "Otter", "old": " Dives.[^2]", "new": ""},
        {"edit": "Otter", "old": "Swims.", "new": "Dives.[^2] Swims."},
    )
    assert body(wiki) == NOTED.replace("Swims.[^1] Dives.[^2]", "Dives.[^2] Swims.[^1]") + "\n"


@pytest.mark.parametrize(
    "heading",
    ["**Key** results", "`Key` _results_", "[Key](Seal.md) results", "Key  results {#k}"],
)
def test_append_finds_a_heading_as_it_reads(wiki, heading):
    wiki.page("Otter", f"## {heading}\n\nA.\n\n## Other")
    wiki.apply({"append": "Otter", "section": "Key results", "body": "B."})
    assert body(wiki) == f"## {heading}\n\nA.\n\nB.\n\n## Other\n"


@pytest.mark.parametrize("heading", ["🔑 Key results", "Key-results", "Key results?"])
def test_append_makes_no_twin_of_a_heading_that_is_nearly_the_same(wiki, heading):
    wiki.page("Otter", f"## {heading}\n\nA.")
    error = wiki.apply({"append": "Otter", "section": "Key results", "body": "B."}, code=2)["error"]
    assert heading in error["message"]


@pytest.mark.parametrize(("old", "new"), [("C++", "C#"), ("1.12", "11.2"), ("कम", "काम")])
def test_append_adds_a_heading_that_means_something_else(wiki, old, new):
    wiki.page("Otter", f"## {old}")
    wiki.apply({"append": "Otter", "section": new, "body": "B."})
    assert body(wiki) == f"## {old}\n\n## {new}\n\nB.\n"


def test_a_text_edit_gives_a_page_no_frontmatter(wiki):
    wiki.write(PATH, "# Log\n\nOld.\n")
    wiki.apply({"append": "Otter", "body": "More."}, {"edit": "Otter", "old": "Old", "new": "New"})
    assert wiki.read(PATH) == "# Log\n\nNew.\n\nMore.\n"


@pytest.mark.parametrize(
    "text",
    [
        "```yaml\n---\ntags: [a]\n---\n```\n\nB.",
        "~~~\n---\ntags: [a]\n---\n~~~\nB.",
        "```\n---\ntags: [a]\n---\nB.\n```",
    ],
)
def test_fenced_frontmatter_is_taken_as_frontmatter(wiki, text):
    wiki.apply({"create": "Otter", "type": "concept", "body": text})
    assert "tags: [a]\n" in wiki.read(PATH) and body(wiki).strip() == "B."


def test_fenced_fields_are_refused_and_an_example_in_yaml_is_kept(wiki):
    wiki.page("Otter", "## Example")
    fields, example = "```yaml\ntitle: Otter\n```\nB.", "```yaml\n---\nport: 1\n---\nport: 2\n```"
    assert wiki.apply({"replace": "Otter", "body": fields}, code=2)["error"]["code"] == "bad-text"
    wiki.apply({"append": "Otter#Example", "body": fields}, {"append": "Otter", "body": example})
    assert body(wiki) == f"## Example\n\n{fields}\n\n{example}\n"


def test_a_placeholder_stays_until_its_section_has_text(wiki):
    wiki.source("Census", "Otters swim.")
    wiki.apply({"append": "Source - Census", "section": "Questions", "body": "Who counted?"})
    wiki.run("lint", "--fix", code=None)
    assert len(wiki.findings("prompt-echo")) == 1
    wiki.apply({"append": "Source - Census#Summary", "body": "Otters swim."})
    assert wiki.findings("prompt-echo") == []


def supports(wiki, title):
    claims = wiki.json("claims", title)["claims"]
    return {claim["text"]: claim["support"] for claim in claims}


@pytest.mark.parametrize("command", [("mv", "Otter#Diet", "Seal"), ("merge", "Otter", "Seal")])
def test_moved_text_stays_cited_and_lends_its_sources_to_no_other_claim(wiki, command):
    wiki.write("raw/a.txt", "Otters eat 25 urchins and crabs.")
    text = "## Diet\n\nOtters eat 25 urchins.\n\n- Otters eat crabs too."
    wiki.page("Otter", text, sources="[raw/a.txt]")
    wiki.page("Seal", "Seals eat 25 whales.")
    wiki.run(*command)
    assert supports(wiki, "Seal") == {
        "Seals eat 25 whales.": "uncited",
        "Otters eat 25 urchins.": "cited",
        "Otters eat crabs too.": "cited",
    }


def test_after_a_merge_a_link_reaches_its_own_section_and_not_a_namesake(wiki):
    wiki.page("Otter", "## Diet\n\nUrchins, see [[#Diet]].")
    wiki.page("Seal", "## Diet\n\nFish.")
    wiki.page("River", "[a](Otter.md#diet) [b](Seal.md#diet)")
    wiki.run("merge", "Otter", "Seal")
    assert body(wiki, "River") == "[a](Seal.md#diet-1) [b](Seal.md#diet)\n"
    assert body(wiki, "Seal").endswith("## Otter\n\n### Diet\n\nUrchins, see [[#Otter#Diet]].\n")


def test_a_merge_splits_no_cell_of_a_table_without_outer_pipes(wiki):
    wiki.page("Otter")
    wiki.page("Mammals")
    wiki.page("River", "Who | What\n---|---\n[[Otter]] | It swims.")
    wiki.run("merge", "Otter", "Mammals")
    assert body(wiki, "River").endswith("\n[[Mammals\\|Otter]] | It swims.\n")


@pytest.mark.parametrize(
    ("address", "old", "added"),
    [
        ("Otter#Counts", "## Counts\n\n### North\n\n| Year |\n|---|\n| 2020 |\n", "| 2021 |"),
        ("Otter", "Text.\n\n## References\n\n1. A book\n", "2. A film"),
    ],
)
def test_a_row_or_a_numbered_item_continues_what_ends_the_text(wiki, address, old, added):
    wiki.page("Otter", old.rstrip())
    wiki.apply({"append": address, "body": added})
    assert body(wiki) == f"{old}{added}\n"


def test_a_merge_that_would_turn_a_link_to_another_block_is_refused(wiki):
    wiki.page("Otter", "Urchins. ^meal")
    wiki.page("Seal", "Fish. ^meal")
    wiki.page("River", "[[Otter#^meal]]")
    assert wiki.json("merge", "Otter", "Seal", code=2)["error"]["code"] == "name-taken"


def test_ids_after_embeds_and_headings_in_callouts_are_anchors_that_follow_a_move(wiki):
    wiki.page("Otter", "## Diet\n\n![[Seal]]^img\n\n> [!tip]\n> ## Inside")
    wiki.page("Seal")
    wiki.page("River", "![[Otter#^img]] [b](Otter.md#inside)")
    assert wiki.findings("broken-anchor") == []
    wiki.run("mv", "Otter#Diet", "Food")
    assert body(wiki, "River") == "![[Food#^img]] [b](Food.md#inside)\n"


@pytest.mark.parametrize(("is_dendron", "lines"), [(True, [1, 2, 3]), (False, [1])])
def test_a_link_with_its_label_first_is_listed_after_a_move(folder, is_dendron, lines):
    folder.write("dendron.yml" if is_dendron else "other.yml", "version: 5\n")
    folder.write("zoo.otter.md", "---\ntitle: Otter\n---\nText.\n")
    folder.write("seal.md", "Text.\n")
    links = "[[the beast|zoo.otter#diet]]\n[[Otter|zoo.otter]]\n[[seal|zoo.otter]]\n[[a|seal]]\n"
    folder.write("river.md", links)
    (note,) = folder.json("mv", "zoo.otter", "zoo.lutra")["notes"]
    assert note.endswith(": " + ", ".join(f"river.md:{line}" for line in lines))
